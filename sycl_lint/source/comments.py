"""The comments of a file, each with the code that it speaks of. Offsets count bytes, and ends are exclusive."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter
import tree_sitter_cpp

from sycl_lint.source.statements import Statements, Token

_LITERALS = ("string_literal", "raw_string_literal", "char_literal", "system_lib_string")
_LOGICAL_LINE = re.compile(rb"(?:\\\r?\n|[^\n])*")
_DEFINE = re.compile(rb"#[ \t]*define\b" + _LOGICAL_LINE.pattern)
_DECORATION = re.compile(rb"^[ \t]*(?://+!?<?|/\*+!?<?|\*+(?!/)(?=\s))|\*+/\Z|\\(?=\r?$)", re.MULTILINE)

Extent = tuple[int, int]


class Comment(NamedTuple):
    """A block comment, or `//` lines that stand together: clang-format moves words between those."""

    start: int
    text: bytes
    """As long as the comment, with its slashes and stars blanked."""
    follows_code: bool
    covers: Extent
    """The comment and the next statement, declaration or `#define`; after code, the statement it ends or sits in."""
    head: Extent
    """`covers`, without the body of a function, class, loop or branch."""


class _PreprocessorLine(NamedTuple):
    name: bytes
    start: int
    end: int


def read_comments(data: bytes, wanted: re.Pattern[bytes]) -> list[Comment]:
    """Those in which `wanted` is found."""
    return list(_File(data).comments(wanted))


class _File:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._code: list[Token] = []
        self._comments: list[Token] = []
        self._lines: list[_PreprocessorLine] = []
        conditionals: dict[int, list[bytes]] = {}
        previous_end = 0
        for token in _tokens(_DEFINE.sub(_without_strings, data)):
            if token.text.startswith((b"//", b"/*")):
                self._comments.append(token)
                continue
            starts_line = previous_end == 0 or b"\n" in data[previous_end : token.start]
            previous_end = token.end
            if self._lines and token.start < self._lines[-1].end:
                continue
            if token.text.startswith(b"#") and (line := _preprocessor_line(data, token.start)):
                self._lines.append(line)
                if line.name.startswith((b"if", b"el", b"endif")):
                    conditionals.setdefault(len(self._code), []).append(line.name)
            else:
                self._code.append(token._replace(starts_line=starts_line))
        self._code_starts = [token.start for token in self._code]
        self._statements = Statements(self._code, conditionals)

    def comments(self, wanted: re.Pattern[bytes]) -> Iterator[Comment]:
        for start, end in self._paragraphs(wanted):
            text = self._data[start:end]
            if wanted.search(text):
                blanked = _DECORATION.sub(lambda match: b" " * len(match[0]), text)
                covers, head = ((min(first, start), max(last, end)) for first, last in self._subject(start, end))
                yield Comment(start, blanked, self._follows_code(start), covers, head)

    def _paragraphs(self, wanted: re.Pattern[bytes]) -> list[Extent]:
        paragraphs: list[Extent] = []
        for comment in self._comments:
            if paragraphs and self._continues(paragraphs[-1], comment, wanted):
                paragraphs[-1] = (paragraphs[-1][0], comment.end)
            else:
                paragraphs.append((comment.start, comment.end))
        return paragraphs

    def _continues(self, paragraph: Extent, comment: Token, wanted: re.Pattern[bytes]) -> bool:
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

    def _subject(self, start: int, end: int) -> tuple[Extent, Extent]:
        """The extent of the code that a comment speaks of, and that of its head."""
        if line := self._preprocessor_line_at(start):
            return (line.start, line.end), (line.start, line.end)
        following = bisect_left(self._code_starts, start)
        if self._follows_code(start):
            return self._extents(*self._statements.around(following - 1))
        next_code = self._code_starts[following] if following < len(self._code) else len(self._data)
        passed = [line for line in self._lines if start < line.start < next_code]
        nothing = (start, passed[0].end if passed else end)
        if define := next((line for line in passed if line.name == b"define"), None):
            return (start, define.end), nothing
        statement = self._statements.after(following)
        if statement is None:
            return nothing, nothing
        covers, head = self._extents(*statement)
        return covers, nothing if passed else head

    def _extents(self, first: int, last: int) -> tuple[Extent, Extent]:
        start = self._code[first].start
        return (start, self._code[last].end), (start, self._code[self._statements.head(first, last)].end)

    def _preprocessor_line_at(self, offset: int) -> _PreprocessorLine | None:
        index = bisect_right(self._lines, offset, key=lambda line: line.start) - 1
        return self._lines[index] if index >= 0 and offset < self._lines[index].end else None

    def _follows_code(self, offset: int) -> bool:
        before = bisect_left(self._code_starts, offset) - 1
        on_same_line = before >= 0 and b"\n" not in self._data[self._code[before].end : offset]
        return on_same_line or self._preprocessor_line_at(offset) is not None

    def _column(self, offset: int) -> int:
        return len(self._data[self._data.rfind(b"\n", 0, offset) + 1 : offset].decode(errors="replace").expandtabs())


def _preprocessor_line(data: bytes, start: int) -> _PreprocessorLine | None:
    name = re.compile(rb"#[ \t]*(\w*)").match(data, start)
    line = _LOGICAL_LINE.match(data, start)
    return _PreprocessorLine(name[1], start, line.end()) if name and line else None


def _without_strings(define: re.Match[bytes]) -> bytes:
    """tree-sitter takes the `/*` of "folder/*" in a `#define` for the start of a comment."""
    return re.sub(rb'"(?:\\.|[^"\\\n])*"', lambda string: b"0" * len(string[0]), define[0])


def _tokens(data: bytes, base: int = 0) -> Iterator[Token]:
    """The leaves of the syntax tree, which are in order whatever errors it holds."""
    cursor = tree_sitter.Parser(tree_sitter.Language(tree_sitter_cpp.language())).parse(data).walk()
    while node := cursor.node:
        if node.type in _LITERALS or not cursor.goto_first_child():
            start, text = node.start_byte, data[node.start_byte : node.end_byte]
            if node.type == "preproc_arg" and b"//" in text and len(text) < len(data):
                yield from _tokens(text, base + start)  # The body of a `#define` is one leaf, comment and all.
            elif text in (b"[[", b"]]", b"()", b"[]"):
                yield from (Token(text[i : i + 1], base + start + i, base + start + i + 1) for i in (0, 1))
            elif text.strip():
                yield Token(text, base + start, base + node.end_byte)
            while not cursor.goto_next_sibling():
                if not cursor.goto_parent():
                    return
