"""Gives each function and variable of a parsed unit one record."""

from functools import cached_property, lru_cache

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.inventory import is_instantiation, is_pattern, take_inventory
from sycl_lint.frontend.ir_types import IrTypes, declaration_of
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.relevance import Relevance
from sycl_lint.frontend.symbols import symbol_of
from sycl_lint.frontend.translation import Translation
from sycl_lint.frontend.types import TypeInfo, Types, innermost_namespace, outermost_namespace
from sycl_lint.ir.functions import Function, FunctionReader
from sycl_lint.ir.imports import SharedSymbols
from sycl_lint.ir.types import Home, RecordType, ReferenceType
from sycl_lint.ir.variables import Storage, Variable
from sycl_lint.semantics.runtime import LAUNCH_CALL
from sycl_lint.semantics.standard import NEVER_RETURN
from sycl_lint.source.text import KEPT_TEXTS, SourceText

_LARGEST_TABLE_BYTES = 256
_MAY_HOLD_FUNCTIONS = (kinds.POINTER_TYPE, kinds.RECORD_TYPE)


@lru_cache(maxsize=KEPT_TEXTS)
def mentions_sycl(text: SourceText) -> bool:
    return b"sycl" in text.data.lower()


@lru_cache(maxsize=KEPT_TEXTS)
def _has_launch(text: SourceText) -> bool:
    return mentions_sycl(text) and bool(LAUNCH_CALL.search(text.code))


def library_launches(translation: Translation) -> bool:
    return any(home is Home.LIBRARY and _has_launch(text) for text, home in translation.homes.items())


class Declarations:
    def __init__(self, translation: Translation, reader: FunctionReader) -> None:
        """Each function asks `reader` for its contents."""
        self.translation = translation
        self._reader = reader
        self.symbols = SharedSymbols(self.symbol)
        self.types = Types(translation)
        self.ir_types = IrTypes(self.types, self)
        self.inventory = take_inventory(translation)
        self.has_layer = library_launches(translation)
        """A system header launches kernels, so it is read as closely as one of the project's."""
        known = (*self.inventory, *(take_inventory(translation, Home.LIBRARY) if self.has_layer else ()))
        self.relevance = Relevance(translation, (cursor for group in known for cursor in group))
        self._functions: dict[int, Function] = {}
        self._variables: dict[int, Variable] = {}

    @cached_property
    def instantiations(self) -> dict[int, list[Cursor]]:
        """By the first declaration of their template."""
        found: dict[int, list[Cursor]] = {}
        for cursor in filter(is_instantiation, self.inventory.functions):
            found.setdefault(libclang.canonical(libclang.template_of(cursor)).declaration, []).append(cursor)
        return found

    def function(self, declaration: Cursor) -> Function:
        known = self._functions.get(declaration.declaration)
        if known is None:
            first = libclang.canonical(declaration).declaration
            known = self._functions.get(first) or self._new_function(declaration)
            self._functions[first] = self._functions[declaration.declaration] = known
        return known

    def call_operator(self, callable_type: TypeInfo) -> Function | None:
        """None if it is generic, or overloaded."""
        found = callable_type.methods_named("operator()")
        return self.function(found[0]) if len(found) == 1 else None

    def variable(self, declaration: Cursor) -> Variable:
        known = self._variables.get(declaration.declaration)
        if known is None:
            known = self._new_variable(declaration)
            if known.storage is not Storage.AUTOMATIC and known.origin is declaration:
                known = self.symbols.own(known)
            self._variables[declaration.declaration] = known
        return known

    def symbol(self, shared: Variable | RecordType) -> str | None:
        declaration = shared.origin if isinstance(shared, Variable) else declaration_of(shared)
        return symbol_of(declaration) if isinstance(declaration, Cursor) else self.symbols.of_imported.get(shared)

    def _new_function(self, declaration: Cursor) -> Function:
        name = libclang.spelling(declaration)
        home = Home.BUILTIN if name.startswith("__builtin") else self.translation.home(declaration)
        if home is not Home.BUILTIN and (definition := libclang.definition(declaration)).kind == declaration.kind:
            declaration, home = definition, self.translation.home(definition)
        scope = libclang.semantic_parent(declaration)
        is_member = scope.kind in kinds.RECORDS or scope.kind in kinds.CLASS_PATTERNS
        function = Function(self._reader, declaration, name, home, libclang.spelling(scope) if is_member else "")
        function.is_constructor = declaration.kind == kinds.CONSTRUCTOR
        if is_member:
            function.is_const = bool(libclang.is_const_method(declaration))
            function.is_static = bool(libclang.is_static_method(declaration))
            function.is_virtual = bool(libclang.is_virtual(declaration))
            function.is_defaulted = bool(libclang.is_defaulted(declaration))
        if home is Home.BUILTIN:
            function.namespace = outermost_namespace(declaration)
            function.inner_namespace = innermost_namespace(declaration)
            function.is_declared_noreturn = name in NEVER_RETURN
        else:
            function.is_pattern = is_pattern(declaration)
            function.is_declared_noreturn = self._is_noreturn(declaration)
        return function

    def _is_noreturn(self, declaration: Cursor) -> bool:
        if libclang.is_definition(declaration):
            return False  # its body tells
        return "noreturn" in libclang.signature(declaration).lower() or libclang.spelling(declaration) in NEVER_RETURN

    def _new_variable(self, declaration: Cursor) -> Variable:
        name, declared = libclang.spelling(declaration), self.types.of(declaration)
        variable = Variable(name, self.ir_types.of(declaration), Storage.AUTOMATIC, declaration, declared.is_const)
        variable.is_volatile = declared.referee.is_volatile
        if declared.sycl_name == "work_group_static" and declared.arguments:
            variable.storage, variable.local_memory_bytes = Storage.STATIC, declared.arguments[0].bytes or 0
            return variable
        if declaration.kind == kinds.PARM_DECL:
            return variable
        if declaration.kind == kinds.BINDING and not name.startswith("["):
            variable.type = ReferenceType(variable.type, declared.is_const)  # to a part of what is decomposed
            return variable
        scope = libclang.semantic_parent(declaration)
        if declaration.kind == kinds.FIELD_DECL:
            variable.storage, variable.is_overlaid = Storage.MEMBER, _is_overlaid(declaration, scope)
            first_bit = max(0, libclang.field_offset_in_bits(declaration))
            variable.offset = first_bit // 8
            if variable.is_overlaid and libclang.is_bit_field(declaration):
                variable.bits = range(first_bit, first_bit + _bit_width(declaration))
        elif scope.kind in kinds.FUNCTIONS or scope.kind == kinds.FUNCTION_TEMPLATE:
            variable.storage = Storage.STATIC if libclang.has_global_storage(declaration) == 1 else Storage.AUTOMATIC
            return variable
        else:
            first = libclang.canonical(declaration)
            if first.declaration != declaration.declaration:
                return self.variable(first)
            variable.storage = Storage.STATIC
            if (definition := libclang.definition(declaration)).kind == kinds.VAR_DECL:
                declaration = definition
        home = self.translation.home(declaration)
        is_table = declared.kind == kinds.ARRAY_TYPE and (declared.bytes or 0) > _LARGEST_TABLE_BYTES
        is_table &= declared.kind == kinds.ARRAY_TYPE and declared.element.kind not in _MAY_HOLD_FUNCTIONS
        if home is not Home.BUILTIN and not is_table:
            trees.read_tree(declaration)
            if trees.initial_value(declaration):
                variable.initializer = Function(
                    self._reader, declaration, name, home, is_pattern=is_pattern(declaration)
                )
        return variable


def _bit_width(field: Cursor) -> int:
    written = (each for each in trees.direct_children(field) if each.kind in kinds.EXPRESSIONS)
    return next(map(libclang.integer_value, written), None) or 0


def _is_overlaid(field: Cursor, record: Cursor) -> bool:
    while record.kind != kinds.UNION_DECL and libclang.is_anonymous_record(record):
        record = libclang.semantic_parent(record)
    return record.kind == kinds.UNION_DECL or bool(libclang.is_bit_field(field))
