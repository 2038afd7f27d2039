"""Stepping through a scenario of the specification, and copying one."""

import pytest

from tests.reports.browser.chromium import DESKTOP, clipboard, is_uncovered, starts_in_view
from tickspec.spec.catalogue import load_rules
from tickspec.spec.compiling import compile_scenario
from tickspec.spec.reading import read_scenarios

pytestmark = pytest.mark.slow


def shown(page):
    """The marked step of the figure, the tokens' values, the living entities and the calls."""
    return page.evaluate(
        """() => [".eight [aria-current] .node", "#stepper tbody", "#stepper .alive", "#stepper .called"]
            .map(selector => document.querySelector(selector)?.innerText ?? "")
            .map(text => text.replace(/\\s+/g, " ").trim())"""
    )


def test_a_scenario_is_stepped_through_by_keyboard(visit, size):
    page = visit("spec", "#pipeline.order", size)
    page.locator("summary", has_text='What is left at each step when "play" is forced').press("Enter")
    page.get_by_text("Step through", exact=True).wait_for()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_function("document.activeElement.textContent === 'Next'")
    assert is_uncovered(page.locator("#stepper select"))
    assert is_uncovered(page.locator("#stepper .called"))
    stops = []
    for key in ["Enter", "Space", *["ArrowRight"] * 7]:
        page.keyboard.press(key)
        stops.append(shown(page))
    before, after = '"Level" "menu" "menu" "play", forced', '"Level" "play" "menu" "play", forced'
    assert stops == [
        ["", before, '"logo" "curtain"', "none"],
        ["1", before, '"logo" "curtain"', "none"],
        ["2", before, '"logo" "curtain"', "none"],
        ["3", after, '"logo" "curtain"', "none"],
        ["4", after, '"curtain"', "none"],
        ["5", after, '"curtain"', '"save"'],
        ["6", after, "none", "none"],
        ["7", after, "none", '"load"'],
        ["8", '"Level" "play" "menu" none', "none", "none"],
    ]
    assert page.locator("#stepper .changed").all_inner_texts() == ["none"]
    assert page.locator("#stepper .steps [aria-current] div").inner_text() == "a frame runs"
    page.keyboard.press("ArrowLeft")
    assert shown(page) == stops[-2]
    page.keyboard.press("Home")
    assert page.locator("#stepper button[aria-disabled=true]").inner_text() == "Back"
    if size == DESKTOP:
        figure, stepper = page.locator(".eight").bounding_box(), page.locator("#stepper").bounding_box()
        assert (stepper["y"], stepper["x"] > figure["x"] + figure["width"]) == (figure["y"], True)


def test_every_scenario_of_the_pipeline_steps_to_its_last_line(visit):
    ends = visit("spec", "?q=pipeline.idle").evaluate(
        """() => [...document.querySelectorAll("#stepper option")].map(option => {
            option.selected = true;
            option.closest("select").dispatchEvent(new Event("change"));
            const next = document.querySelector("#stepper button[value='1']");
            next.dispatchEvent(new KeyboardEvent("keydown", { key: "End" }));
            return [option.text, document.querySelector("#stepper .steps [aria-current] div").textContent];
        })"""
    )
    scenarios = [each for rule in load_rules().values() if rule.area == "pipeline" for each in rule.scenarios]
    assert [name for name, _ in ends] == [each.name for each in scenarios]
    assert all(line.startswith(each.steps[-1].text) for (_, line), each in zip(ends, scenarios, strict=True))


def test_the_figure_leads_to_the_rules_and_a_rule_back_to_the_figure(visit):
    page = visit("spec", "?q=pipeline")
    page.get_by_label("The rule of step 3").click()
    assert starts_in_view(page, "pipeline.flip")
    page.locator('[id="pipeline.flip"]').get_by_text("Step 3").click()
    assert starts_in_view(page, "eight-steps")


def test_a_scenario_and_its_command_are_copied_by_keyboard(visit):
    page = visit("spec", "?q=go-in-update")
    page.locator("summary", has_text="The sentry steps on a trap").press("Enter")
    page.get_by_text("Copy scenario").wait_for()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert "  Scenario: The sentry steps on a trap\n    Given a machine with" in clipboard(page)
    assert page.locator("[role=status]").inner_text() == "Copied the scenario."
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert clipboard(page) == "tickspec replay scenario.feature YOUR-BACKEND"


def test_every_copied_scenario_is_the_one_that_the_kit_runs(visit):
    page = visit("spec", "?q=pipeline.idle")
    # The clipboard takes one text for each click of a person, so this listens to what would be put there.
    # Selecting and focusing would lay out the page once for each scenario.
    copied = page.evaluate(
        """() => {
            const texts = [];
            document.execCommand = () => {
                const clipboardData = new DataTransfer();
                dispatchEvent(new ClipboardEvent("copy", { clipboardData }));
                return texts.push(clipboardData.getData("text/plain"));
            };
            const scenarios = [...document.querySelectorAll(".scenario")];
            for (const each of scenarios) each.dispatchEvent(new Event("toggle"));
            getSelection().selectAllChildren = HTMLElement.prototype.focus = () => {};
            for (const each of scenarios) each.querySelector("[data-copy=scenario]").click();
            return texts;
        }"""
    )
    scenarios = [each for rule in load_rules().values() for each in rule.scenarios]
    for text, scenario in zip(copied, scenarios, strict=True):
        [read] = read_scenarios(text, "scenario.feature")
        assert (read.name, read.rule) == (scenario.name, scenario.rule)
        assert compile_scenario(read).case == compile_scenario(scenario).case


def test_where_copying_is_refused_the_text_is_left_selected(visit):
    page = visit("failing")
    page.evaluate("() => { document.execCommand = () => false }")
    page.get_by_text("Copy command").first.click()
    assert "refused" in page.locator("[role=status]").first.inner_text()
    assert page.evaluate("String(getSelection())").startswith("tickspec replay")
