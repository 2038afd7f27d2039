"""Implementations that break many SHOULD rules at once."""

from tests.faults.registry import VARIANTS, Parts, variant
from tests.faults.variants import fsm_advisories as fsm
from tests.faults.variants import hosts
from tests.faults.variants import state_advisories as state


def broken_by(*classes):
    """The rules that the variants among the bases of these classes break."""
    names = (base.__name__ for cls in classes for base in cls.__bases__)
    return dict.fromkeys(rule for name in names for rule in VARIANTS[name].breaks)


@variant("fsm.run-to-completion", "fsm.go-in-update", "fsm.self-request", "fsm.self-guard")
class TextbookMachine(
    fsm.NestedImmediateGo, fsm.UpdateGoesOnAfterGo, fsm.SelfRequestAsksGuards, fsm.SelfGuardNotAsked
):
    """What most people write first: no queue, and a target equal to the current state is no target."""


@variant("fsm.run-to-completion", "fsm.on-change-order", "fsm.time-includes-dt")
class NestedGoWithEarlyListeners(fsm.NestedImmediateGo, fsm.ListenersBeforeEnter, fsm.DtAddedLast):
    """`go` runs at once, listeners run before `enter`, and `dt` is added last."""


class ContraryStates(
    state.VariantsCheckedFirst,
    state.DetailIsEmpty,
    state.VariantCheckedBeforePlugin,
    state.ClearComparesByValue,
    state.UnknownScopeTakesDefault,
    state.CallbacksAreASet,
    state.BothListsCopiedUpFront,
    state.CallbacksNewestFirst,
    state.FrameGoesOnAfterError,
    state.TokenFromCallbackWaitsAFrame,
    state.ReinstallResumes,
    state.SecondInstallThrows,
    state.RejectedNameIsTaken,
    hosts.EntityIdsReused,
    hosts.FreeSystemsNewestFirst,
):
    def check_variants(self, name, variants):
        """The variants come first, so their rejection has to reserve the name itself."""
        if not variants or self.has_repeat(variants):
            self.memo["reserved", name] = True
        super().check_variants(name, variants)


class ContraryMachine(
    fsm.StartCallsListeners,
    fsm.StartDoesNotEnter,
    fsm.DtAddedLast,
    fsm.SelfRequestReenters,
    fsm.SelfGuardDoesNotWin,
    fsm.UpdateGoesOnAfterGo,
    fsm.NestedImmediateGo,
    fsm.HookErrorsSwallowed,
    fsm.ListenersNewestFirst,
    fsm.SecondReleasePopsListener,
    fsm.SnapshotIsLive,
):
    pass


@variant(*broken_by(ContraryStates, ContraryMachine))
class BreaksEveryAdvisory(Parts):
    """Every SHOULD rule is broken at once."""

    states = ContraryStates
    machine = ContraryMachine
