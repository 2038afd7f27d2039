"""The window and the game loop."""

import argparse
from pathlib import Path

import pygame

from examples.game.drawing import WINDOW, draw
from examples.game.play import create_game

LONGEST_FRAME = 0.1


def main() -> None:
    parser = argparse.ArgumentParser("python -m examples.game", description="Night Shift, a stealth game.")
    parser.add_argument("--dev-root", type=Path, help="open the game to `python -m tickstate.dev --root ...`")
    root = parser.parse_args().dev_root
    if root and not root.is_dir():
        parser.error(f"--dev-root must be a folder that exists, and {root} is not")
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Night Shift")
    screen, clock = pygame.display.set_mode(WINDOW), pygame.Clock()
    with create_game(root) as app:
        while not app.world.get_resource("controls").wants_to_quit:
            app.update(min(clock.tick(60) / 1000, LONGEST_FRAME))
            draw(screen, app.world)
            pygame.display.flip()


if __name__ == "__main__":
    main()
