"""Gives each function and variable of a parsed unit one record, and reads a function's contents on demand."""

import re
from collections.abc import Hashable
from functools import cached_property, lru_cache

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.aspect_types import AspectTypes
from sycl_lint.frontend.aspects import find_aspect_uses
from sycl_lint.frontend.generics import Generics, varying_names
from sycl_lint.frontend.inventory import is_instantiation, is_pattern, take_inventory
from sycl_lint.frontend.ir_types import IrTypes
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.lowering import lower_body
from sycl_lint.frontend.relevance import Relevance
from sycl_lint.frontend.requirements import function_requirements
from sycl_lint.frontend.scanning import Scan
from sycl_lint.frontend.shapes import Shapes
from sycl_lint.frontend.translation import Translation
from sycl_lint.frontend.trees import cursor_of
from sycl_lint.frontend.types import TypeInfo, Types, innermost_namespace, outermost_namespace
from sycl_lint.ir.aspects import AspectUse, Instance
from sycl_lint.ir.functions import Function, Requirement, Summary
from sycl_lint.ir.nodes import Block
from sycl_lint.ir.types import Home, RecordType, ReferenceType, TemplateArgument, Type
from sycl_lint.ir.variables import Storage, Variable
from sycl_lint.semantics.runtime import DEVICE_POLICY, LAUNCH_CALL
from sycl_lint.semantics.standard import NEVER_RETURN, Standard, standard_meaning
from sycl_lint.source.text import KEPT_TEXTS, SourceText

_FACTORY_DEPTH = 7  # std::make_shared builds its object six calls down
_LARGEST_TABLE_BYTES = 256
_MAY_HOLD_FUNCTIONS = (kinds.POINTER_TYPE, kinds.RECORD_TYPE)


@lru_cache(maxsize=KEPT_TEXTS)
def _mentions_sycl(text: SourceText) -> bool:
    return b"sycl" in text.data.lower()


@lru_cache(maxsize=KEPT_TEXTS)
def _has_launch(text: SourceText) -> bool:
    return _mentions_sycl(text) and bool(LAUNCH_CALL.search(text.code))


def library_launches(translation: Translation) -> bool:
    return any(home is Home.LIBRARY and _has_launch(text) for text, home in translation.homes.items())


class Declarations:
    def __init__(self, translation: Translation) -> None:
        self.translation = translation
        self.types = Types(translation)
        self.ir_types = IrTypes(self)
        self.inventory = take_inventory(translation)
        self._has_layer = library_launches(translation)
        """A system header launches kernels, so it is read as closely as one of the project's."""
        known = (*self.inventory, *(take_inventory(translation, Home.LIBRARY) if self._has_layer else ()))
        self.relevance = Relevance(translation, (cursor for group in known for cursor in group))
        self._generics = Generics(self)
        self._shapes = Shapes(self.types)
        self.erased: dict[Function, Function] = {}
        """Instantiations that an error has emptied, each with the template that stands in for it."""
        self.aspect_types = AspectTypes(self)
        self._functions: dict[int, Function] = {}
        self._variables: dict[int, Variable] = {}
        self._scans: dict[Function, Scan] = {}
        self._searched: set[Function] = set()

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
            known = self._variables[declaration.declaration] = self._new_variable(declaration)
        return known

    def _new_function(self, declaration: Cursor) -> Function:
        name = libclang.spelling(declaration)
        home = Home.BUILTIN if name.startswith("__builtin") else self.translation.home(declaration)
        if home is not Home.BUILTIN and (definition := libclang.definition(declaration)).kind == declaration.kind:
            declaration, home = definition, self.translation.home(definition)
        scope = libclang.semantic_parent(declaration)
        is_member = scope.kind in kinds.RECORDS or scope.kind in kinds.CLASS_PATTERNS
        function = Function(self, declaration, name, home, libclang.spelling(scope) if is_member else "")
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
            variable.is_bit_field = variable.is_overlaid and bool(libclang.is_bit_field(declaration))
            variable.offset = max(0, libclang.field_offset_in_bits(declaration)) // 8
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
                variable.initializer = Function(self, declaration, name, home, is_pattern=is_pattern(declaration))
        return variable

    def scan(self, function: Function) -> Scan:
        if function not in self._scans:
            scan = self._scans[function] = Scan(self, function)
            if self._is_worth_reading(function):
                scan.run()
                if not scan.summary.has_body and (pattern := self._erased_pattern(function)):
                    self.erased[function] = pattern
                    scan.stand_in(pattern)
        return self._scans[function]

    def _is_worth_reading(self, function: Function) -> bool:
        if function.home is not Home.LIBRARY or cursor_of(function).kind in (kinds.VAR_DECL, kinds.FIELD_DECL):
            return function.home is not Home.BUILTIN
        if self._has_layer:
            return True
        place = self.translation.place_of(cursor_of(function))
        return bool(place and _mentions_sycl(place.text)) or self._is_handed_callable(function)

    def _erased_pattern(self, function: Function) -> Function | None:
        declaration = cursor_of(function)
        if not self.translation.errors or not libclang.is_invalid(declaration):
            return None
        pattern = libclang.template_of(declaration)
        return self.function(pattern) if pattern.kind < kinds.TYPE_REF else None

    def _is_handed_callable(self, function: Function) -> bool:
        declaration = cursor_of(function)
        holders = [
            *trees.parameters_of(declaration),
            *([libclang.semantic_parent(declaration)] if function.owner else []),
        ]
        return any(self.types.of(holder).holds_callable for holder in holders)

    def is_relevant(self, function: Function) -> bool:
        if function.home is Home.BUILTIN or (function.home is Home.LIBRARY and not self._has_layer):
            return self._is_worth_reading(function)
        return (
            function.is_lambda
            or self.relevance.holds(cursor_of(function))
            or self._is_handed_callable(function)
            or any(
                self.types.of(each).referee.name == DEVICE_POLICY for each in trees.parameters_of(cursor_of(function))
            )
        )

    def generic_over(self, function: Function) -> frozenset[RecordType]:
        return self._generics.callables_of(cursor_of(function))

    def has_as_argument(self, function: Function, named: Function) -> bool:
        """libclang does not give an argument that is a function, but spells it in the unique name."""
        unique_name = libclang.text(libclang.usr(cursor_of(function)))
        return bool(re.search(rf"<#.*@F@{re.escape(named.name)}[<#]", unique_name))

    def varying_names(self, function: Function) -> set[str]:
        return varying_names(self.scan(function).root)

    def summary(self, function: Function) -> Summary:
        return self.scan(function).summary

    def body(self, function: Function) -> Block:
        return lower_body(self, self.scan(function))

    def aspect_uses(self, function: Function) -> list[AspectUse]:
        return find_aspect_uses(self, self.scan(function))

    def instance(self, function: Function) -> Instance:
        return self.aspect_types.instance(cursor_of(function))

    def requirements(self, function: Function) -> list[Requirement]:
        return function_requirements(self, function) if function.home is not Home.BUILTIN else []

    def parameters(self, function: Function) -> list[Variable]:
        return list(map(self.variable, trees.parameters_of(cursor_of(function))))

    def result(self, function: Function) -> Type:
        declaration = cursor_of(function)
        if declaration.kind in (kinds.VAR_DECL, kinds.FIELD_DECL):
            return self.ir_types.of(declaration)
        return self.ir_types.lower(self.types.info(libclang.result_type(declaration)))

    def record(self, function: Function) -> RecordType | None:
        owner = self.ir_types.of(libclang.semantic_parent(cursor_of(function))) if function.owner else None
        return owner if isinstance(owner, RecordType) else None

    def callbacks(self, function: Function) -> list[Function]:
        is_factory = standard_meaning(function) is Standard.MAKE_OWNED
        if function in self._searched or function.owner == "function":
            return []
        if not (is_factory or self._is_handed_callable(function)):
            return []
        self._searched.add(function)
        definition = libclang.definition(cursor_of(function))
        if definition.kind not in kinds.FUNCTIONS:
            return []
        found = self._calls_back(definition, _FACTORY_DEPTH if is_factory else 0)
        return list(dict.fromkeys(found))

    def _calls_back(self, definition: Cursor, factory_depth: int) -> list[Function]:
        found = []
        trees.read_tree(definition)
        for cursor in trees.descendants(definition):
            if cursor.kind == kinds.LAMBDA_EXPR and (inner := self.call_operator(self.types.of(cursor))):
                found += self._calls_back(cursor_of(inner), factory_depth)
            elif cursor.kind == kinds.CALL_EXPR and (called := libclang.referenced(cursor)).kind in kinds.FUNCTIONS:
                callee = self.function(called)
                if callee.home is not Home.BUILTIN:
                    if callee.is_constructor if factory_depth else callee.name == "operator()":
                        found.append(callee)
                elif factory_depth > 1 and libclang.template_of(called).kind == kinds.FUNCTION_TEMPLATE:
                    found += self._calls_back(called, factory_depth - 1)
                else:
                    found += callee.callbacks
        return found

    def template_arguments(self, function: Function) -> list[TemplateArgument]:
        return self.ir_types.template_arguments(cursor_of(function))

    def printed_arguments(self, function: Function) -> str:
        return trees.printed_arguments(libclang.signature(cursor_of(function)), function.name)

    def instantiation_shape(self, function: Function) -> Hashable:
        return self._shapes.of(cursor_of(function))


def _is_overlaid(field: Cursor, record: Cursor) -> bool:
    while record.kind != kinds.UNION_DECL and libclang.is_anonymous_record(record):
        record = libclang.semantic_parent(record)
    return record.kind == kinds.UNION_DECL or bool(libclang.is_bit_field(field))
