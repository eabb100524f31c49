"""Finds where a function needs fp64, fp16 or 64-bit atomics.

DPC++ goes by the types in the code that it generates. A constant that is converted before any instruction uses it
leaves no trace, while a local variable does, even a constant one.
"""

from abc import ABC, abstractmethod

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.aspect_types import AspectTypes
from sycl_lint.frontend.double_expressions import DoubleExpressions, Parts, folds
from sycl_lint.frontend.double_leaks import Leaks
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.scanning import Scan
from sycl_lint.frontend.scans import Scans
from sycl_lint.frontend.unread_doubles import UnreadDoubles
from sycl_lint.ir.aspects import TYPE_NAMES, AspectUse, Builds, Cause, Leak
from sycl_lint.ir.functions import Function

_UNEVALUATED = frozenset({kinds.ANNOTATE_ATTR, kinds.LAMBDA_EXPR, kinds.DECL_REF_EXPR, kinds.PARM_DECL})
_NOT_NUMBERS = kinds.INDIRECT_TYPES | {kinds.VOID_TYPE}
_AUTO_TYPE = 118


def find_aspect_uses(scans: Scans, aspect_types: AspectTypes, function: Function) -> list[AspectUse]:
    scan = scans.of(function)
    # The place to report for what the compiler writes itself is the code that uses the class.
    if not scan.summary.has_body or scan.pattern or libclang.is_defaulted(scan.root):
        return []
    search = _FirstUses(scans, aspect_types, scan)
    search.run()
    return [
        _DoubleUses(scans, aspect_types, scan).sort(first)
        if aspect == "fp64"
        else AspectUse(aspect, first, (search.cause(aspect, first),))
        for aspect, first in search.found.items()
    ]


class _AspectWalk(ABC):
    def __init__(self, scans: Scans, aspect_types: AspectTypes, scan: Scan) -> None:
        self._type_of = scans.declarations.types.of
        self._aspect_types = aspect_types
        self._scan = scan

    def run(self) -> None:
        # The body comes first: a parameter is the place to report only if nothing computes with it.
        for child in sorted(self._scan.root.children, key=lambda child: child.kind == kinds.PARM_DECL):
            self._visit(child)

    @abstractmethod
    def _visit(self, cursor: Cursor) -> None: ...

    def _has_no_code(self, cursor: Cursor) -> bool:
        is_static = cursor.kind == kinds.VAR_DECL and libclang.has_global_storage(cursor) == 1
        return is_static or cursor in self._scan.dead or cursor in self._scan.conditions

    def _is_opaque(self, cursor: Cursor) -> bool:
        call = self._scan.calls.get(cursor)
        # DPC++ passes a float to printf without widening.
        return cursor.kind in _UNEVALUATED or bool(call and call.callee.name == "printf")

    def _aspects(self, cursor: Cursor) -> frozenset[str]:
        has_value = cursor.kind in kinds.EXPRESSIONS or cursor.kind in kinds.CAPTURABLE
        return self._aspect_types.held_by(self._type_of(cursor)) if has_value else frozenset()

    def _passed_as_double(self, cursor: Cursor) -> list[Cursor]:
        """The arguments of a SYCL function that stay double even if they are constants."""
        call = self._scan.calls.get(cursor)
        if not call or not call.callee.is_sycl or (call.callee.is_constructor and all(map(folds, call.arguments))):
            return []
        return [argument for argument in call.arguments if self._type_of(argument).kind == kinds.DOUBLE_TYPE]

    def cause(self, aspect: str, cursor: Cursor) -> Cause:
        name, inner = TYPE_NAMES[aspect], trees.unwrap(cursor)
        if aspect == "atomic64":
            return Cause(cursor, "this atomic is 64 bits wide")
        is_named = inner.kind in (kinds.DECL_REF_EXPR, kinds.MEMBER_REF_EXPR) and aspect in self._aspects(inner)
        if is_named or cursor.kind in kinds.CAPTURABLE:
            return Cause(cursor, f"'{libclang.spelling(inner) or 'this parameter'}' holds a {name}")
        if (call := self._scan.calls.get(inner)) and not call.callee.name.startswith("operator"):
            return Cause(cursor, f"this call of '{call.callee.name}' works in {name}")
        return Cause(cursor, f"this expression is computed in {name}")


class _FirstUses(_AspectWalk):
    def __init__(self, scans: Scans, aspect_types: AspectTypes, scan: Scan) -> None:
        super().__init__(scans, aspect_types, scan)
        self.found: dict[str, Cursor] = {}

    def _visit(self, cursor: Cursor) -> None:
        if self._has_no_code(cursor):
            return
        for aspect in self._aspects(cursor):
            if aspect not in self.found:
                if cursor.kind in kinds.EXPRESSIONS and folds(cursor):
                    return
                self.found[aspect] = cursor
        if cursor.kind == kinds.COMPOUND_ASSIGNMENT and self._type_of(cursor.children[-1]).kind == kinds.DOUBLE_TYPE:
            self.found.setdefault("fp64", cursor.children[-1])
        if self._is_opaque(cursor):
            return
        for child in cursor.children:
            self._visit(child)
        if "fp64" not in self.found and (passed := self._passed_as_double(cursor)):
            self.found["fp64"] = passed[0]


class _DoubleUses(_AspectWalk):
    """Tells the doubles that a function means to have from those that leak into it."""

    def __init__(self, scans: Scans, aspect_types: AspectTypes, scan: Scan) -> None:
        super().__init__(scans, aspect_types, scan)
        self._deduced: set[int] = set()
        self._expressions = DoubleExpressions(scans.declarations.types, scan, self._deduced)
        self._mending = Leaks(scans.declarations.translation, scan)
        self._unread_doubles = UnreadDoubles(scans, aspect_types, scan)
        self._declared: list[Cursor] = []
        self._unread: list[Cursor] = []
        self._leaks: list[Leak] = []
        self._declared_builds = Builds.NONE
        self._read_builds = Builds.UNOPTIMISED
        """Those that keep some expression which is narrowed or compared."""
        self._held_in_temporaries: list[Leak] = []

    def sort(self, first: Cursor) -> AspectUse:
        self.run()
        self._declared += self._unread
        declared = self._declared or ([] if self._leaks else [first])
        builds = self._declared_builds if self._declared else Builds.ALL if declared else Builds.NONE
        # What a temporary holds lasts as long as the expressions that read it.
        lasting = self._read_builds | builds
        leaks = [leak._replace(builds=lasting) if leak in self._held_in_temporaries else leak for leak in self._leaks]
        if leaks and self._aspect_types.is_also_double(self._scan.root):
            leaks = [leak._replace(fixits=()) for leak in leaks]  # a float constant would spoil that instantiation
        elif leaks and (declared or self._aspect_types.may_have_other_types(self._scan.root)):
            leaks = [leak._replace(fixits=tuple(f._replace(unsafe=False) for f in leak.fixits)) for leak in leaks]
        causes = tuple(self.cause("fp64", each) for each in declared)
        return AspectUse("fp64", first, causes, tuple(leaks), builds, self._expressions.computes(self._scan.root))

    def _visit(self, cursor: Cursor) -> None:
        if self._has_no_code(cursor):
            return
        if "fp64" in self._aspects(cursor):
            if (cursor.kind in kinds.EXPRESSIONS and folds(cursor)) or self._deduces_leak(cursor):
                return
            if self._unread_doubles.holds(cursor):
                self._unread.append(cursor)
                self._declared_builds |= Builds.UNOPTIMISED
            else:
                self._declared.append(cursor)
                is_temporary = cursor.kind == kinds.VAR_DECL and self._expressions.is_temporary(cursor)
                self._declared_builds |= Builds.UNOPTIMISED if is_temporary else Builds.ALL
            return
        if self._is_opaque(cursor):
            return
        doubles = self._consumed_by(cursor)
        if doubles:
            self._take_apart(cursor, doubles, self._expressions.parts(doubles))
        for child in cursor.children:
            if not any(child is each for each in doubles):
                self._visit(child)

    def _consumed_by(self, cursor: Cursor) -> list[Cursor]:
        """The doubles that an expression of another type narrows or compares at run time."""
        if cursor.kind == kinds.CALL_EXPR:
            return self._passed_as_double(cursor)
        is_operation = cursor.kind in (kinds.BINARY_OPERATOR, kinds.COMPOUND_ASSIGNMENT)
        is_conversion = cursor.kind == kinds.UNEXPOSED_EXPR or cursor.kind in kinds.CASTS
        if not is_operation and not (is_conversion and self._type_of(cursor).kind not in _NOT_NUMBERS):
            return []
        doubles = list(filter(self._expressions.is_double, trees.operands(cursor)))
        return doubles if cursor.kind == kinds.COMPOUND_ASSIGNMENT or not all(map(folds, doubles)) else []

    def _deduces_leak(self, variable: Cursor) -> bool:
        """An `auto` variable turns float with its initializer."""
        is_deduced = variable.kind == kinds.VAR_DECL and libclang.type_of(variable).kind == _AUTO_TYPE
        value = trees.initial_value(variable) if is_deduced else None
        if value is None or not self._expressions.is_double(value):
            return False
        parts = self._expressions.parts([value])
        if parts.declared:
            return False
        self._deduced.add(variable.declaration)
        self._take_apart(variable, [value], parts)
        return True

    def _take_apart(self, consumer: Cursor, doubles: list[Cursor], parts: Parts) -> None:
        expressions, is_variable = self._expressions, consumer.kind == kinds.VAR_DECL
        builds = Builds.ALL if is_variable else expressions.builds(consumer, doubles)
        self._read_builds |= Builds.NONE if is_variable else builds
        if parts.declared:
            self._declared.append(parts.declared[0])
            self._declared_builds |= builds if all(map(expressions.is_temporary, parts.declared)) else Builds.ALL
        else:
            ends = parts.inputs if is_variable else (consumer, *parts.inputs)
            touches_float = any(self._type_of(end).kind not in kinds.INTEGER_TYPES for end in ends)
            leaks = list(self._mending.of(parts, builds, touches_float, is_variable or expressions.computes(consumer)))
            self._leaks += leaks
            if is_variable and expressions.is_temporary(consumer):
                self._held_in_temporaries += leaks
        for each in parts.inputs:
            self._visit(each)
