"""The systematic cases of world states, put together from their parts."""

from tickspec.systematic.case import Alphabet
from tickspec.systematic.state import events, fixed, one_frame

ALPHABET = Alphabet(
    events.open_case,
    events.EVENTS,
    {
        "names": fixed.NAMES,
        "busy frames": one_frame.CASES,
        "schedules": fixed.SCHEDULES,
        "sizes": fixed.SIZES,
        "counters": fixed.COUNTERS,
    },
)
