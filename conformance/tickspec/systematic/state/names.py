"""The cases of world states with names that are easily confused."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations, pairwise

from tickspec.model import names
from tickspec.model.case_builder import GeneratorConfig
from tickspec.systematic.case import FixedCase, LeftOutError
from tickspec.systematic.state.case import StateCase, Transition
from tickspec.systematic.state.events import open_case
from tickspec.systematic.state.visits import read_tokens, step_to, visit_every_variant

_BATCH = 6
"""How many separators a case tries."""


def _open_with(config: GeneratorConfig, tokens: Mapping[str, Sequence[str]]) -> StateCase:
    case = StateCase(config, tokens)
    if not case.tokens:
        raise LeftOutError
    visit_every_variant(case, labels=True)
    return case


def _request_each_from_a_callback(case: StateCase, token: str) -> None:
    hook, variants = case.script("chaining"), case.variants[token]
    for variant in variants:
        case.subscribe(Transition(case.world, token, variant, variant), "enter", hook)
    case.send(step_to(case, token, variants[-1]).request(force=True))
    for variant in variants:
        case.script(hook, [step_to(case, token, variant).request()], once=True)
        case.send(case.frame())
    case.send(case.frame())


def similar_names(family: Sequence[str], config: GeneratorConfig) -> StateCase:
    """Each name is a token. The first token has them all as variants, and the others have two."""
    first, *others = filter(None, family)
    case = _open_with(config, {first: family} | {token: (first, token) for token in others})
    token = case.tokens[0]
    for pair in combinations(case.variants[token], 2):
        for variant in pair:
            case.send(step_to(case, token, variant).request())
            case.send(case.frame())
        read_tokens(case, "previous", [token])
    _request_each_from_a_callback(case, token)
    for number, only in enumerate(family):
        case.define(token := names.numbered_token(number), [only])
        for other in family if token in case.variants else ():
            case.send(step_to(case, token, other).request())
    return case


def every_odd_name(config: GeneratorConfig) -> StateCase:
    """As the variants of one token, so that they meet in a table which is large enough to be searched."""
    case = StateCase(config, {"Level": names.all_odd_names()})
    token = case.next_transition(0).token
    visit_every_variant(case, labels=False, both_edges=True)
    for variant in case.variants[token][::8]:
        case.send(step_to(case, token, variant[:-1]).request())
    return case


def repeats_among_similar_names(config: GeneratorConfig) -> StateCase:
    """A repeated variant, with one between the two that a sort may take for equal to both."""
    case = StateCase(config, {})
    for family in names.FAMILIES:
        for first, second in pairwise(family):
            case.define(case.unused_token(), [first, second, first])
            case.define(case.unused_token(), [second, first, second])
    return case


def lists_that_join_alike(config: GeneratorConfig) -> StateCase:
    """Two tokens whose variants are one text when a separator joins them."""
    case = StateCase(config, {})
    for separator in names.SEPARATORS:
        for variants in ([f"menu{separator}play", "over"], ["menu", f"play{separator}over"]):
            if case.define(token := case.unused_token(), variants):
                case.send(step_to(case, token, variants[-1]).request())
    case.send(case.frame())
    read_tokens(case, "current", list(case.variants))
    return case


def names_near_a_variant(config: GeneratorConfig) -> StateCase:
    case = open_case(config)
    step = case.next_transition(0)
    for name in (*names.near_misses(step.new), "", "__proto__", step.token):
        case.send(step.request(name))
    return case


def joined_names(batch: int, config: GeneratorConfig) -> StateCase:
    """With some of the usual separators. The first batch also has those in the backend's own labels."""
    separators = [*config.separators * (batch == 0), *names.SEPARATORS[batch * _BATCH :][:_BATCH]]
    tokens: dict[str, list[str]] = {}
    for number, separator in enumerate(dict.fromkeys(separators)):
        for name, variant in names.colliding_pairs(names.numbered_token(number), separator):
            tokens.setdefault(name, []).append(variant)
    return _open_with(config, tokens)


CASES: list[FixedCase] = [
    names_near_a_variant,
    every_odd_name,
    repeats_among_similar_names,
    lists_that_join_alike,
    partial(joined_names, 0),
    *(partial(similar_names, family) for family in names.FAMILIES),
    *(partial(joined_names, batch) for batch in range(1, len(names.SEPARATORS) // _BATCH)),
]
