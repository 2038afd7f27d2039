"""The page that compares reports."""

import pytest

from tests.reports.browser.chromium import is_uncovered, printed_pages, starts_in_view, visible_rules
from tickspec.spec.catalogue import load_rules

pytestmark = pytest.mark.slow


def test_differences_lead_and_the_headings_count_what_the_filter_shows(visit):
    page = visit("comparison")
    assert visible_rules(page)[:5] == [
        "pipeline.order",
        "scope.enter",
        "callback.order",
        "plugin.app",
        "fsm.go",
    ]
    assert page.locator("[data-count]").first.inner_text() == "5 rules"
    page.get_by_label("System").select_option("state")
    page.get_by_label("Level").select_option("MUST")
    assert page.locator("[data-count]").first.inner_text() == "3 of 5 rules"
    page.get_by_role("searchbox").fill("scope.enter")
    assert page.locator("[data-count]:visible").all_inner_texts() == ["1 of 5 rules"]
    assert page.locator("td > .badge:visible").all_inner_texts() == ["passed", "failed", "passed", "passed"]


def test_a_rule_opens_by_keyboard_on_its_text_and_each_failure(visit, size):
    page = visit("comparison", size=size)
    rule = page.locator('[id="fsm.go"]')
    assert not rule.locator(".statement").is_visible()
    rule.locator("summary").press("Enter")
    assert load_rules()["fsm.go"].reason in rule.locator(".statement").inner_text()
    expected, crash = rule.locator(".finding").all()
    assert expected.locator("h3").inner_text().split() == ["expected", "failure", "known"]
    assert "Leaving as listed" in expected.inner_text()
    assert "the backend breaks down" in crash.inner_text()
    page.locator(".matrix").evaluate("matrix => matrix.scrollLeft = 1000")
    box = expected.bounding_box()
    assert 0 <= box["x"] <= box["x"] + box["width"] <= size["width"]


def test_a_link_to_a_rule_opens_it(visit, size):
    page = visit("comparison", "#throw.bubbles", size)
    assert page.locator(".statement:visible").count() == 1
    assert starts_in_view(page, "throw.bubbles")


def test_the_column_names_stay_in_view_under_the_filter_box(visit, size):
    page = visit("comparison", "?level=MUST", size)
    page.evaluate("scrollTo(0, 1e6), document.querySelector('.matrix').scrollTo(0, 1e6)")
    assert is_uncovered(page.get_by_role("searchbox"))
    assert is_uncovered(page.locator("thead th", has_text="sound").last)


def test_a_printout_has_every_column_and_the_failures(visit):
    pages = printed_pages(visit("comparison", "?system=state"))
    assert "filtered by World states" in pages[0]
    assert "sound engine known" in pages[0]
    assert "Scenario: Leaving by the same door" in " ".join(pages)
    assert "plugin.install-twice" in " ".join(pages)
    assert "Leaving as listed" not in " ".join(pages)
