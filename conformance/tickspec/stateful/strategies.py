"""The sizes and hard names that both machines draw."""

from collections.abc import Sequence

from hypothesis import strategies as st

from tickspec.model import names

similar_names = st.sampled_from(names.FAMILIES)
"""Names that some way of storing, comparing or ordering text confuses."""
separators = st.sampled_from(names.SEPARATORS)


def sizes(limit: int) -> st.SearchStrategy[int]:
    """At or past some powers of two, and the most that a step may use."""
    return st.sampled_from([*(size for size in (5, 9, 17, 33, 65, 129, 256, 257) if size < limit), limit])


def rooms(count: int) -> tuple[str, ...]:
    return tuple(map(names.numbered_room, range(count)))


def notable(items: Sequence[str]) -> tuple[str, ...]:
    """All of a short list. Of a long one, its ends and the places that a narrow integer confuses."""
    last = len(items) - 1
    places = range(len(items)) if last < 9 else dict.fromkeys((0, last, last % 256, last % 32, 255, 128, 1))
    return tuple(items[place] for place in places if place <= last)
