"""The systematic cases of the FSM, put together from their parts."""

from tickspec.systematic.case import Alphabet
from tickspec.systematic.fsm import events, fixed

ALPHABET = Alphabet(
    events.open_case,
    events.EVENTS,
    {
        "names": fixed.NAMES,
        "definitions": fixed.DEFINITIONS,
        "sizes": fixed.SIZES,
        "counters": fixed.COUNTERS,
    },
)
