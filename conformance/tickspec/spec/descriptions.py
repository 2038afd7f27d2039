"""Finds headings and steps that Gherkin has taken for a description.

Under a heading, Gherkin reads every line up to the first that it knows as prose. So a misspelt `Scenario:`
or first step is dropped without a word, and what is left may well pass.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from gherkin.dialect import Dialect

from tickspec.errors import KitError
from tickspec.spec.parsing import Node, lines_of, sections
from tickspec.spec.steps.kinds import step_kind

_SENTENCE_ENDS = (".", "!", "?", "。")
_BULLET = re.compile(r"""\A[^\w"]*(?:[0-9]+[.)]\s*)?""")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_WORDS_NEAR_A_KEYWORD = frozenset(
    {"give", "gives", "the", "them", "they", "than", "thin", "ten", "teen", "hen", "wren", "chen"}
    | {"rules", "ruled", "ruler", "role", "features", "featured", "scenarios", "backgrounds"}
)
_LONGEST_LINE_READ = 2000


@dataclass(frozen=True)
class _Line:
    number: int
    text: str
    indent: int
    continues: bool
    """Whether it carries on a sentence that the line above has begun."""
    next_indent: int
    """That of the next line that is not empty, whether of the description or not."""

    @property
    def ends_a_sentence(self) -> bool:
        return self.text.endswith(_SENTENCE_ENDS)


def refuse_misread_lines(feature: Node, text: str, path: str, *, own_steps: bool = False) -> None:
    """`own_steps` says that a step need not be in the vocabulary, as under pytest-bdd."""
    source, reader = lines_of(text), _Reader(feature["language"], own_steps)
    for kind, node in sections(feature):
        lines = list(_description(node, source))
        for line, what, advice in reader.misread(lines, takes_steps=kind in ("scenario", "background")):
            raise KitError(
                f"{path}:{line.number}: {line.text[:120]!r} is read as a description, not as a {what}. "
                f"{advice} If it is prose, end it with a dot, or start it with #."
            )


def _description(node: Node, source: list[str]) -> Iterator[_Line]:
    """Gherkin keeps the text of a description, and not its place."""
    number = node["location"]["line"]
    above: _Line | None = None
    for text in filter(None, map(str.strip, node["description"].split("\n"))):
        number = next(at for at in range(number + 1, len(source) + 1) if source[at - 1].strip() == text)
        indent = _indent(source[number - 1])
        is_below = above is not None and (above.number + 1, above.indent) == (number, indent)
        continues = is_below and above is not None and not above.ends_a_sentence
        following = next((source[at] for at in range(number, len(source)) if source[at].strip()), "")
        above = _Line(
            number, _COLOUR_CODE.sub("", text[:_LONGEST_LINE_READ]), indent, continues, _indent(following)
        )
        yield above


def _indent(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())


def _is_typo_of(word: str, keyword: str) -> bool:
    """The keyword in any letter case, or with letters swapped, or with about one letter wrong."""
    word, keyword = word.lower(), keyword.lower()
    if word == keyword or (word[:1] == keyword[:1] and sorted(word) == sorted(keyword)):
        return True
    if len(keyword) < 4 or abs(len(word) - len(keyword)) > 1 or word in _WORDS_NEAR_A_KEYWORD:
        return False
    changes = SequenceMatcher(None, word, keyword).get_opcodes()
    edits = sum(max(end - start, to - at) for what, start, end, at, to in changes if what != "equal")
    return edits <= (1 if len(keyword) < 8 else 2)


class _Reader:
    def __init__(self, language: str, own_steps: bool) -> None:
        dialect = Dialect.for_name(language)
        assert dialect, "the file has been parsed in this language"
        self._own_steps, self._is_english = own_steps, language == "en"
        self._openers = _plain(dialect.given_keywords, dialect.when_keywords, dialect.then_keywords)
        self._joiners = _plain(dialect.and_keywords, dialect.but_keywords)
        example, *scenario = _plain(dialect.scenario_keywords)
        self._usual_in_prose = [example, *_plain(dialect.background_keywords, dialect.examples_keywords)]
        self._headings = [
            *_plain(dialect.scenario_outline_keywords, scenario),
            *_plain(dialect.rule_keywords, dialect.feature_keywords[:1]),
            *self._usual_in_prose,
        ]

    def misread(self, lines: list[_Line], *, takes_steps: bool) -> Iterator[tuple[_Line, str, str]]:
        """Each such line, what it was meant as, and how to write that."""
        for line, below in zip(lines, [*lines[1:], None], strict=False):
            is_over_a_step = below is not None and self._looks_like_a_step(below)
            heading = self._heading_keyword(line.text)
            if heading and self._is_meant_as_a_heading(line, heading, is_over_a_step, is_last=not below):
                yield line, "heading", f"Start it with `{heading}:`."
            elif self._is_meant_as_a_step(line, takes_steps, is_over_a_step):
                keyword = self._step_keyword(line.text) or self._openers[0]
                where = "" if takes_steps else ", under a line that starts with `Scenario:`"
                yield line, "step", f"Start it with `{keyword}` and a space{where}."

    def _heading_keyword(self, text: str) -> str | None:
        words = re.findall(r"\w+", _BULLET.sub("", text))
        near = (each for each in self._headings if _is_typo_of(" ".join(words[: len(each.split())]), each))
        return next(near, None)

    def _is_meant_as_a_heading(
        self, line: _Line, heading: str, is_over_a_step: bool, *, is_last: bool
    ) -> bool:
        has_colon = bool(re.match(rf"\W*\w+(\s+\w+){{0,{heading.count(' ')}}}\s*[:;\uff1a]", line.text))
        if is_over_a_step:
            return has_colon or not line.ends_a_sentence
        # "background: how we got here" is prose, as no steps follow it.
        if line.ends_a_sentence or heading in self._usual_in_prose:
            return False
        return (has_colon and not line.continues) or (is_last and line.next_indent > line.indent)

    def _is_meant_as_a_step(self, line: _Line, takes_steps: bool, is_over_a_step: bool) -> bool:
        if line.ends_a_sentence:
            return False
        keyword = self._step_keyword(line.text)
        if self._holds_a_phrase(line.text):
            is_end_of_prose = line.continues and line.text[:1].islower() and not is_over_a_step
            return takes_steps or (not is_end_of_prose and (keyword is not None or '"' in line.text))
        if takes_steps:
            is_in_a_list = not self._own_steps and not line.text[:1].isalpha()
            return (
                keyword is not None and not is_in_a_list and (keyword in self._openers or not line.continues)
            )
        return (
            self._own_steps and keyword in self._openers and is_over_a_step and self._looks_like_a_step(line)
        )

    def _looks_like_a_step(self, line: _Line) -> bool:
        is_mid_sentence = line.continues and line.text[:1].islower()
        has_keyword = self._step_keyword(line.text) is not None and not is_mid_sentence
        return not line.ends_a_sentence and (has_keyword or self._holds_a_phrase(line.text))

    def _step_keyword(self, text: str) -> str | None:
        """The keyword that the line starts with, however it is typed."""
        text = _BULLET.sub("", text)
        first = "".join(re.findall(r"\A\w+", text))
        keywords = [*self._openers, *self._joiners]
        exact = (each for each in keywords if re.match(rf"{re.escape(each)}\b", text, re.IGNORECASE))
        # In another language, there is no telling a typo from a word.
        near = (each for each in keywords if self._is_english and _is_typo_of(first, each))
        return next(exact, None) or next(near, None)

    def _holds_a_phrase(self, text: str) -> bool:
        """Whether it is a step of the vocabulary, after a keyword that is wrong, joined on or missing."""
        text = _BULLET.sub("", text)
        joined = (
            text[len(each) :]
            for each in [*self._openers, *self._joiners]
            if text.lower().startswith(each.lower())
        )
        if any(step_kind(rest.lstrip(":,")) for rest in (text, *joined)):
            return True
        rest = "".join(text.split(maxsplit=1)[1:])
        kind = step_kind(rest)
        # "Builds a machine" is prose, and 'Suppose a state "Level" ...' is not.
        return bool(kind and (self._step_keyword(text) or (kind in ("action", "definition") and '"' in rest)))


def _plain(*lists: list[str]) -> list[str]:
    return [keyword.strip() for keywords in lists for keyword in keywords if keyword.strip() != "*"]
