"""Finds where a base lies in an object. The IR has no node for a conversion between a class and its base."""

from collections.abc import Iterator

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.lowering.context import Lowering
from sycl_lint.ir.types import PointerType, RecordType

_CONVERSIONS = (kinds.CASTS - {kinds.REINTERPRET_CAST}) | {kinds.UNEXPOSED_EXPR, kinds.PAREN_EXPR}


def base_offset(lowering: Lowering, owner: Cursor | None, member: Cursor) -> int:
    """From `lowering.object(owner)` to the class that declares `member`."""
    if owner is None:
        whole = _class_around(lowering, lowering.scan.root)
        declaring = _class_around(lowering, member) if whole and whole.bases else None
        return (whole.offset_of(declaring) or 0) if whole and declaring else 0
    offset = 0
    while (operand := _converted_operand(owner)) is not None:
        source, to = _class_of(lowering, operand), _class_of(lowering, owner)
        if not (source and to):
            break
        if source is not to:  # Clang has converted the owner to the declaring class
            offset += source.offset_of(to) or -(to.offset_of(source) or 0)
        owner = operand
    return offset


def anonymous_offsets(lowering: Lowering, field: Cursor) -> Iterator[int]:
    """Of each anonymous struct or union around a field, in the class around that, from the innermost."""
    inner = libclang.semantic_parent(field)
    while libclang.is_anonymous_record(inner):
        held, inner = lowering.type_of(inner), libclang.semantic_parent(inner)
        outer = _class_of(lowering, inner)
        yield next((each.offset for each in (outer.fields if outer else ()) if each.type is held), 0)


def _converted_operand(cursor: Cursor) -> Cursor | None:
    if cursor.kind == kinds.UNARY_OPERATOR:
        keeps_object = kinds.UNARY_OPERATORS[libclang.unary_operator(cursor)] in ("*", "&")
    else:
        keeps_object = cursor.kind in _CONVERSIONS
    return next(reversed(trees.operands(cursor)), None) if keeps_object else None


def _class_of(lowering: Lowering, cursor: Cursor) -> RecordType | None:
    found = lowering.type_of(cursor)
    found = found.target if isinstance(found, PointerType) else found
    return found if isinstance(found, RecordType) else None


def _class_around(lowering: Lowering, declaration: Cursor) -> RecordType | None:
    """The innermost one that is neither a closure nor an anonymous member."""
    scope = libclang.semantic_parent(declaration)
    while scope.kind in kinds.RECORDS or scope.kind in kinds.FUNCTIONS:
        if scope.kind in kinds.RECORDS and not libclang.is_anonymous_record(scope):
            record = _class_of(lowering, scope)
            if not (record and record.is_closure):
                return record
        scope = libclang.semantic_parent(scope)
    return None
