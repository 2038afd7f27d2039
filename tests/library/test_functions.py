"""A function whose body would never run is refused wherever one is added."""

from functools import partial

import pytest

from tickstate import add_on_enter, add_on_exit, create_app, set_next_state
from tickstate.fsm import FSM, FSMError, State, Transition


def generator(*_):
    yield


async def coroutine(*_):
    pass


async def async_generator(*_):
    yield


class Cutscene:
    def play(self, *_):
        yield

    async def __call__(self, *_):
        pass


each_kind = pytest.mark.parametrize(
    ("function", "words"),
    [
        (generator, "`yield`"),
        (coroutine, "`async`"),
        (async_generator, "`async`"),
        (partial(generator, 1), "`yield`"),
        (Cutscene().play, "`yield`"),
        (Cutscene(), "`async`"),
        (partial(Cutscene()), "`async`"),
        ("jump", "must be a function"),
    ],
)


@each_kind
def test_in_a_world(level, function, words):
    app = create_app()
    world = app.world
    for role, add in {
        "enter callback": lambda: add_on_enter(level, "play", function),
        "exit callback": lambda: add_on_exit(level, "menu", function),
        "system 'ai'": lambda: world.add_system("ai", function),
        "`run_if` of 'ai'": lambda: world.add_system("ai", print, run_if=function),
        "plugin": lambda: app.use(function),
    }.items():
        with pytest.raises(TypeError, match=f"{role} .*{words}"):
            add()
    set_next_state(world, level, "play")
    app.update()
    assert world.system_names == ("transitionStates",)


def test_as_what_undoes_a_plugin(registry):
    with pytest.raises(TypeError, match="`async`"):
        create_app(plugins=[lambda app: coroutine])


@each_kind
def test_in_a_machine(function, words):
    for role, add in {
        "`enter` of 'a'": lambda: FSM("a", {"a": State(enter=function)}),
        "`update` of 'a'": lambda: FSM("a", {"a": State(update=function)}),
        "`exit` of 'a'": lambda: FSM("a", {"a": State(exit=function)}),
        "transition to 'a'": lambda: FSM("a", {"a": State()}, [Transition("*", "a", function)]),
        "listener": lambda: FSM("a", {"a": State()}).on_change(function),
    }.items():
        with pytest.raises(FSMError, match=f"{role} .*{words}"):
            add()


def test_a_class_whose_instances_are_async_is_an_ordinary_callback(world, level):
    made = []

    class Loader(Cutscene):
        def __init__(self, world):
            made.append(world)

    add_on_enter(level, "play", Loader)
    set_next_state(world, level, "play")
    world.update()
    assert made == [world]
