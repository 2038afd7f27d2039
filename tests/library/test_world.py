"""The built-in ECS."""

import pytest

from tickstate import DeadEntityError, World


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
