"""The systematic cases of world states, put together from their parts."""

from tickspec.systematic.case import Alphabet
from tickspec.systematic.state import events, fixed

ALPHABET = Alphabet(
    events.open_case,
    events.EVENTS,
    {"names": fixed.NAMES, "schedules": fixed.SCHEDULES, "sizes": fixed.SIZES},
)
