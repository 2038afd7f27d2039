"""The command line of live inspection."""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tickstate.dev.client import ask
from tickstate.dev.wire import MAX_TIMEOUT_SECONDS, Reply


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    reply = ask(options.root, code=options.code, revision=options.revision, timeout=options.timeout)
    if options.json:
        print(json.dumps(reply))
    elif not reply["ok"]:
        for line in "{code}: {message}".format_map(reply["error"]).split("\n"):
            print(_printable(line), file=sys.stderr)
    elif options.code is None:
        print(*map(_printable, _status_lines(reply)), sep="\n")
    else:
        print(json.dumps(reply["value"], indent=2))
    return 0 if reply["ok"] else 1


def _parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--root", type=Path, default=Path(), help="the app's dev_root (default: here)")
    shared.add_argument("--json", action="store_true", help="print the reply as one line of JSON")
    shared.add_argument("--timeout", type=_seconds, default=5.0, help="seconds to wait (default: 5)")
    parser = argparse.ArgumentParser(
        "python -m tickstate.dev",
        description="Ask a running app that was made with create_app(dev_root=...).",
    )
    commands = parser.add_subparsers(required=True, dest="command")
    status = commands.add_parser("status", parents=[shared], help="show the revision, frame and states")
    status.set_defaults(code=None, revision=None)
    evaluate = commands.add_parser("eval", parents=[shared], help="run code at the start of the next frame")
    evaluate.add_argument("--revision", required=True, help="as `status` gives it")
    evaluate.add_argument(
        "--code", required=True, help="an expression or a function's body; it sees state, world and app"
    )
    return parser


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) <= MAX_TIMEOUT_SECONDS:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"give seconds, above 0 and at most {MAX_TIMEOUT_SECONDS}")


def _status_lines(status: Reply) -> Iterator[str]:
    yield f"revision {status['revision']}, frame {status['frame']}"
    for name, state in status["states"].items():
        yield f"{name}: {state['current']} (previous: {state['previous']}{_pending(state['pending'])})"
        for edge, counts in state["scoped"].items():
            yield from (f"  {count} to despawn on {edge}: {variant}" for variant, count in counts.items())


def _pending(request: dict[str, Any] | None) -> str:
    if request is None:
        return ""
    return f", pending: {request['variant']}" + (", forced" if request["force"] else "")


def _printable(text: str) -> str:
    """Names and messages come from the game, and must not steer the terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
