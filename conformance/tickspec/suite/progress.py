"""Where a test has got to in its scenario, and what the steps still to come may say."""

from dataclasses import dataclass, field

from tickspec.spec.document import ASPECTS, Aspect, Scenario, Step
from tickspec.spec.steps.kinds import step_kind


@dataclass
class ScenarioPosition:
    scenario: Scenario | None = None
    """None in a plain test, which has no steps to look ahead to."""
    types: list[str] = field(default_factory=list)
    """For each step, "given", "when" or "then". An `And` has that of the step before it."""
    index: int = 0
    taken: list[tuple[str, str | None]] = field(default_factory=list)

    @property
    def step(self) -> Step | None:
        return next(iter(self._steps[self.index :]), None)

    @property
    def is_at_last_step(self) -> bool:
        return self.index == len(self._steps) - 1

    @property
    def _steps(self) -> tuple[Step, ...]:
        return self.scenario.steps if self.scenario else ()

    def definition_may_go_on(self) -> bool:
        """Whether the next step may give the machine a hook or a guard."""
        if self.is_at_last_step:
            return False
        kind = step_kind(self._steps[self.index + 1].text)
        return kind == "definition" or (kind is None and self.types[self.index + 1] == self.types[self.index])

    def claims_to_come(self) -> set[Aspect]:
        """What later steps may yet say of the latest action. A `Then` of the user's own may say anything."""
        aspects: set[Aspect] = set()
        for at in range(self.index + 1, len(self._steps)):
            kind = step_kind(self._steps[at].text)
            if kind is None and self.types[at] == "then":
                return set(ASPECTS)
            if kind in (None, "action"):
                break
            aspects.update(aspect for aspect in ASPECTS if aspect == kind)
        return aspects
