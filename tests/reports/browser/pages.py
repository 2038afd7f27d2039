"""The pages that the tests open: one report for each way in which a run can end."""

from tests.reports.samples import GHERKIN, MARKUP, every_rule, failure, report, report_saying
from tickspec.check.report import BackendInfo, Incident, Totals
from tickspec.protocol import CAPABILITIES
from tickspec.reports.html.pages import comparison_page, report_page, spec_page

LONG_LINE = " ".join(f"word{number}" for number in range(40))
NO_STATE = {rule: "needs state" for rule in every_rule("") if not rule.startswith("fsm.")}

FAILING = report(
    failure("plugin.app", line=5, gherkin=f'{GHERKIN}    Then "Level" is "{LONG_LINE}"\n'),
    failure(
        "scope.enter", explained_by="plugin.app", gherkin=GHERKIN.replace("the menu", "by the same door")
    ),
    failure("callback.order", gherkin=GHERKIN.replace("the menu", "out of order")),
    backend=BackendInfo("engine", "0.3", CAPABILITIES, command=("node", "my adapter.js")),
    hints=["Is `reset` complete?"],
)
IN_PART = report(
    unchecked={**NO_STATE, "fsm.go-in-enter": "needs fsm.reentrant"},
    in_part={"fsm.context": "lacks `listen` for 1 of its 3 scenarios"},
    backend=BackendInfo("small", "1", ("fsm", "throw"), lacks=("listen",), limits={"states": 48}),
    gaps=["up to 48 states"],
)
CRASHING = report(
    failure("fsm.go", got={"breakdown": "it exited with status 139"}, log=f"{LONG_LINE}\nSegmentation fault"),
    verdict="none",
    problem="The backend could not be started again. Run `node adapter.js` by hand.",
    incidents=[Incident("crash", "It exited with status 137.", [], GHERKIN, log="out of memory")],
    totals=Totals(scenarios=10, commands=100, crashes=2),
)
EXPECTING = report(
    failure("fsm.go", gherkin=GHERKIN.replace("the menu", "as listed")),
    expected=["fsm.go"],
    verdict="conforms",
    name="known",
)

PAGES = {
    "spec": spec_page,
    "passing": lambda: report_page(report(log="all quiet", covered=["Every case of two tokens ran."])),
    "in part": lambda: report_page(IN_PART),
    "failing": lambda: report_page(FAILING),
    "crashing": lambda: report_page(CRASHING),
    "expecting": lambda: report_page(EXPECTING),
    "markup": lambda: report_page(report_saying(MARKUP)),
    "comparison": lambda: comparison_page([report(name="sound"), FAILING, EXPECTING, report_saying(MARKUP)]),
}
