"""The seeded generator of world states, put together from its parts."""

from tickspec.fuzz.generator import Generator
from tickspec.fuzz.state import worlds
from tickspec.fuzz.state.actions import ACTIONS
from tickspec.fuzz.state.case import StateCase


def _has_a_token(case: StateCase) -> bool:
    """A failed rule about names can leave a case without one."""
    return bool(case.active_tokens)


GENERATOR = Generator(worlds.open_case, _has_a_token, ACTIONS, StateCase.observe, worlds.finish)
