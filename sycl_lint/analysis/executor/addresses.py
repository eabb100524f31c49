"""Pointers as integers, and pointers that data gives."""

import numpy as np

from sycl_lint.analysis.executor import arithmetic, merging
from sycl_lint.analysis.executor.machine import Machine
from sycl_lint.analysis.executor.numbers import Hint, Number, Scalar, as_number, mix, spread_over
from sycl_lint.analysis.executor.objects import NUMBERS, Allocation, Alternative, Cell, Datum, Pointer
from sycl_lint.ir.types import BOOL, SIZE, Type

_EXPOSED = "the regions whose addresses have become integers"
_REGION_BITS = 40


def as_integer(machine: Machine, pointer: Pointer) -> Scalar:
    """Each region is taken to be as well aligned as can be."""
    exposed: list[Cell | Allocation] = machine.statics.setdefault(_EXPOSED, [])
    if pointer.region not in exposed:
        exposed.append(pointer.region)
    return arithmetic.binary("+", pointer.offset, exposed.index(pointer.region) + 1 << _REGION_BITS, SIZE)


def from_integer(machine: Machine, number: Scalar) -> Datum:
    exposed: list[Cell | Allocation] = machine.statics.get(_EXPOSED, [])
    address = as_number(number)
    if not exposed or number == 0:
        return number
    regions = np.unique(spread_over(address.bits, machine.count)[machine.here.indices] >> _REGION_BITS).tolist()
    if len(regions) == 1 and 0 < regions[0] <= len(exposed):
        return Pointer(exposed[regions[0] - 1], arithmetic.binary("-", number, regions[0] << _REGION_BITS, SIZE))
    for region in exposed:
        merging.lose(machine, Pointer(region))
    return number


def from_data(machine: Machine, value: Number, target: Type) -> Datum:
    """A pointer that all the work-items load leads to an allocation of its own."""
    tokens = spread_over(value.bits, machine.count)[machine.here.indices]
    if value.unknown is not True or value.poison is not None or (tokens != tokens[0]).any():
        return value
    token = int(tokens[0])
    made = Allocation("", None, target, None, is_local=False, is_initialised=True, token=token, may_be_null=True)
    return Pointer(machine.statics.setdefault((Allocation, token), made))


def is_not_null(machine: Machine, address: Datum) -> Scalar:
    if isinstance(address, NUMBERS):
        return arithmetic.convert(address, SIZE, BOOL)
    if isinstance(address, Alternative):
        one, other = (is_not_null(machine, each) for each in (address.if_true, address.if_false))
        return merging.as_scalar(machine, merging.pick(machine, address.test, one, other))
    if isinstance(address, Pointer) and isinstance(address.region, Allocation) and address.region.may_be_null:
        return Number(mix(address.region.token, 0), True, hint=Hint.FLAG)
    return 1
