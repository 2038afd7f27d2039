"""The cases of world states in which something happens at a certain count."""

from functools import partial
from itertools import cycle, islice

from tickspec.model import names
from tickspec.model.case_builder import GeneratorConfig
from tickspec.model.state.schedule import INPUT, TRANSFORMS
from tickspec.systematic.case import TELLING_COUNTS, WRAPPING_COUNTS, FixedCase
from tickspec.systematic.state import actions
from tickspec.systematic.state.case import BEFORE, EDGES, Place, StateCase
from tickspec.systematic.state.events import open_case
from tickspec.systematic.state.visits import ask_alive, read_tokens, step_to


def growth_under_requests(config: GeneratorConfig) -> StateCase:
    """Each table grows past each power of two while a forced request, a scope and a callback are in it."""
    case = StateCase(config, {"Level": names.VARIANTS[:2]})
    case.subscribe(case.next_transition(0), "enter")
    case.perform(case.next_transition(0))
    for count in range(2, case.model.limit("tokens") + 1):
        here = step_to(case, "Level", names.VARIANTS[1])
        case.send(here.request(force=True))
        entity = case.spawn_scoped(here, "exit") if (count - 1).bit_count() == 1 else None
        case.define(case.unused_token(), names.VARIANTS[:2])
        case.send(case.frame())
        if entity:
            ask_alive(case, [entity])
            read_tokens(case, "previous", ["Level"])
    return case


def transitions_a_wrapping_count_apart(config: GeneratorConfig) -> StateCase:
    """A frame's number in a narrow integer is then the same for both."""
    case = StateCase(config, {"Level": names.VARIANTS[:2]})
    for edge in EDGES:
        case.subscribe(case.next_transition(0), edge)
    for frames in (1, *WRAPPING_COUNTS):
        for _ in range(frames - 1):
            case.send(case.frame())
        case.perform(case.next_transition(0))
        read_tokens(case, "current", case.tokens)
    return case


def ids_used_a_wrapping_count_of_times(config: GeneratorConfig) -> StateCase:
    """A scoped entity dies. A generation in a narrow integer takes a later holder of its id for it."""
    case = StateCase(config, {"Level": names.VARIANTS[:2]})
    for uses in WRAPPING_COUNTS[:2]:
        step = case.next_transition(0)
        entity = case.spawn_scoped(step, "exit")
        for _ in range(uses):
            case.send({"op": "despawn", "world": case.world, "entity": entity})
            entity = case.spawn(case.world)
        case.perform(step)
        ask_alive(case, [entity])
    return case


def requests_between_two_turns(in_a_callback: bool, config: GeneratorConfig) -> StateCase:
    """Only the last of so many names the variant that must be entered."""
    case = StateCase(config, {"Level": names.VARIANTS[:3]})
    for count in (*TELLING_COUNTS[:10], 256 if in_a_callback else 257):
        step = case.next_transition(0)
        last = step.old if in_a_callback else step.new
        others = cycle([each for each in case.variants[step.token] if each != last] or [last])
        requests = [step.request(variant) for variant in (*islice(others, count - 1), last)]
        if in_a_callback:
            case.subscribe(step, "enter", case.script(case.new_name("callback"), requests, once=True))
            case.perform(step)
        for request in () if in_a_callback else requests:
            case.send(request)
        case.send(case.frame())
        read_tokens(case, "current", case.tokens)
    return case


def requests_from_systems_after_a_wait(config: GeneratorConfig) -> StateCase:
    """An implementation may stop looking for requests when there has been none for a second or two."""
    case = open_case(config)
    for system, target in ((BEFORE, "new"), (INPUT, "old"), (TRANSFORMS, "new")):
        case.add_system(system)
        for _ in range(130):
            case.send(case.frame())
        case.schedule(Place(system=system), partial(actions.request, 0, target, target == "old"))
        case.run_scheduled()
        case.send(case.frame())
    return case


CASES: list[FixedCase] = [
    growth_under_requests,
    transitions_a_wrapping_count_apart,
    ids_used_a_wrapping_count_of_times,
    *(partial(requests_between_two_turns, in_a_callback) for in_a_callback in (False, True)),
    requests_from_systems_after_a_wait,
]
