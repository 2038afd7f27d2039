"""What the spec page says around the features: the two systems, and the rules behind each step of a frame."""

from dataclasses import dataclass

SYSTEM_TITLES = {"state": "World states", "fsm": "Gameplay state machines"}


@dataclass(frozen=True)
class FrameStep:
    kind: str
    """`gate` may end the token's turn, `write` changes its record, and `exit` and `enter` are the two edges."""
    title: str
    text: str
    rules: tuple[str, ...]


EIGHT_STEPS = (
    FrameStep("gate", "No request?", "Go on to the next token.", ("pipeline.idle",)),
    FrameStep(
        "gate",
        "Same variant, unforced?",
        "Clear the request, and go on to the next token.",
        ("pipeline.same-state", "pipeline.force"),
    ),
    FrameStep("write", "Flip", "Previous becomes *old*, and current becomes *new*.", ("pipeline.flip",)),
    FrameStep(
        "exit", "Despawn", "The entities scoped to the exit of *old*.", ("scope.exit", "pipeline.order")
    ),
    FrameStep("exit", "Call back", "The exit callbacks of *old*.", ("callback.match", "throw.bubbles")),
    FrameStep(
        "enter",
        "Despawn",
        "The entities scoped to the entry of *new*.",
        ("scope.enter", "scope.during-transition"),
    ),
    FrameStep("enter", "Call back", "The enter callbacks of *new*.", ("callback.match", "callback.order")),
    FrameStep(
        "write",
        "Clear the request",
        "Unless a callback has made a new one.",
        ("pipeline.clear", "pipeline.chained"),
    ),
)
