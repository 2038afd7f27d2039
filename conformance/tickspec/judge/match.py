"""Whether an outcome meets an expectation."""

import struct
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tickspec.judge.expectation import AnyOrder, Anything, DiffersFrom, Expectation, OneOf, SameAs, SomeOf
from tickspec.protocol import Outcome

_ItemJudge = Callable[[Expectation, Any, Sequence[Outcome]], bool]


def matches(expected: Expectation, got: Any, earlier: Sequence[Outcome] = ()) -> bool:
    """Judge an outcome or a trace entry. `earlier` holds the outcomes of the case, for references."""
    if isinstance(expected, OneOf):
        return any(matches(option, got, earlier) for option in expected.options)
    if isinstance(expected, Anything):
        return True
    if got == []:
        got = {}
    if not isinstance(got, dict):
        return False
    for key in ("error", "thrown", "hook", "unsupported"):
        if got.get(key) is None:
            if expected.get(key) not in (None, Anything("thing")):
                return False
        elif key not in expected:
            return False
    for key, part in expected.items():
        if key != "trace" and not _value_matches(part, got.get(key), earlier):
            return False
    return _trace_matches(expected.get("trace") or [], got.get("trace") or [], earlier)


def _trace_matches(expected: Expectation, got: Any, earlier: Sequence[Outcome]) -> bool:
    if isinstance(expected, OneOf):
        return any(_trace_matches(option, got, earlier) for option in expected.options)
    if isinstance(expected, Anything):
        return True
    return isinstance(got, list) and len(got) in _ends(expected, got, 0, matches, earlier)


def _value_matches(expected: Expectation, got: Any, earlier: Sequence[Outcome]) -> bool:
    match expected:
        case str() | bool():
            return type(got) is type(expected) and got == expected
        case int() | float():
            return not isinstance(got, bool) and (got == expected or _same_32_bit_float(expected, got))
        case None:
            return _is_empty(got)
        case dict():
            got = {} if got == [] else got
            return isinstance(got, dict) and all(
                _value_matches(part, got.get(key), earlier) for key, part in expected.items()
            )
        case list():
            got = [] if _is_empty(got) else got
            return isinstance(got, list) and len(got) in _ends(expected, got, 0, _value_matches, earlier)
        case Anything("text"):
            return isinstance(got, str) and got != ""
        case Anything("object"):
            return isinstance(got, dict) or got == []
        case OneOf(options):
            return any(_value_matches(option, got, earlier) for option in options)
        case SameAs(index):
            value = earlier[index].get("value")
            return _value_matches(value, got, earlier) and _value_matches(got, value, earlier)
        case DiffersFrom(indices):
            return isinstance(got, str) and all(got != earlier[index].get("value") for index in indices)
    return isinstance(expected, Anything)


def _same_32_bit_float(expected: float, got: Any) -> bool:
    """An engine that keeps time in one may print 4096.015625 as 4096.0156."""
    try:
        return struct.pack("<f", expected) == struct.pack("<f", got)
    except (OverflowError, struct.error):
        return False


def _is_empty(got: Any) -> bool:
    """The protocol lets null, `[]`, `{}` and an object of nulls stand for each other."""
    return got is None or got == [] or (isinstance(got, dict) and all(v is None for v in got.values()))


def _ends(
    expected: list[Expectation], got: list[Any], start: int, judge: _ItemJudge, earlier: Sequence[Outcome]
) -> set[int]:
    """Every position in `got` at which a match of `expected` that begins at `start` can end."""
    positions = {start}
    for item in expected:
        if isinstance(item, AnyOrder | SomeOf):
            positions = {end for at in positions for end in _group_ends(item, got, at, judge, earlier)}
        else:
            positions = {at + 1 for at in positions if at < len(got) and judge(item, got[at], earlier)}
        if not positions:
            break
    return positions


def _group_ends(
    group: AnyOrder | SomeOf, got: list[Any], start: int, judge: _ItemJudge, earlier: Sequence[Outcome]
) -> Iterator[int]:
    waiting = [(start, tuple(range(len(group.runs))))]
    seen = set(waiting)
    while waiting:
        at, left = waiting.pop()
        if not left or isinstance(group, SomeOf):
            yield at
        hook = got[at].get("hook") if at < len(got) and isinstance(got[at], dict) else None
        tried: list[list[Expectation]] = []
        for place, index in enumerate(left):
            run = group.runs[index]
            # Passing over other hooks' runs and equal runs keeps hundreds of callbacks cheap.
            if _starts_with_another(run, hook) or run in tried:
                continue
            tried.append(run)
            for end in _ends(run, got, at, judge, earlier):
                step = (end, left[:place] + left[place + 1 :])
                if step not in seen:
                    seen.add(step)
                    waiting.append(step)


def _starts_with_another(run: list[Expectation], hook: object) -> bool:
    first = run[0].get("hook") if run and isinstance(run[0], dict) else None
    return isinstance(first, str) and first != hook
