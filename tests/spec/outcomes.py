"""Outcomes drawn at random from those that an expectation allows."""

from tickspec.judge import AnyOrder, Anything, DiffersFrom, OneOf, SameAs, SomeOf


def draw_outcomes(expectations, random):
    outcomes = []
    for expected in expectations:
        outcomes.append(_draw(expected, random, outcomes))
    return outcomes


def _draw(expected, random, earlier):
    match expected:
        case dict():
            return {key: _draw(part, random, earlier) for key, part in expected.items()}
        case list():
            return [drawn for item in expected for drawn in _draw_items(item, random, earlier)]
        case OneOf(options):
            return _draw(random.choice(options), random, earlier)
        case SameAs(index):
            return earlier[index].get("value")
        case Anything("text") | DiffersFrom():
            return f"text {len(earlier)}"
        case Anything():
            return {}
    return expected


def _draw_items(item, random, earlier):
    if not isinstance(item, AnyOrder | SomeOf):
        return [_draw(item, random, earlier)]
    count = len(item.runs) if isinstance(item, AnyOrder) else random.randint(0, len(item.runs))
    return [drawn for run in random.sample(item.runs, count) for drawn in _draw(run, random, earlier)]
