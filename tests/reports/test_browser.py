"""The pages in Chromium, opened as local files."""

import pytest

from tests.reports.samples import GHERKIN, MARKUP, failure, report, report_saying
from tests.requirements import require_module, require_program
from tickspec.reports.html.pages import comparison_page, report_page, spec_page
from tickspec.spec.catalogue import load_rules

pytestmark = pytest.mark.slow

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
PHONE = {"width": 340, "height": 700}
PAGES = ["spec", "report", "markup", "comparison"]


@pytest.fixture(scope="module")
def browser():
    program = require_program("chromium", "chromium-browser")
    with require_module("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    broken = report(failure(), failure("scope.enter", explained_by="pipeline.order"))
    pages = {
        "spec": spec_page(),
        "report": report_page(broken),
        "markup": report_page(report_saying(MARKUP)),
        "comparison": comparison_page([report(), broken, report_saying(MARKUP)]),
    }
    for name, html in pages.items():
        (folder / f"{name}.html").write_text(html, encoding="utf-8")
    return folder


@pytest.fixture
def visit(browser, folder):
    """Opens a page. The test fails if that page logs anything, throws, or asks for another file."""
    trouble = []

    def visit(name, anchor="", **settings):
        page, address = browser.new_page(**settings), (folder / f"{name}.html").as_uri()
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda request: request.url.startswith(address) or trouble.append(request.url))
        page.goto(address + anchor)
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert not trouble


def visible_rules(page):
    return page.locator("[data-rule]:visible").evaluate_all("rules => rules.map(rule => rule.id)")


def is_in_view(page, rule):
    """Whether the rule starts on the screen, clear of the filter box."""
    box = page.locator("#filter").bounding_box()
    return box["y"] + box["height"] <= page.locator(f'[id="{rule}"]').bounding_box()["y"] < 300


def test_the_filter_narrows_the_rules_and_gives_them_back(visit):
    page = visit("spec")
    page.get_by_role("searchbox").fill("  should  PIPELINE.chained-same ")
    assert visible_rules(page) == ["pipeline.chained-same"]
    assert page.locator("output").inner_text() == f"1 of {len(load_rules())} rules"
    assert page.locator("main h3:visible").count() == 1
    page.get_by_role("searchbox").fill("(no such [words")
    assert page.get_by_text("No rule matches").is_visible()
    page.get_by_role("searchbox").fill("")
    assert visible_rules(page) == list(load_rules())


def test_rules_can_be_picked_by_level_and_by_standing(visit):
    page = visit("report")
    page.get_by_role("combobox").select_option("SHOULD")
    assert visible_rules(page) == [rule.id for rule in load_rules().values() if rule.level == "SHOULD"]
    page.get_by_role("combobox").select_option("failed")
    assert visible_rules(page) == ["pipeline.order", "scope.enter"]


def test_a_link_reaches_what_the_filter_hides(visit):
    page = visit("spec")
    page.get_by_role("searchbox").fill("fsm.wildcard")
    page.get_by_role("navigation").get_by_text("World states").first.click()
    assert page.get_by_role("searchbox").input_value() == ""
    assert is_in_view(page, "state")


def test_each_of_the_eight_steps_leads_to_its_rule(visit):
    page = visit("spec")
    assert page.locator("#eight-steps li").count() == 8
    page.get_by_label("The rule of step 3").click()
    assert is_in_view(page, "pipeline.flip")


def test_an_anchor_opens_at_its_rule_on_a_phone(visit):
    assert is_in_view(visit("spec", "#throw.no-rollback", viewport=PHONE), "throw.no-rollback")


def test_without_scripts_everything_can_be_read(visit):
    page = visit("report", java_script_enabled=False)
    assert page.locator("[data-rule]:visible").count() == len(load_rules())
    assert not page.locator("#filter").is_visible()
    assert page.locator("#failure-1 mark:visible").count() == 2
    page.locator(".scenario summary").first.click()
    assert page.locator(".scenario li div").first.is_visible()


@pytest.mark.parametrize("name", PAGES)
def test_no_page_is_wider_than_a_phone(visit, name):
    page = visit(name, viewport=PHONE)
    page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_one_box_opens_every_scenario(visit):
    page = visit("spec")
    page.get_by_label("Open scenarios").check()
    assert page.locator(".scenario[open]").count() == sum(
        len(rule.scenarios) for rule in load_rules().values()
    )


@pytest.mark.parametrize(("scheme", "is_light"), [("light", True), ("dark", False)])
def test_the_page_follows_the_colour_scheme(visit, scheme, is_light):
    page = visit("spec", color_scheme=scheme)
    paper, ink = page.evaluate(
        "['backgroundColor', 'color'].map(name => +getComputedStyle(document.body)[name].match(/\\d+/))"
    )
    assert (paper > ink) == is_light
    assert abs(paper - ink) > 180


def test_a_failure_shows_its_frames_and_its_first_difference(visit):
    page = visit("report")
    page.locator(".failures a").first.click()
    assert is_in_view(page, "pipeline.order")
    account = page.locator("#failure-1")
    assert account.locator(".timeline > li > b").all_inner_texts() == ["Setup", "Frame 1", "Frame 2"]
    expected, got = account.locator("mark").all()
    assert '"save"' in expected.inner_text()
    assert '"load"' in got.inner_text()
    assert expected.bounding_box()["y"] == got.bounding_box()["y"]
    assert account.locator(".gherkin").inner_text() == GHERKIN.rstrip()


@pytest.mark.parametrize("name", ["markup", "comparison"])
def test_a_backend_whose_words_are_markup_shows_as_text(visit, name):
    page = visit(name, bypass_csp=True)
    assert page.evaluate("window.ran") is None
    assert page.locator("img").count() == 0
    assert MARKUP[:40] in page.locator("header").inner_text()
    assert MARKUP in page.locator("main").inner_text()


def test_the_comparison_leads_with_differences_and_can_be_filtered(visit):
    page = visit("comparison")
    assert visible_rules(page)[:3] == ["pipeline.order", "scope.enter", "fsm.go"]
    assert page.locator("thead th").all_inner_texts()[1:3] == ["engine #1", "engine #2"]
    page.get_by_role("searchbox").fill("scope.enter")
    assert page.locator("[data-rule]:visible td").all_inner_texts() == ["passed", "failed", "passed"]
