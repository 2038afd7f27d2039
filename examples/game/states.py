"""The game's world states."""

from enum import Enum, auto

from tickstate import define_state


class Level(Enum):
    menu = auto()
    gallery = auto()
    vault = auto()
    escaped = auto()


class Mode(Enum):
    waiting = auto()
    playing = auto()
    paused = auto()
    caught = auto()


# In this order, so that the mode which a level asks for as it begins is served in the same frame.
LEVEL = define_state("LevelId", Level)
MODE = define_state("Mode", Mode)
