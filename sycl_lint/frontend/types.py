"""Questions about C++ types."""

from functools import cached_property

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.libclang import ClangType, Cursor
from sycl_lint.frontend.translation import Translation
from sycl_lint.ir import types as ir
from sycl_lint.ir.types import Home

_CALL_OPERATOR = "operator()"


class TypeInfo:
    """A canonical type. Each answer is worked out once per unit."""

    def __init__(self, types: "Types", canonical: ClangType) -> None:
        self._types = types
        self.type = canonical
        self.kind = canonical.kind
        self.lowered: ir.Type | None = None
        """Set by `IrTypes`."""

    @cached_property
    def pointee(self) -> "TypeInfo":
        """What a pointer or reference refers to; any other type is its own."""
        return self._types.info(libclang.pointee_type(self.type)) if self.kind in kinds.INDIRECT_TYPES else self

    @cached_property
    def referee(self) -> "TypeInfo":
        return self if self.kind == kinds.POINTER_TYPE else self.pointee

    @cached_property
    def element(self) -> "TypeInfo":
        return self._types.info(libclang.element_type(self.type))

    @cached_property
    def declaration(self) -> Cursor | None:
        return libclang.type_declaration(self.type) if self.kind in (kinds.RECORD_TYPE, kinds.ENUM_TYPE) else None

    @cached_property
    def name(self) -> str:
        return libclang.spelling(self.declaration) if self.declaration else ""

    @cached_property
    def spelling(self) -> str:
        return libclang.text(libclang.type_spelling(self.type))

    @cached_property
    def home(self) -> Home:
        return self._types.translation.home(self.declaration) if self.declaration else Home.BUILTIN

    @cached_property
    def sycl_name(self) -> str:
        """Its name if it is one of SYCL's, otherwise nothing."""
        is_sycl = self.declaration and self.home is Home.BUILTIN and outermost_namespace(self.declaration) == "sycl"
        return self.name if is_sycl else ""

    @cached_property
    def is_const(self) -> bool:
        return bool(libclang.is_const_type(self.type))

    @cached_property
    def is_volatile(self) -> bool:
        return bool(libclang.is_volatile_type(self.type))

    @cached_property
    def bytes(self) -> int | None:
        """None for what is dependent or incomplete, or has a member of unknown type."""
        if self.declaration and libclang.is_invalid(self.declaration):
            return None
        size: int = libclang.size_of(self.type)
        return size if size > 0 else None

    @cached_property
    def is_closure(self) -> bool:
        return self.name.startswith("(lambda")

    @cached_property
    def arguments(self) -> "list[TypeInfo]":
        """The template arguments that are types."""
        count = libclang.type_argument_count(self.type)
        found = (libclang.type_argument(self.type, index) for index in range(count))
        return [self._types.info(argument) for argument in found if argument.kind]

    @cached_property
    def fields(self) -> list[Cursor]:
        return trees.members(libclang.visit_fields, self.type) if self.kind == kinds.RECORD_TYPE else []

    @cached_property
    def bases(self) -> "list[TypeInfo]":
        found = trees.members(libclang.visit_bases, self.type) if self.kind == kinds.RECORD_TYPE else []
        return [self._types.of(base) for base in found]

    @cached_property
    def methods(self) -> list[Cursor]:
        """Inherited ones too, but no templates."""
        own = trees.members(libclang.visit_methods, self.type) if self.kind == kinds.RECORD_TYPE else []
        return own + [method for base in self.bases for method in base.methods]

    def methods_named(self, name: str) -> list[Cursor]:
        return [method for method in self.methods if libclang.spelling(method) == name]

    @cached_property
    def is_callable(self) -> bool:
        """A lambda or functor of the user's."""
        if self.kind != kinds.RECORD_TYPE or self.home is Home.BUILTIN or not self.declaration:
            return False
        if self.is_closure or self.methods_named(_CALL_OPERATOR) or any(base.is_callable for base in self.bases):
            return True
        pattern = libclang.template_of(self.declaration)
        members = trees.direct_children(pattern if pattern.kind in kinds.CLASS_PATTERNS else self.declaration)
        return any(m.kind == kinds.FUNCTION_TEMPLATE and libclang.spelling(m) == _CALL_OPERATOR for m in members)

    @cached_property
    def holds_callable(self) -> bool:
        return self.pointee.is_callable or any(argument.holds_callable for argument in self.pointee.arguments)

    @cached_property
    def enumerators(self) -> dict[int, str]:
        members = trees.direct_children(self.declaration) if self.declaration else []
        return {
            libclang.enumerator_value(member): libclang.spelling(member)
            for member in reversed(members)
            if member.kind == kinds.ENUM_CONSTANT_DECL
        }


class Types:
    def __init__(self, translation: Translation) -> None:
        self.translation = translation
        self._known: dict[int | None, TypeInfo] = {}

    def of(self, cursor: Cursor) -> TypeInfo:
        written = libclang.type_of(cursor)
        return self._known.get(written.identity) or self.info(written)

    def info(self, written: ClangType) -> TypeInfo:
        if written.identity not in self._known:
            canonical = libclang.canonical_type(written)
            if canonical.identity not in self._known:
                self._known[canonical.identity] = TypeInfo(self, canonical)
            self._known[written.identity] = self._known[canonical.identity]
        return self._known[written.identity]


def outermost_namespace(declaration: Cursor) -> str:
    outermost = None
    scope = libclang.semantic_parent(declaration)
    while scope.kind < kinds.TYPE_REF:
        if scope.kind == kinds.NAMESPACE:
            outermost = scope
        scope = libclang.semantic_parent(scope)
    return libclang.spelling(outermost) if outermost else ""


def innermost_namespace(declaration: Cursor) -> str:
    scope = libclang.semantic_parent(declaration)
    while scope.kind < kinds.TYPE_REF:
        if scope.kind == kinds.NAMESPACE and not libclang.is_inline_namespace(scope):
            return libclang.spelling(scope)
        scope = libclang.semantic_parent(scope)
    return ""
