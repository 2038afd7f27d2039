"""Floor plans, and the ways and lines of sight through them."""

from collections import deque
from dataclasses import dataclass

from pygame import Vector2

from examples.game.states import Level

Tile = tuple[int, int]


@dataclass(frozen=True)
class Plan:
    """`#` is a wall, `@` the thief, `*` a gem and `>` the door. A guard walks from `a` to `A`, and back."""

    rows: list[str]
    leads_to: Level

    def find(self, mark: str) -> list[Tile]:
        return [(x, y) for y, row in enumerate(self.rows) for x, each in enumerate(row) if each == mark]

    def beats(self) -> list[list[Tile]]:
        return [self.find(mark) + self.find(mark.upper()) for mark in "abc" if self.find(mark)]

    def is_open(self, tile: Tile) -> bool:
        return self.rows[tile[1]][tile[0]] != "#"

    def step_towards(self, start: Tile, goal: Tile) -> Tile:
        """The next tile on a shortest way."""
        onward, frontier = {goal: goal}, deque([goal])
        while start not in onward:
            x, y = tile = frontier.popleft()
            for beside in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
                if beside not in onward and self.is_open(beside):
                    onward[beside] = tile
                    frontier.append(beside)
        return onward[start]

    def sight_along(self, eye: Vector2, direction: Vector2, reach: float) -> float:
        """How far one sees before a wall, up to `reach`."""
        distance = 0.0
        while distance < reach and self.is_open(tile_at(eye + direction * distance)):
            distance += 0.1
        return min(distance, reach)


def tile_at(position: Vector2) -> Tile:
    return round(position.x), round(position.y)


PLANS = {
    Level.gallery: Plan(
        [
            "########################",
            "#@.....#........#......#",
            "#......#..a...A.#...*..#",
            "#......#........#......#",
            "#..##......##......##..#",
            "#..##......##......##..#",
            "#......................#",
            "####..####....####..####",
            "#......#........#......#",
            "#.*....#.B....b.#......#",
            "#......................#",
            "#......#........#.....>#",
            "########################",
        ],
        leads_to=Level.vault,
    ),
    Level.vault: Plan(
        [
            "########################",
            "#@...#............#...*#",
            "#....#..a......A..#....#",
            "#......................#",
            "#....#..###..###..#....#",
            "##..##..#......#..##..##",
            "#.......#...*..#.......#",
            "#..b....#......#....C..#",
            "#.......###..###.......#",
            "#..B................c..#",
            "#....##..........##....#",
            "#*...##..........##...>#",
            "########################",
        ],
        leads_to=Level.escaped,
    ),
}
