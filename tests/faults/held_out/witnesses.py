"""For each fault, commands on which its outcomes differ from the baseline's."""

from tests.faults.commands import (
    alive,
    callback,
    current,
    define,
    despawn,
    frame,
    go,
    hook,
    listener,
    machine,
    move,
    op,
    read,
    release,
    request,
    scope,
    scoped,
    script,
    snapshot,
    spawn,
    start,
    subscribe,
    system,
    throw,
    twin,
    update,
    world,
)

ONE = define("S") + world()
TWO = define("S") + define("T") + world()
FOOTPRINT = op("footprint", world="w")
INPUT, TRANSITIONS = "input-frame-start-scan", "transitionStates"
MANY = [f"s{number}" for number in range(65)]
HOOKS = hook("f") + hook("g") + hook("h") + hook("passes", returns=True)


def label(state, variant):
    return op("label", state=state, variant=variant, edge="enter")


def started(*arguments, **hooks):
    return HOOKS + machine(*arguments, **hooks) + start()


WITNESSES = {
    "VariantListsInternedByJoinedText": script(define("S", "a,b", "c"), define("T", "a", "b,c")),
    "EqualNumeralsCountAsSameVariant": script(define("S", "1", "01"), world(), move("01"), current()),
    "RefusedDefinitionEmptiesCallbackLists": script(ONE, callback("f", "enter", "b"), define("S"), move("b")),
    "LastAcceptedVariantSkipsValidation": script(ONE, define("T", "x"), request("b"), request("b", "T")),
    "HintListsOnlyOtherVariants": script(define("S", "a"), world(), request("x")),
    "RefusedRequestInCallbackPreventsClearing": script(
        ONE, callback("f", "enter", "b", request("x")), move("b", force=True), frame()
    ),
    "PassWrapsAroundFromFailedToken": script(
        TWO,
        callback("f", "enter", "b", throw(), state="T", once=True),
        callback("g", "enter", "b"),
        move("b", "T", force=True),
        move("b"),
    ),
    "TokensThirtyTwoApartShareRequestBit": script(
        *map(define, MANY[:33]), world(), request("b", "s0"), move("b", "s32"), current("s32")
    ),
    "FailedCallbacksRequestBeatsNewerOne": script(
        ONE, callback("f", "enter", "b", request("c"), throw()), move("b"), move("a"), current()
    ),
    "OnlyLastCallbackOfStepKeepsRequest": script(
        ONE,
        callback("f", "enter", "b", request("c")),
        callback("g", "enter", "b"),
        move("b"),
        frame(),
        current(),
    ),
    "RequestCounterLivesOnToken": script(
        ONE, world("v"), callback("f", "enter", "b", request("c", world="v")), move("b", force=True), frame()
    ),
    "LastTransitionFrameIsOneByte": script(ONE, move("b"), frame() * 255, move("c"), current()),
    "DespawnsFlushedOnlyForOwnCallbacks": script(
        TWO,
        scoped("e", "exit", "a"),
        callback("f", "enter", "b", alive("e"), state="T"),
        request("b"),
        move("b", "T"),
    ),
    "ScopeIndexKeepsOneByteOfGeneration": script(
        ONE, scoped("e", "exit", "a"), (despawn("e") + spawn("e")) * 256, move("b"), alive("e")
    ),
    "SecondDespawnLowersScopeCount": script(
        ONE, scoped("e", "exit", "a"), scoped("d", "exit", "a"), despawn("d") * 2, move("b"), alive("e")
    ),
    "SecondScopeCheckedAgainstNewestOnly": script(
        TWO, scoped("e", "exit", "a"), scope("e", "exit", "a", "T"), scope("e", "exit", "b")
    ),
    "RestartQueriesBothEdgesAtOnce": script(
        ONE, callback("f", "exit", "a", scoped("e", "enter", "a")), move("a", force=True), alive("e")
    ),
    "QueryMissesLaterMarkerCombinations": script(
        TWO, move("b"), scoped("e", "exit", "b"), scope("e", "exit", "a", "T"), move("c"), alive("e")
    ),
    "ScopesForOtherTokensIndexedAfterPass": script(
        TWO,
        callback("f", "enter", "b", scoped("e", "exit", "a", "T")),
        request("b", "T"),
        move("b"),
        alive("e"),
    ),
    "ErrorDiscardsCallbacksScopes": script(
        ONE, callback("f", "enter", "b", scoped("e", "exit", "b"), throw()), move("b"), move("c"), alive("e")
    ),
    "MarkerNamesMadeIntoIdentifiers": script(
        define("a b"), define("a-b"), world(), scoped("e", "exit", "a", "a b"), move("b", "a-b"), alive("e")
    ),
    "EmptiedListPrunedWithItsNewcomer": script(
        ONE,
        hook("g"),
        callback("f", "enter", "b", release("f"), subscribe("g", "enter", "b")),
        move("b"),
        move("a"),
        move("b"),
    ),
    "ErrorForgetsReleasesOfItsStep": script(
        ONE, callback("f", "enter", "b", release("f"), throw()), move("b"), move("a"), move("b")
    ),
    "FunctionHasOneEdgePerVariant": script(
        ONE, callback("f", "enter", "b"), subscribe("f", "exit", "b"), move("b")
    ),
    "FirstWorldConsumesCallbacksChangedFlag": script(
        ONE, world("v"), move("b"), move("a"), callback("f", "enter", "b"), move("b", world="v"), move("b")
    ),
    # The two labels are the same text under the fault, and differ under the baseline.
    "LabelEscapesColonButNotBackslash": script(
        define("a\\", "b:c"), define("a:b\\", "c"), label("a\\", "b:c"), label("a:b\\", "c")
    ),
    "DisposalRemovesWorldByOldPosition": script(
        world("u"), world("v"), world(), release("u"), release("v"), define("S"), current()
    ),
    "DisposalUnregistersMarkersForAllWorlds": script(
        ONE, world("v"), scoped("e", "exit", "a"), release("v"), move("b"), alive("e")
    ),
    "LateTokensJoinPassFromStack": script(
        world(),
        define("S"),
        define("T"),
        callback("f", "enter", "b"),
        callback("g", "enter", "b", state="T"),
        request("b", "T"),
        move("b"),
    ),
    "MarkerTypeHeldByEntityDespawnedEarly": script(
        define("S"),
        op("world", world="w"),
        FOOTPRINT,
        op("install", world="w", handle="w"),
        scoped("e", "exit", "a"),
        despawn("e"),
        release("w"),
        FOOTPRINT,
    ),
    "AppsShareFirstAppsTokenList": script(
        op("app", world="v", handle="v"), define("S"), op("app", world="w", handle="w"), current()
    ),
    "DisposalAfterErrorWaitsForFrame": script(
        ONE, callback("f", "enter", "b", throw()), move("b"), release("w"), current()
    ),
    "AbsentSystemVoidsConstraintList": script(
        ONE,
        callback("f", "enter", "b"),
        system("think", before=[TRANSITIONS, "propagateTransforms"]),
        move("b"),
    ),
    "RunConditionSampledRightAfterInput": script(
        ONE,
        system(INPUT),
        system("think", before=[TRANSITIONS], after=[INPUT]),
        hook("think", request("b")),
        frame(),
        current(),
    ),
    "GuardsValidatedOncePerFunction": script(HOOKS, machine(guards=[("a", "b", "f"), ("b", "x", "f")])),
    "TargetsValidatedByWalkFromInitial": script(HOOKS, machine(guards=[("a", "b", "f"), ("c", "x", "g")])),
    "GuardSourceComparedByStringHash": script(started(["Aa", "BB", "c"], [("BB", "c", "f")]), update()),
    "TrailingStarMatchesAsPrefix": script(started(["running", "run*", "c"], [("run*", "c", "f")]), update()),
    "TimeKeptInSignedMicroseconds": script(started(), update(1024) * 3, read()),
    "InfoObjectPooledAcrossMachines": script(
        started(guards=[("a", "b", "g")], a={"update": "f"}),
        machine(name="n"),
        start("n"),
        hook("f", go("b", "n")),
        update(),
        update(),
    ),
    "GuardFunctionAskedOncePerUpdate": script(started(guards=[("a", "b", "f"), ("a", "c", "f")]), update()),
    "OwnGuardHidesWildcardToSameTarget": script(
        started(guards=[("a", "b", "f"), ("*", "b", "passes")]), update(), read()
    ),
    "WildcardsSplicedInAsOneBlock": script(
        started(guards=[("*", "b", "f"), ("a", "b", "g"), ("*", "c", "h")]), update()
    ),
    "RepeatedPausedUpdateSkipsGuards": script(started(guards=[("a", "b", "f")]), update(0) * 2),
    "GuardsGroupedWithoutSorting": script(
        started(guards=[("a", "b", "f"), ("b", "c", "g"), ("a", "c", "h")]), update()
    ),
    "CandidateBufferKeptInDefinition": script(
        started(guards=[("a", "b", "f"), ("a", "c", "g")]),
        twin("n"),
        start("n"),
        go("b", "n"),
        hook("f", update(name="n")),
        update(),
    ),
    "UnknownReturnedNameThrowsAgain": script(
        started(a={"update": "f"}), hook("f", returns="x", once=True), update() * 2
    ),
    "RoundTripFromUpdateFallsToGuards": script(
        started(guards=[("a", "c", "passes")], a={"update": "f"}, b={"enter": "g"}),
        hook("f", returns="b"),
        hook("g", go("a")),
        update(),
        read(),
    ),
    "TargetsLookedUpInGlobalNamePool": script(started(), machine("xy", name="n"), go("x"), read()),
    "CanonicallyEqualNameCountsAsCurrent": script(started(["\u00e9", "e\u0301"]), go("e\u0301"), read()),
    "IsTestsBitOfSixtyFourBitMask": script(started(MANY), op("is", machine="m", state="s64")),
    "RefusedGoLeavesItsContextBehind": script(
        started(guards=[("a", "b", "passes")], b={"enter": "f"}), go("x", context="captain"), update()
    ),
    "ListenerCopyRefreshedByLength": script(
        started(), listener("f"), go("b"), release("f"), listener("g"), go("c")
    ),
    "SelfReleasesRemovedByAscendingIndex": script(
        started(), listener("f", release("f")), listener("g", release("g")), listener("h"), go("b"), go("c")
    ),
    "SharedEnterAndExitHooksAreSkipped": script(
        started(a={"enter": "f", "exit": "g"}, b={"enter": "f", "exit": "g"}), go("b")
    ),
    "WaitingGoLostWhereRingBufferWraps": script(
        started(b={"enter": "f"}), hook("f", go("c")), go("b") * 16, read()
    ),
    "SnapshotCachedByStateAndUpdateCount": script(
        started(), update(), snapshot(), go("b"), go("a"), snapshot()
    ),
    "EarlyHandlesPointAtListBeforeStart": script(machine(), listener("f"), start(), release("f"), go("b")),
    "TwinsGoWaitsForRunningTransition": script(
        started(b={"enter": "f"}),
        twin("n"),
        start("n"),
        hook("f", go("c", "n"), op("read", machine="n")),
        go("b"),
    ),
    "PassingStatesExitSeesEarlierTime": script(
        started(b={"enter": "f", "exit": "g"}), hook("f", go("c")), update(2), go("b")
    ),
}
