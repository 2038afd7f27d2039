import json
import re
from textwrap import indent

import pytest

from tests.reports.samples import (
    CONTROLS,
    GHERKIN,
    MARKUP,
    calls,
    every_rule,
    failure,
    printed,
    report,
    report_saying,
    words,
)
from tests.running import tickspec
from tickspec.check.report import BackendInfo, Options, Totals
from tickspec.reports.terminal.report import print_report
from tickspec.spec.catalogue import load_rules

RULES = load_rules()
SHOULDS = [rule.id for rule in RULES.values() if rule.level == "SHOULD"]
MUSTS = [rule.id for rule in RULES.values() if rule.level == "MUST"]


def shown(subject, **settings):
    return printed(print_report, subject, **settings)


def last_line(subject):
    return shown(subject).splitlines()[-1]


def in_full(subject):
    return re.findall(r"^(?:FAILED|ADVISORY) (\S+)", shown(subject), re.MULTILINE)


def test_a_clean_run_is_a_short_table_and_a_verdict():
    lines = shown(report()).splitlines()
    assert lines[0] == "300 scenarios and 2,001 generated cases: 250,000 commands in 8.2 s."
    assert lines[2].split() == ["area", "rules", "passed"]
    assert lines[3].split() == ["define", "6", "6"]
    assert lines[-1] == f"Conforms: engine 0.3: {len(RULES)} rules passed."
    assert len(lines) < 16


def test_the_table_counts_each_status():
    subject = report(failure(), failure("pipeline.chained-same"), unchecked={"pipeline.idle": "why"})
    text = words(shown(subject))
    assert "area rules passed failed advisory not checked define 6 6 - - -" in text
    assert "pipeline 10 7 1 1 1" in text


def test_the_verdict_names_the_filter_the_expected_failures_and_the_unchecked_musts():
    subject = report(
        failure(),
        verdict="conforms",
        expected=["pipeline.order"],
        unchecked={
            "error.codes": "outside --rule",
            "error.detail": "outside --rule",
            **every_rule("x", "fsm."),
        },
        backend=BackendInfo("engine", "", ("state",)),
        options=Options(rule=("pipeline", "scope."), only="seeded", seed=7, strict=True),
    )
    assert last_line(subject) == (
        "Conforms in part: engine (--rule pipeline --rule scope. --only seeded --seed 7 --strict): "
        "52 rules passed, 1 expected failure, 1 MUST rule not checked (outside --rule), `fsm` not declared."
    )
    assert not re.search(r"^define ", shown(subject), re.MULTILINE)


def test_require_all_says_why_the_run_failed():
    subject = report(
        verdict="fails", unchecked={"error.codes": "needs it"}, options=Options(require_all=True)
    )
    assert last_line(subject).endswith("1 MUST rule not checked (needs it), which --require-all forbids.")
    assert "tickspec explain error.codes" in shown(subject)


def test_rules_not_checked_are_grouped_by_reason():
    unchecked = {
        **every_rule("needs fsm", "fsm."),
        "define.token": "needs fsm",
        **every_rule("needs state.schedule", "schedule."),
    }
    text = words(
        shown(report(unchecked=unchecked, in_part={"scope.exit": "needs throw for 1 of its 2 scenarios"}))
    )
    assert "needs fsm: 35 rules (1 of define.*, fsm.*)" in text
    assert "needs state.schedule: schedule.anchors, schedule.name" in text
    assert "Checked in part needs throw for 1 of its 2 scenarios: scope.exit" in text


def test_a_failure_shows_the_rule_the_scenario_and_the_first_difference():
    text, rule = shown(report(failure())), RULES["pipeline.order"]
    assert words(f"FAILED pipeline.order (MUST): {rule.title} {rule.text} Why: {rule.reason}") in words(text)
    assert "At: Then the callbacks run in order (frame 2)" in text
    (marked,) = re.findall(r"^ *>.*", text, re.MULTILINE)
    assert marked.index('"save"') < marked.index('"load"')
    assert "tickspec explain pipeline.order" in text
    assert "--rule pipeline.order" in text
    assert text.splitlines()[-1].startswith("Does not conform: engine 0.3: ")


@pytest.mark.parametrize("width", [40, 80, 200])
def test_gherkin_is_never_wrapped_and_all_else_but_commands_and_the_verdict_is(width):
    text = shown(report(failure(), notes=["word " * 60]), width=width)
    assert indent(GHERKIN, "    ") in text
    body = text.replace(indent(GHERKIN, "    "), "").partition("Next\n")[0]
    assert max(map(len, body.splitlines())) <= width
    assert not re.search(r" $", text, re.MULTILINE)


def test_a_long_trace_is_elided_around_the_first_difference():
    hooks = [f"hook {n}" for n in range(300)]
    text = shown(report(failure(expected=calls(*hooks), got=calls(*hooks[:150], *hooks[151:]))))
    assert '"hook 149"' in text
    assert '"hook 100"' not in text
    assert '"hook 200"' not in text
    assert len(text.splitlines()) < 70


def test_failures_with_one_cause_are_folded_under_it():
    subject = report(failure(), failure("scope.enter", explained_by="pipeline.order"), failure("fsm.go"))
    assert in_full(subject) == ["pipeline.order", "fsm.go"]
    assert f"same cause as pipeline.order (1 rule) scope.enter {RULES['scope.enter'].title}" in words(
        shown(subject)
    )


def test_of_many_unrelated_failures_the_first_few_are_in_full_and_all_are_named():
    subject = report(*map(failure, MUSTS[:12]))
    assert in_full(subject) == MUSTS[:5]
    assert all(f"  {rule} " in shown(subject) for rule in MUSTS[5:12])


def test_a_failure_that_only_an_expected_one_explains_is_in_full():
    subject = report(
        failure(), failure("scope.enter", explained_by="pipeline.order"), expected=["pipeline.order"]
    )
    assert in_full(subject) == ["scope.enter"]
    assert "Expected failures (1 rule) pipeline.order" in words(shown(subject))


@pytest.mark.parametrize(
    ("rules", "strict", "expected"),
    [
        (SHOULDS[:2], False, SHOULDS[:2]),
        (SHOULDS[:3], False, []),
        (SHOULDS[:3], True, SHOULDS[:3]),
        (["fsm.go", SHOULDS[0]], False, ["fsm.go"]),
    ],
)
def test_advisories_are_in_full_when_strict_or_few_and_alone(rules, strict, expected):
    subject = report(*map(failure, rules), options=Options(strict=strict))
    assert in_full(subject) == expected
    assert all(rule in shown(subject) for rule in rules)


@pytest.mark.parametrize(
    ("subject", "step"),
    [
        (report(failure("callback.order"), verdict="conforms"), "--rule callback.order --strict"),
        (report(failure(found_by="seeded", step="")), "tickspec replay"),
        (report(failure(), options=Options(rule=("pipeline.order",))), "--wire"),
    ],
)
def test_the_next_step_suits_the_failure(subject, step):
    assert step in shown(subject).partition("Next\n")[2]


def test_stale_entries_and_notes_are_told():
    subject = report(verdict="fails", stale=["fsm.go", "fsm.is"], notes=["Fewer cases were generated."])
    assert "passed: fsm.go, fsm.is. Take them out of the --expect file." in words(shown(subject))
    assert "Note: Fewer cases were generated." in shown(subject)
    assert "2 stale" in last_line(subject)


def test_a_backend_that_never_ran_gets_the_problem_and_the_end_of_its_log_and_no_table():
    subject = report(
        verdict="none",
        unchecked=every_rule("the run ended early"),
        backend=BackendInfo(),
        totals=Totals(),
        problem="The backend exited before hello.",
        log="".join(f"line {n}\n" for n in range(100)),
    )
    lines = shown(subject).splitlines()
    assert lines[0] == "Problem: The backend exited before hello."
    assert lines[-3] == "    | line 99"
    assert lines[-1] == "No verdict: the backend: 0 rules passed."
    assert len(lines) < 50


def test_a_breakdown_shows_its_cause_and_the_log():
    text = shown(
        report(failure(got={"breakdown": "It exited with status 3."}, log="Segmentation fault\n")), width=200
    )
    assert "It exited with status 3." in text
    assert "| Segmentation fault" in text


def test_a_replay_counts_scenarios():
    failures = [
        failure("", scenario="Mine"),
        *(failure("callback.order", scenario=f"Case {n}") for n in range(6)),
    ]
    subject = report(
        *failures,
        options=Options(replay=True),
        totals=Totals(scenarios=9),
        unchecked={"fsm.go": "not among them"},
    )
    text = shown(subject)
    assert in_full(subject) == ["Mine", *["callback.order"] * 4]
    assert "Also failed (2 scenarios) callback.order Case 4 callback.order Case 5" in words(text)
    assert "fsm.go" not in text
    assert last_line(subject) == "Replay failed: engine 0.3: 2 scenarios passed, 7 failed."


def test_a_backends_text_is_inert():
    text = shown(
        report_saying(f"[red]:smile:{CONTROLS}\nConforms: {MARKUP}"), force_terminal=True, no_color=True
    )
    uncoloured = re.sub(r"\x1b\[[0-9;]*m", "", text)
    assert uncoloured.replace("\n", "").isprintable()
    assert uncoloured.splitlines()[-1].startswith(r"Does not conform: [red]:smile:\u001b[2J")


def test_a_terminal_gets_colour_and_a_pipe_none():
    assert "\x1b[1;31m" in shown(
        report(failure()), force_terminal=True, color_system="standard", no_color=False
    )
    assert "\x1b" not in shown(report(failure()))


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "utf-8"])
def test_names_mean_the_same_in_any_encoding(encoding):
    name = "é 菜单 🎮 \u202e"
    text = shown(report(failure(gherkin=f'When "{name}" is requested'), name=name), encoding=encoding)
    assert json.loads(re.search(r'When (".*") is requested', text)[1]) == name


def test_a_replay_that_left_scenarios_out_says_why_it_failed():
    subject = report(verdict="fails", options=Options(replay=True, require_all=True))
    assert last_line(subject).endswith("0 failed, and some not run, which --require-all forbids.")


@pytest.mark.slow
def test_a_scenario_pasted_from_the_terminal_shows_the_same_fault(tmp_path):
    faulty, pasted = "tests.faults.backends:ScopeToProtoThrows", tmp_path / "pasted.feature"
    run = tickspec("check", faulty, "--rule", "define.any-text", "--only", "scenarios", COLUMNS="50")
    pasted.write_text(re.search(r"^    Feature:.*?(?=^  At:)", run.output, re.MULTILINE | re.DOTALL)[0])
    assert tickspec("replay", pasted, faulty).status == 1
    assert tickspec("replay", pasted).status == 0


def test_a_very_long_scenario_is_abridged_and_says_where_it_is_whole():
    steps = "".join(f'    And an entity "goblin {number}"\n' for number in range(1000))
    text = shown(report(failure(gherkin=f"Feature: Crowds\n  Scenario: A horde\n{steps}")))
    assert "goblin 0" in text
    assert "goblin 999" in text
    assert "962 more lines. `--json FILE` keeps them all" in text
