import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tickspec.reports.wording.text import log_tail, one_line, plain


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\x1b[2J", r"\u001b[2J"),
        ("\x7f\x85\x9b", r"\u007f\u0085\u009b"),
        ("\u202e\u2066\u200f\u2028", r"\u202e\u2066\u200f\u2028"),
        ("a\rb", r"a\rb"),
        ("\ud800", r"\ud800"),
        ("one\r\ntwo\n\tthree", "one\ntwo\n\tthree"),
        ("é 菜单 🎮 [bold] <b>", "é 菜单 🎮 [bold] <b>"),
    ],
)
def test_only_what_is_not_printable_is_escaped(text, shown):
    assert plain(text) == shown


@given(st.text())
def test_a_quoted_name_means_the_same_after_escaping(name):
    shown = plain(json.dumps(name, ensure_ascii=False))
    assert shown.isprintable()
    assert json.loads(shown) == name


def test_one_line_holds_no_line_end_and_keeps_both_ends_of_long_text():
    assert one_line("a\nb\tc") == r"a\nb\tc"
    assert one_line("start" + "x" * 1000 + "end", 20) == "startxxxxxxxxxx ... xxend"


def test_a_log_is_cut_to_its_last_lines():
    assert log_tail("1\n2\r\n3\x1b\n\n", most=2) == ["2", r"3\u001b"]
