"""The functions that indices and sizes are made of, and those that keep a token's order."""

import math
from collections.abc import Callable

import numpy as np

from sycl_lint.analysis.executor import arithmetic, memory
from sycl_lint.analysis.executor.layout import size_of
from sycl_lint.analysis.executor.library.invocation import Invocation, models
from sycl_lint.analysis.executor.library.operations import assign, operation, read, write
from sycl_lint.analysis.executor.library.stretches import place_of, pointee
from sycl_lint.analysis.executor.library.vectors import element_type, zipped
from sycl_lint.analysis.executor.numbers import Number, mixture, spread_over, token_of
from sycl_lint.analysis.executor.objects import Bundle, Datum, numbers_in
from sycl_lint.ir.arithmetic import REAL_FUNCTIONS
from sycl_lint.ir.types import FloatType, IntegerType, ReferenceType, class_name, integer_type
from sycl_lint.semantics.device_library import Library, library_meaning

_STEPS: dict[Library, tuple[str, ...]] = {
    Library.MINIMUM: ("min",),
    Library.MAXIMUM: ("max",),
    Library.CLAMP: ("max", "min"),
    Library.PRODUCT: ("*",),
    Library.MULTIPLY_ADD: ("*", "+"),
}
_ON_BITS: dict[str, Callable[[int, int], int]] = {
    "popcount": lambda number, _: number.bit_count(),
    "clz": lambda number, bits: bits - number.bit_length(),
    "ctz": lambda number, bits: (number & -number).bit_length() - 1 if number else bits,
}


@models(*_STEPS)
def _in_steps(invocation: Invocation) -> Datum | None:
    meaning, element = library_meaning(invocation.callee), element_type(invocation.result_type)
    if not isinstance(meaning, Library) or not isinstance(element, IntegerType | FloatType):
        return None
    steps, listed = _STEPS[meaning], invocation.given[0] if len(invocation.given) == 1 else None
    if isinstance(listed, Bundle) and class_name(invocation.type(0)) == "initializer_list":
        operands, steps = listed.values, steps * (len(listed.parts) - 1)
    elif len(invocation.given) == len(steps) + 1:
        operands = [invocation.operand(at) for at in range(len(invocation.given))]
    else:
        return None
    value = operands[0]
    for name, operand in zip(steps, operands[1:], strict=True):
        value = zipped(invocation.machine, name, value, operand, element)
    return invocation.give(value)


@models(Library.ON_CONSTANTS)
def _on_constants(invocation: Invocation) -> Datum | None:
    operands = [invocation.operand(at) for at in range(len(invocation.given))]
    known = [each for each in operands if isinstance(each, int | float)]
    name, result = invocation.callee.name.removesuffix("f"), invocation.result_type
    if len(known) < len(operands):
        return _on_each_work_item(invocation, name, operands[0]) if len(operands) == 1 else None
    if name in _ON_BITS:
        bits = 8 * size_of(invocation.type(0))
        return _ON_BITS[name](int(known[0]) % (1 << bits), bits)
    try:
        number = REAL_FUNCTIONS[name](*known)
    except (ValueError, OverflowError):
        return None
    return result.convert(int(number)) if isinstance(result, IntegerType) else float(number)


def _on_each_work_item(invocation: Invocation, name: str, operand: Datum) -> Datum | None:
    declared = invocation.type(0)
    if not (isinstance(operand, Number) and operand.unknown is False and isinstance(declared, IntegerType)):
        return None
    if name not in _ON_BITS:
        return operand.with_bits(abs(operand.bits), False) if name == "abs" else None
    values, positions = np.unique(spread_over(operand.bits, invocation.machine.count), return_inverse=True)
    results = [_ON_BITS[name](each % (1 << declared.bits), declared.bits) for each in values.tolist()]
    return operand.with_bits(np.array(results)[positions], False)


@models(Library.HIGH_PRODUCT)
def _high_product(invocation: Invocation) -> Datum | None:
    declared = invocation.result_type
    if not isinstance(declared, IntegerType) or declared.bits > 32:
        return None
    wide = integer_type(64, declared.is_signed)
    product = arithmetic.binary("*", invocation.number(0), invocation.number(1), wide)
    return arithmetic.binary(">>", product, declared.bits, wide)


@models(Library.LIMIT)
def _limit(invocation: Invocation) -> Datum | None:
    held, is_lowest = element_type(invocation.result_type), invocation.callee.name == "lowest"
    if isinstance(held, IntegerType):
        return held.low if is_lowest else held.high
    return (-math.inf if is_lowest else math.inf) if isinstance(held, FloatType) else None


@models(Library.SWAP)
def _swap(invocation: Invocation) -> Datum:
    values = invocation.operand(1), invocation.operand(0)
    for address, value in zip(invocation.given, values, strict=True):
        memory.store(invocation.machine, address, value, invocation.type(0), invocation.origin)
    return 0


@models(Library.ADDRESS_OF)
def _address_of(invocation: Invocation) -> Datum:
    return invocation.given[0]


@models(Library.EXCHANGE)
def _exchange(invocation: Invocation) -> Datum:
    old = invocation.operand(0)
    assign(invocation, place_of(invocation, 0), place_of(invocation, 1))
    return old


@models(Library.LOAD_THROUGH)
def _load_through(invocation: Invocation) -> Datum | None:
    place = pointee(invocation, 0)
    return place and read(invocation, place)


@models(Library.WITH_SECOND_RESULT)
def _with_second_result(invocation: Invocation) -> Datum | None:
    """It stores that through its last operand, and the C library's `sincos` the first too."""
    places = {at: pointee(invocation, at) for at in range(len(invocation.given))}
    inputs = (each for at, place in places.items() if not place for each in numbers_in(invocation.operand(at)))
    token = mixture(token_of(invocation.callee.name), inputs)
    for at, place in places.items():
        if place:
            write(invocation, place, memory.filled(place.type, mixture(at, [token])))
    return memory.filled(invocation.result_type, token)


@models(Library.UPDATE_NUMBER)
def _update_number(invocation: Invocation) -> Datum:
    """Of a class that is held as one token."""
    operands = (each for at in range(len(invocation.given)) for each in numbers_in(invocation.operand(at)))
    write(invocation, place_of(invocation, 0), mixture(token_of(invocation.callee.name), operands))
    return invocation.given[0]


@models(Library.INVOKE)
def _invoke(invocation: Invocation) -> Datum | None:
    places = [place_of(invocation, at) for at in range(1, len(invocation.given))]
    call = operation(invocation, 0, invocation.result_type)
    if call is None:
        return None
    result = call(*places)
    return result.address if type(invocation.node.type) is ReferenceType else read(invocation, result)


@models(Library.NO_EFFECT)
def _no_effect(_: Invocation) -> Datum:
    return 0
