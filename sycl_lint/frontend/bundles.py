"""Traces a `sycl::kernel` back to the free function that it was taken from a bundle for."""

from collections.abc import Iterator

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.declarations import Declarations
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home
from sycl_lint.semantics.runtime import Runtime, runtime_meaning

_HANDLES = ("kernel", "kernel_id")
_DEEPEST_TRACE = 6


def function_behind(declarations: Declarations, kernel: Cursor) -> Function | None:
    """None if it comes from out of sight, or may be one of several."""
    found = set(_sources(declarations, kernel, _DEEPEST_TRACE))
    return found.pop() if len(found) == 1 else None


def _sources(declarations: Declarations, root: Cursor, depth: int) -> Iterator[Function | None]:
    for cursor in trees.descendants(root):
        is_use = cursor.kind in (kinds.CALL_EXPR, kinds.DECL_REF_EXPR)
        if not is_use or declarations.types.of(cursor).referee.sycl_name not in _HANDLES:
            continue
        named = libclang.referenced(cursor)
        function = declarations.function(named) if named.kind in kinds.FUNCTIONS else None
        if function and function.home is Home.BUILTIN:
            if runtime_meaning(function) is Runtime.NAME_KERNEL:
                yield from _named_in(declarations, named)
        elif depth and named.kind != kinds.PARM_DECL and not _is_assigned(declarations, named):
            yield from _sources(declarations, _with_tree(named), depth - 1)
        else:
            yield None


def _is_assigned(declarations: Declarations, variable: Cursor) -> bool:
    """Its initial value may not be the one that is launched."""
    scope = libclang.semantic_parent(variable)
    if variable.kind != kinds.VAR_DECL or scope.kind not in kinds.FUNCTIONS:
        return False
    calls = (each for each in trees.descendants(_with_tree(scope)) if each.kind == kinds.CALL_EXPR and each.children)
    targets = (trees.unwrap(each.children[0]) for each in calls if libclang.spelling(each) == "operator=")
    return any(libclang.referenced(target).declaration == variable.declaration for target in targets)


def _named_in(declarations: Declarations, instantiation: Cursor) -> Iterator[Function]:
    """The model's body names its template argument, which libclang does not give otherwise."""
    references = (each for each in trees.descendants(_with_tree(instantiation)) if each.kind == kinds.DECL_REF_EXPR)
    named = map(libclang.referenced, references)
    return (declarations.function(each) for each in named if each.kind == kinds.FUNCTION_DECL)


def _with_tree(declaration: Cursor) -> Cursor:
    definition: Cursor = libclang.definition(declaration)
    found = definition if definition.kind == declaration.kind else declaration
    trees.read_tree(found)
    return found
