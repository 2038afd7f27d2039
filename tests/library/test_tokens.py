"""Tokens, results and errors."""

import dataclasses
from enum import Enum, StrEnum

import pytest

from tickstate import (
    AlreadyDefinedError,
    DefaultRequiredError,
    Err,
    InvalidVariantError,
    NotRegisteredError,
    Ok,
    World,
    define_state,
    fresh_registry,
    get_previous_state,
    get_state,
    on_enter,
    on_exit,
    set_next_state,
)

pytestmark = pytest.mark.usefixtures("registry")


class Weather(Enum):
    SUN = 1
    RAIN = 2


def test_a_token_describes_its_variants(level):
    assert (level.name, level.variants, level.default) == ("Level", ("menu", "play", "over"), "menu")
    assert level.indices == {"menu": 0, "play": 1, "over": 2}


def test_a_token_and_its_variants_are_read_only():
    listed = ["menu", "play"]
    level = define_state("Level", listed)
    listed.append("over")
    assert level.variants == ("menu", "play")
    with pytest.raises(dataclasses.FrozenInstanceError):
        level.default = "play"
    with pytest.raises(TypeError):
        level.indices["over"] = 2


def test_the_members_of_an_enum_are_its_variants(world):
    weather = define_state("Weather", Weather)
    set_next_state(world, weather, Weather.RAIN)
    world.update()
    assert get_state(world, weather) == Ok(Weather.RAIN)
    assert get_previous_state(world, weather) == Ok(Weather.SUN)
    assert set_next_state(world, weather, "RAIN").error.hint == "Did you mean <Weather.RAIN: 2>?"


def test_a_string_that_equals_a_member_is_read_back_as_the_member(world):
    doors = StrEnum("Door", ["shut", "open"])
    door = define_state("Door", doors)
    set_next_state(world, door, "open")
    world.update()
    assert get_state(world, door).value is doors.open


def test_a_duplicate_says_where_the_first_was_defined():
    def first():
        define_state("Level", ["menu"])

    first()
    with pytest.raises(AlreadyDefinedError) as raised:
        define_state("Level", [])
    place = f"{__file__}:{first.__code__.co_firstlineno + 1}"
    assert raised.value.detail.first_defined_at == place
    assert place in raised.value.hint


@pytest.mark.parametrize("variants", [[], ["menu", "play", "menu"], Enum("Empty", [])])
def test_a_rejected_definition_leaves_the_name_free(variants):
    with pytest.raises(DefaultRequiredError) as raised:
        define_state("Level", variants)
    assert raised.value.detail.variants == tuple(variants)
    assert define_state("Level", ["menu"]).default == "menu"


@pytest.mark.parametrize(
    ("name", "variants", "error", "message"),
    [
        ("", ["menu"], ValueError, "needs a name"),
        ("Level", "menu", TypeError, "not one string"),
        ("Level", {"menu", "play"}, TypeError, "a set has no order"),
    ],
)
def test_a_slip_in_a_definition_is_named(name, variants, error, message):
    with pytest.raises(error, match=message):
        define_state(name, variants)


@pytest.mark.parametrize(
    ("asked", "hint"), [("paly", "Did you mean 'play'?"), ("zzz", "Use one of the token's variants.")]
)
def test_an_invalid_variant_is_a_result_with_a_hint(world, level, asked, hint):
    error = set_next_state(world, level, asked).error
    assert (error.code, error.hint) == ("invalid-variant", hint)
    assert (error.detail.name, error.detail.got, error.detail.valid) == ("Level", asked, level.variants)
    assert str(error) == f"invalid-variant: expected {error.expected}. {hint}"


def test_results_match_and_unwrap(world, level):
    def read(result):
        match result:
            case Ok(variant):
                return variant
            case Err(error):
                return error.code

    found, missing = get_state(world, level), get_state(World(), level)
    assert (read(found), found.ok, found.error, found.unwrap()) == ("menu", True, None, "menu")
    assert (read(missing), missing.ok, missing.value) == ("state-not-registered", False, None)
    assert (bool(found), bool(missing)) == (True, False)
    with pytest.raises(NotRegisteredError):
        missing.unwrap()


def test_a_fresh_registry_keeps_its_tokens_from_other_worlds(world, level):
    with fresh_registry() as inner:
        namesake = define_state("Level", ["other"])
    assert get_state(world, namesake).error.code == "state-not-registered"
    assert get_state(world, level) == Ok("menu")
    with fresh_registry(inner), pytest.raises(AlreadyDefinedError):
        define_state("Level", ["again"])


def test_labels_differ_whatever_the_names_contain():
    first, second = define_state("a', 'b", ["c"]), define_state("a", ["b', 'c"])
    assert len({on_enter(first, "c"), on_exit(first, "c"), on_enter(second, "b', 'c")}) == 3
    with pytest.raises(InvalidVariantError):
        on_enter(first, "d")
