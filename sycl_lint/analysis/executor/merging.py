"""Joins two values of any type, and gives up on those that cannot be followed."""

from collections.abc import Callable

import numpy as np

from sycl_lint.analysis.executor import numbers
from sycl_lint.analysis.executor.flow import Mask
from sycl_lint.analysis.executor.machine import Machine
from sycl_lint.analysis.executor.numbers import Number, Scalar, as_number, mix
from sycl_lint.analysis.executor.objects import (
    NUMBERS,
    Alternative,
    Bundle,
    Cell,
    Closure,
    Datum,
    Pointer,
    View,
    held_in,
)
from sycl_lint.analysis.gaps import GapKind
from sycl_lint.analysis.limits import DEEPEST_ALTERNATIVE


def select(machine: Machine, mask: Mask, chosen: Datum, other: Datum) -> Datum:
    if isinstance(chosen, NUMBERS) and isinstance(other, NUMBERS):
        return numbers.select(mask, chosen, other)
    test = Number(mask.astype(np.int64))
    return _joined(machine, test, lambda one, two: numbers.select(mask, one, two), chosen, other)


def blend(machine: Machine, test: Number, if_true: Datum, if_false: Datum) -> Datum:
    """By a test that is unknown for some work-items. The others take the first value."""

    def join(one: Scalar, two: Scalar) -> Scalar:
        blended = numbers.blend(test, one, two)
        return blended if isinstance(test.unknown, bool) else numbers.select(test.unknown, blended, one)

    if isinstance(if_true, NUMBERS) and isinstance(if_false, NUMBERS):
        return join(if_true, if_false)
    decided = test if test.unknown is True else test.with_bits(np.where(test.unknown, test.bits, 1), test.unknown)
    return _joined(machine, decided, join, if_true, if_false)


def pick(machine: Machine, test: Number, if_true: Datum, if_false: Datum) -> Datum:
    """By a test that may be known for some work-items."""
    holds = numbers.spread_over(test.bits != 0, machine.count)
    if test.unknown is False:
        return select(machine, holds, if_true, if_false)
    blended = blend(machine, test, if_true, if_false)
    return blended if test.unknown is True else select(machine, test.unknown | holds, blended, if_false)


def _joined(machine: Machine, test: Number, join: Callable[[Scalar, Scalar], Scalar], one: Datum, two: Datum) -> Datum:
    if one is two:
        return one
    if isinstance(one, NUMBERS) and isinstance(two, NUMBERS):
        return join(one, two)
    if isinstance(one, Bundle) and isinstance(two, Bundle):
        shared = (offset for offset in one.parts if offset in two.parts)
        parts = ((offset, *one.parts[offset], two.parts[offset][1]) for offset in shared)
        return Bundle({at: (size, _joined(machine, test, join, first, second)) for at, size, first, second in parts})
    if isinstance(one, View) and isinstance(two, View):
        extents = tuple(map(join, one.extents, two.extents))
        return View(_joined(machine, test, join, one.start, two.start), one.element, extents)
    if isinstance(one, Pointer) and isinstance(two, Pointer) and one.region is two.region:
        is_private = isinstance(one.region, Cell)
        if test.unknown is False or not is_private or one.offset == two.offset:
            return Pointer(one.region, join(one.offset, two.offset))
    depth = 1 + max(each.depth if isinstance(each, Alternative) else 0 for each in (one, two))
    if depth <= DEEPEST_ALTERNATIVE and not any(isinstance(each, Closure | View | Bundle) for each in (one, two)):
        return Alternative(test, one, two, depth)
    lose(machine, one)
    lose(machine, two)
    return machine.noise()


def as_scalar(machine: Machine, value: Datum) -> Scalar:
    """An address that becomes a number is lost."""
    if isinstance(value, NUMBERS):
        return value
    lose(machine, value)
    return machine.noise()


def lose(machine: Machine, value: Datum) -> None:
    """From now on, code that is not followed may write to the memory that it points to."""
    for pointer in (each for each in held_in(value) if isinstance(each, Pointer)):
        if isinstance(pointer.region, Cell):
            forget(machine, pointer.region)
        else:
            machine.contents_of(pointer.region).is_lost = True
            name = f"'{pointer.region.name}'" if pointer.region.name else "shared memory"
            machine.gap(GapKind.LOST_POINTER, None, f"a pointer to {name} is not followed any further")


def obscured(value: Datum, cause: Number) -> Datum:
    """Some value of its kind, as code that was not run may leave it."""
    if isinstance(value, NUMBERS):
        old = as_number(value)
        return numbers.derived(mix(old.bits, cause.bits), True, old, cause)
    if isinstance(value, Pointer):
        return Pointer(value.region, numbers.mixture(cause.bits, [value.offset]))
    if isinstance(value, Alternative):
        test = numbers.mixture(cause.bits, [value.test])
        return Alternative(test, obscured(value.if_true, cause), obscured(value.if_false, cause), value.depth)
    return value


def forget(machine: Machine, cell: Cell, cause: Number | None = None) -> None:
    """Any of its numbers may have changed. The addresses in it are taken to last."""
    cause = cause or machine.noise()
    machine.steps += len(cell.slots)
    for offset, old in cell.slots.items():
        if isinstance(old, NUMBERS):
            machine.journal.append((cell, offset, old))
            cell.slots[offset] = obscured(old, cause)
