"""Plays the example game through its keyboard, without a screen.

`python -m tests.library.player docs/images/game.png` takes the picture of the guide.
"""

import os
import sys

import pygame

from examples.game.controls import ARROWS
from examples.game.drawing import WINDOW, draw
from examples.game.play import create_game
from examples.game.states import LEVEL, MODE
from tickstate import get_state

PATIENCE_FRAMES = 2_000
KEY_FOR = {direction: key for key, direction in ARROWS.items()}


class Player:
    def __init__(self):
        # SDL would otherwise turn the SIGTERM that ends a test run into an event.
        os.environ.update(SDL_VIDEODRIVER="dummy", SDL_NO_SIGNAL_HANDLERS="1")
        pygame.display.init()
        pygame.font.init()
        pygame.event.clear()
        self.screen = pygame.display.set_mode(WINDOW)
        self.app = create_game()
        self.world = self.app.world
        self.wait(1)

    @property
    def states(self):
        return tuple(get_state(self.world, token).unwrap().name for token in (LEVEL, MODE))

    @property
    def moods(self):
        return [guard.mind.current for guard in self.all("guard")]

    def all(self, component):
        return [value for _, value in self.world.query(component)]

    def wait(self, frames):
        for _ in range(frames):
            self.app.update(1 / 60)

    def press(self, key):
        for kind in pygame.KEYDOWN, pygame.KEYUP:
            pygame.event.post(pygame.Event(kind, key=key))
            self.wait(1)

    def steps_to(self, goal):
        """Yields after each frame, and ends early with the level or the thief's luck."""
        [thief], [plan], playing = self.all("thief"), self.all("plan"), (self.states[0], "playing")
        for _ in range(PATIENCE_FRAMES):
            if thief.is_at(goal) or self.states != playing:
                return
            if thief.is_at(here := thief.bound_for):
                there = plan.step_towards(here, goal)
                self.press(KEY_FOR[there[0] - here[0], there[1] - here[1]])
            else:
                self.wait(1)
            yield

    def walk_to(self, *goals):
        for goal in goals:
            for _ in self.steps_to(goal):
                pass

    def picture(self):
        draw(self.screen, self.world)
        return self.screen


def stir_up_the_vault():
    """Plays on to a moment at which one guard patrols, one chases and one searches."""
    player = Player()
    player.press(pygame.K_RETURN)
    player.walk_to(*sorted(player.all("gem")), *player.all("door"))
    player.press(pygame.K_r)
    frames = (None for gem in player.all("gem") for _ in player.steps_to(gem))
    return next(player for _ in frames if len(set(player.moods)) == 3)


if __name__ == "__main__":
    pygame.image.save(stir_up_the_vault().picture(), sys.argv[1])
