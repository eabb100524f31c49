"""Cuts a file's code into pieces that can be compared with those of an older text. In doubt it claims too much."""

import re
import zlib
from collections import Counter
from typing import NamedTuple

from sycl_lint.discovery.definitions import defined_functions, items_in
from sycl_lint.source.lexer import blank, comments_and_literals, directives_in

_MESSAGE = re.compile(rb"\\n|%[-+ #.\d]*[a-z]")
_BEFORE_A_MUTE_LITERAL = re.compile(rb"(?:<<|\bextern|\bthrow\s+[\w:]+\s*\()\s*\Z")
_MARK = re.compile(rb"@\d+")
_LONE_MACRO = re.compile(rb"(?m)^[A-Z][A-Z0-9_]+(?=[ \t\r]*\n[ \t\r]*\n)")
"""With an empty line below it, it is no part of the next declaration."""
_CONDITIONALS = frozenset({"if", "ifdef", "ifndef", "elif", "elifdef", "elifndef", "else", "endif"})
_NAMED_BY = re.compile(rb"(?:#\s?(?:define|undef)|using) (\w+)\b(?! ?::)(?<!namespace)")
_IS_PRIVATE = re.compile(rb"\b(?:static|constexpr|template|using|typedef)\b")
_DECLARES_A_TYPE = re.compile(rb"#|\b(?:using|typedef|template|enum|class|struct|union|namespace|friend)\b")


class Pieces(NamedTuple):
    """A file's code, less comments, layout and the text of messages."""

    functions: dict[bytes, list[bytes]]
    rest: list[bytes]
    variables: set[bytes]
    """The members and globals that it declares."""
    linked_variables: set[bytes]
    """Those that a file may name which does not include this one."""


def pieces_of(data: bytes) -> Pieces:
    found, directives = Pieces({}, [], set(), set()), dict[bytes, tuple[str, bytes]]()
    code = bytearray(_LONE_MACRO.sub(rb"\g<0>;", _with_numbers_for_literals(data)))
    for directive in reversed(directives_in(bytes(code))):
        text = b" ".join(code[directive.start : directive.end].split())
        mark = b"@%d" % zlib.crc32(text)
        code[directive.start : directive.end], directives[mark] = mark + b" ", (directive.name, text)
    for marked_head, body, owner in items_in(bytes(code)):
        head = b" ".join(_MARK.sub(b"", marked_head).split())
        for name, text in filter(None, map(directives.get, _MARK.findall(marked_head))):
            found.rest.append(text + b" " + head if name in _CONDITIONALS else text)
        for name, text in filter(None, map(directives.get, _MARK.findall(body))):
            found.rest.extend([text] if name not in (*_CONDITIONALS, "pragma") else ())
        text, left = b" ".join((head, *body.split())).strip(), head.partition(b"=")[0]
        if body and (names := defined_functions(left)):
            for function in names:
                found.functions.setdefault(function, []).append(text)
        elif text:
            found.rest.append(text)
            found.variables.update(_variables_in(left))
            found.linked_variables.update(() if owner or _IS_PRIVATE.search(left) else _variables_in(left))
    return found


def changed_names(before: Pieces, after: Pieces) -> set[bytes]:
    """The functions, variables and macros that differ. All of them, if what differs may bear on any."""
    functions = {*before.functions, *after.functions}
    names = {name for name in functions if before.functions.get(name) != after.functions.get(name)}
    old, new = Counter(before.rest), Counter(after.rest)
    declared = [_declared_by(piece) for piece in (old - new) + (new - old)]
    is_reordered = [each for each in before.rest if each in new] != [each for each in after.rest if each in old]
    if is_reordered or not all(declared):
        macros = (name for piece in (*old, *new) if piece.startswith(b"#") for name in _declared_by(piece))
        return functions.union(before.variables, after.variables, macros, *declared)
    return names.union(*declared)


def _declared_by(piece: bytes) -> set[bytes]:
    """Empty if that is not plain."""
    if named := _NAMED_BY.match(piece):
        return {named[1]}
    left = re.split(rb"[={]", piece)[0].strip()
    return set() if _DECLARES_A_TYPE.search(left) else _variables_in(left) or defined_functions(left)


def _variables_in(declaration: bytes) -> set[bytes]:
    return set() if b"(" in declaration else set(re.findall(rb"[\w>*&]\s*\b(\w+)\s*(?=[,[]|\Z)", declaration.strip()))


def _with_numbers_for_literals(data: bytes) -> bytes:
    """A literal may be the name of a device or a header. One that is plainly a message is left out."""
    parts, done = list[bytes](), 0
    for start, end, is_comment in comments_and_literals(data):
        text = data[start:end]
        is_mute = is_comment or _MESSAGE.search(text) or _BEFORE_A_MUTE_LITERAL.search(data, max(0, start - 60), start)
        parts += data[done:start], blank(text) if is_mute else b" %d " % zlib.crc32(text)
        done = end
    return b"".join((*parts, data[done:], b"\n;"))
