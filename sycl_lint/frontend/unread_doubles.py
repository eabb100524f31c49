"""Finds the doubles that a function is given and never reads, which the optimiser removes.

The cases are measured with DPC++. It copies a captured class of scalars alone member by member, which leaves the
class's type in the kernel, and any other class as bytes. An object stays whole if an array in it has a varying index.
"""

from functools import cached_property

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.aspect_types import AspectTypes
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.scanning import Scan
from sycl_lint.frontend.scans import Scans
from sycl_lint.frontend.types import TypeInfo
from sycl_lint.ir.types import Home

_INDEXED_CLASSES = frozenset({"array", "vec", "marray"})
_REFERENCES = (kinds.DECL_REF_EXPR, kinds.MEMBER_REF_EXPR)


class UnreadDoubles:
    def __init__(self, scans: Scans, aspect_types: AspectTypes, scan: Scan) -> None:
        self._scans, self._aspect_types, self._scan = scans, aspect_types, scan
        self._type_of = scans.declarations.types.of

    def holds(self, use: Cursor) -> bool:
        """`use` is a parameter, or a whole expression whose type holds a double."""
        if use.kind == kinds.PARM_DECL:
            return _is_copied_as_bytes(self._type_of(use)) or _is_unused(self._scan, use)
        return use.kind in kinds.EXPRESSIONS and self._is_given(use) and self._is_passed_over(use)

    @cached_property
    def _parents(self) -> dict[Cursor, Cursor]:
        return {child: parent for parent in trees.descendants(self._scan.root) for child in parent.children}

    def _is_given(self, expression: Cursor) -> bool:
        """It is a variable, a capture or a part of one, and not something that a pointer leads to."""
        inner = trees.unwrap(expression)
        if call := self._scan.calls.get(inner):
            is_copy = call.callee.is_constructor and call.callee.is_defaulted and len(call.arguments) == 1
            return is_copy and self._is_given(call.arguments[0])
        if inner.kind == kinds.SUBSCRIPT_EXPR:
            array, index = map(trees.unwrap, inner.children)
            is_inline = self._type_of(array).kind == kinds.ARRAY_TYPE
            return is_inline and libclang.is_constant(index) and self._is_given(array)
        named = libclang.referenced(inner) if inner.kind in _REFERENCES else None
        if named is None or (named.kind == kinds.VAR_DECL and libclang.has_global_storage(named) == 1):
            return False
        if named.kind == kinds.FIELD_DECL:
            owner = next(map(trees.unwrap, trees.operands(inner)), None)
            if owner and owner.kind != kinds.THIS_EXPR:
                return self._type_of(owner).kind == kinds.RECORD_TYPE and self._is_given(owner)
            if not self._scan.function.is_call_operator or self._scan.function.is_lambda:
                return False
        elif self._type_of(named).kind in kinds.INDIRECT_TYPES and self._is_own_parameter(named):
            return True  # the caller's argument is a use of its own
        given = self._type_of(inner)
        return given.kind != kinds.RECORD_TYPE or _is_copied_as_bytes(given)

    def _is_own_parameter(self, named: Cursor) -> bool:
        children = self._scan.root.children
        return any(each.kind == kinds.PARM_DECL and each.declaration == named.declaration for each in children)

    def _is_passed_over(self, use: Cursor) -> bool:
        """What takes it reads none of its doubles, unless that is a function with uses of its own."""
        taker, used = self._parents[use], self._type_of(use)
        if taker.kind in kinds.CASTS:
            return self._type_of(taker).kind == kinds.VOID_TYPE
        if taker.kind == kinds.MEMBER_REF_EXPR:
            if libclang.referenced(taker).kind == kinds.FIELD_DECL:
                return not self._is_indexed(taker)
            taker = self._parents[taker]
        call = self._scan.calls.get(taker)
        if not call or call.callee.home is Home.BUILTIN or call.callee.is_virtual or call.callee.is_defaulted:
            return False
        if not call.callee.summary.has_body:
            return False
        if used.kind == kinds.RECORD_TYPE:
            return not self._has_array(used)
        callee = self._scans.of(call.callee)
        parameters = (child for child in callee.root.children if child.kind == kinds.PARM_DECL)
        pairs = zip(call.arguments, parameters, strict=False)
        return any(argument is use and _is_unused(callee, parameter) for argument, parameter in pairs)

    def _is_indexed(self, member: Cursor) -> bool:
        """An array in it may get an index that is not constant."""
        while self._has_array(self._type_of(member)):
            taker = self._parents[member]
            while taker.kind in (kinds.UNEXPOSED_EXPR, kinds.PAREN_EXPR):
                taker = self._parents[taker]
            is_element = taker.kind == kinds.SUBSCRIPT_EXPR and libclang.is_constant(taker.children[-1])
            is_field = taker.kind == kinds.MEMBER_REF_EXPR and libclang.referenced(taker).kind == kinds.FIELD_DECL
            if not (is_element or is_field):
                return True
            member = taker
        return False

    def _has_array(self, used: TypeInfo) -> bool:
        """Of anything but doubles, whose elements count as uses wherever they are read."""
        if used.kind == kinds.ARRAY_TYPE or (used.home is Home.BUILTIN and used.name in _INDEXED_CLASSES):
            return "fp64" not in self._aspect_types.held_by(used)
        parts = () if used.home is Home.BUILTIN else (*map(self._type_of, used.fields), *used.bases)
        return any(map(self._has_array, parts))


def _is_copied_as_bytes(used: TypeInfo) -> bool:
    members = (libclang.canonical_type(libclang.type_of(field)).kind for field in used.fields)
    is_nested = bool(used.bases) or any(kind in (kinds.RECORD_TYPE, kinds.ARRAY_TYPE) for kind in members)
    return used.name == "pair" if used.home is Home.BUILTIN else is_nested


def _is_unused(scan: Scan, parameter: Cursor) -> bool:
    """A lambda's captures by reference are not in the tree, so any lambda may use it."""
    if scan.pattern or scan.summary.unresolved or libclang.type_of(parameter).kind in kinds.INDIRECT_TYPES:
        return False
    if any(each.kind == kinds.LAMBDA_EXPR for each in trees.descendants(scan.root)):
        return False
    references = (each for each in trees.descendants(scan.root) if each.kind in _REFERENCES)
    return all(libclang.referenced(each).declaration != parameter.declaration for each in references)
