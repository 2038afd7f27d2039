"""The sizes and hard names that both machines draw."""

from collections.abc import Sequence

from hypothesis import strategies as st

from tickspec.model import names

_WITH_MARKS = ("door", "door!", "door*", "*door", "*", "door?")

similar_names = (
    st.sampled_from([*names.FAMILIES, _WITH_MARKS]).flatmap(st.permutations).map(lambda each: tuple(each[:6]))
)
"""Names that some way of storing, comparing or ordering text confuses."""
separators = st.lists(st.sampled_from(names.SEPARATORS), min_size=1, max_size=3, unique=True)


def sizes(limit: int) -> st.SearchStrategy[int]:
    """At or past some powers of two, and the most that a step may use."""
    return st.sampled_from([*(size for size in (5, 17, 33, 64, 129, 256) if size < limit), limit, limit])


def rooms(count: int) -> tuple[str, ...]:
    return tuple(map(names.numbered_room, range(count)))


def notable(items: Sequence[str]) -> tuple[str, ...]:
    """All of a short list. Of a long one, its ends and the places that a narrow integer confuses."""
    last = len(items) - 1
    places = (
        range(len(items)) if last < 9 else dict.fromkeys((0, last, last % 256, last % 32, 255, 128, 11, 1))
    )
    return tuple(items[place] for place in places if place <= last)
