"""Whatever a backend lacks or has failed, generated cases stay within bounds, and the reference passes."""

from random import Random

import pytest

from tickspec.adapter.hooks import as_json
from tickspec.backends.case_runner import Attempt
from tickspec.backends.reference import backend
from tickspec.diagnose.finding import examine
from tickspec.model.base import AllowedBehaviour
from tickspec.model.case_builder import GeneratorConfig
from tickspec.protocol import CAPABILITIES
from tickspec.protocol.needs import capabilities_needed
from tickspec.spec.catalogue import load_rules
from tickspec.systems import ALL_SITUATIONS, SYSTEMS


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2))])
@pytest.mark.parametrize("system", SYSTEMS)
def test_cases_for_random_backends(system, seed):
    random = Random(seed)
    rules = [rule.id for rule in load_rules().values() if rule.system == system]
    for number in range(120):
        capabilities = frozenset({system, *(each for each in CAPABILITIES if random.random() < 0.7)})
        failed = frozenset(random.sample(rules, random.choice((0, 1, 3, 10))))
        config = GeneratorConfig(AllowedBehaviour(capabilities, failed, ALL_SITUATIONS))
        builder = SYSTEMS[system].seeded_case(config, seed, number, few=True)

        # A script that is never run may name more, so only the commands at the top count.
        at_the_top = [command for command in builder.commands if command["op"] != "hook"]
        assert capabilities_needed(at_the_top) <= capabilities
        assert not any(each.situations & failed for each in builder.predictions)
        assert examine(builder, Attempt(as_json(backend().run(builder.commands))), failed) is None
