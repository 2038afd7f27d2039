"""The file that `replay` is given."""

from pathlib import Path

from tickspec.errors import KitError
from tickspec.reports.json_report import read_report
from tickspec.spec.document import Scenario
from tickspec.spec.reading import read_scenarios
from tickspec.user_files import read_user_file


def scenarios_in(file: Path) -> list[Scenario]:
    if file.suffix.lower() != ".json":
        return read_scenarios(read_user_file(file, most_mib=16), str(file))
    failures = read_report(file).failures
    if not failures:
        raise KitError(
            f"{file} has no failures, so there is nothing to replay. Run `tickspec check` instead."
        )
    numbered = enumerate(failures, 1)
    return [
        each
        for number, failure in numbered
        for each in read_scenarios(failure.gherkin, f"{file}, failure {number}")
    ]
