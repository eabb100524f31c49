"""Which error of Clang's may have erased the code at a place, or kept it from being instantiated."""

from collections.abc import Sequence
from functools import cached_property

from sycl_lint.diagnostics import Note
from sycl_lint.frontend import kinds, libclang
from sycl_lint.frontend.inventory import Inventory
from sycl_lint.frontend.translation import Translation
from sycl_lint.ir.functions import Function
from sycl_lint.ir.unit import ParsedUnit
from sycl_lint.source.missing_headers import MISSING_HEADER
from sycl_lint.source.text import IDENTIFIER, Extent, Place

_CONTEXT_BYTES = 200


class ErrorCauses:
    def __init__(
        self, unit: ParsedUnit, translation: Translation, inventory: Inventory, functions: Sequence[Function]
    ) -> None:
        self._unit = unit
        self._translation = translation
        self._functions = functions
        self._inventory = inventory

    @cached_property
    def _extents(self) -> list[tuple[Function, Extent]]:
        found = ((function, self._unit.extent(function.origin)) for function in self._functions)
        return [(function, extent) for function, extent in found if extent and function.summary.has_body]

    def functions_around(self, place: Place) -> list[Function]:
        """The innermost function that holds a place, in each of its instantiations."""
        holders = [(extent.end - extent.start, function) for function, extent in self._extents if extent.holds(place)]
        smallest = min((size for size, _ in holders), default=0)
        return [function for size, function in holders if size == smallest]

    @cached_property
    def _templates(self) -> list[tuple[Extent, set[bytes]]]:
        found = []
        for cursor in self._inventory.templates:
            scope = libclang.semantic_parent(cursor)
            named = scope if scope.kind in kinds.CLASS_PATTERNS else cursor
            if extent := self._translation.extent(cursor):
                found.append((extent, {libclang.spelling(named).encode(errors="replace")}))
        return found

    def is_in_template(self, place: Place) -> bool:
        return any(extent.holds(place) for extent, _ in self._templates)

    @cached_property
    def _cut_off_templates(self) -> list[tuple[Extent, Note]]:
        """The templates that code with an error names, however indirectly: their instantiation may never have come."""
        pending: list[tuple[Extent, Note]] = []
        seen: set[Extent] = set()
        for error in self._translation.errors:
            for place in error.places[:1]:
                around = [extent for _, extent in self._extents if extent.holds(place)]
                around += [extent for extent, _ in self._templates if extent.holds(place)]
                nearby = Extent(place.text, max(place.offset - _CONTEXT_BYTES, 0), place.offset + _CONTEXT_BYTES)
                extent = max(around, key=lambda extent: extent.end - extent.start, default=nearby)
                if extent not in seen and not MISSING_HEADER.match(error.text):
                    seen.add(extent)
                    pending.append((extent, self._unit.note(error)))
        for extent, cause in pending:
            words = set(IDENTIFIER.findall(extent.code))
            words.update(*(macro.words for macro in self._unit.macros.reached_from(words)))
            for template, template_names in self._templates:
                if template not in seen and template_names & words:
                    seen.add(template)
                    pending.append((template, cause))
        return pending

    def cause_of_loss(self, place: Place) -> Note | None:
        """The error that may have kept the code at a place from being instantiated."""
        return next((cause for extent, cause in self._cut_off_templates if extent.holds(place)), None)

    def cause_at(self, place: Place) -> Note | None:
        """The error that may have erased the code at a place."""
        around = self.functions_around(place)
        if not around and not self.is_in_template(place):
            before = self._unit.errors_in(Extent(place.text, 0, place.offset + 1))
            return self._unit.note(before[-1] if before else self._translation.errors[0])
        return next(filter(None, map(self._unit.first_problem, around)), None)
