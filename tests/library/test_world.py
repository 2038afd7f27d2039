"""The built-in ECS."""

import pytest

from tickstate import DeadEntityError, ScheduleError, World


def test_a_stale_or_foreign_handle_is_dead():
    world = World()
    stale, foreign = world.spawn(hp=1), World().spawn()
    world.despawn(stale)
    fresh = world.spawn(hp=2)
    for handle in stale, foreign:
        world.despawn(handle)
        assert not world.is_alive(handle)
        assert world.get_component(handle, "hp") is None
        with pytest.raises(DeadEntityError):
            world.add_component(handle, "hp", 3)
    assert world.query("hp") == [(fresh, 2)]


def test_a_query_joins_components_and_survives_despawns():
    world = World()
    both, other = world.spawn(hp=1, name="orc"), world.spawn(hp=2)
    assert world.query("hp", "name") == [(both, 1, "orc")]
    assert world.query("hp", "wings") == world.query("wings") == []
    for entity, _ in world.query("hp"):
        world.despawn(entity)
    assert not world.is_alive(other)


def test_a_removed_component_can_be_added_again():
    world = World()
    orc = world.spawn(hp=1, name="orc")
    world.remove_component(orc, "hp")
    world.remove_component(orc, "hp")
    world.add_component(orc, "hp", 2)
    assert world.query("name", "hp") == [(orc, "orc", 2)]


def test_systems_keep_their_constraints_whatever_the_order_of_adding():
    world, ran = World(), []
    for name, order in ("draw", {"after": "move"}), ("move", {}), ("input", {"before": ["move", "absent"]}):
        world.add_system(name, lambda world, name=name: ran.append((name, world.dt)), **order)
    world.update(0.5)
    assert ran == [("input", 0.5), ("move", 0.5), ("draw", 0.5)]


@pytest.mark.parametrize(
    ("name", "order", "message"),
    [("move", {}, "already a system named 'move'"), ("draw", {"before": ["move"]}, "wait for each other")],
)
def test_a_refused_system_changes_nothing(name, order, message):
    world, ran = World(), []
    world.add_system("move", ran.append, before=["draw"])
    with pytest.raises(ScheduleError, match=message):
        world.add_system(name, ran.append, **order)
    world.update()
    assert (world.system_names, ran) == (("move",), [world])


@pytest.mark.parametrize(
    "meddle",
    [
        lambda world: world.update(9),
        lambda world: world.add_system("b", print),
        lambda w: w.remove_system("a"),
    ],
)
def test_a_running_frame_is_not_disturbed(meddle):
    world = World()
    world.add_system("a", meddle)
    with pytest.raises(ScheduleError):
        world.update(1)
    assert (world.dt, world.system_names) == (1, ("a",))
    world.remove_system("a")
    world.update(2)
    assert world.dt == 2
