"""The seeded generator of world states, put together from its parts."""

from tickspec.fuzz.generator import Generator
from tickspec.fuzz.state import edge_cases, size_limits, worlds
from tickspec.fuzz.state.actions import ACTIONS
from tickspec.fuzz.state.case import StateCase
from tickspec.model import names

_SIZE_LIMITS = {
    "tokens": size_limits.many_tokens,
    "variants": size_limits.many_variants,
    "callbacks": size_limits.many_callbacks,
    "entities": size_limits.many_entities,
    "grid": edge_cases.joined_names,
    "idle_frames": size_limits.many_idle_frames,
    "transitions": size_limits.many_transitions,
    "replacements": size_limits.many_replacements,
}
_EDGE_CASES = {"joined_names": edge_cases.joined_names, "similar_names": edge_cases.similar_names}


def _has_a_token(case: StateCase) -> bool:
    """A failed rule about names can leave a case without one."""
    return bool(case.active_tokens)


def _send_special(case: StateCase) -> None:
    if _has_a_token(case):
        world = case.any_world()
        if not case.model.worlds[world].installed:
            worlds.install(case, world)
        (_SIZE_LIMITS | _EDGE_CASES)[case.special.name](case, case.next_transition(world))


GENERATOR = Generator(
    open_case=worlds.open_case,
    prepare=_has_a_token,
    actions=ACTIONS,
    observe=StateCase.observe,
    finish=worlds.finish,
    size_limits=tuple(_SIZE_LIMITS),
    edge_cases=("joined_names",) * names.JOINT_BATCHES + ("similar_names",) * len(names.FAMILIES),
    send_special=_send_special,
)
