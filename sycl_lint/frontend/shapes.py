"""The shape of an instantiation: what is left of its template arguments once arithmetic types are only their sizes.

libclang opens the type and integer arguments of classes and free functions. A pack, a function and any argument of a
method are read from the printed declaration. Where that text could stand for two things, the shape is the
instantiation's own identity, which equals no other.
"""

import re
from collections.abc import Hashable, Iterator
from contextlib import suppress

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.types import TypeInfo, Types
from sycl_lint.ir.types import Home

_NUMBER_TYPES = (kinds.INTEGER_TYPES | kinds.REAL_TYPES) - {kinds.BOOL_TYPE, kinds.ENUM_TYPE}
_NUMBER_CLASSES = ("half", "bfloat16")
_PRINTED_BYTES = {
    **dict.fromkeys(("char", "signed char", "unsigned char"), 1),
    **dict.fromkeys(("short", "unsigned short", "_Float16"), 2),
    **dict.fromkeys(("sycl::detail::half_impl::half", "sycl::ext::oneapi::bfloat16"), 2),
    **dict.fromkeys(("int", "unsigned int", "float"), 4),
    **dict.fromkeys(("long", "unsigned long", "long long", "unsigned long long", "double"), 8),
    "long double": 16,
}
_PRINTED_NUMBER_TYPE = re.compile(rf"(?<![\w:])(?:{'|'.join(sorted(_PRINTED_BYTES, key=len, reverse=True))})\b")
_NAME = re.compile(r"\b(?!(?:true|false|bool|void|const|volatile|nullptr)\b)[A-Za-z_]")
_PUNCTUATION = re.compile(r"[<>(){},]")
# In Clang's unique names (USRs), a function is this mark, its name, and its parameters, each closed by a `#`.
_FUNCTION_MARK = "@F@"
_FUNCTION_IN_USR = re.compile(r"@F@.*?(?:#(?=[#>])|$)")


class _Ambiguous(Exception):
    """The text of an argument does not tell what it is."""


class Shapes:
    def __init__(self, types: Types) -> None:
        self._types = types
        self._of_scopes: dict[int, Hashable] = {}

    def of(self, declaration: Cursor) -> Hashable:
        """Of a function or a class: where it is written, and the arguments of it and of all around it."""
        if declaration.kind not in kinds.FUNCTIONS and declaration.kind not in kinds.RECORDS:
            return declaration.declaration
        return libclang.location_of(declaration).raw, self._of_scope(declaration)

    def _of_scope(self, scope: Cursor) -> Hashable:
        if scope.kind not in kinds.FUNCTIONS and scope.kind not in kinds.RECORDS:
            return None
        key = scope.declaration
        if key not in self._of_scopes:
            self._of_scopes[key] = key
            around = self._of_scope(libclang.semantic_parent(scope))
            # A closure in no function or class may be a variable template's, whose arguments libclang hides.
            if around is not None or scope.kind in kinds.FUNCTIONS or not self._types.of(scope).is_closure:
                with suppress(_Ambiguous):
                    self._of_scopes[key] = around, tuple(self._of_arguments(scope))
        return self._of_scopes[key]

    def _of_type(self, given: TypeInfo) -> Hashable:
        qualifiers = given.is_const, given.is_volatile
        if given.kind in _NUMBER_TYPES or given.sycl_name in _NUMBER_CLASSES:
            return qualifiers, given.bytes
        if given.kind in kinds.INDIRECT_TYPES:
            return qualifiers, given.kind, self._of_type(given.pointee)
        if given.kind == kinds.ARRAY_TYPE:
            return qualifiers, given.kind, libclang.array_size(given.type), self._of_type(given.element)
        if given.kind != kinds.RECORD_TYPE or not given.declaration:
            return given.type.identity
        if given.home is Home.BUILTIN:  # `std::complex<float>` is written apart from `std::complex<int>`
            name = given.spelling.partition("<")[0], given.name
            return qualifiers, name, self._of_scope(given.declaration)
        return qualifiers, self.of(given.declaration)

    def _of_arguments(self, scope: Cursor) -> Iterator[Hashable]:
        pattern = libclang.template_of(scope).kind
        if pattern != kinds.FUNCTION_TEMPLATE and pattern not in kinds.CLASS_PATTERNS:
            return
        count = libclang.template_argument_count(scope)
        hidden = []
        for index in range(count):
            kind = libclang.template_argument_kind(scope, index)
            if kind == kinds.TYPE_ARGUMENT:
                yield self._of_type(self._types.info(libclang.template_argument_type(scope, index)))
            elif kind == kinds.INTEGRAL_ARGUMENT:
                yield libclang.template_argument_value(scope, index)
            else:
                hidden.append(index)
        if count > 0 and not hidden:
            return
        signature, name = libclang.signature(scope), libclang.spelling(scope)
        printed = _split(trees.printed_arguments(signature, name))
        if not printed or signature.count(name + "<") > 1 or (hidden and len(printed) != count):
            raise _Ambiguous
        yield from self._of_printed(scope, [printed[index] for index in hidden] or printed)

    def _of_printed(self, scope: Cursor, arguments: list[str]) -> Iterator[Hashable]:
        shown = self._shown_types(scope)
        unique_name = libclang.text(libclang.usr(scope))
        if scope.kind in kinds.FUNCTIONS:
            unique_name = unique_name.partition(_FUNCTION_MARK)[2]
        function_count = 0
        for argument in arguments:
            parts = _split(argument[1:-1]) if argument.startswith("<") else [argument]
            yield len(parts)
            for part in parts:
                if part in shown:
                    yield self._of_type(shown[part])
                    continue
                sized = _PRINTED_NUMBER_TYPE.sub(lambda found: f"#{_PRINTED_BYTES[found[0]]}", part)
                if part.startswith("&"):
                    function_count += 1
                elif "(lambda" in part or (_FUNCTION_MARK in unique_name and _NAME.search(sized)):
                    raise _Ambiguous  # a local class is printed without the arguments of its function
                yield sized
        if function_count:  # a function is printed without its arguments and parameters
            functions = _FUNCTION_IN_USR.findall(unique_name)
            if not function_count <= len(functions) == unique_name.count(_FUNCTION_MARK):
                raise _Ambiguous
            yield from functions

    def _shown_types(self, scope: Cursor) -> dict[str, TypeInfo]:
        """By spelling: the types in a class's packs, or in a function's parameters, and what those point to."""
        if scope.kind in kinds.RECORDS:
            found = list(self._types.of(scope).arguments)
        else:
            found = [self._types.of(parameter) for parameter in trees.parameters_of(scope)]
        shown: dict[str, TypeInfo] = {}
        for each in found:
            plain = self._types.info(libclang.unqualified_type(each.type))
            found += [each.pointee] if each.kind in kinds.INDIRECT_TYPES else []
            for spelt in (each, plain):
                if self._of_type(shown.setdefault(spelt.spelling, spelt)) != self._of_type(spelt):
                    raise _Ambiguous
        return shown


def _split(arguments: str) -> list[str]:
    """At the commas outside all brackets."""
    parts, start, depth = [], 0, 0
    for found in _PUNCTUATION.finditer(arguments):
        depth += (found[0] in "<({") - (found[0] in ">)}")
        if found[0] == "," and not depth:
            parts.append(arguments[start : found.start()].strip())
            start = found.end()
    if depth or "'<'" in arguments or "'>'" in arguments:
        raise _Ambiguous
    return [*parts, arguments[start:].strip()] if arguments else []
