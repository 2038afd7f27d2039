"""Says why a reply is not valid JSON. Engines' own JSON writers make a few typical mistakes."""

import re

_CONTEXT_BYTES = 40
_STRING_OR_NON_NUMBER = re.compile(
    rb'"(?:[^"\\]++|\\.?)*+(?P<closed>")?|(?<=[\s:,\[])-?(?:nan|inf(?:inity)?)\b', re.IGNORECASE | re.DOTALL
)
_IN_STRING = re.compile(
    rb"\\ud[89ab]\w\w\\ud[c-f]\w\w|(?P<surrogate>\\ud[89a-f]\w\w|(?-i:\xed[\xa0-\xbf].))|\\[^\x00-\x1f]"
    rb"|(?P<control>[\x00-\x1f])",
    re.IGNORECASE,
)
_WRITE_WHOLE = "Write each reply whole, on a line of its own, and send logs to standard error."


def explain_invalid_json(line: bytes, error: Exception) -> str:
    """The cause, the bytes around it, and what to do."""
    line = line.rstrip(b"\r")
    cause, at, advice = _known_mistake(line) or _decoders_finding(line, error)
    around = repr(line[max(0, at - _CONTEXT_BYTES) : at + _CONTEXT_BYTES]).removeprefix("b")
    return f"{cause}, at byte {at}: {around}. {advice}"


def _known_mistake(line: bytes) -> tuple[str, int, str] | None:
    # A line with something else in front has that as its first mistake.
    for token in _STRING_OR_NON_NUMBER.finditer(line) if line.lstrip().startswith(b"{") else ():
        if not token[0].startswith(b'"'):
            advice = "JSON has only finite numbers: write null in its place."
            return f"it has the number {token[0].decode()}", token.start(), advice
        for part in _IN_STRING.finditer(line, *token.span()):
            if part["control"]:
                code = f"{ord(part['control']):04X}"
                advice = f"Escape every character below U+0020, this one as \\u{code}."
                return f"a string has the unescaped control character U+{code}", part.start(), advice
            if part["surrogate"]:
                advice = (
                    "Write a character above U+FFFF as four bytes of UTF-8 or as a whole pair of escapes. "
                    "Where the library has cut one in two, write U+FFFD."
                )
                return "a string has a lone surrogate", part.start(), advice
        if not token["closed"]:
            advice = f'In a string, escape each line feed as \\n and each quote as \\". {_WRITE_WHOLE}'
            return "it ends inside a string", len(line), advice
    return None


def _decoders_finding(line: bytes, error: Exception) -> tuple[str, int, str]:
    try:
        line.decode()
    except UnicodeDecodeError as invalid:
        advice = "Set the encoding of the adapter's input and output to UTF-8."
        return "it has bytes of another encoding", invalid.start, advice
    cause, _, place = str(error).partition(" (byte ")
    return cause, int(place.rstrip(")") or len(line)), _WRITE_WHOLE
