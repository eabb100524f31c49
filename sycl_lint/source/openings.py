"""A file's opening: the directives above its first declaration, and the places where they can be cut."""

import re
from collections.abc import Iterator

from sycl_lint.source.text import Directive, SourceText

_COMMENTS = re.compile(rb"(?s)(?:\s++|//(?:[^\n\\]++|\\\r?\n|\\)*+|/\*.*?\*/)*+")
_NESTING = {"if": 1, "ifdef": 1, "ifndef": 1, "endif": -1}
_KNOWN = {*_NESTING, "elif", "elifdef", "elifndef", "else", "include", "define", "undef", "pragma", "error", "warning"}
_PUSH_OR_POP = re.compile(rb"\b(push|pop)(?:_macro)?\b")


def opening_pieces(text: SourceText) -> Iterator[range]:
    """Each is one directive, or all from an `#if` to its `#endif`, or from a pragma's push to its pop."""
    start = depth = 0
    for directive in _leading_directives(text):
        start = start if depth else directive.start
        depth += _NESTING.get(directive.name, 0)
        if directive.name == "pragma" and (word := _PUSH_OR_POP.search(text.code, directive.start, directive.end)):
            depth += 1 if word[1] == b"push" else -1
        if depth < 0:
            return
        if not depth:
            yield range(start, directive.end)


def holds_only_directives(text: SourceText) -> bool:
    end = max((directive.end for directive in _leading_directives(text)), default=0)
    return bool(_COMMENTS.fullmatch(text.data, end))


def _leading_directives(text: SourceText) -> Iterator[Directive]:
    end = 0
    for directive in text.directives:
        if directive.name not in _KNOWN or not _COMMENTS.fullmatch(text.data, end, directive.start):
            return
        yield directive
        end = directive.end
