"""The systematic cases of the FSM, put together from their parts."""

from tickspec.systematic.case import Alphabet
from tickspec.systematic.fsm import definitions, events, names, sizes, topics

ALPHABET = Alphabet(
    events.open_case,
    events.EVENTS,
    topics.TOPICS,
    {
        "names": names.CASES,
        "definitions": definitions.CASES,
        "sizes": sizes.SIZES,
        "counters": sizes.COUNTERS,
    },
)
