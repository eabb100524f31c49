"""Decides whether a copy or a fill leaves its memory whatever the inputs."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from sycl_lint.analysis.inputs.solving import Solver, bearing_on, split
from sycl_lint.analysis.terms.algebra import Algebra, Input, Valuation, inputs_in, operations_in
from sycl_lint.analysis.terms.walker import SeenTransfer
from sycl_lint.ir.types import IntegerType

_SIZES = (64, 2, 3, 1000, 1 << 20)
"""The first is the witness's."""
_EXTREMES = (0, 1, 2, 1 << 10, 1 << 20, 1 << 27)
_LARGEST = 1 << 62
"""More bytes are a negative number."""


class TransferOverrun(NamedTuple):
    start: int
    bytes: int
    capacity: int
    inputs: tuple[tuple[str, int], ...]


def overrun_of(algebra: Algebra, transfer: SeenTransfer) -> TransferOverrun | None:
    """None if any values tried make it fit, or none are found that lead to it."""
    terms = [transfer.start, transfer.bytes, transfer.capacity]
    used = inputs_in([transfer.start, transfer.bytes])
    is_before = isinstance(transfer.start, int) and transfer.start < 0
    if not is_before and any(each not in used and each.type.bits > 1 for each in inputs_in([transfer.capacity])):
        return None  # it may make the allocation as large as need be
    trials = (Valuation(values, {}) for values in _trials(transfer))
    if any(_fits(_measured(transfer, each)) and not _wraps(transfer, each) for each in trials):
        return None
    tests = bearing_on([*split(algebra, transfer.conditions)], inputs_in(terms))
    solver = Solver(tests, terms)
    free = (each for each in inputs_in([*terms, *tests]) if each not in solver.definitions)
    values = solver.repaired({each: min(_SIZES[0], each.type.high) for each in free})
    valuation = solver.valuation(values)
    found = _measured(transfer, valuation)
    if found is None or _fits(found) or solver.failing(values):
        return None
    named = ((each.name, valuation.integer(each)) for each in inputs_in(terms) if each.name)
    return TransferOverrun(*found, tuple({name: number for name, number in named if number is not None}.items()))


def _measured(transfer: SeenTransfer, valuation: Valuation) -> tuple[int, int, int] | None:
    """None for values that show nothing, since a size is empty, negative or undefined."""
    start, size, capacity = map(valuation.integer, (transfer.start, transfer.bytes, transfer.capacity))
    if start is None or size is None or capacity is None or not (0 < size < _LARGEST and 0 < capacity < _LARGEST):
        return None
    return start, size, capacity


def _fits(found: tuple[int, int, int] | None) -> bool:
    return found is not None and 0 <= found[0] <= found[2] - found[1]


def _wraps(transfer: SeenTransfer, valuation: Valuation) -> bool:
    """A product or a conversion is too large for its type, so the sizes fit by chance."""
    for each in operations_in([transfer.start, transfer.bytes, transfer.capacity]):
        if each.operator in ("*", "convert") and isinstance(each.type, IntegerType):
            factors = [valuation.integer(operand) or 0 for operand in each.operands]
            if prod(factors) > each.type.high:
                return True
    return False


def _trials(transfer: SeenTransfer) -> Iterator[dict[Input, int]]:
    """An input that only the copy has may be related to the others out of sight, so it is tried at its smallest."""
    used, allocated = inputs_in([transfer.start, transfer.bytes]), inputs_in([transfer.capacity])
    every = [*dict.fromkeys((*used, *allocated))]
    placing = [each for each in inputs_in([transfer.start]) if each not in allocated]
    for size in _SIZES:
        base = dict.fromkeys(every, size)
        kindest = base | {each: 1 for each in used if each not in allocated} | dict.fromkeys(placing, 0)
        trials = [base, kindest]
        for each in every:
            is_only_size = len(every) == 1 and each in used and each in allocated and each.type.bits > 1
            extremes = (number for number in _EXTREMES if number > 1 or not is_only_size)
            trials += (start | {each: number} for number in extremes for start in (base, kindest))
        yield from ({each: min(number, each.type.high) for each, number in values.items()} for values in trials)
