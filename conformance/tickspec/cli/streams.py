"""Standard output and error that never raise, so that trouble with them cannot pass for a verdict."""

import errno
import io
import os
import sys
from typing import Any, TextIO


class _Unfailing(io.FileIO):
    error: OSError | None = None

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            self.error = error
            return len(data)


def protect_streams() -> None:
    sys.stdout, sys.stderr = _protected(sys.stdout), _protected(sys.stderr)


def _protected(stream: Any) -> Any:
    # A Windows console is not written to as a file, and takes any character.
    if stream is None or (sys.platform == "win32" and stream.isatty()):
        return stream
    # Redirected, Windows would use a code page that lacks most characters.
    is_utf_8 = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
    return io.TextIOWrapper(
        io.BufferedWriter(_Unfailing(stream.fileno(), "w", closefd=False)),
        encoding="utf-8" if is_utf_8 else stream.encoding,
        errors="backslashreplace",
        line_buffering=True,
    )


def why_output_was_lost(stream: TextIO | None) -> str | None:
    """Nothing is lost where the reader has left, as `head` does."""
    raw = getattr(getattr(stream, "buffer", None), "raw", None)
    if stream is None or not isinstance(raw, _Unfailing):
        return None
    stream.flush()
    # Windows reports a closed pipe as an invalid argument.
    return raw.error.strerror if raw.error and raw.error.errno not in (errno.EPIPE, errno.EINVAL) else None
