"""The comments of a file, each with the code that it speaks of. Offsets count bytes, and ends are exclusive."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from sycl_lint.source.lexer import comments_and_literals
from sycl_lint.source.statements import Statements
from sycl_lint.source.text import SourceText
from sycl_lint.source.tokens import Token, code_tokens

_LINE_DECORATION = re.compile(rb"^[ \t]*//+!?<?|\\(?=\r?$)", re.MULTILINE)
# Slashes inside a block stay, since they start a comment that is itself commented out.
_BLOCK_DECORATION = re.compile(rb"\A/\*+!?<?|^[ \t]*\*+(?!/)(?=\s)|\*+/\Z|\\(?=\r?$)", re.MULTILINE)

_Offsets = tuple[int, int]


class Comment(NamedTuple):
    """A block comment, or `//` lines that stand together: clang-format moves words between those."""

    start: int
    text: bytes
    """As long as the comment, with its slashes and stars blanked."""
    follows_code: bool
    covers: _Offsets
    """The comment and the next statement, declaration or `#define`; after code, the statement it ends or sits in."""
    head: _Offsets
    """`covers`, without the body of a function, class, loop or branch."""


def read_comments(source: SourceText, wanted: re.Pattern[bytes]) -> list[Comment]:
    """Those in which `wanted` is found."""
    return list(_File(source).comments(wanted))


class _File:
    def __init__(self, source: SourceText) -> None:
        self._source = source
        self._data = data = source.data
        self._comments = [
            Token(data[start:end], start, end) for start, end, is_comment in comments_and_literals(data) if is_comment
        ]
        self._code = code_tokens(source)
        self._code_starts = [token.start for token in self._code]
        conditionals: dict[int, list[str]] = {}
        for directive in source.directives:
            if directive.name.startswith(("if", "el", "endif")):
                conditionals.setdefault(bisect_left(self._code_starts, directive.start), []).append(directive.name)
        self._statements = Statements(self._code, conditionals)

    def comments(self, wanted: re.Pattern[bytes]) -> Iterator[Comment]:
        for start, end in self._paragraphs(wanted):
            text = self._data[start:end]
            if wanted.search(text):
                decoration = _LINE_DECORATION if text.startswith(b"//") else _BLOCK_DECORATION
                blanked = decoration.sub(lambda match: b" " * len(match[0]), text)
                covers, head = ((min(first, start), max(last, end)) for first, last in self._subject(start, end))
                yield Comment(start, blanked, self._follows_code(start), covers, head)

    def _paragraphs(self, wanted: re.Pattern[bytes]) -> list[_Offsets]:
        paragraphs: list[_Offsets] = []
        for comment in self._comments:
            if paragraphs and self._continues(paragraphs[-1], comment, wanted):
                paragraphs[-1] = (paragraphs[-1][0], comment.end)
            else:
                paragraphs.append((comment.start, comment.end))
        return paragraphs

    def _continues(self, paragraph: _Offsets, comment: Token, wanted: re.Pattern[bytes]) -> bool:
        start, end = paragraph
        gap = self._data[end : comment.start]
        if gap.strip() or gap.count(b"\n") != 1 or not self._data[start : start + 2] == comment.text[:2] == b"//":
            return False
        if not self._follows_code(start):
            return True
        # The rest of a comment after code is aligned under it, and not with the code that comes next.
        following = bisect_left(self._code_starts, comment.start)
        next_indent = self._column(self._code_starts[following]) if following < len(self._code) else 0
        column = self._column(comment.start)
        # After a brace on a line of its own, it is aligned with both.
        is_both = column == next_indent and not wanted.search(comment.text)
        return column >= self._column(start) and (column > next_indent or is_both)

    def _subject(self, start: int, end: int) -> tuple[_Offsets, _Offsets]:
        """The extent of the code that a comment speaks of, and that of its head."""
        if line := self._source.directive_at(start):
            return (line.start, line.end), (line.start, line.end)
        following = bisect_left(self._code_starts, start)
        if self._follows_code(start):
            return self._extents(*self._statements.around(following - 1))
        next_code = self._code_starts[following] if following < len(self._code) else len(self._data)
        passed = [line for line in self._source.directives if start < line.start < next_code]
        nothing = (start, passed[0].end if passed else end)
        if define := next((line for line in passed if line.name == "define"), None):
            return (start, define.end), nothing
        statement = self._statements.after(following)
        if statement is None:
            return nothing, nothing
        covers, head = self._extents(*statement)
        return covers, nothing if passed else head

    def _extents(self, first: int, last: int) -> tuple[_Offsets, _Offsets]:
        start = self._code[first].start
        return (start, self._code[last].end), (start, self._code[self._statements.head(first, last)].end)

    def _follows_code(self, offset: int) -> bool:
        before = bisect_left(self._code_starts, offset) - 1
        on_same_line = before >= 0 and b"\n" not in self._data[self._code[before].end : offset]
        return on_same_line or self._source.directive_at(offset) is not None

    def _column(self, offset: int) -> int:
        return len(self._data[self._data.rfind(b"\n", 0, offset) + 1 : offset].decode(errors="replace").expandtabs())
