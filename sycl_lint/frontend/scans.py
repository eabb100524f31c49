"""Scans each function once, if its body may matter."""

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.declarations import Declarations, mentions_sycl
from sycl_lint.frontend.scanning import Scan
from sycl_lint.frontend.trees import cursor_of
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home


class Scans:
    def __init__(self, declarations: Declarations) -> None:
        self.declarations = declarations
        self.erased: dict[Function, Function] = {}
        """Instantiations that an error has emptied, each with the template that stands in for it."""
        self._scans: dict[Function, Scan] = {}

    def of(self, function: Function) -> Scan:
        if function not in self._scans:
            scan = self._scans[function] = Scan(self.declarations, function)
            if self.is_worth_reading(function):
                scan.run()
                if not scan.summary.has_body and (pattern := self._erased_pattern(function)):
                    self.erased[function] = pattern
                    scan.stand_in(pattern)
        return self._scans[function]

    def forget(self, function: Function) -> None:
        """Frees its tree, but for the cursors that are origins. Another scan would make new ones."""
        scan = self._scans.pop(function, None)
        if scan and scan.summary.size and scan.root.kind in kinds.FUNCTIONS:
            for cursor in set(trees.descendants(scan.root)):
                del cursor.children

    def is_worth_reading(self, function: Function) -> bool:
        if function.home is not Home.LIBRARY or cursor_of(function).kind in (kinds.VAR_DECL, kinds.FIELD_DECL):
            return function.home is not Home.BUILTIN
        if self.declarations.has_layer:
            return True
        place = self.declarations.translation.place_of(cursor_of(function))
        return bool(place and mentions_sycl(place.text)) or self.is_handed_callable(function)

    def _erased_pattern(self, function: Function) -> Function | None:
        declaration = cursor_of(function)
        if not self.declarations.translation.errors or not libclang.is_invalid(declaration):
            return None
        pattern = libclang.template_of(declaration)
        return self.declarations.function(pattern) if pattern.kind < kinds.TYPE_REF else None

    def is_handed_callable(self, function: Function) -> bool:
        declaration = cursor_of(function)
        holders = trees.parameters_of(declaration) + ([libclang.semantic_parent(declaration)] if function.owner else [])
        return any(self.declarations.types.of(holder).holds_callable for holder in holders)
