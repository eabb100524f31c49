"""Which callables a function is generic over: the mark of a layer between the user's code and a launch."""

from collections.abc import Iterator

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.inventory import is_instantiation
from sycl_lint.frontend.ir_types import IrTypes
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.types import TypeInfo, Types
from sycl_lint.ir.types import RecordType

_Callables = frozenset[RecordType]
_NONE: _Callables = frozenset()


class Generics:
    def __init__(self, types: Types, ir_types: IrTypes) -> None:
        self._types, self._ir_types = types, ir_types
        self._in_types: dict[TypeInfo, _Callables] = {}
        self._in_scopes: dict[int, _Callables] = {}

    def callables_of(self, scope: Cursor) -> _Callables:
        """Those in the template arguments of a function or class, and of all that encloses it."""
        if scope.kind not in kinds.FUNCTIONS and scope.kind not in kinds.RECORDS:
            return _NONE
        if scope.declaration not in self._in_scopes:
            self._in_scopes[scope.declaration] = _NONE  # a lambda's type may be among its own function's
            around = self.callables_of(libclang.semantic_parent(scope))
            self._in_scopes[scope.declaration] = around.union(*map(self._in_type, self._given_types(scope)))
        return self._in_scopes[scope.declaration]

    def _given_types(self, scope: Cursor) -> Iterator[TypeInfo]:
        types = self._types
        if scope.kind in kinds.RECORDS:
            yield from types.of(scope).arguments
        elif libclang.template_of(scope).kind == kinds.FUNCTION_TEMPLATE:
            # libclang opens neither a pack nor a method's arguments, but the parameters show them.
            yield from (types.of(libclang.argument(scope, index)) for index in range(libclang.argument_count(scope)))
            for index in range(libclang.template_argument_count(scope)):
                if libclang.template_argument_kind(scope, index) == kinds.TYPE_ARGUMENT:
                    yield types.info(libclang.template_argument_type(scope, index))

    def _in_type(self, given: TypeInfo) -> _Callables:
        held = given.pointee
        if held not in self._in_types:
            self._in_types[held] = _NONE
            found = self.callables_of(held.declaration) if held.declaration else _NONE
            if held.is_callable:
                own = self._ir_types.lower(held)
                inherited = map(self._in_type, (base for base in held.bases if base.is_callable))
                found = found.union([own] if isinstance(own, RecordType) else [], *inherited)
            self._in_types[held] = found
        return self._in_types[held]


def varying_names(declaration: Cursor) -> set[str]:
    """What may differ from one call or instantiation to the next: its parameters, variables and class's members."""
    names = {libclang.spelling(each) for each in trees.descendants(declaration) if each.kind in kinds.VARIABLES}
    for scope in (declaration, libclang.semantic_parent(declaration)):
        if scope.kind in kinds.FUNCTIONS | kinds.RECORDS and is_instantiation(scope):
            members = trees.direct_children(libclang.template_of(scope))
            names.update(libclang.spelling(each) for each in members if each.kind < kinds.TYPE_REF)
    return names
