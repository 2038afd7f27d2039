"""Habits of other languages, which planted backends of both systems borrow."""

from itertools import islice

INHERITED = {"constructor", "toString", "valueOf", "hasOwnProperty", "__proto__"}
"""Keys that every JavaScript object seems to have."""


def is_index(text):
    return text.isascii() and text.isdigit() and (text == "0" or text[0] != "0")


def in_key_order(items, key=str):
    """As a JavaScript object lists its keys: those that look like integers first, ascending."""
    return sorted(items, key=lambda item: (0, int(key(item))) if is_index(key(item)) else (1, 0))


def loosely(text):
    """What loose equality compares: a number where the text reads as one."""
    return float(text) if text.isascii() and text.replace(".", "", 1).isdigit() else text


def live(entries):
    """Iterate without a copy. The bound is for a callback that adds itself for ever."""
    return islice(entries, len(entries) + 50)


def live_and_safe(entries):
    """Iterate as over a JavaScript `Set`: additions are visited, removals are not, and nothing is skipped."""
    seen = set()
    for _ in range(len(entries) + 50):
        entry = next((each for each in entries if each not in seen), None)
        if entry is None:
            return
        seen.add(entry)
        yield entry
