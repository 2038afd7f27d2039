"""Faults that show only inside a SHOULD's situation, and that every reading of it forbids."""

from tests.faults.baseline.states import States
from tests.faults.registry import conjunction


@conjunction("callback.match")
class ReleasingEarlierCallbackSkipsNext(States):
    """A step goes by index, and allows only for a callback that releases itself."""

    def call(self, slot, variant, edge):
        entries, at = self.registered(slot.token, variant, edge), 0
        while at < min(len(entries), 400):
            entry = entries[at]
            self.invoke(slot, entry)
            at += entry in entries


@conjunction("callback.match")
class CallbackAddedInStepRestartsIt(States):
    """Adding a callback to the running step starts that step again, once."""

    def call(self, slot, variant, edge):
        before = self.due(entries := self.registered(slot.token, variant, edge))
        super().call(slot, variant, edge)
        if any(entry not in before for entry in entries):
            super().call(slot, variant, edge)


@conjunction("request.worlds-apart")
class SecondInstallResetsEveryWorld(States):
    """A second install takes every world back to the defaults."""

    def install_again(self, world):
        for each in self.worlds:
            for token in self.tokens.values():
                self.adopt(each, token)
        return super().install_again(world)
