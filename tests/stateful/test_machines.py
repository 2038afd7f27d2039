"""The Hypothesis machines, driven by hand as a pasted falsifying example is, and by Hypothesis."""

import re
from inspect import getmembers, isfunction

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory
from hypothesis.stateful import run_state_machine_as_test

from tests.faults import FAULTS, VARIANTS
from tickspec.backends.in_process import InProcessSession
from tickspec.backends.reference import backend as reference
from tickspec.check.replay import run_replay
from tickspec.check.report import Options
from tickspec.check.run import run_check
from tickspec.errors import KitError
from tickspec.model.base import AllowedBehaviour
from tickspec.spec.catalogue import load_rules
from tickspec.spec.reading import read_scenarios
from tickspec.stateful import MACHINES, FsmMachine, RuleViolation, WorldStateMachine
from tickspec.stateful.arguments import Definition, Goes, State, Variant
from tickspec.stateful.isolated_run import run_machine
from tickspec.systems import SYSTEMS

PLAY = Variant("Level", "play")


def on(machine, backend, strict=False):
    return type("Port", (machine,), {"backend": backend, "strict": strict})


def run(machine, examples):
    chosen = settings(
        max_examples=examples,
        phases=[Phase.generate],
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(machine, settings=chosen)


def first_fault_against(rule):
    return next(each for each in FAULTS.values() if each.breaks[0] == rule and not each.conjunction)


HEADLINES = {
    "pipeline.order": lambda state, world, token: state.eight_steps_run_in_order(world, PLAY),
    "pipeline.force": lambda state, world, token: state.forced_request_fires_again(world, token, "enter"),
    "error.codes": lambda state, world, token: state.four_error_codes_come_in_order(world, token, False),
    "throw.no-rollback": lambda state, world, token: state.callback_error_bubbles_with_no_rollback(
        world, PLAY, "enter", False, None
    ),
    "request.deferred": lambda state, world, token: state.request_is_deferred_by_one_frame(
        world, PLAY, False
    ),
}


def play(backend, step):
    state = on(WorldStateMachine, backend)()
    try:
        [token] = state.first_token(("menu", "play"))
        step(state, state.first_world("with the plugin", False), token)
        state.every_state_reads_as_the_model_says()
        state.entities_live_as_long_as_the_model_says()
    finally:
        state.teardown()


@pytest.mark.parametrize("rule", HEADLINES)
def test_each_headline_behaviour_is_one_step_that_catches_a_fault_against_it(rule):
    fault = first_fault_against(rule)
    play(reference, HEADLINES[rule])
    with pytest.raises(RuleViolation) as caught:
        play(fault.backend, HEADLINES[rule])
    assert str(caught.value).startswith(f"{caught.value.rule} (MUST): ")
    assert caught.value.rule.split(".")[0] in {each.split(".")[0] for each in fault.breaks}


def test_the_note_of_a_violation_is_a_scenario_that_fails_on_that_backend_alone():
    fault = FAULTS["FlipAfterExit"]
    with pytest.raises(RuleViolation) as caught:
        play(fault.backend, HEADLINES["pipeline.order"])
    assert caught.value.rule == "pipeline.flip"
    scenarios = read_scenarios(caught.value.__notes__[0], "note")
    verdicts = [
        run_replay(InProcessSession(backend), scenarios, Options(replay=True)).verdict
        for backend in (fault.backend, reference)
    ]
    assert verdicts == ["fails", "conforms"]


def go_from(place, backend, strict=False):
    state = on(FsmMachine, backend, strict)()
    try:
        state.first_machine(Definition(("idle", "patrol", "chase")), True)
        state.allow_the_situations_of_shoulds()
        state.hook_goes_throws_or_changes_listeners(State("machine 1", "patrol"), "go", place, (Goes(),), 1)
        state.every_machine_reads_as_the_model_says()
        return state.case.waived
    finally:
        state.teardown()


def test_a_broken_should_fails_only_a_strict_machine():
    backend = VARIANTS["NestedImmediateGo"].backend
    assert go_from("exit", backend) == {"fsm.run-to-completion"}
    with pytest.raises(RuleViolation, match=r"^fsm\.run-to-completion \(SHOULD\)"):
        go_from("exit", backend, strict=True)


def test_what_every_reading_agrees_on_is_judged_behind_a_broken_should():
    with pytest.raises(RuleViolation, match=r"^fsm\.on-change \(MUST\).*\n.*does not hear of"):
        go_from("enter", FAULTS["ListenerReadsTargetAfterNestedGo"].backend)


def test_a_machine_whose_first_enter_comes_late_is_still_checked():
    state = on(FsmMachine, VARIANTS["FirstUpdateEntersInitial"].backend)()
    [machine] = state.first_machine(Definition(("idle", "patrol")), False)
    state.update(machine, 1.0, 1, "hero")
    assert state.case.follows_the_model
    assert state.send("read", machine=machine.name) == {"value": {"current": "idle", "time": 1}}
    state.teardown()


def test_send_gives_nothing_for_what_is_left_open_and_refuses_what_is_no_command():
    state = on(FsmMachine, reference)()
    assert state.send("read", machine="never built") is None
    with pytest.raises(ValueError, match="missing required field `machine`"):
        state.send("read", mahcine="machine 1")
    assert state.case.outcomes == []
    state.teardown()


@pytest.mark.parametrize(
    ("backend", "advice"),
    [(None, "set `backend`"), (VARIANTS["OnlyWorldStates"].backend, "not declare `fsm`")],
)
def test_a_machine_that_could_check_nothing_does_not_pass(backend, advice):
    with pytest.raises(KitError, match=advice):
        run(on(FsmMachine, backend), 1)


def test_a_crash_is_charged_to_the_command_that_causes_it():
    class Crashing:
        def __init__(self):
            self.inner = reference()

        def run(self, commands):
            if any(command["op"] == "go" for command in commands):
                raise SystemExit(3)
            return self.inner.run(commands)

    state = on(FsmMachine, Crashing)()
    state.first_machine(Definition(("idle", "patrol"), hooks="none"), False)
    with pytest.raises(RuleViolation, match=r"(?s)^fsm\.go .*is sent to \"patrol\".*breaks down"):
        state.transition(State("machine 1", "patrol"), "go", 1.0, "hero")
    state.teardown()


@pytest.mark.parametrize("system", MACHINES)
def test_the_docstrings_name_rules_that_exist(system):
    text = " ".join(member.__doc__ or "" for _, member in getmembers(MACHINES[system], isfunction))
    areas = "|".join({rule.area for rule in load_rules().values()})
    named = set(re.findall(rf"\b(?:{areas})\.[a-z][a-z-]+", text))
    assert named == {rule.id for rule in load_rules().values() if rule.system == system}


class AllReached(BaseException):
    pass


@pytest.mark.slow
@pytest.mark.parametrize("system", MACHINES)
def test_the_reference_passes_every_rule_and_each_is_reached(system):
    unreached = {rule.id for rule in load_rules().values() if rule.system == system}

    class Counting(on(MACHINES[system], reference, strict=True)):
        def teardown(self):
            super().teardown()
            for prediction in self.case.builder.predictions[: len(self.case.outcomes)]:
                unreached.difference_update(prediction.rules, prediction.details)
            if not unreached:
                raise AllReached

    with pytest.raises(AllReached):
        run(Counting, 500)


@pytest.mark.parametrize("seed", range(6))
def test_a_check_runs_no_more_examples_than_its_budget_though_hypothesis_abandons_some(seed):
    taken = []
    session, allowed = InProcessSession(reference), AllowedBehaviour()
    run_machine(SYSTEMS["state"], session, allowed, lambda *case: taken.append(case), 2, f"{seed} 0")
    assert len(taken) == 2


@pytest.mark.parametrize("rule", ["request.initial", "fsm.start"])
def test_a_check_keeps_what_its_hypothesis_phase_finds(rule, tmp_path):
    before = storage_directory(intent_to_write=False)
    set_hypothesis_home_dir(tmp_path / "home")
    try:
        options = Options(only="hypothesis", effort="thorough", fail_fast=True)
        report = run_check(InProcessSession(first_fault_against(rule).changed_backend), options)
        home = storage_directory(intent_to_write=False)
    finally:
        set_hypothesis_home_dir(getattr(before, "path", before))
    assert report.verdict == "fails"
    assert report.failures[0].found_by == "hypothesis"
    assert getattr(home, "path", home) == tmp_path / "home"
    assert not (tmp_path / "home").exists()
