"""A file's opening: the directives above its first declaration, and the places where they can be cut."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from sycl_lint.source.conditionals import chains_in
from sycl_lint.source.macros import definitions_in
from sycl_lint.source.reentry import INCLUDE_GUARD
from sycl_lint.source.text import IDENTIFIER, Directive, SourceText

_COMMENTS = re.compile(rb"(?s)(?:\s++|//(?:[^\n\\]++|\\\r?\n|\\)*+|/\*.*?\*/)*+")
_COMMENTS_AND_A_WORD = re.compile(_COMMENTS.pattern + rb"\w*+" + _COMMENTS.pattern.removeprefix(b"(?s)"))
_WARNING_PRAGMAS = re.compile(
    rb'(?:[\s\\]|_Pragma\("(?:clang|GCC) diagnostic (?:[^"\\]|\\.)*"\)|__pragma\(warning\([^()]*\)\))*+'
)
_LAST_WORD = re.compile(rb"[};]\s*\n\s*(\w+)\s*\Z")
_PRAGMA_ONCE = re.compile(rb"#\s*pragma\s+once\s*")
_NESTING = {"if": 1, "ifdef": 1, "ifndef": 1, "endif": -1}
_LONGEST_ENDING = 1000
_KNOWN = {*_NESTING, "elif", "elifdef", "elifndef", "else", "include", "define", "undef", "pragma", "error", "warning"}
_PUSH_OR_POP = re.compile(rb"\b(push|pop)(?:_macro)?\b")


def opening_pieces(text: SourceText) -> Iterator[range]:
    """Each is one directive, or all from an `#if` to its `#endif`, or from a pragma's push to its pop.

    If the file ends in a lone word, a piece may have one in it too: macros may mute a warning for all between them.
    """
    start = depth = end = 0
    for directive in _leading_directives(text, _COMMENTS_AND_A_WORD if last_word(text) else _COMMENTS):
        start = start if depth else end if text.code[end : directive.start].strip() else directive.start
        end = directive.end
        depth += _NESTING.get(directive.name, 0)
        if directive.name == "pragma" and (word := _PUSH_OR_POP.search(text.code, directive.start, directive.end)):
            depth += 1 if word[1] == b"push" else -1
        if depth < 0:
            return
        if not depth:
            yield range(start, directive.end)


def holds_only_directives(text: SourceText) -> bool:
    end = max((directive.end for directive in _leading_directives(text, _COMMENTS)), default=0)
    return bool(_COMMENTS.fullmatch(text.data, end))


class GuardedHeader(NamedTuple):
    """One that is read once, and is empty from then on."""

    guard: bytes
    """Empty for `#pragma once`."""
    first: Directive | None
    """The directive that follows the guard, unless code comes before it."""


def as_guarded(text: SourceText) -> GuardedHeader | None:
    leading = list(islice(_leading_directives(text, _COMMENTS), 3))
    if leading and _PRAGMA_ONCE.fullmatch(text.code, leading[0].start, leading[0].end):
        return GuardedHeader(b"", next(iter(leading[1:]), None))
    guard = INCLUDE_GUARD.match(text.code, leading[0].start) if len(leading) > 1 else None
    whole = chains_in(text)[-1].directives if guard and chains_in(text) else []
    if not guard or whole[:-1] != leading[:1] or text.code[whole[-1].end :].strip():
        return None
    return GuardedHeader(guard[1], next(iter(leading[2:]), None))


def words_outside_directives(text: SourceText, piece: range) -> list[bytes]:
    words = IDENTIFIER.finditer(text.code, piece.start, piece.stop)
    return [word[0] for word in words if not text.directive_at(word.start())]


def last_word(text: SourceText) -> range | None:
    """Where the file has nothing but one word below its last declaration."""
    end = len(text.code.rstrip())
    found = _LAST_WORD.search(text.code, max(end - _LONGEST_ENDING, 0))
    return range(*found.span(1)) if found and not text.directive_at(found.start(1)) else None


def only_sets_warnings(name: bytes, texts: Iterable[SourceText]) -> bool:
    """Whether it is a macro, and each of its definitions holds nothing but pragmas about warnings."""
    found = [each for text in texts if name in text.data for each in definitions_in(text) if each.name == name]
    return bool(found) and all(_WARNING_PRAGMAS.fullmatch(each.text.data, each.body_start, each.end) for each in found)


def _leading_directives(text: SourceText, between: re.Pattern[bytes]) -> Iterator[Directive]:
    end = 0
    for directive in text.directives:
        if directive.name not in _KNOWN or not (between if end else _COMMENTS).fullmatch(
            text.data, end, directive.start
        ):
            return
        yield directive
        end = directive.end
