"""What a function does: its actions, what it returns, and whether only once."""

import re

from tickspec.protocol import Command
from tickspec.spec.steps.known_names import KnownNames
from tickspec.spec.steps.phrase import Record, read_any, write_any
from tickspec.spec.steps.text import QUOTED, StepError, as_json, normalise
from tickspec.spec.steps.vocabulary import ACTIONS, ENDINGS

_LONGEST_INLINE = 72


def takes_doc_string(behaviour: str) -> bool:
    return behaviour in ("does this:", "does this once:")


def read_behaviour(behaviour: str, doc_string: str, names: KnownNames) -> Record:
    """The keys of a `hook` command. `names` learns the names that the actions make."""
    if takes_doc_string(behaviour):
        once, lines = behaviour.endswith("once:"), list(filter(None, map(normalise, doc_string.split("\n"))))
    else:
        once = behaviour.endswith(" once")
        lines = split_actions(behaviour)
    script: Record = {}
    for place, line in enumerate(lines, 1):
        phrase, record = read_any((*ACTIONS, *ENDINGS), line, "action")
        if phrase in ACTIONS:
            action = names.complete(record, phrase.paths, phrase.shown)
            names.note(action)
            script.setdefault("do", []).append(action)
        elif place < len(lines):
            raise StepError(f"Nothing can follow `{phrase.shown}`. Make it the function's last action.")
        else:
            script |= record
    return {**script, "once": True} if once else script


def split_actions(behaviour: str) -> list[str]:
    actions = behaviour.removesuffix(" once").removesuffix(",")
    masked = re.sub(QUOTED, lambda name: "_" * len(name[0]), actions, flags=re.DOTALL)
    return [actions[found.start(1) : found.end(1)] for found in re.finditer(r"(.+?)(?:, then |\Z)", masked)]


def write_action(action: Command, names: KnownNames) -> str:
    return write_any(ACTIONS, action, names.implied(action)) or f"does {as_json(action)}"


def write_behaviour(hook: Command, names: KnownNames, *, inline: bool = False) -> tuple[str, str | None]:
    """The words, and the doc string of a long script. `names` learns the names that the actions make."""
    lines = []
    for action in hook.get("do", ()):
        lines.append(write_action(action, names))
        names.note(action)
    if "returns" in hook or not lines:
        ending = {"returns": hook["returns"]} if "returns" in hook else {}
        lines.append(write_any(ENDINGS, ending) or f"returns {as_json(hook['returns'])}")
    words, once = ", then ".join(lines), " once" if hook.get("once") else ""
    if len(lines) == 1:
        return words + once, None
    if inline or len(words) <= _LONGEST_INLINE:
        return words + (once and ", once"), None
    return f"does this{once}:", "\n".join(lines)
