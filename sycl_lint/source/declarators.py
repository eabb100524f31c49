"""Reads lists of parameters and arguments, and what is stored in a name, from code whose comments are blanked."""

import re
from collections.abc import Iterator

from sycl_lint.source.text import IDENTIFIER, Extent, closing_bracket

_MARK = re.compile(rb"->|<<|<=|[][(){}<>,;]")
_TEMPLATE_HEAD = re.compile(rb"\btemplate\s*<")
_STATEMENT_MARK = re.compile(rb"[;{}]")
_LONGEST_HEAD = 2000
_PART = rb"(?:\s*\[[^\]]*\]|\s*\.\s*\w+)*"
_ASSIGNMENT = rb"(?:[-+*/%&|^]|<<|>>)?=(?!=)"


def words_in(code: bytes) -> set[str]:
    return {word.decode() for word in IDENTIFIER.findall(code)}


def list_at(code: bytes, opening: int) -> tuple[list[bytes], int]:
    """The items of the list that a bracket or a `<` opens, and the offset just past it."""
    items, angles, start = [], 0, opening + 1
    position = start
    while mark := _MARK.search(code, position):
        position = closing_bracket(code, mark.start()) if mark[0] in b"([{" else mark.end()
        if mark[0] in b")]};" or (mark[0] == b">" and not angles and code[opening : opening + 1] == b"<"):
            items.append(code[start : mark.start()])
            break
        if mark[0] == b"," and not angles:
            items.append(code[start : mark.start()])
            start = position
        angles = max(0, angles + (mark[0] == b"<") - (mark[0] == b">"))
    return [item for item in items if item.strip()], position


def template_parameters(declaration: Extent) -> list[bytes]:
    """As written, in the head that begins a declaration or stands just before it."""
    code = declaration.text.code
    if own := _TEMPLATE_HEAD.match(code, declaration.start):
        return list_at(code, own.end() - 1)[0]
    for head in _TEMPLATE_HEAD.finditer(code, max(0, declaration.start - _LONGEST_HEAD), declaration.start):
        items, end = list_at(code, head.end() - 1)
        is_last = not _TEMPLATE_HEAD.match(code[end : declaration.start].lstrip())
        if is_last and not _STATEMENT_MARK.search(code, end, declaration.start):
            return items
    return []


def declared_name(parameter: bytes) -> str:
    words = IDENTIFIER.findall(parameter.partition(b"=")[0])
    return words[-1].decode() if words else ""


def template_arguments(code: bytes, name: str) -> Iterator[list[bytes]]:
    """For each place where the name is written with some."""
    for found in re.finditer(rb"\b%s\s*<" % re.escape(name.encode()), code):
        yield list_at(code, found.end() - 1)[0]


def call_arguments(call: bytes, name: str) -> list[bytes] | None:
    """None if the call is not written with the name, as where a macro makes it."""
    found = re.search(rb"\b%s\s*([<(])" % re.escape(name.encode()), call)
    if not found:
        return None
    opening = found.start(1) if found[1] == b"(" else call.find(b"(", list_at(call, found.start(1))[1])
    return list_at(call, opening)[0] if opening >= 0 else None


def stored_in(code: bytes, name: str) -> Iterator[bytes]:
    """What initialises it, is assigned to it or a part of it, or is given to one of its methods."""
    for found in re.finditer(rb"(?<![\w.])%s\b%s\s*(%s|[({])" % (re.escape(name.encode()), _PART, _ASSIGNMENT), code):
        items = list_at(code, found.end() - 1)[0]
        yield b",".join(items if found[1] in b"({" else items[:1])
