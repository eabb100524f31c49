"""Says what to mend in an expression that is double by accident, and how."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from sycl_lint.diagnostics import FixIt
from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.double_expressions import Parts, folds, without_signs
from sycl_lint.frontend.float_constants import floats_can_hold
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.scanning import Scan
from sycl_lint.frontend.translation import Translation
from sycl_lint.ir.aspects import Builds, Leak
from sycl_lint.source.macros import MacroTable, definitions_in
from sycl_lint.source.text import IDENTIFIER, Extent, Place, closing_bracket

_UNSUFFIXED = re.compile(rb".*[\d.]")
_DECIMAL_INTEGER = re.compile(rb"0|[1-9]\d{0,6}")


class Leaks:
    def __init__(self, translation: Translation, scan: Scan) -> None:
        self._translation, self._scan = translation, scan

    def of(self, parts: Parts, builds: Builds, touches_float: bool, computes: bool) -> Iterator[Leak]:
        """The expression's fix-its are applied together or not at all, since half of them would not mend it.

        None is safe: arithmetic in float rounds differently.
        """
        may_edit = self._may_become_float((*parts.constants, *parts.promoted))
        edits = {each: self._narrowed(each) if may_edit else () for each in parts.constants}
        casts = [self._converted(each) if may_edit else () for each in parts.promoted]
        promoting = [call for call in parts.calls if set(self._scan.calls[call].arguments) & set(parts.promoted)]
        is_whole = all(edits.values()) and all(casts) and len(promoting) == len(parts.calls)
        all_edits = [fixit for each in (*edits.values(), *casts) for fixit in each]
        applies = touches_float and is_whole and all(fixit.unsafe for fixit in all_edits)
        extra = tuple(fixit for each in casts for fixit in each)
        is_of_literals = not (parts.calls or parts.promoted or any(map(_names_double, parts.constants)))
        for source in (*parts.constants, *parts.calls):
            fixits = tuple(fixit._replace(unsafe=applies) for fixit in (*edits.get(source, ()), *extra))
            extra = ()
            origin = without_signs(source)
            yield Leak(origin, self._reason(origin), builds, touches_float, fixits, is_of_literals, computes)

    def _reason(self, source: Cursor) -> str:
        if call := self._scan.calls.get(source):
            return f"this call of '{call.callee.name}' works in double, though it is given none"
        if source.kind == kinds.FLOATING_LITERAL and self._is_written_here(source):
            return "a literal with no 'f' suffix makes this a double operation"
        return "a double constant makes this a double operation"

    def _may_become_float(self, operands: Sequence[Cursor]) -> bool:
        values = (libclang.real_value(each) or libclang.integer_value(each) for each in operands if folds(each))
        return floats_can_hold([float(each) for each in values if each]) and not any(map(self._is_respelt, operands))

    def _is_respelt(self, expression: Cursor) -> bool:
        """It is in an argument of a macro that may paste or stringify it."""
        use = self._translation.place(libclang.location_of(expression), libclang.expansion_location)
        if not use or use == self._translation.place_of(expression):
            return False
        words = IDENTIFIER.findall(use.text.code, use.offset, closing_bracket(use.text.code, use.offset))
        return any(b"#" in macro.body for macro in self._macros.reached_from(words))

    @cached_property
    def _macros(self) -> MacroTable:
        return MacroTable(definition for text in self._translation.homes for definition in definitions_in(text))

    def _narrowed(self, constant: Cursor) -> tuple[FixIt, ...]:
        literal = without_signs(constant)
        extent = self._translation.extent(literal)
        is_plain = literal.kind == kinds.FLOATING_LITERAL and self._is_written_here(literal)
        if extent and is_plain and _UNSUFFIXED.fullmatch(extent.code):
            return (_suffixed(extent, "f"),)
        # A constant of the user's could as well be mended where it is defined.
        names_own = any(self._is_users_constant(part) for part in trees.descendants(constant))
        return self._cast(constant, applies=not names_own)

    def _converted(self, integer: Cursor) -> tuple[FixIt, ...]:
        extent = self._translation.extent(without_signs(integer))
        if extent and _DECIMAL_INTEGER.fullmatch(extent.code):
            return (_suffixed(extent, ".0f"),)
        return self._cast(integer, applies=True)

    def _cast(self, expression: Cursor, applies: bool) -> tuple[FixIt, ...]:
        """Two insertions, which leave room for the edits between them."""
        extent = self._translation.extent(expression)
        if not extent or not self._stands_alone(expression, extent):
            return ()
        span = extent.text.span(extent.start, extent.end)
        return FixIt(span.at_start(), "static_cast<float>(", unsafe=applies), FixIt(span.at_end(), ")", unsafe=applies)

    def _stands_alone(self, expression: Cursor, extent: Extent) -> bool:
        """Its text is the whole of it and nothing else, which a macro may spoil in either way."""
        own = set(trees.descendants(expression))
        if extent.code.count(b"(") != extent.code.count(b")"):
            return False
        return all(extent.holds(place) == (leaf in own) for leaf, place in self._leaves)

    @cached_property
    def _leaves(self) -> list[tuple[Cursor, Place]]:
        leaves = (each for each in trees.descendants(self._scan.root) if not each.children)
        return [(leaf, place) for leaf in leaves if (place := self._translation.place_of(leaf))]

    def _is_written_here(self, cursor: Cursor) -> bool:
        """And not in the definition of a macro."""
        location = libclang.location_of(cursor)
        return self._translation.place(location) == self._translation.place(location, libclang.spelling_location)

    def _is_users_constant(self, cursor: Cursor) -> bool:
        if cursor.kind in (kinds.DECL_REF_EXPR, kinds.MEMBER_REF_EXPR):
            named = libclang.referenced(cursor)
            is_double = libclang.canonical_type(libclang.type_of(cursor)).kind == kinds.DOUBLE_TYPE
            return is_double and bool(self._translation.place_of(named))
        spelt = self._translation.place(libclang.location_of(cursor), libclang.spelling_location)
        return cursor.kind == kinds.FLOATING_LITERAL and bool(spelt) and not self._is_written_here(cursor)


def _names_double(constant: Cursor) -> bool:
    named = (kinds.DECL_REF_EXPR, kinds.MEMBER_REF_EXPR, *kinds.CASTS)
    return any(
        part.kind in named and libclang.canonical_type(libclang.type_of(part)).kind == kinds.DOUBLE_TYPE
        for part in trees.descendants(constant)
    )


def _suffixed(extent: Extent, suffix: str) -> FixIt:
    written = extent.text.data[extent.start : extent.end].decode(errors="replace")
    return FixIt(extent.text.span(extent.start, extent.end), written + suffix, unsafe=True)
