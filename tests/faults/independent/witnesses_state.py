"""For each fault of world states, commands on which it differs from the baseline."""

from tests.faults.commands import (
    alive,
    callback,
    current,
    define,
    despawn,
    frame,
    move,
    op,
    release,
    request,
    scope,
    scoped,
    script,
    spawn,
    subscribe,
    system,
    throw,
    world,
)

ONE = define("S") + world()
TWO_WORLDS = ONE + world("v")
THREE = script(define("S"), define("T"), define("U"), world())
LONG = "campaign/chapter-one/forest/ancient-temple/inner-sanctum/"


def tokens(count):
    return script(*(define(f"T{number}") for number in range(count)))


def logging(*states):
    return script(*(callback(state, "enter", "b", state=state) for state in states))


WITNESSES = {
    "RequestFindsVariantByCollation": script(
        define("S", "a", "\u00e9", "e\u0301"), world(), move("e\u0301"), current()
    ),
    "SameStateCheckCoercesNumerals": script(define("S", "1.1", "1.10"), world(), move("1.10"), current()),
    "LabelLeavesBackslashUnescaped": script(
        define("a\\", "b:c"),
        define("a:b\\", "c"),
        op("label", state="a\\", variant="b:c", edge="enter"),
        op("label", state="a:b\\", variant="c", edge="enter"),
    ),
    "ComponentNamesKeep63Bytes": script(
        define(LONG + "door"),
        define(LONG + "lamp"),
        world(),
        scoped("e", "exit", "a", LONG + "door"),
        move("b", LONG + "lamp"),
        alive("e"),
    ),
    "RefusedRivalSendsTokenToTheBack": script(
        THREE, logging("S", "T"), define("S"), request("b"), move("b", "T")
    ),
    "UnknownVariantIsUsedAsFormatString": script(ONE, request("{level}")),
    "RefusedCallbackRequestPreventsClearing": script(
        ONE, callback("f", "enter", "b", request("x")), move("b", force=True), frame()
    ),
    "RequestSerialLivesOnTheToken": script(
        TWO_WORLDS, callback("f", "enter", "b", request("c", world="v")), move("b", force=True), frame()
    ),
    "CallbackCannotCallOffChainedMove": script(
        ONE,
        callback("f", "enter", "b", request("c"), request("b")),
        move("b", force=True),
        frame(),
        current(),
    ),
    "ErrorUnmarksTokensAlreadyPassed": script(
        THREE,
        callback("f", "enter", "b", request("c"), throw(), state="T"),
        move("b", "T"),
        frame(),
        current(),
    ),
    "WokenTokenJoinsEndOfWorkList": script(
        THREE, logging("T", "U"), callback("f", "enter", "b", request("b", "T")), request("b", "U"), move("b")
    ),
    "PendingBitsWrapAt64Tokens": script(
        tokens(65), world(), request("b", "T0"), move("b", "T64"), current("T64")
    ),
    "OncePerFrameStampIsOneByte": script(ONE, move("b"), frame() * 255, move("c"), current()),
    "PreviousComesFromRunningTransition": script(
        TWO_WORLDS, callback("f", "enter", "c", op("previous", world="v", state="S")), move("b"), move("c")
    ),
    "PassAfterErrorStartsAtFailedToken": script(
        THREE,
        logging("S", "U"),
        callback("f", "enter", "b", throw(), state="T"),
        move("b", "T"),
        request("b", "U"),
        move("b"),
    ),
    "ScopeListKeepsEightGenerationBits": script(
        ONE, scoped("e", "exit", "a"), (despawn("e") + spawn("e")) * 256, move("b"), alive("e")
    ),
    "SwapRemoveLeavesMovedRowStale": script(
        ONE,
        *(scoped(entity, "exit", "a") for entity in "efg"),
        despawn("e"),
        scoped("h", "exit", "a"),
        despawn("g"),
        move("b"),
        alive("h"),
    ),
    "DisposalEmptiesScopeListsOfAllWorlds": script(
        TWO_WORLDS, scoped("e", "exit", "a"), release("v"), move("b"), alive("e")
    ),
    "DespawningTheDeadLowersScopeCount": script(
        ONE, scoped("e", "exit", "a"), scoped("f", "exit", "a"), despawn("e") * 2, move("b"), alive("f")
    ),
    "ScopesOfOneCallbackOverwriteEachOther": script(
        ONE, callback("f", "enter", "b", scoped("e", "exit", "b"), scope("e", "exit", "c")), move("b")
    ),
    "EdgeIsMarkedEmptyAfterItsCallbacks": script(
        ONE,
        callback("f", "enter", "b", scoped("e", "enter", "b"), once=True),
        move("b"),
        move("a"),
        move("b"),
        alive("e"),
    ),
    "DespawnBufferSurvivesExitError": script(
        ONE, scoped("e", "enter", "b"), callback("f", "exit", "a", throw()), move("b"), move("c"), alive("e")
    ),
    "SweepPagesThroughShrinkingQuery": script(ONE, scoped("e", "exit", "a") * 513, move("b"), alive("e")),
    "ErrorSkipsRemovalOfSelfReleased": script(
        ONE, callback("f", "enter", "b", release("f"), throw(), once=True), move("b"), move("a"), move("b")
    ),
    "SelfReleasedAreRemovedByRisingIndex": script(
        ONE,
        *(callback(name, "enter", "b", release(name), once=True) for name in "fg"),
        move("b"),
        move("a"),
        move("b"),
    ),
    "FirstWorldClearsSharedStaleFlag": script(
        TWO_WORLDS, move("b"), move("a"), logging("S"), move("b", world="v"), move("b")
    ),
    "RestartCallsFunctionOnBothEdgesOnce": script(
        ONE, callback("f", "exit", "a"), subscribe("f", "enter", "a"), move("a", force=True)
    ),
    "TailPointerStaysOnReleasedCallback": script(
        ONE, logging("S"), callback("f", "enter", "b"), release("f"), callback("g", "enter", "b"), move("b")
    ),
    "TransformsOwnAfterListDropsAnchor": script(
        ONE,
        logging("S"),
        system("physics"),
        system("propagateTransforms", after=["physics"]),
        system("input-frame-start-scan", after=["physics"]),
        move("b"),
    ),
    "SortedScheduleIsCachedBySystemNames": script(
        TWO_WORLDS,
        logging("S"),
        system("think", "v", after=["transitionStates"]),
        system("think", before=["transitionStates"]),
        frame("v"),
        move("b"),
    ),
    "LateTokenStopsAtGapInWorldList": script(TWO_WORLDS, release("w"), define("T"), current("T", "v")),
    "DisposalTakesSystemsOrderedAfterIt": script(
        ONE, system("draw", after=["transitionStates"]), release("w"), op("footprint", world="w")
    ),
    "LateTokensTakeTurnsByFirstUse": script(
        ONE, define("T"), define("U"), logging("T", "U"), request("b", "U"), move("b", "T")
    ),
    "GrowingTokenTableDropsForceFlags": script(
        ONE, callback("f", "enter", "a"), request("a", force=True), tokens(8), frame()
    ),
}

PLAIN = script(
    THREE,
    scoped("e", "exit", "a"),
    scoped("f", "enter", "b"),
    callback("out", "exit", "a", alive("e"), alive("f"), current()),
    callback("in", "enter", "b", alive("f"), request("b", "T"), request("c")),
    move("b"),
    current("T"),
    frame(),
    current(),
    release("in"),
    move("b", force=True),
    move("a"),
    move("a", force=True),
    frame(),
)
"""Ordinary play, on which no planted backend differs."""
