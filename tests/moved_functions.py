"""Spreads one C++ file over a header and several source files, as the same program.

The header gets the types, macros, templates and constants, and a declaration of each function and variable that can
move. Each of those is defined in one of the source files. Every file has the original's lines, blank where the code
went elsewhere, below one line of its own.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from sycl_lint.source.tokens import syntax_tree

HEADER = "declarations.hpp"
_CLASSES = ("struct_specifier", "class_specifier")
_BODIES = ("field_initializer_list", "compound_statement", "try_statement")
_CONDITIONALS = ("preproc_if", "preproc_ifdef", "preproc_elif", "preproc_else")
_LAUNCH = re.compile(rb"\b(parallel_for\w*|single_task)\b")
_HOST_ONLY = re.compile(rb"(sycl::|(?<!::))\b(queue|handler|submit|parallel_for|single_task)\b")
_ONLY_IN_KERNELS = re.compile(rb"\b(nd_item|h_item|item|id|group|sub_group)\b")
_MISREAD = re.compile(rb"\[\[.*?\]\]|\bSYCL_EXTERNAL\b|\bSYCL_EXT_ONEAPI_FUNCTION_PROPERTY\(\(.*?\)\)")
_ORDERED = re.compile(rb"#\s*undef|[Pp]ragma\W+(clang|GCC) diagnostic|sycl-lint: *\w+-(file|begin)")
_STATEMENTS_IN_A_MACRO = re.compile(rb"(?m)(?<=^  )([A-Z_]+\()(.*;.*)(?=\);)")
_DIRECTIVE = re.compile(rb"(?:\\\n|.)*")
_WORD = re.compile(rb"[A-Za-z_]\w*")


class CannotSpreadError(Exception):
    """Gives the reason."""


class Edit(NamedTuple):
    start: int
    end: int
    text: bytes = b""


class Definition(NamedTuple):
    name: bytes
    start: int
    end: int
    in_header: list[Edit]
    """Leave a declaration."""
    in_source: list[Edit]


def original_line(line: int) -> int:
    return line - 1


class Program:
    def __init__(self, text: bytes) -> None:
        self._text = text
        if _ORDERED.search(text):
            raise CannotSpreadError("a directive covers a part of the file, whatever functions are there")
        self._plain = _MISREAD.sub(lambda attribute: _blank(attribute[0]), text)
        self._plain = _STATEMENTS_IN_A_MACRO.sub(lambda call: call[1] + _blank(call[2]), self._plain)
        root = syntax_tree(self._plain).root_node
        self._device_names = _device_names(root, [call[2] for call in _STATEMENTS_IN_A_MACRO.finditer(text)])
        self.definitions: list[Definition] = []
        self._header_edits: list[Edit] = []
        self._shared_edits: list[Edit] = []
        self._frames: list[tuple[int, int]] = []
        """The openings and ends of namespaces and `#if`s, which every file repeats."""
        self._read_scope(root.children)

    def has_references(self) -> bool:
        """Some definition names another."""
        words = {each.name: set(_WORD.findall(self._text, each.start, each.end)) for each in self.definitions}
        return any(used & (words.keys() - {name}) for name, used in words.items())

    def spread(self, homes: Sequence[str]) -> dict[str, bytes]:
        """The files, given the name of a source file for each definition."""
        edits = [*self._shared_edits, *self._header_edits, *(e for each in self.definitions for e in each.in_header)]
        files = {HEADER: b"#pragma once\n" + _edited(self._text, edits)}
        for home in sorted(set(homes)):
            own = [each for each, its_home in zip(self.definitions, homes, strict=True) if its_home == home]
            kept = bytearray(_blank(self._text))
            for start, end in (*self._frames, *((each.start, each.end) for each in own)):
                kept[start:end] = self._text[start:end]
            edits = [*self._shared_edits, *(edit for each in own for edit in each.in_source)]
            files[home] = f'#include "{HEADER}"\n'.encode() + _edited(bytes(kept), edits)
        return files

    def _read_scope(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            if _is_misread(node):
                raise CannotSpreadError(f"tree-sitter misreads the declaration on line {node.start_point.row + 1}")
            if node.type == "namespace_definition":
                self._read_namespace(node)
            elif node.type in _CONDITIONALS:
                self._read_conditional(node)
            elif node.type == "function_definition":
                self._read_function(node)
            elif node.type == "declaration":
                self._read_declaration(node)
            elif node.type in _CLASSES:
                self._read_class(node)
            elif node.type == "template_declaration":
                self._read_template(node)
            elif node.type in ("template_instantiation", "expression_statement") and node.text != b";":
                self._move_whole(node)

    def _read_namespace(self, node: Node) -> None:
        body = node.child_by_field_name("body")
        self._frames += [(node.start_byte, body.start_byte + 1), (body.end_byte - 1, body.end_byte)]
        if not node.child_by_field_name("name"):
            self._shared_edits.append(Edit(node.start_byte, body.start_byte, b"inline namespace unnamed "))
        self._read_scope(body.children)

    def _read_conditional(self, node: Node) -> None:
        end = _DIRECTIVE.match(self._text, node.start_byte).end()
        self._frames.append((node.start_byte, end))
        self._frames += [(each.start_byte, each.end_byte) for each in node.children if each.type == "#endif"]
        self._read_scope([each for each in node.children if each.start_byte >= end])

    def _read_template(self, node: Node) -> None:
        declared = node.children[-1]
        if declared.type == "function_definition" and not node.child_by_field_name("parameters").named_children:
            self._keep_inline(declared)
        elif declared.type == "function_definition":
            self._header_edits += _without(declared, b"static")

    def _read_declaration(self, node: Node) -> None:
        declarators = node.children_by_field_name("declarator")
        if _words(node) & {b"extern", b"const", b"constexpr"} and not _signature(node):
            return
        if _signature(node) and not _is_variable(node):
            self._header_edits += [*_without(node, b"static", b"inline"), *self._external(node)]
        elif _has_unspelt_type(node) or _is_computed(node):
            self._keep_inline(node)
        elif b"inline" not in _words(node):
            initialised = (each for each in declarators if each.type in ("init_declarator", "function_declarator"))
            values = [Edit(each.children[0].end_byte, each.end_byte) for each in initialised]
            public = _without(node, b"static")
            declaration = [*public, *values, _before(node, b"extern ")] if b"::" not in _name(node) else None
            self._move(node, declaration, public)

    def _read_class(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if not name or not body:
            return
        members = (each for each in body.children if each.type == "function_definition")
        for member in members:
            return_type = member.child_by_field_name("type")
            # Outside the class, a return type could not name one of the class's own types.
            if (
                _can_move(member)
                and not _is_misread(member)
                and not (return_type and set(_WORD.findall(return_type.text)) & _own_types(body))
            ):
                signature = _signature(member)
                virtual = [_cut(each) for each in signature.children if each.type == "virtual_specifier"]
                specifiers = _without(member, b"static", b"inline", b"virtual", b"explicit")
                edits = [*specifiers, *virtual, *_default_values(member), _before(signature, name.text + b"::")]
                self._move(member, [*_without(member, b"inline"), *self._prototype(member)], edits)

    def _read_function(self, node: Node) -> None:
        if not node.child_by_field_name("type") or b"::" in _name(node) or _name(node) == b"main":
            # A member that its class declares, or a test that a macro defines.
            self._move_whole(node)
        elif _can_move(node) and not self._is_kernel(node):
            public = _without(node, b"static", b"inline")
            self._move(node, [*public, *self._prototype(node)], [*public, *_default_values(node)])
        else:
            self._keep_inline(node)

    def _is_kernel(self, function: Node) -> bool:
        """A function that is itself a kernel must be defined in the file that launches it."""
        return b"SYCL_EXT_ONEAPI_FUNCTION_PROPERTY" in self._text[self._start(function) : function.start_byte]

    def _keep_inline(self, node: Node) -> None:
        self._header_edits += _without(node, b"static")
        if b"inline" not in _words(node):
            self._header_edits.append(_before(node.child_by_field_name("type"), b"inline "))

    def _move_whole(self, node: Node) -> None:
        self._move(node, None, [])

    def _move(self, node: Node, declaration: list[Edit] | None, in_source: list[Edit]) -> None:
        above, end = _with_comments(node)
        start = min(above, self._start(node))
        comments = [Edit(start, self._start(node)), Edit(node.end_byte, end)]
        in_header = [Edit(start, end)] if declaration is None else [*declaration, *comments]
        self.definitions.append(Definition(_name(node), start, end, in_header, in_source + self._external(node)))

    def _prototype(self, node: Node) -> list[Edit]:
        body = next(each for each in node.children if each.type in _BODIES)
        return [Edit(body.start_byte, node.end_byte, b";"), *self._external(node)]

    def _start(self, node: Node) -> int:
        """With the attributes that tree-sitter was not shown."""
        gap = len(self._plain[: node.start_byte].rstrip())
        return node.start_byte - len(self._text[gap : node.start_byte].lstrip())

    def _external(self, node: Node) -> list[Edit]:
        needed = _signature(node) and _name(node) in self._device_names and not _HOST_ONLY.search(node.text)
        marked = b"SYCL_EXTERNAL" in self._text[self._start(node) : node.end_byte]
        return [_before(node, b"SYCL_EXTERNAL ")] if needed and not marked else []


def _is_misread(node: Node) -> bool:
    """Outside a body, which moves whole. That happens where a macro stands for a specifier."""
    if node.type not in ("function_definition", "declaration"):
        return node.is_error
    return any(each.has_error for each in node.children if each.type not in ("compound_statement", "init_declarator"))


def _can_move(function: Node) -> bool:
    """Callers need the body of a function that is constexpr, has a deduced type, or is a template by its `auto`."""
    signature = _signature(function)
    if not signature or not any(each.type in _BODIES for each in function.children):
        return False
    generic = b"auto" in _WORD.findall(signature.child_by_field_name("parameters").text)
    return not (_words(function) & {b"constexpr", b"consteval"} or _is_deduced(function) or generic)


def _is_deduced(node: Node) -> bool:
    kind = node.child_by_field_name("type")
    return kind is not None and kind.type == "placeholder_type_specifier"


def _has_unspelt_type(variable: Node) -> bool:
    """An `extern` declaration could not repeat it."""
    defines_class = variable.child_by_field_name("type").child_by_field_name("body") is not None
    return _is_deduced(variable) or defines_class or b"[]" in variable.text


def _is_computed(variable: Node) -> bool:
    """Its initializer runs code, and files are initialised in no fixed order."""
    return bool(re.search(rb"=.*[({]", variable.text, re.DOTALL))


def _is_variable(declaration: Node) -> bool:
    """tree-sitter reads `sycl::queue q(sycl::gpu_selector_v);` and a pointer to a function as prototypes."""
    signature = _signature(declaration)
    return signature.children[0].type == "parenthesized_declarator" or b"selector_v" in signature.text


def _declarators(node: Node) -> Iterator[Node]:
    inner = node.child_by_field_name("declarator")
    while inner:
        yield inner
        inner = (
            inner.named_children[0] if inner.type == "reference_declarator" else inner.child_by_field_name("declarator")
        )


def _signature(node: Node) -> Node | None:
    return next((each for each in _declarators(node) if each.type == "function_declarator"), None)


def _name(node: Node) -> bytes:
    return [node, *_declarators(node)][-1].text


def _words(node: Node) -> set[bytes]:
    return {each.text for each in node.children}


def _own_types(body: Node) -> set[bytes]:
    declared = (each.child_by_field_name("type") or each for each in body.children)
    return {
        name.text
        for each in declared
        if each.type != "qualified_identifier" and (name := each.child_by_field_name("name"))
    }


def _default_values(function: Node) -> list[Edit]:
    parameters = _signature(function).child_by_field_name("parameters").children
    signs = ((sign, each) for each in parameters for sign in each.children if sign.type == "=")
    return [Edit(sign.start_byte, parameter.end_byte) for sign, parameter in signs]


def _with_comments(node: Node) -> tuple[int, int]:
    """The comments right above and beside it go with it, since they may be directives."""
    first, after = node, node.next_sibling
    while (
        (above := first.prev_sibling) and above.type == "comment" and above.end_point.row + 1 == first.start_point.row
    ):
        if above.prev_sibling and above.prev_sibling.end_point.row == above.start_point.row:
            break
        first = above
    beside = after and after.type == "comment" and after.start_point.row == node.end_point.row
    return first.start_byte, (after if beside else node).end_byte


def _device_names(root: Node, macro_arguments: list[bytes]) -> set[bytes]:
    """The names that kernels lead to, through functions, macros and template arguments."""
    bodies = (each for each in macro_arguments if not _HOST_ONLY.search(each))
    names = {b"operator()", *_WORD.findall(b" ".join(bodies))}
    uses: dict[bytes, set[bytes]] = {}
    for node in _descendants(root):
        if node.type in ("function_definition", "preproc_def", "preproc_function_def"):
            name = _name(node) if node.type == "function_definition" else node.child_by_field_name("name").text
            uses.setdefault(name, set()).update(() if _HOST_ONLY.search(node.text) else _WORD.findall(node.text))
        elif node.type == "template_argument_list" or (node.type == "lambda_expression" and _is_kernel(node)):
            names.update(_WORD.findall(node.text))
    while more := {used for name in names for used in uses.get(name, ())} - names:
        names |= more
    return names


def _is_kernel(closure: Node) -> bool:
    parameters = closure.child_by_field_name("declarator")
    if parameters and _ONLY_IN_KERNELS.search(parameters.text):
        return True
    return closure.parent.type == "argument_list" and bool(_LAUNCH.search(closure.parent.parent.children[0].text))


def _descendants(node: Node) -> Iterator[Node]:
    for child in node.children:
        yield child
        yield from _descendants(child)


def _without(node: Node, *keywords: bytes) -> list[Edit]:
    return [_cut(each) for each in node.children if each.text in keywords]


def _cut(node: Node) -> Edit:
    return Edit(node.start_byte, node.end_byte)


def _before(node: Node, text: bytes) -> Edit:
    return Edit(node.start_byte, node.start_byte, text)


def _blank(text: bytes) -> bytes:
    return re.sub(rb"[^\n]", b" ", text)


def _edited(text: bytes, edits: Sequence[Edit]) -> bytes:
    """No line moves."""
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2], reverse=True):
        text = text[:start] + replacement + b"\n" * text.count(b"\n", start, end) + text[end:]
    return re.sub(rb"(?m) +$", b"", text)
