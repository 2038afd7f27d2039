"""The cases in which three or more things meet in one frame, which pairs of events cannot reach."""

from itertools import compress, permutations, product

from tickspec.model import names
from tickspec.model.case_builder import GeneratorConfig
from tickspec.systematic.case import FixedCase, LeftOutError
from tickspec.systematic.state.case import EDGES, StateCase, Transition


def _open(config: GeneratorConfig, tokens: int, variants: int) -> StateCase:
    case = StateCase(config, dict.fromkeys(names.TOKENS[:tokens], names.VARIANTS[:variants]))
    if len(case.variants) < tokens:
        raise LeftOutError
    return case


def _onwards(case: StateCase, token: str) -> Transition:
    variants, old = list(case.variants[token]), case.model.worlds[case.world].slots[token].current
    return Transition(case.world, token, old, variants[(variants.index(old) + 1) % len(variants)])


def some_of_four_release_themselves(config: GeneratorConfig) -> StateCase:
    """Each subset of a step's callbacks."""
    case = _open(config, tokens=1, variants=2)
    step = case.next_transition(0)
    for leaving in product((True, False), repeat=4):
        added = [each for each in (case.subscription(step, "enter") for _ in leaving) if case.send(each)]
        releases = [{"op": "release", "handle": each["handle"]} for each in added]
        for each, release in compress(zip(added, releases, strict=True), leaving):
            case.script(each["hook"], [release], once=True)
        for _ in range(2):
            # Forced, and with a frame after it, so that a request which is left over shows.
            for command in (step.request(force=True), case.frame(), case.frame()):
                case.send(command)
            case.perform(step.reversed())
        for release in compress(releases, (not leaves for leaves in leaving)):
            case.send(release)
    # A new edge may be given the list that has just been emptied.
    case.subscribe(step.reversed(), "exit")
    case.perform(step)
    return case


def two_requests_from_one_transition(config: GeneratorConfig) -> StateCase:
    """Each pair of requests for the running token, forced or not: from one callback, or one on each edge."""
    case = _open(config, tokens=1, variants=3)
    [token] = case.tokens
    hooks = {edge: case.script(f"on {edge}") for edge in EDGES}
    for variant, edge in product(case.variants[token], EDGES):
        case.subscribe(Transition(case.world, token, variant, variant), edge, hooks[edge])
    requests = list(product(range(len(case.variants[token])), (False, True)))
    for pair, together, forced in product(product(requests, repeat=2), (True, False), (False, True)):
        step = _onwards(case, token)
        variants = list(dict.fromkeys([step.old, step.new, *case.variants[token]]))
        first, second = ((variants[index], force) for index, force in pair)
        if second == (step.new, forced):
            # That is the situation of pipeline.chained-same, after which less would be judged.
            continue
        made = [step.request(variant, force=force) for variant, force in (first, second)]
        case.script(hooks["exit"], [] if together else made[:1], once=True)
        case.script(hooks["enter"], made if together else made[1:], once=True)
        for command in (step.request(force=forced), case.frame(), case.frame()):
            case.send(command)
        case.send({"op": "previous", "world": case.world, "state": token})
    return case


def one_of_three_tokens_requests_another(config: GeneratorConfig) -> StateCase:
    """In each order of the three, with the third idle or due."""
    case = _open(config, tokens=3, variants=2)
    hooks = {token: case.script(f"on entering {token}") for token in case.variants}
    for token, variants in case.variants.items():
        for variant in variants:
            case.subscribe(Transition(case.world, token, variant, variant), "enter", hooks[token])
    for (asking, asked, third), third_is_due in product(permutations(case.variants), (True, False)):
        case.script(hooks[asking], [_onwards(case, asked).request()], once=True)
        case.perform(_onwards(case, asking), *([_onwards(case, third)] if third_is_due else ()))
        case.send(case.frame())
    return case


def a_callback_replaces_itself(config: GeneratorConfig) -> StateCase:
    """Its list is empty for a moment. A later callback shows that the new one is due."""
    case = _open(config, tokens=1, variants=2)
    step = case.next_transition(0)
    for edge in EDGES:
        first, second = case.subscription(step, edge), case.subscription(step, edge)
        case.script(first["hook"], [{"op": "release", "handle": first["handle"]}, second], once=True)
        case.send(first)
    for _ in range(2):
        case.perform(step)
        case.perform(step.reversed())
        for edge in EDGES:
            case.subscribe(step, edge)
    return case


CASES: list[FixedCase] = [
    some_of_four_release_themselves,
    two_requests_from_one_transition,
    one_of_three_tokens_requests_another,
    a_callback_replaces_itself,
]
