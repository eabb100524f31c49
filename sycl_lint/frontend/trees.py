"""Clang's syntax tree as linked cursors, and the layout of the nodes whose children vary."""

from collections.abc import Iterator
from typing import Any, NamedTuple, cast

from sycl_lint.frontend import kinds, libclang
from sycl_lint.frontend.libclang import CONTINUE, RECURSE, ClangType, Cursor
from sycl_lint.ir.functions import Function
from sycl_lint.source.text import closing_bracket

_NOISE = frozenset({kinds.TYPE_REF, kinds.TEMPLATE_REF, kinds.NAMESPACE_REF})
_DIRECTIVES = frozenset(range(500, 504))
"""And uses of macros. A unit has more of them than of declarations."""
_NOT_CODE = kinds.RECORDS | {kinds.SIZEOF_EXPR, kinds.TYPEDEF_DECL, kinds.TYPE_ALIAS_DECL, kinds.STATIC_ASSERT}
_WRAPPERS = frozenset({kinds.UNEXPOSED_EXPR, kinds.PAREN_EXPR})
_AROUND_FUNCTION_NAME = _WRAPPERS | {kinds.DECL_REF_EXPR, kinds.UNARY_OPERATOR}
_ANGLES_AS_BRACKETS = bytes.maketrans(b"<>", b"[]")


def cursor_of(function: Function) -> Cursor:
    return cast(Cursor, function.origin)


class _Builder:
    """libclang's visitor, made once: making one costs as much as ten nodes."""

    last_lambda: Cursor

    def __init__(self) -> None:
        parents: dict[int, Cursor] = {}
        noise, not_code, lambda_kind, compound_kind = _NOISE, _NOT_CODE, kinds.LAMBDA_EXPR, kinds.COMPOUND_STMT
        no_children: list[Cursor] = []  # Nearly half of all cursors share it.

        def visit(cursor: Cursor, parent: Cursor, _: None) -> int:
            kind = cursor.kind
            if kind in noise:
                return CONTINUE
            parent_kind = parent.kind
            if kind == compound_kind and parent_kind == lambda_kind:
                return CONTINUE
            # The parts of a capture's initializer have a parent that is itself never visited.
            owner = parents.get(parent.statement if parent_kind >= 100 else parent.declaration) or self.last_lambda
            if owner.children:
                owner.children.append(cursor)
            else:
                owner.children = [cursor]
            cursor.children = no_children
            if kind in not_code:
                return CONTINUE
            if kind == lambda_kind:
                self.last_lambda = cursor
            parents[cursor.statement if kind >= 100 else cursor.declaration] = cursor
            return RECURSE

        self.parents, self.visitor = parents, libclang.CursorVisitor(visit)
        self.forget()

    def forget(self) -> None:
        """One cursor would keep the whole unit alive."""
        self.parents.clear()
        self.last_lambda = Cursor()
        self.last_lambda.children = []


_BUILDER = _Builder()


def read_tree(root: Cursor) -> int:
    """Sets `children` on `root` and all below it, and returns their number. A lambda's body is its own tree."""
    root.children = []
    _BUILDER.parents[root.statement if root.kind >= 100 else root.declaration] = root
    libclang.visit_children(root, _BUILDER.visitor, None)
    count = len(_BUILDER.parents)
    _BUILDER.forget()
    return count


def _note_child(cursor: Cursor, _parent: Cursor, found: list[Cursor]) -> int:
    if cursor.kind not in _DIRECTIVES:
        found.append(cursor)
    return CONTINUE


_NOTE_CHILD = libclang.ChildVisitor(_note_child)


def direct_children(parent: Cursor) -> list[Cursor]:
    found: list[Cursor] = []
    libclang.list_children(parent, _NOTE_CHILD, found)
    return found


def _collect(cursor: Cursor, found: list[Cursor]) -> int:
    found.append(cursor)
    return CONTINUE


_COLLECT = libclang.MemberVisitor(_collect)


def members(visit: Any, record: ClangType) -> list[Cursor]:
    """Methods, fields or bases, by libclang's visitor for them. Unlike children, they exist in instantiations too."""
    found: list[Cursor] = []
    visit(record, _COLLECT, found)
    return found


def descendants(root: Cursor) -> Iterator[Cursor]:
    pending = [root]
    while pending:
        cursor = pending.pop()
        yield cursor
        pending += reversed(cursor.children)


def operands(cursor: Cursor) -> list[Cursor]:
    return [child for child in cursor.children if 100 <= child.kind < 200]


def unwrap(cursor: Cursor) -> Cursor:
    """Looks through parentheses and implicit conversions."""
    while cursor.kind in _WRAPPERS and len(cursor.children) == 1:
        cursor = cursor.children[0]
    return cursor


def initial_value(variable: Cursor) -> Cursor | None:
    """Array bounds and `decltype` operands are children too, so Clang is asked whether there is an initializer."""
    values = operands(variable)
    if not values:
        return None
    if variable.kind == kinds.VAR_DECL:
        return values[-1] if libclang.initializer(variable).kind in kinds.EXPRESSIONS else None
    return values[-1] if any(mark in libclang.signature(variable) for mark in "={") else None


def annotations_of(declaration: Cursor) -> list[tuple[str, Cursor]]:
    if not libclang.has_attributes(declaration):
        return []
    found = [child for child in direct_children(declaration) if child.kind == kinds.ANNOTATE_ATTR]
    return [(libclang.spelling(annotation), annotation) for annotation in found]


def parameters_of(declaration: Cursor) -> list[Cursor]:
    if declaration.kind == kinds.FUNCTION_TEMPLATE:
        return [child for child in direct_children(declaration) if child.kind == kinds.PARM_DECL]
    return [libclang.argument(declaration, index) for index in range(libclang.argument_count(declaration))]


def printed_arguments(signature: str, name: str) -> str:
    """The template arguments after the last `name` in a printed declaration, without the angle brackets."""
    data = signature.encode(errors="replace")
    start = data.rfind(name.encode(errors="replace") + b"<")
    if start < 0:
        return ""
    opening = data.index(b"<", start)
    return data[opening + 1 : closing_bracket(data.translate(_ANGLES_AS_BRACKETS), opening) - 1].decode()


def substituted_argument(reference: Cursor, named: Cursor) -> Cursor | None:
    """What stands for a template's parameter in an instantiation. `named` is what libclang says that it refers to."""
    is_substitution = reference.kind == kinds.DECL_REF_EXPR and named.kind >= kinds.TYPE_REF
    return reference.children[0] if is_substitution and len(reference.children) == 1 else None


def callee_of(call: Cursor) -> Cursor:
    """Also where it is called through a template's parameter."""
    called: Cursor = libclang.referenced(call)
    if called.kind < kinds.TYPE_REF or not call.children:
        return called
    head = call.children[0]
    while len(head.children) == 1 and head.kind in _AROUND_FUNCTION_NAME:
        if head.kind == kinds.DECL_REF_EXPR and libclang.referenced(head).kind in kinds.FUNCTIONS:
            break
        head = head.children[0]
    named: Cursor = libclang.referenced(head) if head.kind == kinds.DECL_REF_EXPR else called
    return named if named.kind in kinds.FUNCTIONS and libclang.argument_count(call) < len(call.children) else called


def _is_test(cursor: Cursor) -> bool:
    return cursor.kind in kinds.EXPRESSIONS and libclang.canonical_type(libclang.type_of(cursor)).kind in (
        kinds.BOOL_TYPE,
        kinds.DEPENDENT_TYPE,
    )


class IfParts(NamedTuple):
    preamble: list[Cursor]
    condition: Cursor
    then: Cursor
    otherwise: Cursor | None


def split_if(statement: Cursor) -> IfParts | None:
    children = statement.children
    start = 0
    while len(children) - start > 2 and (
        children[start].kind not in kinds.EXPRESSIONS
        or len(children) - start > 3
        or (not _is_test(children[start]) and _is_test(children[start + 1]))
    ):
        start += 1
    if len(children) - start < 2 or children[start].kind not in kinds.EXPRESSIONS:
        return None  # `if consteval`, or what is left after an error
    return IfParts(children[:start], children[start], children[start + 1], (*children[start + 2 :], None)[0])


def split_for(statement: Cursor) -> tuple[list[Cursor], Cursor | None, Cursor | None]:
    """Preamble, condition and step. Clang leaves out the missing ones, so they are told apart by type."""
    head = statement.children[:-1]
    for index in reversed(range(min(len(head), 2))):
        if _is_test(head[index]):
            return head[:index], head[index], (*head[index + 1 :], None)[0]
    if head and head[-1].kind in kinds.EXPRESSIONS:
        return head[:-1], None, head[-1]
    return head, None, None


def _object_of(member: Cursor) -> Cursor | None:
    """With an implicit `this`, the first operand may be a template argument."""
    first = next(iter(operands(member)), None)
    return first if first and libclang.canonical_type(libclang.type_of(first)).kind not in kinds.INTEGER_TYPES else None


def split_call(call: Cursor, callee: Cursor, name: str) -> tuple[Cursor | None, list[Cursor]]:
    """The receiver and the arguments of a call to a known function."""
    children = operands(call)
    if callee.kind == kinds.CONSTRUCTOR or not children:
        return None, children[len(children) - libclang.argument_count(call) :]  # after the type's template arguments
    head = unwrap(children[0])
    is_operator = name.startswith("operator")
    if head.kind == kinds.MEMBER_REF_EXPR and not is_operator:
        return _object_of(head), children[1:]
    if is_operator:
        for index, child in enumerate(children[:2]):
            named = unwrap(child)
            if named.kind in (kinds.DECL_REF_EXPR, kinds.MEMBER_REF_EXPR) and libclang.spelling(named) == name:
                rest = children[:index] + children[index + 1 :]
                if named.kind == kinds.MEMBER_REF_EXPR:
                    return _object_of(named), rest
                return (rest[0], rest[1:]) if callee.kind == kinds.CXX_METHOD and rest else (None, rest)
        return _object_of(head), children[1:]  # an implicit conversion, which has no name in the source
    return None, children[1:]
