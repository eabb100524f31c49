"""Decides what is a comment, a literal or a preprocessor directive. Offsets count bytes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Each alternative starts with a plain character, which lets the search skip quickly over code.
_COMMENT_OR_LITERAL = re.compile(
    rb"""//(?:[^\n\\]+|\\\r?\n|\\)*+
      | /\*[^*]*+(?:\*(?!/)[^*]*+)*+(?:\*/)?
      | "(?<=R")(?:(?<=\bR")|(?<=\b[uUL]R")|(?<=\bu8R"))(?P<fence>[^\s()\\"]{0,16})\(.*?(?:\)(?P=fence)"|\Z)
      | "(?:[^"\\\n]+|\\\r?\n|\\.)*+"?
      # After a digit, an apostrophe is a separator.
      | '(?:(?<![0-9A-Fa-f]')|(?<=\bu8')|(?<=\bcase'))(?:[^'\\\n]|\\.){1,10}'
      # A header's name may hold two slashes.
      | <(?=[\w./]*//)(?:(?<=include<)|(?<=include\ <))[^>\n]*>""",
    re.VERBOSE | re.DOTALL,
)
_BLANKS = bytes(byte if byte in b"\r\n" else 32 for byte in range(256))

# These are compiled on first use: a commit with no SYCL needs few of them.
GAP = rb"(?:[ \t]|\\\r?\n|/\*[^*\n]*\*/)*"
"""What may part two tokens of a directive."""
_CONTINUATION = rb"\\(?=\r?\n)"
_DIRECTIVE = rb"\n[ \t]*+(#[ \t]*(\w*))((?:[^\n\\]+|\\\r?\n|\\)*+)"
_FORMAT_1_LITERAL_OR_COMMENT = rb"""(?s)("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])')|//[^\n]*|/\*.*?\*/"""
_FORMAT_1_DIRECTIVE = rb"(?m)^[ \t]*#(?:\\\r?\n|[^\n])*"


class Directive(NamedTuple):
    """A preprocessor line, with its continuations."""

    name: str
    start: int
    body_start: int
    end: int


class Region(NamedTuple):
    """A comment or a literal."""

    start: int
    end: int
    is_comment: bool


def blank(data: bytes) -> bytes:
    """Spaces of the same length, keeping line ends and the backslashes that continue a macro."""
    if b"\\" not in data:
        return data.translate(_BLANKS)
    return b"\\".join(part.translate(_BLANKS) for part in re.split(_CONTINUATION, data))


def comments_and_literals(data: bytes) -> Iterator[Region]:
    return (Region(*found.span(), found[0].startswith(b"/")) for found in _COMMENT_OR_LITERAL.finditer(data))


def code_of(data: bytes) -> bytes:
    """The text with its comments and literals blanked, so that offsets still hold."""
    return _COMMENT_OR_LITERAL.sub(lambda found: blank(found[0]), data)


def directives_in(code: bytes) -> list[Directive]:
    """`code` comes from `code_of`. A pattern that starts with a line feed is found far sooner than one with `^`."""
    return [
        Directive(found[2].decode(), found.start(1) - 1, found.start(3) - 1, found.end() - 1)
        for found in re.finditer(_DIRECTIVE, b"\n" + code)
    ]


def find_in_code(pattern: bytes, data: bytes) -> Iterator[re.Match[bytes]]:
    """The matches that start outside comments and literals. Text after the last match is never lexed."""
    regions = _COMMENT_OR_LITERAL.finditer(data)
    start = end = 0
    for found in re.finditer(pattern, data):
        while end <= found.start():
            region = next(regions, None)
            start, end = region.span() if region else (len(data), len(data))
        if found.start() < start:
            yield found


def find_directives(pattern: bytes, data: bytes) -> Iterator[re.Match[bytes]]:
    """The directives whose text after the `#` matches. It is as lazy as `find_in_code`."""
    for found in find_in_code(b"#" + GAP + pattern, data):
        before = data[data.rfind(b"\n", 0, found.start()) + 1 : found.start()].strip()
        if not before or before.endswith(b"*/"):
            yield found


def as_baseline_format_1(data: bytes) -> tuple[bytes, list[tuple[int, int]]]:
    """The text with its comments blanked, and the offsets of its directives, as that format defines them.

    It knows no raw strings and no continued comments. Users have committed its keys, so it must not be corrected.
    """
    text = re.sub(_FORMAT_1_LITERAL_OR_COMMENT, lambda found: found[1] or b" " * len(found[0]), data)
    return text, [found.span() for found in re.finditer(_FORMAT_1_DIRECTIVE, text)]
