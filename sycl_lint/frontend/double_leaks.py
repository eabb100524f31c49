"""Says what to mend in an expression that is double by accident, and how."""

import re
from collections.abc import Iterator
from functools import cached_property

from sycl_lint.diagnostics import FixIt
from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.double_expressions import Parts, without_signs
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.scanning import Scan
from sycl_lint.frontend.translation import Translation
from sycl_lint.ir.aspects import Builds, Leak
from sycl_lint.source.text import Extent, Place

_SMALLEST_FLOAT, _LARGEST_FLOAT = 2.0**-126, 3.4028234e38
_DECIMAL_INTEGER = re.compile(rb"0|[1-9]\d{0,6}")


class Leaks:
    def __init__(self, translation: Translation, scan: Scan) -> None:
        self._translation, self._scan = translation, scan

    def of(self, parts: Parts, builds: Builds, touches_float: bool, computes: bool) -> Iterator[Leak]:
        """The expression's fix-its are certain together or not at all, since half of them would not mend it."""
        edits = {each: self._narrowed(each) for each in parts.constants}
        casts = [self._converted(each) for each in parts.promoted]
        promoting = [call for call in parts.calls if set(self._scan.calls[call].arguments) & set(parts.promoted)]
        is_whole = all(edits.values()) and all(casts) and len(promoting) == len(parts.calls)
        all_edits = [fixit for each in (*edits.values(), *casts) for fixit in each]
        certain = touches_float and is_whole and all(fixit.certain for fixit in all_edits)
        extra = tuple(fixit for each in casts for fixit in each)
        is_of_literals = not (parts.calls or parts.promoted or any(map(_names_double, parts.constants)))
        for source in (*parts.constants, *parts.calls):
            fixits = tuple(fixit._replace(certain=certain) for fixit in (*edits.get(source, ()), *extra))
            extra = ()
            origin = without_signs(source)
            yield Leak(origin, self._reason(origin), builds, touches_float, fixits, is_of_literals, computes)

    def _reason(self, source: Cursor) -> str:
        if call := self._scan.calls.get(source):
            return f"this call of '{call.callee.name}' works in double, though it is given none"
        if source.kind == kinds.FLOATING_LITERAL and self._is_written_here(source):
            return "a literal with no 'f' suffix makes this a double operation"
        return "a double constant makes this a double operation"

    def _narrowed(self, constant: Cursor) -> tuple[FixIt, ...]:
        value = libclang.real_value(constant)
        if value and not _SMALLEST_FLOAT <= abs(value) <= _LARGEST_FLOAT:
            return ()
        literal = without_signs(constant)
        extent = self._translation.extent(literal)
        if extent and literal.kind == kinds.FLOATING_LITERAL and self._is_written_here(literal):
            return (_suffixed(extent, "f"),)
        # A constant of the user's could as well be mended where it is defined.
        names_own = any(self._is_users_constant(part) for part in trees.descendants(constant))
        return self._cast(constant, certain=not names_own)

    def _converted(self, integer: Cursor) -> tuple[FixIt, ...]:
        extent = self._translation.extent(without_signs(integer))
        if extent and _DECIMAL_INTEGER.fullmatch(extent.code):
            return (_suffixed(extent, ".0f"),)
        return self._cast(integer, certain=True)

    def _cast(self, expression: Cursor, certain: bool) -> tuple[FixIt, ...]:
        """Two insertions, which leave room for the edits between them."""
        extent = self._translation.extent(expression)
        if not extent or not self._stands_alone(expression, extent):
            return ()
        text = extent.text
        start, end = text.span(extent.start), text.span(extent.start, extent.end)
        before = start._replace(end_line=start.line, end_column=start.column)
        after = end._replace(line=end.end_line, column=end.end_column)
        return FixIt(before, "static_cast<float>(", certain), FixIt(after, ")", certain)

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
    return FixIt(extent.text.span(extent.start, extent.end), written + suffix, certain=True)
