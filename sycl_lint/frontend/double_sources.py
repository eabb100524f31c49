"""Traces a double back to the text that chose its type: an alias, a macro, or the word `double` where it is used.

Clang forgets an alias once it has been a template's argument, so the search goes by declarations and not by types.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.aspect_types import AspectTypes, scopes
from sycl_lint.frontend.inventory import is_instantiation, is_pattern
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.types import TypeInfo, Types
from sycl_lint.ir.aspects import DoubleSource
from sycl_lint.ir.types import Home
from sycl_lint.source.macros import Definition, MacroTable
from sycl_lint.source.text import IDENTIFIER, Extent, Place

_ALIASES = frozenset({kinds.TYPEDEF_DECL, kinds.TYPE_ALIAS_DECL})
_DOUBLE = re.compile(rb"\bdouble\b")
_DOUBLE_OR_VECTOR = re.compile(rb"\b(?:cl_|m)?double(?:\d*|_t)\b")
_ONLY_A_TYPE = re.compile(rb"[\w\s\\:<>,*&]+")
_Traced = tuple[DoubleSource, ...]


class DoubleSources:
    def __init__(self, types: Types, aspect_types: AspectTypes, macros: MacroTable) -> None:
        self._translation, self._types = types.translation, types
        self._aspect_types, self._macros = aspect_types, macros
        self._known: dict[int, _Traced] = {}

    def of(self, use: Cursor) -> _Traced:
        """Of an expression or a variable. Empty where the type is a template's parameter, or a library's choice."""
        if use.kind in kinds.EXPRESSIONS:
            return tuple(dict.fromkeys(self._of_expression(use)))
        value = self._initializer(use)
        return (*self._of_declaration(libclang.referenced(use)), *(self._of_expression(value) if value else ()))

    def of_text(self, extent: Extent) -> _Traced:
        """For what has no cursor. A name counts if only one alias has it."""
        named = (self._aliases.get(word.decode(), ()) for word in IDENTIFIER.findall(extent.code))
        aliases = (found[0] for found in named if len(found) == 1)
        return (*self._written_in(extent), *(source for each in aliases for source in self._of_declaration(each)))

    @cached_property
    def _aliases(self) -> dict[str, list[Cursor]]:
        """Those of the project's namespaces."""
        found: dict[str, list[Cursor]] = {}
        pending = list(self._translation.top_level)
        for cursor in pending:
            if cursor.kind == kinds.NAMESPACE and self._translation.home(cursor) is Home.PROJECT:
                pending += trees.direct_children(cursor)
            elif cursor.kind in _ALIASES and self._translation.home(cursor) is Home.PROJECT:
                found.setdefault(libclang.spelling(cursor), []).append(cursor)
        return found

    def _of_expression(self, expression: Cursor) -> Iterator[DoubleSource]:
        yield from self._named_in(expression)
        if extent := self._translation.extent(expression):
            yield from self._written_in(extent)

    def _named_in(self, cursor: Cursor) -> Iterator[DoubleSource]:
        is_member = cursor.kind == kinds.MEMBER_REF_EXPR
        if is_member or cursor.kind in (kinds.DECL_REF_EXPR, kinds.TYPE_REF):
            named = libclang.referenced(cursor)
            found = self._of_declaration(named)
            yield from found
            # A member that answers for itself makes the rest of its class beside the point.
            if is_member and named.kind == kinds.FIELD_DECL and (found or not self._has_double(named)):
                return
        for child in trees.direct_children(cursor) if cursor.kind != kinds.LAMBDA_EXPR else ():
            yield from self._named_in(child)

    def _has_double(self, declaration: Cursor) -> bool:
        is_function = declaration.kind in kinds.FUNCTIONS
        written = libclang.result_type(declaration) if is_function else libclang.type_of(declaration)
        return "fp64" in self._aspect_types.reached_from(self._types.info(written))

    def _of_declaration(self, declaration: Cursor) -> _Traced:
        if declaration.kind >= kinds.TYPE_REF or not self._has_double(declaration):
            return ()
        if declaration.declaration not in self._known:
            self._known[declaration.declaration] = ()  # for a class that points to itself
            self._known[declaration.declaration] = tuple(dict.fromkeys(self._trace(declaration)))
        return self._known[declaration.declaration]

    def _trace(self, declaration: Cursor) -> Iterator[DoubleSource]:
        place, whole = self._translation.place_of(declaration), self._translation.extent(declaration)
        if not (place and whole):
            return
        declared = self._types.of(declaration)
        is_alias = declaration.kind in _ALIASES
        if declaration.kind in kinds.RECORDS or (is_alias and b"{" in whole.code):
            yield from self._of_members(declared.pointee)
            return
        written = whole if is_alias else whole._replace(end=max(whole.start, place.offset))
        types = (child for child in trees.direct_children(declaration) if child.kind == kinds.TYPE_REF)
        named = [source for each in types for source in self._named_in(each)]
        spelt = list(self._written_in(written))
        if is_alias and self._translation.home(declaration) is Home.PROJECT:
            # An alias of no other source is of a macro from the command line, or of a library's type.
            is_bare = not (named or spelt or self._is_in_template(declaration))
            if is_bare or any(not each.name for each in spelt):
                own = self._source(place, libclang.spelling(declaration), declared.kind == kinds.DOUBLE_TYPE)
                spelt = [own, *(each for each in spelt if each.name)]
        yield from (*named, *spelt)
        if not (named or spelt) and (value := self._initializer(declaration)):
            yield from self._of_expression(value)

    @staticmethod
    def _is_in_template(alias: Cursor) -> bool:
        scope = libclang.semantic_parent(alias)
        return is_pattern(scope) or any(map(is_instantiation, scopes(scope)))

    def _of_members(self, record: TypeInfo) -> Iterator[DoubleSource]:
        for field in record.fields:
            yield from self._of_declaration(field)
        for base in record.bases:
            yield from self._of_members(base)

    @staticmethod
    def _initializer(declaration: Cursor) -> Cursor | None:
        value = libclang.initializer(declaration) if declaration.kind == kinds.VAR_DECL else None
        return value if value and value.kind in kinds.EXPRESSIONS else None

    def _written_in(self, extent: Extent) -> Iterator[DoubleSource]:
        for word in _DOUBLE_OR_VECTOR.finditer(extent.text.code, extent.start, extent.end):
            if not self._macros.named(word[0].decode()):
                yield DoubleSource(extent.text.span(word.start()))
        for macro in self._macros.reached_from(IDENTIFIER.findall(extent.code)):
            if _DOUBLE_OR_VECTOR.search(macro.body):
                yield self._of_macro(macro)

    def _of_macro(self, macro: Definition) -> DoubleSource:
        place = Place(macro.text, macro.name_start)
        if _ONLY_A_TYPE.fullmatch(macro.body) and self._translation.homes.get(macro.text) is Home.PROJECT:
            return self._source(place, macro.name.decode(), bool(_DOUBLE.fullmatch(macro.body.strip())))
        return DoubleSource(place.text.span(place.offset))

    @staticmethod
    def _source(place: Place, name: str, is_double: bool) -> DoubleSource:
        return DoubleSource(place.text.span(place.offset), name, is_double)
