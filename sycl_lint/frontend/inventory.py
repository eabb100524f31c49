"""Lists the definitions in the user's files: functions, their instantiations, templates and global objects."""

from typing import NamedTuple

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.translation import Translation
from sycl_lint.ir.types import Home

_SCOPES = kinds.RECORDS | {kinds.NAMESPACE, kinds.LINKAGE_SPEC, kinds.UNEXPOSED_DECL, kinds.FRIEND_DECL}


class Inventory(NamedTuple):
    functions: list[Cursor]
    """Instantiations among them."""
    templates: list[Cursor]
    """Function templates, and the methods of class templates."""
    globals: list[Cursor]


def take_inventory(translation: Translation, home: Home = Home.PROJECT) -> Inventory:
    inventory = Inventory([], [], [])

    def visit(members: list[Cursor], in_template: bool) -> None:
        for cursor in members:
            kind = cursor.kind
            is_function = kind in kinds.FUNCTIONS or kind == kinds.FUNCTION_TEMPLATE
            if not (is_function or kind in _SCOPES or kind in kinds.CLASS_PATTERNS or kind == kinds.VAR_DECL):
                continue
            if translation.home(cursor) is not home:
                continue
            if kind == kinds.VAR_DECL:
                inventory.globals.extend([] if in_template else [cursor])
            elif not is_function:
                visit(trees.direct_children(cursor), in_template or kind in kinds.CLASS_PATTERNS)
            elif in_template or kind == kinds.FUNCTION_TEMPLATE or is_pattern(cursor):
                inventory.templates.append(cursor)
            elif libclang.is_definition(cursor) or libclang.is_invalid(cursor):
                inventory.functions.append(cursor)

    visit(translation.top_level, False)
    return inventory


def is_pattern(scope: Cursor) -> bool:
    while scope.kind < kinds.TYPE_REF and scope.kind != kinds.NAMESPACE:
        if scope.kind in kinds.CLASS_PATTERNS or scope.kind == kinds.FUNCTION_TEMPLATE:
            return True
        scope = libclang.semantic_parent(scope)
    return False


def is_instantiation(declaration: Cursor) -> bool:
    return bool(libclang.template_of(declaration).kind < kinds.TYPE_REF)
