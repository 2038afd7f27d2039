"""Turns the features' prose and steps into HTML."""

import re

from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from tickspec.reports.wording.text import plain
from tickspec.spec.catalogue import load_rules

_MARKDOWN = MarkdownIt("zero").enable(["list", "backticks", "emphasis", "escape"])
_CODE = re.compile(r"<code>([^<]*)</code>")
_NAME = re.compile(r'("(?:[^"\\\n]|\\.)*")')
_KEYWORD = re.compile(r"\s*(?:(?:Given|When|Then|And|But) |(?:Feature|Rule|Background|Scenario):)")


def prose(text: str) -> Markup:
    """Paragraphs, lists, `code` and *emphasis*. HTML in the text stays text."""
    return _linked(_MARKDOWN.render(text).replace("<p>Left open:", '<p class="left-open"><b>Left open:</b>'))


def phrase(text: str) -> Markup:
    return _linked(_MARKDOWN.renderInline(text))


def _linked(html: str) -> Markup:
    """A rule's id, set as code, leads to that rule."""
    return Markup(
        _CODE.sub(
            lambda code: f'<a href="#{code[1]}">{code[0]}</a>' if code[1] in load_rules() else code[0], html
        )
    )


def with_names(text: str) -> Markup:
    """Marks the quoted names in a step."""
    pieces = enumerate(_NAME.split(plain(text)))
    return Markup().join(
        Markup("<var>{}</var>").format(each) if at % 2 else escape(each) for at, each in pieces
    )


def gherkin(text: str) -> Markup:
    """Marks keywords and names, and changes no character, so that the text can be copied into a file."""
    return Markup("\n").join(map(_gherkin_line, text.rstrip().split("\n")))


def _gherkin_line(line: str) -> Markup:
    if keyword := _KEYWORD.match(line):
        return Markup("<b>{}</b>").format(plain(keyword[0])) + with_names(line[keyword.end() :])
    return escape(plain(line)) if line.strip() == '"""' else with_names(line)
