"""A file's opening: the directives above its first declaration. A header may be read earlier within it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sycl_lint.source.lexer import code_of, directives_in
from sycl_lint.source.reentry import INCLUDE_GUARD

_DECLARES = re.compile(rb"[;{]")
_LASTING_PRAGMA = re.compile(rb'(?:\#\s*pragma\s+|_Pragma\s*\(\s*"\s*)(?!\s|once|(?:\w+\s+)?(?:diagnostic|warning))')
_OPENING = re.compile(rb"(?s)(?:[^;{/\#]++|//[^\n]*+|/\*.*?\*/|\#(?:[^\n\\]++|\\\r?\n|\\)*+)*+")
_HEADER_NAME = re.compile(rb'\s*(?:"([^"\n]+)"|<([^>\n]+)>)')
_PRAGMA_ONCE = re.compile(rb"#\s*pragma\s+once\b")
_IF = ("if", "ifdef", "ifndef")


def ends_opening(code: bytes, data: bytes) -> bool:
    """Whether a piece of text may change what follows, macros aside. It is given with and without its literals."""
    return bool(_DECLARES.search(code) or _LASTING_PRAGMA.search(data))


class Opening(NamedTuple):
    includes: list[tuple[str, bool]]
    """Those under no `#if`: each name, and whether it is in angle brackets."""
    is_whole_file: bool
    is_guarded: bool
    """Including the file again adds nothing."""


def read_opening(data: bytes) -> Opening:
    found = _OPENING.match(data)
    assert found
    code = code_of(found[0])
    is_guarded = bool(_PRAGMA_ONCE.search(code) or INCLUDE_GUARD.search(code))
    return Opening(list(_unconditional_includes(found[0], code)), found.end() == len(data), is_guarded)


def _unconditional_includes(opening: bytes, code: bytes) -> Iterator[tuple[str, bool]]:
    """An `#if` that opens the file is taken for its include guard."""
    directives = directives_in(code)
    depth, guards = 0, 0
    for position, directive in enumerate(directives):
        name = _HEADER_NAME.match(opening, directive.body_start)
        if directive.name in _IF:
            depth += 1
            is_guard = position == guards and any(each.name in ("define", "pragma") for each in directives[1:4])
            guards += is_guard
        elif directive.name == "endif":
            depth -= 1
            guards = min(guards, depth)
        elif directive.name in ("else", "elif") and depth <= guards:
            guards = depth - 1
        elif directive.name == "include" and name and depth <= guards:
            yield (name[1] or name[2]).decode(errors="surrogateescape"), name[2] is not None
