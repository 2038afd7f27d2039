"""Score the Hypothesis machines alone on the planted faults and the conforming variants.

What a machine tries depends on the model, and not on the backend's answers. So its examples are made once,
against the reference, and the same machine class then judges them on each planted backend. `--live` has
Hypothesis make them anew for each, which gives the same verdicts and takes many times as long.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.faults import FAULTS, VARIANTS
from tests.faults.fast_score import collect_rarely
from tickspec.backends.in_process import InProcessSession
from tickspec.backends.reference import backend as reference
from tickspec.spec.catalogue import load_rules
from tickspec.stateful import MACHINES, RuleViolation

CAUGHT_SHARE = 0.85
SETTINGS = settings(
    max_examples=200,
    phases=[Phase.generate],
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
# A machine keeps clear of the first `enter` where a backend departs from the reference there.
RECORDED_ON = {False: reference, True: VARIANTS["StartDoesNotEnter"].backend}


def on(system, make_backend):
    return type("Port", (MACHINES[system],), {"backend": InProcessSession(make_backend)})


@cache
def examples(system, avoids_first_enter):
    cases = []

    class Recording(on(system, RECORDED_ON[avoids_first_enter])):
        def teardown(self):
            super().teardown()
            cases.append(self.case.builder)

    run_state_machine_as_test(seed(0)(Recording), settings=SETTINGS)
    return sorted(cases, key=lambda case: len(case.commands))


def replay(machine):
    for builder in examples(machine.system, bool(machine().case.waived)):
        state = machine()
        state.case.builder = builder
        state.flush()


def violation(name, live):
    planted = (FAULTS | VARIANTS)[name]
    # A variant that lacks a capability would be sent other examples.
    live = live or (name in VARIANTS and bool(planted.parts.without))
    for system in MACHINES.keys() & InProcessSession(planted.changed_backend).start().capabilities:
        machine = on(system, planted.changed_backend)
        try:
            run_state_machine_as_test(seed(0)(machine), settings=SETTINGS) if live else replay(machine)
        except RuleViolation as error:
            return error
    return None


def score_faults(faults, found):
    missed = [each for each in faults if not found[each.name]]
    musts = {rule.id for rule in load_rules().values() if rule.level == "MUST"}
    musts &= {each.breaks[0] for each in faults}
    covered = {each.breaks[0] for each in faults if each not in missed}
    print(
        f"faults caught: {len(faults) - len(missed)} of {len(faults)}",
        *(e.name for e in missed),
        sep="\n    ",
    )
    print(f"MUST rules with a fault caught: {len(covered)} of {len(musts)}", *musts - covered, flush=True)
    return covered == musts and len(missed) <= (1 - CAUGHT_SHARE) * len(faults)


def score_variants(variants, found):
    alarms = [f"{each.name}: {found[each.name]}" for each in variants if found[each.name]]
    print(f"false alarms: {len(alarms)} of {len(variants)}", *alarms, sep="\n    ")
    return not alarms


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.faults.score_machines", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="or `faults` or `variants`; default: all")
    parser.add_argument("--live", action="store_true")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="processes; default: 1")
    arguments = parser.parse_args()
    names = arguments.names or ["faults", "variants"]
    faults = [each for name, each in FAULTS.items() if name in names or "faults" in names]
    variants = [each for name, each in VARIANTS.items() if name in names or "variants" in names]
    if not faults + variants:
        parser.error("nothing has that name; `python -m tests.faults.score --list` shows the names")
    chosen = [each.name for each in faults + variants]
    with ProcessPoolExecutor(arguments.jobs, initializer=collect_rarely) as pool:
        found = dict(zip(chosen, pool.map(partial(violation, live=arguments.live), chosen), strict=True))
    return 0 if score_faults(faults, found) & score_variants(variants, found) else 1


if __name__ == "__main__":
    sys.exit(main())
