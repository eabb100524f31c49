"""Reads a function's contents when the IR asks for them."""

import re
from collections.abc import Hashable

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.aspect_types import AspectTypes
from sycl_lint.frontend.aspects import find_aspect_uses
from sycl_lint.frontend.declarations import Declarations
from sycl_lint.frontend.generics import Generics, varying_names
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.lowering import lower_body
from sycl_lint.frontend.requirements import function_requirements
from sycl_lint.frontend.scans import Scans
from sycl_lint.frontend.shapes import Shapes
from sycl_lint.frontend.translation import Translation
from sycl_lint.frontend.trees import cursor_of
from sycl_lint.ir.aspects import AspectUse, Instance
from sycl_lint.ir.functions import Function, Requirement, Summary
from sycl_lint.ir.imports import Imports
from sycl_lint.ir.nodes import Block
from sycl_lint.ir.types import Home, RecordType, TemplateArgument, Type
from sycl_lint.ir.variables import Variable
from sycl_lint.semantics.runtime import DEVICE_POLICY, holds_device
from sycl_lint.semantics.standard import Standard, element_type, standard_meaning

_FACTORY_DEPTH = 7  # std::make_shared builds its object six calls down


def is_defined(declaration: Cursor) -> bool:
    return bool(libclang.is_definition(declaration) or libclang.is_invalid(declaration))


class ClangFunctionReader:
    """The IR's `FunctionReader` for one parsed unit."""

    def __init__(self, translation: Translation, imports: Imports | None) -> None:
        self._imports = imports
        self.declarations = Declarations(translation, self)
        self.scans = Scans(self.declarations)
        self.aspect_types = AspectTypes(self.declarations)
        self._generics = Generics(self.declarations.types, self.declarations.ir_types)
        self._shapes = Shapes(self.declarations.types)
        self._searched: set[Function] = set()

    def is_relevant(self, function: Function) -> bool:
        if function.home is Home.BUILTIN or (function.home is Home.LIBRARY and not self.declarations.has_layer):
            return self.scans.is_worth_reading(function)
        return (
            function.is_lambda
            or self.declarations.relevance.holds(cursor_of(function))
            or self.scans.is_handed_callable(function)
            or any(
                self.declarations.types.of(each).referee.name == DEVICE_POLICY
                for each in trees.parameters_of(cursor_of(function))
            )
        )

    def generic_over(self, function: Function) -> frozenset[RecordType]:
        return self._generics.callables_of(cursor_of(function))

    def has_as_argument(self, function: Function, named: Function) -> bool:
        """libclang does not give an argument that is a function, but spells it in the unique name."""
        unique_name = libclang.text(libclang.usr(cursor_of(function)))
        return bool(re.search(rf"<#.*@F@{re.escape(named.name)}[<#]", unique_name))

    def varying_names(self, function: Function) -> set[str]:
        return varying_names(self.scans.of(function).root)

    def summary(self, function: Function) -> Summary:
        return imported[0] if (imported := self._imported(function)) else self.scans.of(function).summary

    def body(self, function: Function) -> Block:
        if imported := self._imported(function):
            return imported[1]
        return lower_body(self.declarations, self.scans.of(function))

    def _imported(self, function: Function) -> tuple[Summary, Block] | None:
        if not self._imports or function.home is not Home.PROJECT or function.is_pattern or function.is_defaulted:
            return None
        declaration = cursor_of(function)
        is_elsewhere = declaration.kind in kinds.FUNCTIONS and not is_defined(declaration)
        return self._imports.contents(function) if is_elsewhere and not function.is_declared_noreturn else None

    def aspect_uses(self, function: Function) -> list[AspectUse]:
        return find_aspect_uses(self.scans, self.aspect_types, function)

    def instance(self, function: Function) -> Instance:
        return self.aspect_types.instance(cursor_of(function))

    def requirements(self, function: Function) -> list[Requirement]:
        return function_requirements(self.declarations, function) if function.home is not Home.BUILTIN else []

    def parameters(self, function: Function) -> list[Variable]:
        return list(map(self.declarations.variable, trees.parameters_of(cursor_of(function))))

    def result(self, function: Function) -> Type:
        declaration = cursor_of(function)
        if declaration.kind in (kinds.VAR_DECL, kinds.FIELD_DECL):
            return self.declarations.ir_types.of(declaration)
        return self.declarations.ir_types.lower(self.declarations.types.info(libclang.result_type(declaration)))

    def record(self, function: Function) -> RecordType | None:
        owner = self.declarations.ir_types.of(libclang.semantic_parent(cursor_of(function))) if function.owner else None
        return owner if isinstance(owner, RecordType) else None

    def callbacks(self, function: Function) -> list[Function]:
        if standard_meaning(function) is Standard.APPEND and function.name.startswith("emplace"):
            return _constructor_from_device(function)
        is_factory = standard_meaning(function) is Standard.MAKE_OWNED
        if function in self._searched or function.owner == "function":
            return []
        if not (is_factory or self.scans.is_handed_callable(function)):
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
            if cursor.kind == kinds.LAMBDA_EXPR and (
                inner := self.declarations.call_operator(self.declarations.types.of(cursor))
            ):
                found += self._calls_back(cursor_of(inner), factory_depth)
            elif cursor.kind == kinds.CALL_EXPR and (called := libclang.referenced(cursor)).kind in kinds.FUNCTIONS:
                callee = self.declarations.function(called)
                if callee.home is not Home.BUILTIN:
                    if callee.is_constructor if factory_depth else callee.name == "operator()":
                        found.append(callee)
                elif factory_depth > 1 and libclang.template_of(called).kind == kinds.FUNCTION_TEMPLATE:
                    found += self._calls_back(called, factory_depth - 1)
                else:
                    found += callee.callbacks
        return found

    def template_arguments(self, function: Function) -> list[TemplateArgument]:
        return self.declarations.ir_types.template_arguments(cursor_of(function))

    def printed_arguments(self, function: Function) -> str:
        return trees.printed_arguments(libclang.signature(cursor_of(function)), function.name)

    def instantiation_shape(self, function: Function) -> Hashable:
        return self._shapes.of(cursor_of(function))


def _constructor_from_device(emplace: Function) -> list[Function]:
    """The containers have no bodies to show it. None if overloads make it unclear."""
    built, given = element_type(emplace.record), [holds_device(each.type) for each in emplace.parameters]
    if not any(given) or not isinstance(built, RecordType) or built.home is Home.BUILTIN:
        return []
    constructors = (method for method in built.methods if method.is_constructor)
    fitting = [each for each in constructors if [holds_device(p.type) for p in each.parameters] == given]
    return fitting if len(fitting) == 1 else []
