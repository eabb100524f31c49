"""Reads required sizes: from the annotations that stand for attributes, and from the types of kernel properties."""

import re

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.declarations import Declarations
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.types import TypeInfo
from sycl_lint.ir.functions import Function, Requirement
from sycl_lint.ir.types import Home

_PROPERTY = re.compile(r"\b(sub_group_size|work_group_size)_value<([\d\sULul,]+)>")
_FREE_FUNCTION = re.compile(r"\b(nd_range|single_task)_kernel_")
_DEEPEST_PROPERTY = 4


def function_requirements(declarations: Declarations, function: Function) -> list[Requirement]:
    declaration = trees.cursor_of(function)
    found = []
    for kind, annotation in trees.annotations_of(declaration):
        trees.read_tree(annotation)
        arguments = trees.operands(annotation)
        if not arguments:
            continue
        if kind == "property":
            found += property_requirements(declarations, declarations.types.of(arguments[0]), arguments[0])
            if _FREE_FUNCTION.search(declarations.types.of(arguments[0]).spelling):
                found.append(Requirement("free_function", (), arguments[0]))
        elif kind == "work_group_size":
            found.append(Requirement(kind, _values(arguments), arguments[0], annotation))
        elif kind in ("sub_group_size", "unknown_spelling"):
            size = arguments[1 if kind == "sub_group_size" else 0]  # after the prelude's mark
            found.append(Requirement(kind, _values([size]), trees.unwrap(size), annotation))
    if function.is_call_operator and not function.is_lambda:
        for getter in declarations.types.of(libclang.semantic_parent(declaration)).methods_named("get"):
            if any(p.class_name == "properties_tag" for p in declarations.function(getter).parameters):
                result = declarations.types.info(libclang.result_type(getter))
                found += property_requirements(declarations, result, trees.cursor_of(declarations.function(getter)))
    return found


def property_requirements(declarations: Declarations, properties: TypeInfo, source: Cursor) -> list[Requirement]:
    """`source` is the expression or function that yields the properties."""
    properties = properties.referee
    if properties.home is not Home.BUILTIN or properties.name == "launch_config":
        return []
    return [
        Requirement(
            found[1],
            tuple(map(int, re.findall(r"\d+", found[2]))),
            _where_written(declarations, source, f"{found[1]}_value", _DEEPEST_PROPERTY) or source,
        )
        for found in _PROPERTY.finditer(properties.spelling)
    ]


def _values(arguments: list[Cursor]) -> tuple[int, ...]:
    values = [libclang.integer_value(argument) for argument in arguments]
    return tuple(value for value in values if value is not None) if None not in values else ()


def _where_written(declarations: Declarations, source: Cursor, property_class: str, depth: int) -> Cursor | None:
    """The `sub_group_size<N>` itself, followed through the user's variables and functions."""
    if not hasattr(source, "children"):
        trees.read_tree(source)
    for cursor in trees.descendants(source):
        if cursor.kind != kinds.DECL_REF_EXPR or property_class not in declarations.types.of(cursor).spelling:
            continue
        named = libclang.referenced(cursor)
        if declarations.translation.home(named) is Home.BUILTIN:
            if declarations.types.of(cursor).name == property_class:
                return cursor
        elif depth and (found := _where_written(declarations, named, property_class, depth - 1)):
            return found
    return None
