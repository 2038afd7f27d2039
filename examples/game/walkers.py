"""Moving from tile to tile."""

from collections.abc import Callable

from pygame import Vector2

from examples.game.plans import Tile


class Walker:
    def __init__(self, tile: Tile) -> None:
        self.position = Vector2(tile)
        self.facing = Vector2(1, 0)
        self.bound_for = tile

    def is_at(self, tile: Tile) -> bool:
        return self.position == Vector2(tile)

    def walk(self, distance: float, choose_next: Callable[[Tile], Tile]) -> None:
        """A step that has begun is finished before the next is chosen."""
        if self.is_at(self.bound_for):
            self.bound_for = choose_next(self.bound_for)
        if not self.is_at(self.bound_for):
            self.facing = (self.bound_for - self.position).normalize()
            self.position.move_towards_ip(self.bound_for, distance)
