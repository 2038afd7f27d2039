"""Puts first the failure that best explains the rest. One fault fails the scenarios of many rules."""

from collections.abc import Iterator, Sequence
from math import sqrt

from msgspec.structs import replace

from tickspec.diagnose.failure import Evidence, Failure
from tickspec.spec.catalogue import load_rules

_ByRule = dict[str, list[Evidence]]
_Passes = Sequence[frozenset[str]]


def rank(evidence: Sequence[Evidence], passes: _Passes) -> list[Failure]:
    """One failure for each rule, the smallest. Each leader is followed by those that it explains."""
    failures = []
    for leader, followers in groups(evidence, passes):
        failures.append(leader.failure)
        failures += [replace(each.failure, explained_by=leader.failure.rule) for each in followers]
    return failures


def groups(evidence: Sequence[Evidence], passes: _Passes) -> Iterator[tuple[Evidence, list[Evidence]]]:
    by_rule: _ByRule = {}
    for each in sorted(evidence, key=lambda each: each.size):
        by_rule.setdefault(each.failure.rule, []).append(each)
    while by_rule:
        leader = by_rule.pop(max(by_rule, key=lambda rule: _likelihood(rule, by_rule, passes)))[0]
        explained = [rule for rule, cases in by_rule.items() if _explains(leader, cases)]
        yield leader, [by_rule.pop(rule)[0] for rule in explained]


def _likelihood(rule: str, by_rule: _ByRule, passes: _Passes) -> tuple[bool, bool, float]:
    """The likeliest cause is a rule that many failures go through or point to, that few passing
    scenarios go through, and that fails without leaning on other failed rules.

    The exponents were chosen on the planted faults, from a range over which the score barely moves.
    """
    is_must, is_written = load_rules()[rule].level == "MUST", by_rule[rule][0].failure.found_by == "scenarios"
    failures = [each for cases in by_rule.values() for each in cases]
    failing = sum(rule in each.through for each in failures)
    passing = sum(rule in through for through in passes) if is_written else 0
    pointing = sum(each.suspect == rule for each in failures)
    fewest_failed = min(len(each.through & by_rule.keys()) for each in by_rule[rule])
    precision = failing / (failing + passing)
    return is_must, is_written, failing * sqrt(1 + pointing) * precision**0.25 / fewest_failed


def _explains(leader: Evidence, cases: list[Evidence]) -> bool:
    """A generated failure was found by steering around the earlier ones, so it stands for itself."""
    smallest, rules = cases[0], load_rules()
    cause, own = leader.failure.rule, smallest.failure.rule
    both_written = leader.failure.found_by == smallest.failure.found_by == "scenarios"
    comparable = rules[cause].level == "MUST" or rules[own].level == "SHOULD"
    fails_at_its_own_step = own in smallest.at_the_end and cause not in smallest.at_the_end
    leans = all(cause in each.through for each in cases)
    return both_written and comparable and leans and not fails_at_its_own_step
