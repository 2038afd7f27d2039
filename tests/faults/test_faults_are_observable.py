"""The faults that need great sizes or chosen names can be seen, inside what the rules state."""

import pytest

from tests.faults import FAULTS, VARIANTS

FRAME = {"op": "frame", "world": "w"}


def names(count, prefix="v"):
    return [f"{prefix}{index}" for index in range(count)]


def define(state, variants):
    return {"op": "define", "state": state, "variants": variants}


def game(tokens):
    definitions = [define(*each) for each in tokens.items()]
    return [*definitions, {"op": "world", "world": "w"}, {"op": "install", "world": "w", "handle": "plugin"}]


def many_tokens(count, variants=2):
    return game(dict.fromkeys(names(count, "T"), names(variants)))


def request(state="T0", variant="v1", force=False):
    return {"op": "request", "world": "w", "state": state, "variant": variant, "force": force}


def read(op, state="T0"):
    return {"op": op, "world": "w", "state": state}


def on_enter(state, variant, hook, *do):
    where = {"state": state, "variant": variant, "edge": "enter"}
    return [
        {"op": "hook", "hook": hook, "do": do},
        {"op": "subscribe", **where, "hook": hook, "handle": hook},
    ]


def callbacks(count):
    added = [it for hook in names(count, "h") for it in on_enter("T0", "v1", hook)]
    return [*many_tokens(1), *added, request(), FRAME]


def aliased(first, second):
    tokens = {state: ["start", variant] for state, variant in (first, second)}
    return [*game(tokens), *on_enter(*first, "h"), request(*second), FRAME]


def at_once(count, *requested):
    added = [it for state in requested for it in [*on_enter(state, "v1", state), request(state)]]
    return [*many_tokens(count), *added, FRAME]


def scoped(count, variant, entered):
    commands = many_tokens(1, 300)
    for entity in names(count, "e"):
        where = {"world": "w", "entity": entity}
        scope = {"op": "scope", **where, "state": "T0", "variant": variant, "edge": "enter"}
        commands += [{"op": "spawn", **where}, scope]
    return [*commands, request("T0", entered), FRAME, {"op": "alive", **where}]


def machine(states, guards=(), initial="v0"):
    hooks = [{"op": "hook", "hook": hook} for hook in names(len(guards), "g")]
    transitions = [{"from": source, "to": to, "when": f"g{at}"} for at, (source, to) in enumerate(guards)]
    definition = {"initial": initial, "states": [{"name": it} for it in states], "transitions": transitions}
    return [*hooks, {"op": "machine", "machine": "m", **definition}, drive("start")]


def drive(op, **keys):
    return {"op": op, "machine": "m", "context": "c", **keys}


def listeners(count):
    for hook in names(count, "h"):
        yield {"op": "hook", "hook": hook}
        yield drive("listen", hook=hook, handle=hook)


TICK = drive("update", dt=1)

WITNESSES = {
    "RepeatsSoughtInFixedBuffer": [define("T", [*names(65), "v64"])],
    "RequestHeldInByte": [*many_tokens(1, 257), request("T0", "v256"), FRAME, read("current")],
    "IndexOf255MeansNone": [*many_tokens(1, 256), request("T0", "v255"), FRAME, read("current")],
    "ForceSharesBitWithIndex": [*many_tokens(1, 129), *[request("T0", "v128"), FRAME] * 2, read("previous")],
    "PreviousAgesOut": [*many_tokens(1), request(), *[FRAME] * 257, read("previous")],
    "GrowthForgetsPrevious": [*many_tokens(4), request(), FRAME, define("Late", ["a"]), read("previous")],
    "ReadCachedUntilFrameEnds": [
        *many_tokens(2),
        *on_enter("T0", "v1", "early", read("current", "T1"), request("T1")),
        *on_enter("T1", "v1", "late", read("current", "T1")),
        request(),
        FRAME,
    ],
    "LongChainCut": [
        *many_tokens(1),
        *on_enter("T0", "v0", "there", request()),
        *on_enter("T0", "v1", "back", request("T0", "v0")),
        request(),
        *[FRAME] * 17,
    ],
    "CascadeOneTokenDeep": [
        *many_tokens(3),
        *on_enter("T0", "v1", "first", request("T1")),
        *on_enter("T1", "v1", "second", request("T2")),
        request(),
        FRAME,
        read("current", "T2"),
    ],
    "TokenNumbersSortedAsText": at_once(11, "T2", "T10"),
    "DirtyMaskOf64": at_once(65, "T64"),
    "DirtyBitWrapsAt32": at_once(33, "T0", "T32"),
    "SixteenTransitionsAFrame": at_once(17, *names(17, "T")),
    "SweepBufferOf512": scoped(513, "v1", "v1"),
    "SweepMissesEndOfFullChunk": scoped(64, "v1", "v1"),
    "SweepComparesOneByte": scoped(1, "v257", "v1"),
    "SweepComparesBoxedIndices": scoped(1, "v128", "v128"),
    "CallbackCountInByte": callbacks(256),
    "NinthCallbackLostOnGrowth": callbacks(9),
    "CallbackKeyJoinedByColon": aliased(("a:b", "c"), ("a", "b:c")),
    "CallbackKeyConcatenated": aliased(("ab", "c"), ("a", "bc")),
    "CallbacksKeyedByOddLabel": aliased(("a~@enter@~b", "c"), ("a", "b~@enter@~c")),
    "CallbackKeyTruncated": aliased(("x" * 32 + "a", "v"), ("x" * 32 + "b", "v")),
    "CallbackKeyPackedInBits": [*many_tokens(2, 258), *on_enter("T0", "v257", "h"), request("T1"), FRAME],
    "CallbackKeyJoinsNumbers": [*many_tokens(12, 12), *on_enter("T1", "v11", "h"), request("T11"), FRAME],
    "IsUsesMaskOf32": [*machine(names(33)), drive("is", state="v32")],
    "CurrentStateInByte": [*machine(names(257)), drive("go", to="v256"), drive("read")],
    "ClockKeepsLast512Frames": [*machine(names(1)), *[TICK] * 513, drive("read")],
    "UnstableSortOfLongLists": [*machine(names(2), [("v0", "v1")] * 17), TICK],
    "GuardIndexInByte": [*machine(names(2), [("v0", "v1")] * 257), TICK],
    "GuardSourceMaskOf64": [*machine(names(65), [("v64", "v1")]), TICK],
    "GuardEndpointsJoined": [*machine(["a", "a_b", "b_c", "c"], [("a", "b_c"), ("a_b", "c")], "a"), TICK],
    "ListenerBufferOf128": [*machine(names(2)), *listeners(129), drive("go", to="v1")],
}

SAME_LABEL = {
    "LabelJoinedByDot": (("a.b", "c"), ("a", "b.c")),
    "LabelEscapesAllButTheEscape": (("a\\", "b/c"), ("a/b\\", "c")),
}


@pytest.mark.parametrize("name", WITNESSES)
def test_the_last_command_tells_the_fault_from_a_conforming_backend(name):
    sound = VARIANTS["Sound"].backend().run(WITNESSES[name])
    assert VARIANTS["ThrowsOnEverythingLeftOpen"].backend().run(WITNESSES[name]) == sound
    assert FAULTS[name].backend().run(WITNESSES[name])[-1] != sound[-1]


@pytest.mark.parametrize("name", SAME_LABEL)
def test_two_labels_collide(name):
    pairs = SAME_LABEL[name]
    commands = [define(state, [variant]) for state, variant in pairs]
    commands += [{"op": "label", "state": state, "variant": it, "edge": "exit"} for state, it in pairs]
    *_, first, second = FAULTS[name].backend().run(commands)
    assert first["value"] == second["value"]
