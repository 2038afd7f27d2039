"""Work whose time should grow in step with its size."""

from tests.benchmarks.timing import Work
from tickstate import World
from tickstate.fsm import FSM, State


def listening(size):
    machine = FSM("a", {"a": State()})

    def run():
        for release in [machine.on_change(print) for _ in range(size)]:
            release()

    return Work(run)


def queueing(size):
    def queue(entered, info, source):
        for number in range(size):
            machine.go(entered, "bc"[number % 2])

    counted = State(enter=lambda entered, info, source: entered.append(source))
    machine = FSM("c", {"a": State(enter=queue), "b": counted, "c": counted})
    machine.start([])

    def run():
        machine.go(entered := [], "a")
        assert len(entered) == size

    return Work(run)


def scheduling(size):
    """Each system is after the one before it, and before a last one. The first frame sorts them."""

    def run():
        world = World()
        world.add_system("draw", id)
        for number in range(size):
            world.add_system(str(number), id, after=[str(number - 1)], before=["draw"])
        world.update()

    return Work(run)


WORK = {
    "Adding and releasing {} listeners": listening,
    "Queueing and serving {} `go`s": queueing,
    "Adding {} ordered systems, and a frame": scheduling,
}
