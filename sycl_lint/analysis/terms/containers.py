"""USM, buffers, accessors and vectors: each is an allocation, with its size as a term."""

from dataclasses import replace

from sycl_lint.analysis.terms import paths
from sycl_lint.analysis.terms.algebra import Value
from sycl_lint.analysis.terms.library import BuiltinCall, advanced, as_range, extents, models, product
from sycl_lint.analysis.terms.objects import Address, Cell, CellKind, Container, Held, Unknown
from sycl_lint.analysis.terms.walker import Walker
from sycl_lint.ir.types import SIZE, ArrayType, IntegerType, PointerType, RecordType, Type, class_name
from sycl_lint.semantics.commands import Operation
from sycl_lint.semantics.device_library import Library, accessed_by, is_local_memory, makes_blank_accessor
from sycl_lint.semantics.runtime import Runtime
from sycl_lint.semantics.standard import Standard


def _element_and_rank(declared: Type) -> tuple[Type | None, int]:
    arguments = declared.arguments if isinstance(declared, RecordType) else []
    element = next((each for each in arguments[:1] if isinstance(each, Type)), None)
    return element, next((each for each in arguments[1:2] if isinstance(each, int)), 1)


def container_in(held: Held, declared: Type) -> Container | None:
    """One from out of sight has inputs for its extents."""
    if type(held) is Unknown:
        rank = _element_and_rank(declared)[1]
        sizes = (held.part(("extent", axis), f"the size of {held.name}" * bool(held.name)) for axis in range(rank))
        return Container(held.target, tuple(each.as_input(SIZE) for each in sizes))
    return held if type(held) is Container else None


def _allocated(call: BuiltinCall, kind: CellKind, sizes: tuple[Value, ...], element: Type | None) -> Container:
    total = product(call.walker, [*sizes, element.bytes]) if element and element.bytes else None
    size = None if total is None else call.walker.number(total, SIZE)
    return Container(Cell(Unknown(), origin=call.node.origin, kind=kind, bytes=size), sizes)


def _operands_of(call: BuiltinCall, *classes: str) -> list[tuple[Value, ...]]:
    given = zip(call.operands, call.types, strict=True)
    return [extents(call.walker, held, declared) for held, declared in given if class_name(declared) in classes]


@models(Operation.ALLOCATE_USM)
def _allocate(call: BuiltinCall) -> Held | None:
    given = zip(call.operands, call.types, strict=True)
    counts = [held for held, declared in given if isinstance(declared, IntegerType) and not declared.sycl_name]
    if not counts or not isinstance(call.result, PointerType):
        return None
    total = product(call.walker, [counts[-1], call.result.target.bytes or 1])
    size = call.walker.number(total, SIZE)
    return Address(Cell(Unknown(), origin=call.node.origin, kind=CellKind.GLOBAL_MEMORY, bytes=size), (0,))


@models(Runtime.MAKE_BUFFER)
def _buffer(call: BuiltinCall) -> Held | None:
    source = container_in(call.operands[0], call.types[0]) if class_name(call.types[0]) == "vector" else None
    sizes = _operands_of(call, "range") or ([source.extents] if source else [])
    if not sizes:
        return None
    return _allocated(call, CellKind.GLOBAL_MEMORY, sizes[0], _element_and_rank(call.result)[0])


@models(Library.MAKE_ACCESSOR)
def _accessor(call: BuiltinCall) -> Held | None:
    classes, (element, rank) = [class_name(each) for each in call.types], accessed_by(call.result) or (None, 0)
    if classes[:1] == ["buffer"]:
        whole = container_in(call.operands[0], call.types[0])
        ranges, offsets = _operands_of(call, "range"), _operands_of(call, "id")
        discarded_at = call.node.origin if makes_blank_accessor(call.node) else None
        ranged = {"range": next(iter(ranges), ()), "offset": next(iter(offsets), ())}
        return whole and replace(whole, discarded_at=discarded_at, **ranged)  # type: ignore[arg-type]
    if "handler" not in classes or not is_local_memory(call.result):
        return call.operands[0] if call.given else None
    if isinstance(element, ArrayType) and element.length is None:  # `work_group_memory<T[]>`
        element, rank = element.element, 1
    sizes = extents(call.walker, call.operands[0], call.types[0])[:rank] if classes[0] != "handler" else ()
    return _allocated(call, CellKind.LOCAL_MEMORY, sizes, element)


@models(Library.FIRST_ELEMENT, Standard.BEGIN)
def _first_element(call: BuiltinCall) -> Held | None:
    whole = container_in(call.operands[0], call.types[0])
    return whole and Address(whole.cell, (0,))


@models(Standard.AT)
def _at(call: BuiltinCall) -> Held | None:
    start = _first_element(call)
    return None if start is None else advanced(call.walker, start, call.operands[1], call.result)


@models(Library.ELEMENT_COUNT, Library.EXTENTS, Runtime.BUFFER_SIZE, Standard.SIZE)
def _size(call: BuiltinCall) -> Held | None:
    whole = container_in(call.operands[0], call.types[0])
    if whole is None:
        return None
    sizes = whole.range or whole.extents
    return as_range(sizes) if class_name(call.result) == "range" else product(call.walker, sizes)


@models(Standard.MAKE_SEQUENCE)
def _vector(call: BuiltinCall) -> Held | None:
    if not call.given or not isinstance(call.types[0], IntegerType):
        return None
    return _sized(call, call.operands[0], call.result)


def _sized(call: BuiltinCall, count: Held, vector: Type) -> Container:
    """Unless its allocator is SYCL's, a kernel cannot use it, and another rule says so."""
    return _allocated(call, CellKind.GLOBAL_MEMORY, extents(call.walker, count, SIZE), _element_and_rank(vector)[0])


def resize(call: BuiltinCall) -> None:
    """A method that may change a vector's length."""
    is_sized = call.callee.name in ("resize", "assign") and len(call.types) > 1 and call.types[1] is SIZE
    held = _sized(call, call.operands[1], call.types[0]) if is_sized else Unknown()
    _replace(call.walker, call.given[0], held)


def _replace(walker: Walker, address: Held, held: Held) -> None:
    if type(address) is Address:
        paths.give_name(held, address.cell.name)
    walker.store(address, held)
