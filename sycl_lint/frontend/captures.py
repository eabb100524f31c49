"""Finds what a lambda captures. libclang leaves a capture by reference out of its tree, unless it is written."""

from collections.abc import Iterator
from typing import NamedTuple

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.types import Types


class Capture(NamedTuple):
    variable: Cursor
    is_by_reference: bool
    has_initializer: bool = False


def captures_of(types: Types, expression: Cursor) -> list[Capture]:
    found: dict[int, Capture] = {}
    for child in expression.children:
        while child.kind in (kinds.UNEXPOSED_EXPR, kinds.CALL_EXPR) and child.children:
            child = child.children[0]  # the copy of a captured object
        if child.kind not in (kinds.VARIABLE_REF, kinds.DECL_REF_EXPR):
            continue
        named = libclang.referenced(child)
        earlier = found.get(named.declaration)
        if named.kind not in kinds.CAPTURABLE or (earlier and earlier.has_initializer):
            continue
        is_written = child.kind == kinds.VARIABLE_REF
        if is_written and libclang.location_of(child).raw == libclang.location_of(named).raw:
            found[named.declaration] = Capture(named, types.of(named).kind == kinds.LVALUE_REFERENCE_TYPE, True)
        elif is_written or earlier or not any(each.has_initializer for each in found.values()):
            # A written capture that is a copy comes a second time, as the source of the copy.
            found[named.declaration] = Capture(named, is_written)
    has_initializers = any(each.has_initializer for each in found.values())
    if has_initializers:
        return _with_initializers(types, expression, found)
    for named in _variables_used_by(types, expression) if _captures_by_reference(types, expression) else ():
        found.setdefault(named.declaration, Capture(named, True))
    return list(found.values())


def _with_initializers(types: Types, expression: Cursor, written: dict[int, Capture]) -> list[Capture]:
    """What an initializer names looks like the source of a copy, so the closure's fields tell how each is captured."""
    is_reference = {
        libclang.location_of(field).raw: types.of(field).kind == kinds.LVALUE_REFERENCE_TYPE
        for field in types.of(expression).fields
    }
    found = {}
    for child in (child for child in expression.children if child.kind == kinds.VARIABLE_REF):
        capture = written.get(libclang.referenced(child).declaration)
        if capture:
            by_reference = is_reference.pop(libclang.location_of(child).raw, capture.is_by_reference)
            found[capture.variable.declaration] = capture._replace(is_by_reference=by_reference)
    for named in _variables_used_by(types, expression) if is_reference else ():
        found.setdefault(named.declaration, Capture(named, any(is_reference.values())))
    return list(found.values())


def _captures_by_reference(types: Types, expression: Cursor) -> bool:
    return any(types.of(field).kind == kinds.LVALUE_REFERENCE_TYPE for field in types.of(expression).fields)


def _variables_used_by(types: Types, expression: Cursor) -> Iterator[Cursor]:
    """Those that the lambda's body names and does not declare."""
    children = trees.direct_children(expression)
    declared = {child.declaration for child in children if child.kind == kinds.PARM_DECL}
    for body in (child for child in children if child.kind == kinds.COMPOUND_STMT):
        trees.read_tree(body)
        for cursor in trees.descendants(body):
            if cursor.kind in kinds.CAPTURABLE:
                declared.add(cursor.declaration)
            else:
                yield from (each for each in _named_by(types, cursor) if each.declaration not in declared)


def _named_by(types: Types, cursor: Cursor) -> Iterator[Cursor]:
    if cursor.kind in (kinds.DECL_REF_EXPR, kinds.VARIABLE_REF):
        if (named := libclang.referenced(cursor)).kind in kinds.CAPTURABLE:
            yield named
    # Inside a generic lambda, another has no captures yet.
    elif cursor.kind == kinds.LAMBDA_EXPR and (not types.of(cursor).fields or _captures_by_reference(types, cursor)):
        yield from _variables_used_by(types, cursor)
