"""The systematic cases of world states, put together from their parts."""

from tickspec.systematic.case import Alphabet
from tickspec.systematic.state import counters, events, names, one_frame, schedules, sizes, topics

ALPHABET = Alphabet(
    events.open_case,
    events.EVENTS,
    topics.TOPICS,
    {
        "names": names.CASES,
        "busy frames": one_frame.CASES,
        "schedules": schedules.CASES,
        "sizes": sizes.CASES,
        "counters": counters.CASES,
    },
)
