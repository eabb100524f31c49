"""Gives each function and variable of a parsed unit one record, and reads a function's contents on demand."""

import re
from functools import cached_property, lru_cache

from sycl_lint.facts.code import Block, Variable
from sycl_lint.facts.functions import AspectUse, Function, Home, Parameter, Requirement, Summary, TypeFacts
from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.aspects import find_aspect_uses
from sycl_lint.frontend.inventory import is_instantiation, is_pattern, take_inventory
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.lowering import Lowering
from sycl_lint.frontend.relevance import Relevance
from sycl_lint.frontend.requirements import function_requirements
from sycl_lint.frontend.scanning import Scan
from sycl_lint.frontend.translation import Translation
from sycl_lint.frontend.trees import cursor_of
from sycl_lint.frontend.types import TypeInfo, Types, outermost_namespace
from sycl_lint.source.text import SourceText

_NEVER_RETURN = frozenset(
    {"abort", "exit", "_exit", "_Exit", "quick_exit", "terminate", "rethrow_exception", "throw_with_nested"}
    | {"unreachable", "__assert_fail", "__builtin_trap", "__builtin_unreachable", "__builtin_abort", "longjmp"}
    | {"err", "errx", "MPI_Abort"}
)
_FACTORIES = frozenset({"make_unique", "make_shared"})
_FACTORY_DEPTH = 7  # std::make_shared builds its object six calls down
_LARGEST_TABLE_BYTES = 256
_FIRST_ARGUMENT = re.compile(r"(\w+)[<>,]")
_DIMENSIONS = re.compile(r"<(\d?)")
_MENTIONS_SYCL = re.compile(rb"(?i)sycl")


@lru_cache(maxsize=1024)
def _mentions_sycl(text: SourceText) -> bool:
    return bool(_MENTIONS_SYCL.search(text.data))


class Declarations:
    def __init__(self, translation: Translation) -> None:
        self.translation = translation
        self.types = Types(translation)
        self.inventory = take_inventory(translation)
        self.relevance = Relevance(translation, (cursor for group in self.inventory for cursor in group))
        self.erased: dict[Function, Function] = {}
        """Instantiations that an error has emptied, each with the template that stands in for it."""
        self.aspects_of_types: dict[TypeInfo, frozenset[str]] = {}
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
        function.is_const = is_member and bool(libclang.is_const_method(declaration))
        if home is Home.BUILTIN:
            function.namespace = outermost_namespace(declaration)
            function.is_declared_noreturn = name in _NEVER_RETURN
        else:
            function.is_pattern = is_pattern(declaration)
            function.is_declared_noreturn = self._is_noreturn(declaration)
        return function

    def _is_noreturn(self, declaration: Cursor) -> bool:
        if libclang.is_definition(declaration):
            return False  # its body tells
        return "noreturn" in libclang.signature(declaration).lower() or libclang.spelling(declaration) in _NEVER_RETURN

    def _new_variable(self, declaration: Cursor) -> Variable:
        name, declared = libclang.spelling(declaration), self.types.of(declaration)
        if declared.sycl_name == "work_group_static" and declared.arguments:
            return Variable(name, is_local=False, local_memory=(declaration, declared.arguments[0].bytes or 0))
        if declared.kind == kinds.LVALUE_REFERENCE_TYPE and (aliased := trees.aliased_variable(declaration)):
            return self.variable(aliased)
        if declaration.kind != kinds.FIELD_DECL:
            scope = libclang.semantic_parent(declaration).kind
            if declaration.kind == kinds.PARM_DECL or scope in kinds.FUNCTIONS or scope == kinds.FUNCTION_TEMPLATE:
                is_local = declared.is_const or libclang.has_global_storage(declaration) != 1
                return Variable(name, is_local, holds_device=declared.holds_device, holds_answer=declared.holds_answer)
            first = libclang.canonical(declaration)
            if first.declaration != declaration.declaration:
                return self.variable(first)
            if (definition := libclang.definition(declaration)).kind == kinds.VAR_DECL:
                declaration = definition
        is_member = declaration.kind == kinds.FIELD_DECL
        variable = Variable(
            name, False, is_member, declared.is_const and not is_member, declared.holds_device, declared.holds_answer
        )
        home = self.translation.home(declaration)
        is_table = declared.kind == kinds.ARRAY_TYPE and (declared.bytes or 0) > _LARGEST_TABLE_BYTES
        if home is Home.PROJECT and not is_table:
            trees.read_tree(declaration)
            if trees.initial_value(declaration):
                variable.initializer = Function(self, declaration, name, home, is_pattern=is_pattern(declaration))
        return variable

    def _scan(self, function: Function) -> Scan:
        if function not in self._scans:
            scan = self._scans[function] = Scan(self, function)
            if self._is_worth_reading(function):
                scan.run()
                if not scan.summary.has_body and (pattern := self._erased_pattern(function)):
                    self.erased[function] = pattern
                    scan.stand_in(pattern)
        return self._scans[function]

    def _is_worth_reading(self, function: Function) -> bool:
        if function.home is not Home.LIBRARY:
            return function.home is Home.PROJECT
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
        holders = [*_parameters_of(declaration), *([libclang.semantic_parent(declaration)] if function.owner else [])]
        return any(self.types.of(holder).holds_callable for holder in holders)

    def is_relevant(self, function: Function) -> bool:
        if function.home is not Home.PROJECT:
            return function.home is Home.LIBRARY and self._is_worth_reading(function)
        declaration = cursor_of(function)
        is_lambda = function.owner.startswith("(lambda")
        return is_lambda or self.relevance.holds(declaration) or self._is_handed_callable(function)

    def summary(self, function: Function) -> Summary:
        return self._scan(function).summary

    def body(self, function: Function) -> Block:
        return Lowering(self, self._scan(function)).body()

    def aspect_uses(self, function: Function) -> list[AspectUse]:
        return find_aspect_uses(self, self._scan(function))

    def requirements(self, function: Function) -> list[Requirement]:
        return function_requirements(self, function) if function.home is not Home.BUILTIN else []

    def parameters(self, function: Function) -> list[Parameter]:
        found = []
        for parameter in _parameters_of(cursor_of(function)):
            declared = self.types.of(parameter)
            target = declared.pointee
            is_output = declared.kind in (kinds.POINTER_TYPE, kinds.LVALUE_REFERENCE_TYPE) and not target.is_const
            is_pointer = declared.kind == kinds.POINTER_TYPE
            size = target.bytes if target.kind in kinds.INTEGER_TYPES else 0
            found.append(Parameter(self.variable(parameter), target.name, is_output, is_pointer, size or 0))
        return found

    def callbacks(self, function: Function) -> list[Function]:
        is_factory = function.name in _FACTORIES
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

    def virtual_methods(self, function: Function) -> list[Function]:
        record = self.types.of(libclang.semantic_parent(cursor_of(function)))
        own = trees.members(libclang.visit_methods, record.type) if record.kind == kinds.RECORD_TYPE else []
        return [self.function(method) for method in own if libclang.is_virtual(method)]

    def dimensions(self, function: Function) -> int | None:
        found = _DIMENSIONS.search(self.types.of(libclang.semantic_parent(cursor_of(function))).spelling)
        return int(found[1] or 1) if found else None

    def template_argument(self, function: Function, of_class: bool) -> TypeFacts | None:
        if of_class:
            first = next(iter(self.types.of(libclang.semantic_parent(cursor_of(function))).arguments), None)
        elif function.owner:
            # libclang has no template arguments for a method, but it prints them.
            printed = _FIRST_ARGUMENT.search(libclang.signature(cursor_of(function)).rpartition(function.name + "<")[2])
            return TypeFacts(printed[1], None) if printed else None
        else:
            written = libclang.template_argument_type(cursor_of(function), 0)
            first = self.types.info(written) if written.kind else None
        if first and first.kind == kinds.UNBOUNDED_ARRAY_TYPE:
            first = first.element
        return TypeFacts(first.name, first.bytes) if first else None


def _parameters_of(declaration: Cursor) -> list[Cursor]:
    if declaration.kind == kinds.FUNCTION_TEMPLATE:
        return [child for child in trees.direct_children(declaration) if child.kind == kinds.PARM_DECL]
    return [libclang.argument(declaration, index) for index in range(libclang.argument_count(declaration))]
