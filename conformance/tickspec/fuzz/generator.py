"""What the seeded generators of both systems share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from tickspec.fuzz.choices import Choices
from tickspec.model.base import AllowedBehaviour, Model
from tickspec.model.case_builder import CaseBuilder, GeneratorConfig

M = TypeVar("M", bound=Model, covariant=True)
C = TypeVar("C", bound="GeneratedCase[Model]")

_WORTH_REPEATING = frozenset({"request", "frame", "define", "scope", "despawn", "go", "update"})


class GeneratedCase(Generic[M]):
    """A case being generated, with its source of choices."""

    def __init__(
        self,
        model: type[M],
        config: GeneratorConfig,
        choices: Choices,
        companions: Mapping[str, Sequence[str]],
    ) -> None:
        """`companions` lists the situations that can hardly be entered without certain others."""
        self.choose = choices
        drawn = self._draw_situations(model, config.allowed)
        self.situations = frozenset(drawn).union(*(companions.get(rule, ()) for rule in drawn))
        self.builder = CaseBuilder(model, replace(config.allowed, situations=self.situations))
        self.send, self.script, self.new_name = self.builder.send, self.builder.script, self.builder.new_name
        self.capabilities = config.allowed.capabilities
        # Reading can also hide a fault, by refreshing a cache or flushing a queue, so some cases read late.
        self.observe_percent = choices.pick((100, 60, 35, 20, 10, 0))

    def _draw_situations(self, model: type[M], allowed: AllowedBehaviour) -> list[str]:
        """Most cases enter none, since only the failures before one count against a MUST."""
        offered = [rule for rule in model.SITUATIONS if rule in allowed.situations]
        if not offered or not self.choose.percent(25):
            return []
        return self.choose.some(offered, self.choose.pick((1, 1, 1, 2)))

    @property
    def model(self) -> M:
        return self.builder.model


@dataclass(frozen=True)
class Generator(Generic[C]):
    """The parts of one system's seeded generator.

    An action sends a few commands, or none if it does not apply. Actions only propose: the model refuses
    what is left open, so they need not know the rules.
    """

    open_case: Callable[[GeneratorConfig, Choices], C]
    prepare: Callable[[C], bool]
    """Gets the case ready for an action, and says whether it can take one."""
    actions: dict[Callable[[C], None], int]
    """Each with its weight."""
    observe: Callable[[C], None]
    """Reads everything that the actions may have changed."""
    finish: Callable[[C], None]
    """Brings out what the last actions left behind."""

    def seeded_case(self, config: GeneratorConfig, seed: str) -> CaseBuilder[Model]:
        """Each case has a seed of its own, so it does not depend on how the ones before it went."""
        choose = Choices(seed)
        case = self.open_case(config, choose)
        actions = choose.weighted_pool(self.actions)
        for _ in range(choose.pick((6, 12, 12, 20, 20, 40))):
            self.act(case, choose.pick(actions))
        self.finish(case)
        return case.builder

    def act(self, case: C, action: Callable[[C], None]) -> None:
        if not self.prepare(case):
            return
        start = len(case.builder.commands)
        action(case)
        # The very same call again is what finds a stale cache.
        for each in case.builder.commands[start:] if case.choose.percent(8) else ():
            if each["op"] in _WORTH_REPEATING:
                case.builder.send_clearing_hooks(each)
        if case.choose.percent(case.observe_percent):
            self.observe(case)
