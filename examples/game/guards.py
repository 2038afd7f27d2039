"""A guard's mind: one FSM definition, shared by all of them."""

from examples.game.plans import Plan, Tile, tile_at
from examples.game.walkers import Walker
from tickstate.fsm import FSM, Definition, Info, State, Transition

PATROL_SPEED, CHASE_SPEED = 2.0, 4.0  # Tiles a second.
SIGHT_TILES, SIGHT_DEGREES = 4.5, 35
SEARCH_SECONDS = 3.0


class Guard(Walker):
    def __init__(self, plan: Plan, beat: list[Tile], thief: Walker) -> None:
        super().__init__(beat[0])
        self.plan, self.beat, self.thief = plan, beat, thief
        self.last_seen = beat[0]
        self.mind = FSM.from_definition(MIND)
        self.mind.start(self)

    def sees_thief(self) -> bool:
        towards = self.thief.position - self.position
        distance = towards.length()
        if distance < 1:
            return True
        in_front = abs((self.facing.angle_to(towards) + 180) % 360 - 180) <= SIGHT_DEGREES
        return in_front and self.plan.sight_along(self.position, towards / distance, SIGHT_TILES) >= distance

    def head_for(self, goal: Tile, distance: float) -> None:
        self.walk(distance, lambda tile: self.plan.step_towards(tile, goal))


def patrol(guard: Guard, dt: float, info: Info) -> None:
    if guard.is_at(guard.beat[0]):
        guard.beat.reverse()
    guard.head_for(guard.beat[0], PATROL_SPEED * dt)


def note_thief(guard: Guard, info: Info, source: str | None) -> None:
    guard.last_seen = tile_at(guard.thief.position)


def chase(guard: Guard, dt: float, info: Info) -> str | None:
    if guard.sees_thief():
        guard.last_seen = tile_at(guard.thief.position)
    elif guard.is_at(guard.last_seen):
        return "search"
    guard.head_for(guard.last_seen, CHASE_SPEED * dt)
    return None


def look_around(guard: Guard, dt: float, info: Info) -> None:
    guard.facing.rotate_ip(360 * dt / SEARCH_SECONDS)


MIND: Definition[Guard] = Definition(
    initial="patrol",
    states={
        "patrol": State(update=patrol),
        "chase": State(enter=note_thief, update=chase),
        "search": State(update=look_around),
    },
    transitions=[
        Transition("*", "chase", when=lambda guard, info: guard.sees_thief()),
        Transition("search", "patrol", when=lambda guard, info: info.time > SEARCH_SECONDS),
    ],
)
