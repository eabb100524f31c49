"""Tokens and syntax trees from tree-sitter, which is given only what the lexer takes for code."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from sycl_lint.source.lexer import blank, comments_and_literals
from sycl_lint.source.text import SourceText

if TYPE_CHECKING:
    from tree_sitter import Parser, Tree

_BRACKET_PAIRS = (b"[[", b"]]", b"()", b"[]")


class Token(NamedTuple):
    text: bytes
    start: int
    end: int
    starts_line: bool = False


def syntax_tree(code: bytes) -> "Tree":
    return _parser().parse(code)


def code_tokens(source: SourceText) -> list[Token]:
    """Those outside comments and directives. Each bracket is a token of its own."""
    tokens, previous_end = [], 0
    for start, end in _leaves(_plain_code(source)):
        starts_line = previous_end == 0 or b"\n" in source.data[previous_end:start]
        tokens.append(Token(source.data[start:end], start, end, starts_line))
        previous_end = end
    return tokens


def _plain_code(source: SourceText) -> bytes:
    """Each literal becomes a number of its length, so that it stays one token and nothing in it is misread."""
    code = bytearray(source.data)
    for start, end, is_comment in comments_and_literals(source.data):
        code[start:end] = blank(source.data[start:end]) if is_comment else b"1" * (end - start)
    for directive in source.directives:
        code[directive.start : directive.end] = b" " * (directive.end - directive.start)
    return bytes(code)


def _leaves(code: bytes) -> Iterator[tuple[int, int]]:
    """They are in order whatever errors the tree holds."""
    cursor = syntax_tree(code).walk()
    while node := cursor.node:
        if not cursor.goto_first_child():
            start, end = node.start_byte, node.end_byte
            if code[start:end] in _BRACKET_PAIRS:
                yield from ((start, start + 1), (start + 1, end))
            elif code[start:end].strip():
                yield start, end
            while not cursor.goto_next_sibling():
                if not cursor.goto_parent():
                    return


@cache
def _parser() -> "Parser":
    import tree_sitter
    import tree_sitter_cpp

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_cpp.language()))
