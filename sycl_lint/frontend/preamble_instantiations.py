"""Finds again the functions that were instantiated within a preamble, as for a constant or a deduced return type.

Clang lists them only when it builds the preamble, so each is recorded with a declaration that leads to it.
"""

from collections.abc import Collection, Iterator, Sequence

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.preambles import Instantiations

_SCOPES = kinds.RECORDS | {kinds.NAMESPACE, kinds.LINKAGE_SPEC}
_MAY_NAME_FUNCTION = frozenset({kinds.DECL_REF_EXPR, kinds.MEMBER_REF_EXPR, kinds.CALL_EXPR})


def record_uses(instantiated: Sequence[Cursor], declarations: list[Cursor]) -> list[Instantiations] | None:
    """None if no declaration leads to one of them, as after an explicit instantiation."""
    left, found = dict.fromkeys(map(_name, instantiated)), []
    for position, user in _users(declarations, ()) if left else ():
        if used := _used_by(user, left):
            found.append(Instantiations(position, tuple(name for name in left if name in used)))
            if not (left := {name: None for name in left if name not in used}):
                break
    return None if left else found


def with_instantiations(declarations: list[Cursor], recorded: Sequence[Instantiations]) -> list[Cursor] | None:
    """Each stands above the outermost declaration that needs it. None if one is not found."""
    listed = list(declarations)
    for (outermost, *inner), names in reversed(recorded):
        user = declarations[outermost]
        for position in inner:
            user = trees.direct_children(user)[position]
        if len(used := _used_by(user, names)) < len(names):
            return None
        listed[outermost:outermost] = map(used.__getitem__, names)
    return listed


def _users(declarations: list[Cursor], scope: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], Cursor]]:
    for position, each in enumerate(declarations):
        if each.kind in _SCOPES:
            yield from _users(trees.direct_children(each), (*scope, position))
        elif each.kind != kinds.FUNCTION_TEMPLATE and each.kind not in kinds.CLASS_PATTERNS:
            yield (*scope, position), each


def _used_by(user: Cursor, names: Collection[str]) -> dict[str, Cursor]:
    """Also through each other."""
    found: dict[str, Cursor] = {}
    seen: set[int] = set()
    for cursor in (pending := [user]):
        pending += trees.direct_children(cursor)
        named = libclang.referenced(cursor) if cursor.kind in _MAY_NAME_FUNCTION else None
        if named and named.kind in kinds.FUNCTIONS and named.declaration not in seen:
            seen.add(named.declaration)
            if (name := _name(named)) in names:
                found[name] = libclang.definition(named)
                pending.append(found[name])
    return found


def _name(function: Cursor) -> str:
    return libclang.text(libclang.usr(function))
