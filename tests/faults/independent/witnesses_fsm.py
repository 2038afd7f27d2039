"""For each fault of the FSM, commands on which it differs from the baseline."""

from tests.faults.commands import (
    go,
    hook,
    listener,
    machine,
    op,
    read,
    release,
    script,
    snapshot,
    start,
    twin,
    update,
)

GUARDS = hook("no") + hook("never") + hook("yes", returns=True)
MANY = [f"s{number}" for number in range(256)]


def started(*arguments, **hooks):
    return GUARDS + machine(*arguments, **hooks) + start()


WITNESSES = {
    "GuardWithSeenTargetIsNotChecked": GUARDS + machine("ab", [("a", "b", "no"), ("x", "b", "no")]),
    "ValidationIsCachedByShape": script(
        GUARDS, machine("ab", [("a", "b", "no")]), machine("ab", [("a", "x", "no")], "n")
    ),
    "LeadingStarMakesWildcard": started(["a", "b", "*stunned*"], [("*stunned*", "b", "no")]) + update(),
    "StateNumber255IsTheWildcard": started(MANY, [("s255", "s1", "no")]) + update(),
    "IsTreatsDottedNameAsChild": started(["attack.melee", "attack"]) + op("is", machine="m", state="attack"),
    "StatesWithEqualHooksCountAsOne": script(
        hook("f"), started(a={"update": "f"}, b={"update": "f"}), go("b"), read()
    ),
    "SharedPredicateIsAskedOnceAnUpdate": started("abc", [("a", "b", "no"), ("a", "c", "no")]) + update(),
    "WildcardsAreMergedByIndexAsText": script(
        started("abc", [("b", "a", "no")] * 9 + [("a", "b", "yes"), ("*", "c", "yes")]), update(), read()
    ),
    "LaterRunOfGuardsReplacesEarlier": script(
        started("abc", [("a", "b", "yes"), ("b", "c", "no"), ("a", "c", "never")]), update()
    ),
    "MergeTakesOneTrailingWildcard": script(
        started("abc", [("a", "b", "no"), ("*", "b", "never"), ("*", "c", "yes")]), update()
    ),
    "MicrosecondClockOverflows": script(started(), update(1200) * 2, read()),
    "SnapshotIsCachedByStateAndTick": script(started(), update(), snapshot(), go("b"), go("a"), snapshot()),
    "UnknownReturnedNameStaysRequested": script(
        hook("f", returns="x", once=True), started(a={"update": "f"}), update() * 2
    ),
    "IdleGoSilencesNextGuards": script(started("ab", [("a", "b", "yes")]), go("a"), update()),
    "SecondPausedUpdateIsSkipped": script(hook("f"), started(a={"update": "f"}), update(0) * 2),
    "ContextIsStoredOnlyForUpdateHook": started("ab", [("a", "b", "no")]) + update(context="captain"),
    "GuardsReadContextFromStaticField": script(
        hook("f", update(1, "n", "dog")),
        machine(name="n"),
        start("n"),
        started("ab", [("a", "b", "no")], a={"update": "f"}),
        update(),
    ),
    "GuardsRunAfterRequestBouncesBack": script(
        hook("f", returns="b"),
        hook("back", go("a")),
        started("abc", [("a", "c", "yes")], a={"update": "f"}, b={"enter": "back"}),
        update(),
    ),
    "RepeatedGoIsDroppedUnchecked": started() + go("x") * 2,
    "ReturnToOriginSkipsItsEnter": script(
        hook("f"), hook("back", go("a")), started(a={"enter": "f"}, b={"enter": "back"}), go("b")
    ),
    "LoopLimitCountsWholeLife": script(hook("f", go("c")), started(b={"enter": "f"}), go("b") * 101, read()),
    "TargetIsHeldOnTheDefinition": script(
        hook("f", go("c", "n"), once=True), started(a={"exit": "f"}), twin("n"), start("n"), go("b"), read()
    ),
    "ListenersAreToldWhereNestedGoEnded": script(
        hook("f", go("c")), started(b={"enter": "f"}), listener("l"), go("b")
    ),
    "TwinIsClonedWithListeners": script(started(), listener("l"), twin("n"), start("n"), go("b", "n")),
    "StartDetachesEarlierHandles": script(machine(), listener("l"), start(), release("l"), go("b")),
    "SelfReleaseFreesListenerSlotTwice": script(
        started(), listener("k", release("k")), go("b"), listener("l"), listener("n"), go("c")
    ),
}

PLAIN = script(
    hook("in"),
    hook("out"),
    hook("next", returns="c"),
    started("abc", [("a", "b", "yes"), ("c", "a", "no")], b={"enter": "in", "update": "next", "exit": "out"}),
    update(0),
    read(),
    update(0),
    listener("l"),
    go("a"),
    release("l"),
    go("b"),
    read(),
)
"""Ordinary play, on which no planted backend differs."""
