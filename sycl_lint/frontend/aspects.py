"""Finds where a function needs fp64, fp16 or 64-bit atomics.

DPC++ goes by the types in the code that it generates. A constant that is converted before any instruction uses it
leaves no trace, while a local variable does, even a constant one.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.types import TypeInfo
from sycl_lint.ir.aspects import AspectUse
from sycl_lint.ir.types import Home

if TYPE_CHECKING:
    from sycl_lint.frontend.declarations import Declarations
    from sycl_lint.frontend.scanning import Scan

_HOLDERS = frozenset({"vec", "marray", "complex", "array", "pair", "tuple"})
_ATOMICS = frozenset({"atomic_ref", "atomic"})
_TYPE_NAMES = {"fp64": "double", "fp16": "half"}
_UNEVALUATED = frozenset({kinds.ANNOTATE_ATTR, kinds.LAMBDA_EXPR, kinds.DECL_REF_EXPR})


def find_aspect_uses(declarations: Declarations, scan: Scan) -> list[AspectUse]:
    search = _Search(declarations, scan)
    # The place to report for what the compiler writes itself is the code that uses the class.
    if scan.summary.has_body and not scan.pattern and not libclang.is_defaulted(scan.root):
        # The body comes first: a parameter is the place to report only if nothing computes with it.
        for child in sorted(scan.root.children, key=lambda child: child.kind == kinds.PARM_DECL):
            search.visit(child)
    return list(search.uses.values())


class _Search:
    def __init__(self, declarations: Declarations, scan: Scan) -> None:
        self._type_of = declarations.types.of
        self._needs = declarations.aspects_of_types
        self._scan = scan
        self.uses: dict[str, AspectUse] = {}

    def visit(self, cursor: Cursor) -> None:
        kind = cursor.kind
        if cursor in self._scan.dead or cursor in self._scan.conditions:
            return
        if kind in kinds.EXPRESSIONS or kind in kinds.CAPTURABLE:
            if kind == kinds.VAR_DECL and libclang.has_global_storage(cursor) == 1:
                return
            for aspect in self._aspects(self._type_of(cursor)):
                if aspect not in self.uses:
                    if kind in kinds.EXPRESSIONS and self._folds(cursor):
                        return
                    self._add(aspect, cursor)
            if kind == kinds.COMPOUND_ASSIGNMENT and self._type_of(cursor.children[-1]).kind == kinds.DOUBLE_TYPE:
                self._add("fp64", cursor.children[-1])
        if kind in _UNEVALUATED or kind == kinds.PARM_DECL:
            return
        call = self._scan.calls.get(cursor)
        if call and call.callee.name == "printf":
            return  # DPC++ passes a float to it without widening
        for child in cursor.children:
            self.visit(child)
        if call and call.callee.is_sycl and "fp64" not in self.uses:
            if call.callee.is_constructor and all(map(self._folds, call.arguments)):
                return  # the whole object is then a constant
            # A constant that is passed as a double is not converted at compile time.
            for argument in call.arguments:
                if self._type_of(argument).kind == kinds.DOUBLE_TYPE:
                    self._add("fp64", argument)

    def _add(self, aspect: str, cursor: Cursor) -> None:
        if aspect not in self.uses:
            self.uses[aspect] = AspectUse(aspect, cursor, self._reason(aspect, cursor))

    def _reason(self, aspect: str, cursor: Cursor) -> str:
        if aspect == "atomic64":
            return "this atomic is 64 bits wide"
        if cursor.kind in kinds.CAPTURABLE:
            return f"'{libclang.spelling(cursor) or 'this parameter'}' holds a {_TYPE_NAMES[aspect]}"
        inner = trees.unwrap(cursor)
        if call := self._scan.calls.get(inner):
            return f"this call of '{call.callee.name}' works in {_TYPE_NAMES[aspect]}"
        parts = (trees.unwrap(part) for part in (inner, *inner.children))
        if aspect == "fp64" and any(
            part.kind == kinds.FLOATING_LITERAL and self._type_of(part).kind == kinds.DOUBLE_TYPE for part in parts
        ):
            return "a literal with no 'f' suffix makes this a double operation"
        return f"this expression is computed in {_TYPE_NAMES[aspect]}"

    def _folds(self, expression: Cursor) -> bool:
        """The code generator folds arithmetic on constants, but it makes calls."""
        return libclang.is_constant(expression) and not any(
            part.kind in (kinds.CALL_EXPR, kinds.SUBSCRIPT_EXPR) for part in trees.descendants(expression)
        )

    def _aspects(self, used: TypeInfo) -> frozenset[str]:
        if used not in self._needs:
            self._needs[used] = frozenset()  # for a class that holds itself
            self._needs[used] = self._work_out(used)
        return self._needs[used]

    def _work_out(self, used: TypeInfo) -> frozenset[str]:
        if used.kind == kinds.DOUBLE_TYPE:
            return frozenset({"fp64"})
        if used.kind == kinds.ARRAY_TYPE:
            return self._aspects(used.element)
        if used.kind != kinds.RECORD_TYPE or used.is_closure:
            return frozenset()
        if used.sycl_name == "half":
            return frozenset({"fp16"})
        if used.sycl_name in _ATOMICS:
            return frozenset({"atomic64"} if used.arguments and used.arguments[0].bytes == 8 else ())
        if used.home is Home.BUILTIN:
            parts = used.arguments if used.name in _HOLDERS else []
        else:
            parts = [*map(self._type_of, used.fields), *used.bases]
        return frozenset[str]().union(*map(self._aspects, parts))
