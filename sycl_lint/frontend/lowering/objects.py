"""Lowers what makes and ends objects: braced lists, lambdas, `new` and `delete`."""

from collections import deque

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.captures import captures_of
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.lowering.context import THIS, Lowered, Lowering, destruction, lowers
from sycl_lint.frontend.lowering.operators import converted, decayed
from sycl_lint.frontend.lowering.references import address_of
from sycl_lint.ir import nodes
from sycl_lint.ir.nodes import Expression
from sycl_lint.ir.types import (
    VOID,
    ArrayType,
    Home,
    PointerType,
    RecordType,
    ReferenceType,
    Type,
    without_reference,
)
from sycl_lint.ir.variables import Origin, Storage, Variable
from sycl_lint.semantics.standard import as_array

_LISTS = (kinds.INIT_LIST, kinds.PAREN_LIST_INIT)
_LONGEST_LIST = 1024


def default_value(field: Variable, origin: Origin) -> Expression | None:
    """What the declaration of a member gives it."""
    return nodes.Call(field.initializer, None, [], field.type, origin, []) if field.initializer else None


def default_construction(built: Type, receiver: Expression | None, origin: Origin) -> Expression | None:
    """None for a type that is left with any value."""
    if not isinstance(built, RecordType):
        return None
    if built.home is Home.BUILTIN:
        return None if receiver else nodes.Aggregate(built, [], [], origin)
    constructor = next((each for each in built.methods if each.is_constructor and not each.parameters), None)
    return nodes.Call(constructor, receiver, [], built, origin, []) if constructor else None


@lowers(*_LISTS)
def _braces(lowering: Lowering, cursor: Cursor) -> Lowered:
    """libclang shows the list as written: inner braces may be left out, and so may conversions to a class."""
    return _list(lowering, cursor, lowering.type_of(cursor)), False


def _list(lowering: Lowering, cursor: Cursor, built: Type) -> Expression:
    items = deque(trees.operands(cursor))
    if len(items) == 1 and (lowering.type_of(items[0]) is built or not isinstance(built, RecordType | ArrayType)):
        return _item(lowering, items, built, cursor)
    if not isinstance(built, RecordType | ArrayType):
        return nodes.Opaque(list(map(lowering.value, items)), built, cursor) if items else nodes.Zero(built)
    if len(items) > _LONGEST_LIST:
        return nodes.Opaque([], built, cursor)
    whole = _fill(lowering, items, built, cursor, is_braced=True)
    return nodes.Opaque([whole, *map(lowering.value, items)], built, cursor) if items else whole


def _fill(
    lowering: Lowering, items: deque[Cursor], built: RecordType | ArrayType, origin: Origin, *, is_braced: bool
) -> Expression:
    """Takes as many items as an object needs."""
    if array := built if isinstance(built, ArrayType) else as_array(built):
        if array is not built and is_braced and len(items) == 1 and _is_list_for(lowering, items[0], ArrayType):
            items.extend(trees.operands(items.pop()))  # the inner braces of a `std::array`
        values: list[Expression] = []
        while items and len(values) != array.length:
            values.append(_item(lowering, items, array.element, origin))
        return nodes.Aggregate(built, values, [], origin)
    assert isinstance(built, RecordType)
    if built.home is Home.BUILTIN:
        return nodes.Aggregate(built, [lowering.value(items.popleft()) for _ in range(len(items))], [], origin)
    if not _is_aggregate(built):
        return nodes.Opaque([lowering.value(items.popleft()) for _ in range(len(items))], built, origin)
    given: dict[Variable, Expression] = {}
    others: list[nodes.Statement] = []
    for base in built.bases if items and not _designated(items[0]) else ():
        part = _item(lowering, items, base, origin) if items else None
        if isinstance(part, nodes.Aggregate) and part.fields:
            given.update(zip(part.fields, part.items, strict=True))
        elif part:
            others.append(part)
    for field in built.fields:
        if items and (designated := _designated(items[0])):
            if lowering.declarations.variable(libclang.referenced(designated.children[0])) is field:
                given[field] = _item(lowering, deque(items.popleft().children[1:]), field.type, origin)
        elif items:
            given[field] = _item(lowering, items, field.type, origin)
        if field not in given:
            given[field] = default_value(field, origin) or _empty(lowering, field.type, origin)
    whole = nodes.Aggregate(built, list(given.values()), list(given), origin)
    return nodes.Sequenced(others, whole, []) if others else whole


def _empty(lowering: Lowering, built: Type, origin: Origin) -> Expression:
    if isinstance(built, ArrayType) or (isinstance(built, RecordType) and _is_aggregate(built)):
        return _fill(lowering, deque(), built, origin, is_braced=True)
    if isinstance(built, RecordType):
        return default_construction(built, None, origin) or nodes.Opaque([], built, origin)
    return nodes.Zero(built)


def _item(lowering: Lowering, items: deque[Cursor], wanted: Type, origin: Origin) -> Expression:
    item = items[0]
    given = lowering.type_of(item)
    if item.kind in _LISTS and not isinstance(wanted, ReferenceType):
        return _list(lowering, items.popleft(), wanted)
    is_whole = given is wanted or item.kind == kinds.STRING_LITERAL
    if not is_whole and (isinstance(wanted, ArrayType) or (isinstance(wanted, RecordType) and _is_aggregate(wanted))):
        count = len(items)
        whole = _fill(lowering, items, wanted, origin, is_braced=False)
        return whole if len(items) < count else nodes.Opaque([lowering.value(items.popleft())], wanted, origin)
    items.popleft()
    if isinstance(wanted, ReferenceType):
        return lowering.address(item)
    if isinstance(given, ArrayType):
        return decayed(lowering, item, given) if isinstance(wanted, PointerType) else lowering.value(item)
    return converted(lowering.value(item), given, wanted, item)


def _is_list_for(lowering: Lowering, item: Cursor, kind: type) -> bool:
    return item.kind in _LISTS and isinstance(lowering.type_of(item), kind)


def _designated(item: Cursor) -> Cursor | None:
    return item if len(item.children) == 2 and item.children[0].kind == kinds.MEMBER_REF else None


def _is_aggregate(built: RecordType) -> bool:
    if built.home is Home.BUILTIN or built.is_closure:
        return as_array(built) is not None
    return not any(method.is_virtual or (method.is_constructor and not method.is_defaulted) for method in built.methods)


@lowers(kinds.LAMBDA_EXPR)
def _lambda(lowering: Lowering, cursor: Cursor) -> Lowered:
    declarations, closure = lowering.declarations, lowering.type_of(cursor)
    if not isinstance(closure, RecordType):
        return nodes.Opaque([], closure, cursor), False
    values: dict[Variable, Expression] = {}
    by_reference = set()
    for capture in captures_of(declarations.types, cursor):
        variable = declarations.variable(capture.variable)
        if variable.storage is not Storage.AUTOMATIC:
            continue
        if capture.has_initializer:
            trees.read_tree(capture.variable)
            lowering.scan.include(capture.variable.children)
            initial = trees.initial_value(capture.variable)
            values[variable] = lowering.bound(initial, variable.type) if initial else nodes.Opaque([], variable.type)
        else:
            address = address_of(lowering, variable, cursor)
            copied = without_reference(variable.type)
            copy = nodes.Load(address, copied, cursor, is_volatile=variable.is_volatile)
            values[variable] = address if capture.is_by_reference else copy
        if capture.is_by_reference:
            by_reference.add(variable)
    info = declarations.types.of(cursor)
    this = THIS if _may_hold_this(lowering, cursor, values, by_reference) else None
    function = declarations.call_operator(info)
    made = nodes.Lambda(function, closure, list(values), list(values.values()), frozenset(by_reference), this, cursor)
    return made, False


def _may_hold_this(
    lowering: Lowering, cursor: Cursor, values: dict[Variable, Expression], by_reference: set[Variable]
) -> bool:
    """The closure has a pointer to a class that no captured variable accounts for."""
    if not lowering.scan.function.owner:
        return False
    fields = map(lowering.type_of, lowering.declarations.types.of(cursor).fields)
    copies = (without_reference(variable.type) for variable in values if variable not in by_reference)
    return sum(map(_points_to_class, fields)) > sum(map(_points_to_class, copies))


def _points_to_class(declared: Type) -> bool:
    return isinstance(declared, PointerType) and isinstance(declared.target, RecordType)


@lowers(kinds.NEW_EXPR)
def _new(lowering: Lowering, cursor: Cursor) -> Lowered:
    pointer, operands = lowering.type_of(cursor), trees.operands(cursor)
    extent = lowering.declarations.translation.extent(cursor)
    is_placement = any(isinstance(lowering.type_of(each), PointerType) for each in operands[:-1])
    if not isinstance(pointer, PointerType) or not extent or is_placement or lowering.is_unresolved(cursor):
        return lowering.unmodelled(cursor)
    initial = operands[-1] if operands and lowering.type_of(operands[-1]) is pointer.target else None
    # `new size_t[n]` and `new size_t(n)` have the same tree.
    if initial and (isinstance(pointer.target, RecordType) or extent.code.rstrip().endswith((b")", b"}"))):
        return nodes.New(pointer.target, lowering.value(initial), None, cursor), False
    count = nodes.Opaque(list(map(lowering.value, operands)), VOID, cursor) if operands else None
    return nodes.New(pointer.target, None, count, cursor), False


@lowers(kinds.DELETE_EXPR)
def _delete(lowering: Lowering, cursor: Cursor) -> Lowered:
    operands = trees.operands(cursor)
    pointer = lowering.type_of(operands[0]) if operands else VOID
    if not isinstance(pointer, PointerType):
        return lowering.unmodelled(cursor)
    address = lowering.value(operands[0])
    call = destruction(address, pointer.target, cursor)
    return nodes.Delete(address, call if call and not call.callee.is_virtual else None, cursor), False
