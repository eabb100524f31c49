"""A source line with its caret range and fix-it hints."""

from collections.abc import Sequence

from sycl_lint.diagnostics import FixIt, Span
from sycl_lint.output.colors import highlight_cpp, paint
from sycl_lint.output.escaping import printable
from sycl_lint.source.text import SourceText

_TAB_STOP = 8
_MAX_LINE_BYTES = 400
_ELLIPSIS = b"..."


def snippet(source: SourceText, span: Span, fixits: Sequence[FixIt], color: bool) -> list[str]:
    """`fixits` are on the span's first line."""
    line = source.line(span.line)
    if not line:
        return []
    line, shift = _window(line, span.column - 1)

    def position(column: int) -> int:
        return _width(_shown(line[: max(0, column - 1 - shift)]))

    start = position(span.column)
    end = position(span.end_column) if span.end_line == span.line else _width(_shown(line.rstrip()))
    hints = ""
    for fixit in sorted(fixits):
        hints = hints.ljust(max(position(fixit.span.column), len(hints) + bool(hints))) + printable(fixit.replacement)
    number = f"{span.line:>5}"
    margin = " " * len(number) + " | "
    return [
        f"{number} | {highlight_cpp(_shown(line)) if color else _shown(line)}",
        margin + " " * start + paint("^".ljust(end - start, "~"), "caret", color),
        *([margin + paint(hints, "fix", color)] if hints.strip() else []),
    ]


def _window(line: bytes, offset: int) -> tuple[bytes, int]:
    """The part of a very long line around an offset, and how far its offsets have shifted."""
    if len(line) <= _MAX_LINE_BYTES:
        return line, 0
    start = max(0, offset - _MAX_LINE_BYTES // 4)
    end = start + _MAX_LINE_BYTES // 2
    prefix, suffix = _ELLIPSIS if start else b"", _ELLIPSIS if end < len(line) else b""
    return prefix + line[start:end] + suffix, start - len(prefix)


def _shown(line: bytes) -> str:
    first, *rest = map(printable, line.decode(errors="surrogateescape").split("\t"))
    for piece in rest:
        first += " " * (_TAB_STOP - _width(first) % _TAB_STOP) + piece
    return first


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(0 if combining(char) else 2 if east_asian_width(char) in "WF" else 1 for char in text)
