"""What a file defines and which words each definition uses, from its text. In doubt it claims too much."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sycl_lint.source.lexer import code_of, directives_in

_WORDS_ONLY = bytes(byte if chr(byte).isalnum() or byte == ord("_") else ord(" ") for byte in range(256))
_CALLED = rb"(\w+)\s*(?:<[^(){};]*>\s*)?\("
_OWNER_OF_OPERATOR = rb"(\w+)\s*(?:<[^(){};]*>\s*)?::\s*operator\b"
_SCOPE = rb"\b(?:namespace|class|struct|union|enum)\b[^()=]*\Z"
_CLASS = rb"\b(?:class|struct|union)\s+(\w+)"
_MACRO_CALL = rb"\b[A-Z][A-Z0-9_]+\s*\(([^()]*)\)"
_LEADING_MACRO = rb"(?:\A|\))\s*([A-Z][A-Z0-9_]+)\s*\("
"""With no type before it, it is no function's name."""
_QUALIFIER = rb"\w+\s*::"
_RULES_OUT_A_DEFINITION = re.compile(rb"//|(?:\.|->|\breturn|\bnew)\s*\Z|\A\s*(?:static|inline)\b[^;{}]*\Z")
_MAKES_A_FUNCTION = re.compile(rb"\s*template\s+\w|[A-Z][A-Z0-9_]+\s*\([^()]*\Z")
"""An explicit instantiation, or a macro outside any function."""
_UP_TO_BODY = re.compile(rb"\s*(?:<[^(){};]*>\s*)?(?:::\s*operator\b|\()(?://[^\n]*|/\*(?s:.*?)\*/|[^;{}])*+\{")
_KEYWORDS = frozenset(
    b"main void bool char short int long float double unsigned auto const operator if for while switch return sizeof "
    b"catch decltype noexcept alignas requires static_assert __attribute__ __declspec std".split()
)

_NO_FUNCTIONS = _KEYWORDS - {b"main"}
_KEPT_TEXTS = 256
_UNKNOWN_OWNER = b"?"


class Definitions(NamedTuple):
    uses: dict[bytes, set[bytes]]
    """The words in each function, macro and initialised variable. Those of nameless code are under b""."""
    declared: set[bytes]
    """The functions that have a prototype here."""
    exported: set[bytes]
    """Those of `uses` that another file may call without including this one."""
    declared_free: set[bytes]
    """The functions that may have a prototype here, and not as members."""

    @property
    def words(self) -> set[bytes]:
        return set[bytes]().union(*self.uses.values())


def words_in(data: bytes) -> list[bytes]:
    return data.translate(_WORDS_ONLY).split()


def starts_of(word: bytes, data: bytes) -> Iterator[int]:
    """A pattern for each word would be slow to compile, and slow to search for."""
    words, sought, start = _set_apart(data), b" %b " % word, -1
    while (start := words.find(sought, start + 1)) >= 0:
        yield start


@lru_cache(maxsize=_KEPT_TEXTS)
def _set_apart(data: bytes) -> bytes:
    return b" %b " % data.translate(_WORDS_ONLY)


def may_export(data: bytes, name: bytes) -> bool:
    """A quick test that spares most files `definitions_in`: some mention of the name is no plain call or prototype."""
    for start in starts_of(name, data):
        before, end = data[data.rfind(b"\n", 0, start) + 1 : start], start + len(name)
        if _RULES_OUT_A_DEFINITION.search(before):
            continue
        if _MAKES_A_FUNCTION.match(before):
            return True
        if before.count(b"(") <= before.count(b")") and _UP_TO_BODY.match(data, end):
            return True
    return False


def definitions_in(data: bytes) -> Definitions:
    found = Definitions({}, set(), set(), set())

    def define(names: set[bytes], text: bytes) -> None:
        words = set(words_in(text))
        for name in names or {b""}:
            found.uses.setdefault(name, set()).update(words)

    code = bytearray(code_of(data))
    for directive in directives_in(bytes(code)):
        if directive.name == "define":
            text = bytes(code[directive.body_start : directive.end])
            define(set(words_in(text)[:1]), text)
            found.declared.update(_function_names(text))
            found.declared_free.update(_function_names(text))
        code[directive.start : directive.end] = b" " * (directive.end - directive.start)
    for head, body, owner in items_in(bytes(code) + b";"):
        left, is_assigned, _ = head.partition(b"=")
        if is_assigned and not re.search(rb"\(|\b(?:operator|template)\b", left):
            define(set(words_in(left.partition(b"[")[0])[-1:]), head + body)
            continue
        names = _function_names(head)
        # A macro may make a function of its argument.
        arguments = (re.sub(_QUALIFIER, b"", each) for each in re.findall(_MACRO_CALL, head))
        made = {word for each in arguments for word in words_in(each)} - _KEYWORDS
        if b"operator" in head and owner:
            names.add(owner)
        found.declared_free.update(made)
        if not body:
            found.declared.update(names | made)
            if owner in (b"", _UNKNOWN_OWNER) or b"friend" in head:
                found.declared_free.update(names or words_in(head)[-1:])  # A typedef may give its type.
        if body or made or re.match(rb"\s*template\s+\w", head):
            # To define a function is not to call it.
            define(names | made, (re.sub(_CALLED, b"(", head, count=1) if body and not made else head) + body)
            if not owner and not re.search(rb"\b(?:static|inline|constexpr)\b", head):
                found.exported.update((names | made).difference(re.findall(_LEADING_MACRO, head)))
        elif b"(" in head and not owner:
            define(set(), b" ".join(re.findall(_CALLED, head.partition(b"(")[2])))  # perhaps a variable's arguments
    return found


def defined_functions(head: bytes) -> set[bytes]:
    """With `main`."""
    return set(re.findall(_CALLED, head) + re.findall(_OWNER_OF_OPERATOR, head)) - _NO_FUNCTIONS


def _function_names(head: bytes) -> set[bytes]:
    names = {*re.findall(_CALLED, head), *re.findall(_OWNER_OF_OPERATOR, head)} if b"(" in head else set()
    return names - _KEYWORDS


def items_in(code: bytes) -> Iterator[tuple[bytes, bytes, bytes]]:
    """The head, the body and the class of everything at the level of a namespace or a class."""
    if code.count(b"{") != code.count(b"}"):
        # The branches of an `#if` open the same block, so no end can be trusted.
        yield b" ".join(name + b"()" for name in set(re.findall(_CALLED, code))), code, b""
        yield code, b"", _UNKNOWN_OWNER
        return
    owners = [b""]
    start = body_start = depth = 0
    for found in re.finditer(rb"[{};]", code):
        mark, end = found[0], found.end()
        if depth:
            depth += (mark == b"{") - (mark == b"}")
            # A member's initialiser in braces comes before its constructor's body.
            if depth or re.match(rb"\s*[,{)]", code[end : end + 80]):
                continue
            yield code[start:body_start], code[body_start:end], owners[-1]
        elif mark == b"{":
            head = code[start : found.start()]
            if not re.search(_SCOPE, head) and head.split()[-1:] != [b"extern"]:
                depth, body_start = 1, body_start if body_start > start else found.start()
                continue
            owners.append([b"", *re.findall(_CLASS, head)][-1])
        else:
            yield code[start : found.start()], b"", owners[-1]
            if mark == b"}" and len(owners) > 1:
                owners.pop()
        start = end
