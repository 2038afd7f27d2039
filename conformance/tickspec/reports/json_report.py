"""The report as a JSON file, and back."""

import json
from pathlib import Path

import msgspec

from tickspec.check.report import FORMAT, Report
from tickspec.errors import KitError

_MOST_MIB = 128
_MAKE_ONE = "`tickspec check --json FILE` writes one."


def report_as_json(report: Report) -> bytes:
    # Unlike msgspec, `json` escapes all but ASCII: no lone surrogate stops it, and the file is safe to print.
    return json.dumps(msgspec.to_builtins(report), indent=2).encode() + b"\n"


def read_report(path: Path) -> Report:
    try:
        with path.open("rb") as file:
            content = file.read((_MOST_MIB << 20) + 1)
        if len(content) > _MOST_MIB << 20:
            raise KitError(f"{path} is over the limit of {_MOST_MIB} MiB. Check that it is the right file.")
        data = json.loads(content)
    except OSError as error:
        raise KitError(f"Cannot read the report {path}: {error.strerror}. {_MAKE_ONE}") from error
    except (ValueError, RecursionError) as error:
        raise KitError(f"The report {path} is cut short, or is not JSON ({error}). {_MAKE_ONE}") from error
    match data:
        case {"format": int(number)} if number > FORMAT:
            raise KitError(
                f"The report {path} has the newer format {number}, and this kit reads format {FORMAT}. "
                "Upgrade tickspec to read it."
            )
        case {"format": int(number)} if number == FORMAT:
            try:
                return msgspec.convert(data, Report)
            except (msgspec.ValidationError, UnicodeError) as error:
                raise KitError(
                    f"The file {path} is not a whole tickspec report: {error}. {_MAKE_ONE}"
                ) from error
    raise KitError(f"The file {path} is JSON, but not a tickspec report. {_MAKE_ONE}")
