"""Puts first the failure that best explains the rest.

One fault fails the scenarios of many rules. The likeliest cause is the failed rule that the failing
scenarios go through and the passing ones do not (the Ochiai measure of fault localisation).
"""

from collections.abc import Iterator, Sequence
from math import sqrt

from msgspec.structs import replace

from tickspec.check.ledger import Evidence
from tickspec.check.report import Failure
from tickspec.spec.catalogue import load_rules


def rank(evidence: Sequence[Evidence], passes: Sequence[frozenset[str]]) -> list[Failure]:
    """One failure for each rule, the smallest. Each leader is followed by those that it explains."""
    failures = []
    for leader, followers in _groups(evidence, passes):
        failures.append(leader.failure)
        failures += [replace(each.failure, explained_by=leader.failure.rule) for each in followers]
    return failures


def leaders(evidence: Sequence[Evidence]) -> list[Evidence]:
    return [leader for leader, _ in _groups(evidence, ())]


def _groups(
    evidence: Sequence[Evidence], passes: Sequence[frozenset[str]]
) -> Iterator[tuple[Evidence, list[Evidence]]]:
    by_rule: dict[str, list[Evidence]] = {}
    for each in sorted(evidence, key=lambda each: each.size):
        by_rule.setdefault(each.failure.rule, []).append(each)
    while by_rule:
        leader = by_rule.pop(max(by_rule, key=lambda rule: _standing(rule, by_rule, passes)))[0]
        explained = [rule for rule, cases in by_rule.items() if _explains(leader, cases)]
        yield leader, [by_rule.pop(rule)[0] for rule in explained]


def _standing(
    rule: str, by_rule: dict[str, list[Evidence]], passes: Sequence[frozenset[str]]
) -> tuple[bool, bool, float]:
    is_must, is_written = load_rules()[rule].level == "MUST", by_rule[rule][0].failure.found_by == "scenarios"
    failing = sum(rule in each.through for cases in by_rule.values() for each in cases)
    passing = sum(rule in through for through in passes) if is_written else 0
    return is_must, is_written, failing / sqrt(failing + passing)


def _explains(leader: Evidence, cases: list[Evidence]) -> bool:
    """A generated failure was found by steering around the earlier ones, so it stands for itself."""
    both_written = leader.failure.found_by == cases[0].failure.found_by == "scenarios"
    rules = load_rules()
    comparable = rules[leader.failure.rule].level == "MUST" or rules[cases[0].failure.rule].level == "SHOULD"
    return both_written and comparable and all(leader.failure.rule in each.through for each in cases)
