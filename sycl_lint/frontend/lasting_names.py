"""Names a function and its instantiation with no path, line or ordinal, so that the name outlasts edits."""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from sycl_lint.diagnostics import Span
from sycl_lint.frontend import kinds, libclang
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.program import Program
from sycl_lint.frontend.trees import cursor_of
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home
from sycl_lint.source.text import closing_bracket

_LAMBDA = "lambda"
_LONGEST_ARGUMENTS = 120
_PLACE_IN_TYPE = re.compile(r"\((lambda|unnamed|anonymous)[\w ]*? at .*?:\d+:\d+\)")
_ANGLES_AS_BRACKETS = bytes.maketrans(b"<>[]", b"[]  ")
_PATTERNS = kinds.CLASS_PATTERNS | {kinds.FUNCTION_TEMPLATE}
_SCOPES = kinds.FUNCTIONS | kinds.RECORDS | _PATTERNS | {kinds.NAMESPACE}


class LastingName(NamedTuple):
    text: str
    """Such as `each<32, scale::lambda>::lambda`. A template as written has empty angle brackets."""
    places: tuple[Span, ...]
    """Of the user's classes and lambdas in it, arguments first. They tell namesakes apart."""


class LastingNames:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._known: dict[int, LastingName] = {}

    def of(self, function: Function) -> tuple[str, tuple[Span, ...], Span | None]:
        """Its name, the places in that and its own, and its whole extent."""
        text, places = self._name(cursor_of(function))
        extent = self._program.extent(function.origin)
        whole = extent.text.span(extent.start, extent.end) if extent else None
        return text, (*places, self._program.span(function.origin)), whole

    def _name(self, declaration: Cursor) -> LastingName:
        if not declaration.declaration or libclang.semantic_parent(declaration).declaration is None:
            return LastingName("", ())
        if declaration.declaration not in self._known:
            # A class may be an argument of its own member.
            self._known[declaration.declaration] = LastingName(_bare_name(declaration), ())
            self._known[declaration.declaration] = self._new_name(declaration)
        return self._known[declaration.declaration]

    def _new_name(self, declaration: Cursor) -> LastingName:
        scope = self._name(libclang.semantic_parent(declaration))
        if declaration.kind not in _SCOPES:
            return scope
        own, (arguments, places) = _bare_name(declaration), self._arguments(declaration)
        places = (*places, *scope.places)
        if declaration.kind in kinds.RECORDS:
            places += (self._program.span(declaration),)
        # It is the same kernel when a command group is put around it.
        is_nested_lambda = own == _LAMBDA and scope.text.rpartition("::")[2] == _LAMBDA
        parts = (scope.text,) if own == "operator()" or is_nested_lambda else (scope.text, own)
        return LastingName("::".join(filter(None, parts)) + arguments, tuple(dict.fromkeys(places)))

    def _arguments(self, declaration: Cursor) -> LastingName:
        if declaration.kind in _PATTERNS:
            return LastingName("<>", ())
        if not (printed := _printed_arguments(declaration)):
            return LastingName("", ())
        places: list[Span] = []
        for record in self._users_classes(declaration):
            spelling, name = libclang.spelling(record), self._name(record)
            if spelling in printed:
                places += name.places
                if _PLACE_IN_TYPE.fullmatch(spelling):
                    printed = printed.replace(spelling, name.text)
        printed = _PLACE_IN_TYPE.sub(r"\1", printed).replace("(anonymous namespace)::", "")
        if len(printed) > _LONGEST_ARGUMENTS:
            printed = f"#{zlib.crc32(printed.encode(errors='replace')):08x}"
        return LastingName(f"<{printed}>", tuple(places))

    def _users_classes(self, declaration: Cursor) -> Iterator[Cursor]:
        """Those in its template arguments, however deep."""
        pending, seen = _types_given_to(declaration), set()
        for given in pending:
            canonical = libclang.canonical_type(given)
            if not canonical.identity or canonical.identity in seen:
                continue
            seen.add(canonical.identity)
            if canonical.kind in kinds.INDIRECT_TYPES:
                pending.append(libclang.pointee_type(canonical))
            elif canonical.kind == kinds.RECORD_TYPE:
                record = libclang.type_declaration(canonical)
                pending += _types_given_to(record)
                if self._program.translation.home(record) is not Home.BUILTIN:
                    yield record


def _bare_name(declaration: Cursor) -> str:
    name = _PLACE_IN_TYPE.sub(r"\1", libclang.spelling(declaration))
    return name if name.startswith("operator") else name.partition("<")[0]


def _types_given_to(declaration: Cursor) -> list[libclang.ClangType]:
    if declaration.kind in kinds.RECORDS:
        own = libclang.canonical_type(libclang.type_of(declaration))
        return [libclang.type_argument(own, index) for index in range(libclang.type_argument_count(own))]
    # libclang lists neither a pack's arguments nor a method's, but a callable is a parameter too.
    arguments = range(libclang.template_argument_count(declaration))
    parameters = (libclang.argument(declaration, index) for index in range(libclang.argument_count(declaration)))
    return [*(libclang.template_argument_type(declaration, i) for i in arguments), *map(libclang.type_of, parameters)]


def _printed_arguments(declaration: Cursor) -> str:
    if declaration.kind == kinds.NAMESPACE or libclang.template_of(declaration).kind not in _PATTERNS:
        return ""
    signature = libclang.signature(declaration).encode(errors="replace")
    name = re.escape(libclang.spelling(declaration).encode(errors="replace"))
    if not (found := re.search(rb"(?<![\w:])%b<" % name, signature)):
        return ""
    end = closing_bracket(signature.translate(_ANGLES_AS_BRACKETS), found.end() - 1)
    return signature[found.end() : end - 1].decode(errors="replace").strip()
