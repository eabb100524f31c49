"""The calls and function declarations in a file's text. Unlike Clang, tree-sitter drops nothing for an unknown name."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from sycl_lint.source.text import Extent, SourceText, blank
from sycl_lint.source.tokens import syntax_tree

if TYPE_CHECKING:
    from tree_sitter import Node

_BY_VALUE = re.compile(rb"\[\s*=")
_LAST_PART = {
    "qualified_identifier": "name",
    "template_function": "name",
    "template_type": "name",
    "template_method": "name",
    "field_expression": "field",
}
_BODIES = ("compound_statement", "field_declaration_list", "declaration_list")


class WrittenCall(NamedTuple):
    """Of a function, a constructor or a macro."""

    name: bytes
    name_start: int
    extent: Extent
    arguments: Extent
    is_member: bool
    takes_closure: bool
    """An argument is a lambda that captures by value, as a kernel must."""


class Declared(NamedTuple):
    name: bytes
    body: Extent | None


class Census(NamedTuple):
    calls: list[WrittenCall]
    functions: list[Declared]


def take_census(text: SourceText, skipped: Iterable[range]) -> Census:
    """Of the code that the preprocessor kept."""
    code = bytearray(text.code)
    for part in (*skipped, *(range(each.start, each.end) for each in text.directives)):
        code[part.start : part.stop] = blank(text.code[part.start : part.stop])
    census = Census([], [])
    for node, in_function in _nodes(syntax_tree(bytes(code)).root_node):
        if node.type == "call_expression":
            census.calls.extend(_call(text, node))
        elif node.type == "declaration" and in_function:
            census.calls.extend(_construction(text, node))
        elif node.type == "function_declarator" and not in_function:
            census.functions.extend(_declared(text, node))
    return census


def _nodes(root: "Node") -> Iterator[tuple["Node", bool]]:
    pending = [(root, False)]
    while pending:
        node, in_function = pending.pop()
        yield node, in_function
        in_function = node.type == "compound_statement" if node.type in _BODIES else in_function
        pending += ((child, in_function) for child in reversed(node.named_children))


def _call(text: SourceText, node: "Node") -> Iterator[WrittenCall]:
    callee, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    if callee and arguments and (name := _name_in(callee)):
        lambdas = (each for each in arguments.named_children if each.type == "lambda_expression")
        yield WrittenCall(
            _extent(text, name).code,
            name.start_byte,
            _extent(text, node),
            _extent(text, arguments),
            is_member=callee.type == "field_expression",
            takes_closure=any(_BY_VALUE.match(text.code, each.start_byte) for each in lambdas),
        )


def _construction(text: SourceText, node: "Node") -> Iterator[WrittenCall]:
    """With only names for arguments, it reads like the declaration of a function."""
    name = _name_in(node.child_by_field_name("type"))
    for declarator in node.children_by_field_name("declarator"):
        arguments = declarator.child_by_field_name("value") or declarator.child_by_field_name("parameters")
        if name and arguments and arguments.type.endswith("_list"):
            whole, given = _extent(text, node), _extent(text, arguments)
            yield WrittenCall(
                _extent(text, name).code, name.start_byte, whole, given, is_member=False, takes_closure=False
            )


def _declared(text: SourceText, node: "Node") -> Iterator[Declared]:
    holder = node.parent
    while holder and holder.type.endswith("_declarator"):
        holder = holder.parent
    body = holder.child_by_field_name("body") if holder else None
    if name := _name_in(node.child_by_field_name("declarator")):
        yield Declared(_extent(text, name).code, _extent(text, body) if body else None)


def _name_in(node: "Node | None") -> "Node | None":
    """Without its scope, object and template arguments."""
    while node and node.type not in ("identifier", "field_identifier", "type_identifier"):
        if node.type == "dependent_name":
            node = node.named_child(0)
        else:
            node = node.child_by_field_name(_LAST_PART[node.type]) if node.type in _LAST_PART else None
    return node


def _extent(text: SourceText, node: "Node") -> Extent:
    return Extent(text, node.start_byte, node.end_byte)
