"""Follows integers that have a bit for each lane, to where 32 bits cannot hold them."""

import numpy as np

from sycl_lint.analysis.kernel.events import WIDTHS, Flaw, Undefined
from sycl_lint.analysis.kernel.machine import Machine
from sycl_lint.analysis.kernel.numbers import Hint, Mask, Number, Scalar, all_flaws, either, spread_over
from sycl_lint.ir.types import IntegerType, Type
from sycl_lint.ir.variables import Origin

WORD_BITS = 32


def shifted(
    machine: Machine, name: str, value: Number, count: Number, result: Number, of: IntegerType, origin: Origin
) -> Number:
    if isinstance(count.bits, int):
        machine.trace.reads_upper_lanes |= value.hint is Hint.LANE_MASK and name == ">>" and count.bits == WORD_BITS
        return result
    is_past = machine.here.mask & (count.bits >= WORD_BITS) & (count.bits < WIDTHS[-1])
    is_past &= ~spread_over(count.unknown, machine.size)
    if not is_past.any():
        return result
    if of.bits == WORD_BITS:
        return flawed(machine, result, Flaw(Undefined.SHIFT, machine.site(origin), count.bits), is_past)
    if name == "<<" and machine.width > WORD_BITS and np.array_equal(count.bits[is_past], machine.ids[is_past] % 64):
        result.hint = Hint.LANE_MASK
    return result


def narrowed(machine: Machine, value: Scalar, source: Type, to: Type, origin: Origin) -> Scalar:
    if not (isinstance(value, Number) and value.hint is Hint.LANE_MASK):
        return value
    if isinstance(source, IntegerType) and isinstance(to, IntegerType) and 1 < to.bits <= WORD_BITS < source.bits:
        flaw = Flaw(Undefined.LOST_BITS, machine.site(origin), name=f"a lane mask is cut to {to.bits} bits")
        return flawed(machine, value, flaw, machine.here.mask)
    return value


def flawed(machine: Machine, value: Number, flaw: Flaw, where: Mask) -> Number:
    flaws = all_flaws(value.flaws, machine.flaw(flaw, where))
    return Number(value.bits, either(value.unknown, where), flaws, value.sources)
