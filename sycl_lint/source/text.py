"""A source file as text: code apart from comments and strings, and offsets as lines and columns."""

import re
from bisect import bisect_right
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from sycl_lint.diagnostics import Span
from sycl_lint.source.lexer import Directive, blank, code_of, directives_in

__all__ = [
    "IDENTIFIER",
    "KEPT_TEXTS",
    "Directive",
    "Extent",
    "Place",
    "SourceText",
    "blank",
    "closing_bracket",
    "source_text",
]

_TOKEN = re.compile(rb"[\w\x80-\xff]+|.", re.DOTALL)
_BRACKET = re.compile(rb"[][(){}]")
_OWN_NOLINT = rb"NOLINT\w*\s*\([^()]*sycl-"
IDENTIFIER = re.compile(rb"\b[A-Za-z_]\w*")


def closing_bracket(code: bytes, opening: int) -> int:
    """The offset just past the bracket that closes the one at `opening`, or the end of the text."""
    depth = 0
    for bracket in _BRACKET.finditer(code, opening):
        depth += 1 if bracket[0] in b"([{" else -1
        if depth == 0:
            return bracket.end()
    return len(code)


class SourceText:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data
        self._mentioned: dict[bytes, bool] = {}

    @cached_property
    def code(self) -> bytes:
        """The text with comments and literals blanked, so that offsets still hold."""
        return code_of(self.data)

    @cached_property
    def directives(self) -> list[Directive]:
        return directives_in(self.code)

    def mentions(self, word: bytes) -> bool:
        """In its code. Most files need no lexing to say no."""
        if word not in self._mentioned:
            self._mentioned[word] = word in self.data and word in self.code
        return self._mentioned[word]

    @cached_property
    def may_hold_suppressions(self) -> bool:
        return b"sycl-lint" in self.data or (b"NOLINT" in self.data and bool(re.search(_OWN_NOLINT, self.data)))

    def directive_at(self, offset: int) -> Directive | None:
        index = bisect_right(self.directives, offset, key=lambda directive: directive.start) - 1
        return self.directives[index] if index >= 0 and offset < self.directives[index].end else None

    @cached_property
    def _line_starts(self) -> list[int]:
        ended_lines = self.data[: max(map(self.data.rfind, b"\r\n")) + 1].splitlines(keepends=True)
        return list(accumulate(map(len, ended_lines), initial=0))

    def line(self, number: int) -> bytes:
        """Without its line ending. Empty past the end of the file."""
        return self.data[self.offset(number, 1) : self.offset(number + 1, 1)].rstrip(b"\r\n")

    def text_before(self, line: int, column: int) -> str:
        """For formats that count columns in characters."""
        return self.line(line)[: column - 1].decode(errors="replace")

    def offset(self, line: int, column: int) -> int:
        starts = self._line_starts
        return (starts[line - 1] if line <= len(starts) else len(self.data)) + column - 1

    def offsets(self, span: Span) -> tuple[int, int]:
        return self.offset(span.line, span.column), self.offset(span.end_line, span.end_column)

    def token_end(self, offset: int) -> int:
        token = _TOKEN.match(self.data, offset)
        return token.end() if token else offset

    def token(self, offset: int) -> str:
        return self.data[offset : self.token_end(offset)].decode(errors="replace")

    def span(self, start: int, end: int | None = None) -> Span:
        """With no end, the span of the token at `start`."""
        if end is None or end <= start:
            end = self.token_end(start)
        starts = self._line_starts
        line, end_line = bisect_right(starts, start), bisect_right(starts, end)
        return Span(self.path, line, start - starts[line - 1] + 1, end_line, end - starts[end_line - 1] + 1)


KEPT_TEXTS = 16384
"""More than a unit includes: each sweep over its texts would empty a smaller cache."""
source_text = lru_cache(maxsize=KEPT_TEXTS)(SourceText)
"""Units share most of their headers, so a worker keeps what it has worked out about each content."""


class Place(NamedTuple):
    text: SourceText
    offset: int


class Extent(NamedTuple):
    text: SourceText
    start: int
    end: int

    def holds(self, place: Place) -> bool:
        return place.text is self.text and self.start <= place.offset < self.end

    @property
    def code(self) -> bytes:
        return self.text.code[self.start : self.end]
