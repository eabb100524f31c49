"""Copies and fills: the bytes that each uses, and the bytes that are there."""

from __future__ import annotations

from collections.abc import Iterator

from sycl_lint.analysis.terms.algebra import VALUES, Value
from sycl_lint.analysis.terms.containers import container_in
from sycl_lint.analysis.terms.library import BuiltinCall, product
from sycl_lint.analysis.terms.objects import Address, Cell, CellKind, Container, Held, Unknown
from sycl_lint.analysis.terms.walker import SeenTransfer, Walker
from sycl_lint.ir.types import DIFFERENCE, SIZE, ArrayType, IntegerType, PointerType, Type, class_name
from sycl_lint.semantics.commands import Operation, Use, is_transfer, operation_of, uses_of_transfer
from sycl_lint.semantics.device_library import accessed_by
from sycl_lint.semantics.standard import Standard, element_type, standard_meaning

_Operand = tuple[Held, Type]
_Side = tuple[Held, Use, Held]
"""A pointer, and the bytes that are used from there on."""


def note_transfer(call: BuiltinCall) -> None:
    walker = call.walker
    if walker.frame.depth or not walker.path or not is_transfer(call.callee) or not call.given:
        return
    if class_name(call.types[0]) not in ("queue", "handler"):
        return
    # An array that a template takes by reference stands for its first element.
    operands: list[_Operand] = [
        (given, PointerType(declared.element)) if isinstance(declared, ArrayType) else (held, declared)
        for given, held, declared in zip(call.given, call.operands, call.types, strict=True)
    ]
    name = call.callee.name.removeprefix("ext_oneapi_")
    uses = uses_of_transfer(call.callee)
    noun = "copy" if len(uses) > 1 else "fill"
    for pointer, use, length in (_in_rows if name.endswith("2d") else _in_one_piece)(walker, name, uses, operands[1:]):
        if type(pointer) is Address:
            numbers = _offset(walker, pointer), walker.number(length, SIZE), _capacity(walker, pointer.cell)
            start, size, capacity = numbers
            if start is not None and size is not None and capacity is not None:
                transfer = SeenTransfer(
                    call.node.origin, noun, use, pointer.cell, start, size, capacity, walker.path.conditions
                )
                walker.seen.transfers.append(transfer)


def _in_one_piece(walker: Walker, name: str, uses: tuple[Use, ...], operands: list[_Operand]) -> Iterator[_Side]:
    """The count is the third operand, unless an accessor's range gives it."""
    ranges = [each for each in (_bytes_accessed(walker, *operand) for operand in operands[:2]) if each is not None]
    if name == "copy" and ranges:
        length = ranges[0]
    elif len(operands) > 2 and isinstance(operands[2][1], IntegerType) and isinstance(operands[0][1], PointerType):
        unit = operands[1][1].bytes if name == "fill" else _unit(operands[0][1]) if name == "copy" else 1
        length = product(walker, [operands[2][0], unit]) if unit else Unknown()
    else:
        return
    pointers = zip(operands, uses, strict=False)
    yield from ((held, use, length) for (held, declared), use in pointers if isinstance(declared, PointerType))


def _in_rows(walker: Walker, name: str, uses: tuple[Use, ...], operands: list[_Operand]) -> Iterator[_Side]:
    """Each pointer is followed by its pitch. The width and the height come last."""
    shape = [held for held, _ in operands[2 + len(uses) :][:2]]
    if len(shape) < 2:
        return
    unit = operands[2][1].bytes if name == "fill2d" else _unit(operands[0][1]) if name == "copy2d" else 1
    width, height = shape
    for position, use in enumerate(uses if unit else ()):
        (pointer, _), (pitch, _) = operands[2 * position : 2 * position + 2]
        skipped = product(walker, [walker.apply("-", (height, 1), SIZE), pitch])
        has_rows = walker.apply("!=", (product(walker, shape), 0), SIZE)
        yield pointer, use, product(walker, [walker.apply("+", (skipped, width), SIZE), unit or 0, has_rows])


def _unit(pointer: Type) -> int | None:
    return pointer.target.bytes if isinstance(pointer, PointerType) else None


def _bytes_accessed(walker: Walker, held: Held, declared: Type) -> Held | None:
    element, _ = accessed_by(declared) or (None, 0)
    if type(held) is not Container or class_name(declared) != "accessor" or not (element and element.bytes):
        return None
    return product(walker, [*(held.range or held.extents), element.bytes])


def _offset(walker: Walker, pointer: Address) -> Value | None:
    """None inside a member."""
    total: Held = 0
    for key in pointer.path:
        if not isinstance(key, VALUES):
            return None
        total = walker.apply("+", (total, key), DIFFERENCE)
    return total if isinstance(total, VALUES) else None


def _capacity(walker: Walker, cell: Cell) -> Value | None:
    if cell in walker.world.resized:
        return None
    if cell.kind is CellKind.GLOBAL_MEMORY:
        return cell.bytes
    return walker.world.host_bytes.get(cell, cell.declared.bytes if cell.declared else None)


def note_host_memory(call: BuiltinCall, result: Held) -> None:
    """The size of what `malloc` gives, and of the elements of an array or of a vector that is not made in sight."""
    walker, callee = call.walker, call.callee
    if type(result) is not Address or result.cell.kind is not CellKind.FOREIGN or not call.given:
        return
    size: Held | None = None
    if operation_of(callee) is Operation.ALLOCATE and callee.name in ("malloc", "calloc", "aligned_alloc"):
        size = product(walker, call.operands if callee.name == "calloc" else call.operands[-1:])
        result.cell.origin = call.node.origin
    elif callee.owner in ("vector", "array") and standard_meaning(callee) in (Standard.BEGIN, Standard.AT):
        whole, element = container_in(call.operands[0], call.types[0]), element_type(call.types[0])
        is_own = whole and whole.cell is result.cell
        if callee.owner == "array" and (is_own or standard_meaning(callee) is Standard.BEGIN):
            size = call.types[0].bytes
        elif whole and is_own and isinstance(element, Type) and element.bytes:
            size = product(walker, [*whole.extents, element.bytes])
    if isinstance(size, VALUES):
        walker.world.host_bytes[result.cell] = size
