"""A source file as text: code apart from comments and strings, and offsets as lines and columns."""

import re
from bisect import bisect_right
from functools import cached_property, lru_cache
from typing import NamedTuple

from sycl_lint.diagnostics import Span

_NOT_CODE = re.compile(
    rb"""//(?:[^\n\\]+|\\\r?\n|\\)*+
      | /\*.*?(?:\*/|\Z)
      | "(?<=R")(?P<fence>[^\s()\\]{0,16})\(.*?\)(?P=fence)"
      | "(?:[^"\\\n]+|\\\r?\n|\\.)*+"
      | '(?<![0-9A-Fa-f]')(?:[^'\\\n]|\\.){1,8}'""",
    re.VERBOSE | re.DOTALL,
)
_BLANKS = bytes(byte if byte in b"\r\n" else 32 for byte in range(256))
_CONTINUATION = re.compile(rb"\\(?=\r?\n)")
_LINE_END = re.compile(rb"\r\n?|\n")
_DIRECTIVE = re.compile(rb"^[ \t]*(#[ \t]*(\w+))((?:[^\n\\]+|\\\r?\n|\\)*+)", re.MULTILINE)
_TOKEN = re.compile(rb"[\w\x80-\xff]+|.", re.DOTALL)
_BRACKET = re.compile(rb"[][(){}]")
IDENTIFIER = re.compile(rb"\b[A-Za-z_]\w*")


def blank(data: bytes) -> bytes:
    """Spaces of the same length, keeping line ends and the backslashes that continue a macro."""
    if b"\\" not in data:
        return data.translate(_BLANKS)
    return b"\\".join(part.translate(_BLANKS) for part in _CONTINUATION.split(data))


def closing_bracket(code: bytes, opening: int) -> int:
    """The offset just past the bracket that closes the one at `opening`, or the end of the text."""
    depth = 0
    for bracket in _BRACKET.finditer(code, opening):
        depth += 1 if bracket[0] in b"([{" else -1
        if depth == 0:
            return bracket.end()
    return len(code)


class Directive(NamedTuple):
    name: str
    start: int
    body_start: int
    end: int


class SourceText:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data

    @cached_property
    def code(self) -> bytes:
        """The text with comments and literals blanked, so that offsets still hold."""
        return _NOT_CODE.sub(lambda found: blank(found[0]), self.data)

    @cached_property
    def directives(self) -> list[Directive]:
        return [
            Directive(found[2].decode(), found.start(1), found.start(3), found.end())
            for found in _DIRECTIVE.finditer(self.code)
        ]

    @cached_property
    def may_hold_suppressions(self) -> bool:
        return b"sycl-lint" in self.data or b"NOLINT" in self.data

    def directive_at(self, offset: int) -> Directive | None:
        index = bisect_right(self.directives, offset, key=lambda directive: directive.start) - 1
        return self.directives[index] if index >= 0 and offset < self.directives[index].end else None

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in _LINE_END.finditer(self.data))]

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


source_text = lru_cache(maxsize=1024)(SourceText)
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
