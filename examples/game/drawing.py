"""The picture of a world. It only reads."""

from functools import cache

import pygame
from pygame import Surface, Vector2

from examples.game.guards import SIGHT_DEGREES, SIGHT_TILES, Guard
from examples.game.plans import Plan, Tile
from examples.game.states import LEVEL, MODE
from tickstate import World, get_state

TILE = 36
WINDOW = (24 * TILE, 14 * TILE)
NIGHT, FLOOR, WALL, TEXT, FAINT = "#10131c", "#1b2030", "#39425e", "#eef1f8", "#97a1bd"
THIEF, GEM, DOOR = "#ffffff", "#5fe0d8", "#74d680"
MOODS = {"patrol": "#7fa8ff", "chase": "#ff6262", "search": "#ffc857"}


def draw(screen: Surface, world: World) -> None:
    screen.fill(NIGHT)
    for _, plan in world.query("plan"):
        _draw_level(screen, world, plan)
    level, mode = get_state(world, LEVEL).unwrap(), get_state(world, MODE).unwrap()
    _write(screen, f"LevelId: {level.name}    Mode: {mode.name}", 24, TEXT, midleft=_centre((0, 13)))
    _write(screen, "Arrows: move    P: pause    R: retry", 24, FAINT, midright=_centre((23, 13)))
    for _, (title, hint) in world.query("banner"):
        screen.fill("#606060", special_flags=pygame.BLEND_MULT)
        _write(screen, title, 72, TEXT, center=_centre((11.5, 5.5)))
        _write(screen, hint, 28, FAINT, center=_centre((11.5, 7.5)))


def _draw_level(screen: Surface, world: World, plan: Plan) -> None:
    screen.fill(FLOOR, (0, 0, WINDOW[0], len(plan.rows) * TILE))
    for _, guard in world.query("guard"):
        _draw_sight(screen, guard)
    for tile in plan.find("#"):
        screen.fill(WALL, _square(tile))
    for _, tile in world.query("door"):
        outline = 3 if world.query("gem") else 0
        pygame.draw.rect(screen, DOOR, _square(tile).inflate(-12, -6), outline, border_radius=4)
    for _, tile in world.query("gem"):
        pygame.draw.polygon(screen, GEM, [_centre(tile) + to for to in [(0, -12), (9, 0), (0, 12), (-9, 0)]])
    for _, thief in world.query("thief"):
        pygame.draw.aacircle(screen, THIEF, _centre(thief.position), 11)
    for _, guard in world.query("guard"):
        mood, centre = guard.mind.current, _centre(guard.position)
        pygame.draw.aacircle(screen, MOODS[mood], centre, 13)
        _write(screen, mood, 22, MOODS[mood], midbottom=centre - (0, 16))


def _draw_sight(screen: Surface, guard: Guard) -> None:
    eye = guard.position
    rays = [guard.facing.rotate(angle) for angle in range(-SIGHT_DEGREES, SIGHT_DEGREES + 1, 2)]
    rim = [eye + ray * guard.plan.sight_along(eye, ray, SIGHT_TILES) for ray in rays]
    light = pygame.Color(FLOOR).lerp(MOODS[guard.mind.current], 0.22)
    pygame.draw.polygon(screen, light, [_centre(point) for point in [eye, *rim]])


def _centre(position: Vector2 | tuple[float, float]) -> Vector2:
    return Vector2(position[0] + 0.5, position[1] + 0.5) * TILE


def _square(tile: Tile) -> pygame.Rect:
    return pygame.Rect(tile[0] * TILE, tile[1] * TILE, TILE, TILE)


@cache
def _lettering(text: str, size: int, colour: str) -> Surface:
    return pygame.font.Font(None, size).render(text, True, colour)


def _write(screen: Surface, text: str, size: int, colour: str, **anchor: Vector2) -> None:
    lettering = _lettering(text, size, colour)
    screen.blit(lettering, lettering.get_rect(**anchor))
