"""Keys become requests for states, and the thief's direction."""

from dataclasses import dataclass, field

import pygame

from examples.game.plans import Tile
from examples.game.states import LEVEL, MODE, Level, Mode
from tickstate import World, get_state, set_next_state, set_next_state_force

ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}


@dataclass
class Controls:
    held: list[int] = field(default_factory=list)
    wants_to_quit: bool = False

    @property
    def direction(self) -> Tile:
        return ARROWS[self.held[-1]] if self.held else (0, 0)

    def scan(self, world: World) -> None:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                self.wants_to_quit = True
            elif event.type == pygame.KEYUP:
                self.held = [key for key in self.held if key != event.key]
            elif event.type == pygame.KEYDOWN and event.key in ARROWS:
                self.held.append(event.key)
            elif event.type == pygame.KEYDOWN:
                press(world, event.key)


def press(world: World, key: int) -> None:
    match key, get_state(world, MODE).unwrap():
        case pygame.K_RETURN, Mode.waiting:
            set_next_state(world, LEVEL, Level.gallery).unwrap()
        case pygame.K_p, Mode.playing:
            set_next_state(world, MODE, Mode.paused).unwrap()
        case pygame.K_p, Mode.paused:
            set_next_state(world, MODE, Mode.playing).unwrap()
        case pygame.K_r, _:
            # Forced, so the level is left and entered again: its entities go, and new ones come.
            set_next_state_force(world, LEVEL, get_state(world, LEVEL).unwrap()).unwrap()
        case pygame.K_ESCAPE, _:
            set_next_state(world, LEVEL, Level.menu).unwrap()
