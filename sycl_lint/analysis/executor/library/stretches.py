"""Elements that lie side by side, and the rounds in which a library function goes over them."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from sycl_lint.analysis.executor import arithmetic, calls, memory, merging
from sycl_lint.analysis.executor.layout import held_as, size_of
from sycl_lint.analysis.executor.library.invocation import Invocation
from sycl_lint.analysis.executor.machine import MORE_EFFORT, Machine, some
from sycl_lint.analysis.executor.numbers import Scalar, as_number, mixture, spread_over
from sycl_lint.analysis.executor.objects import Cell, Datum, Pointer, View
from sycl_lint.analysis.gaps import GapKind
from sycl_lint.analysis.limits import FEWEST_ROUNDS, SHARE_FOR_A_LOOP
from sycl_lint.ir.types import DIFFERENCE, SIZE, ArrayType, PointerType, RecordType, Type
from sycl_lint.semantics.device_library import components_of, viewed_by


class Place(NamedTuple):
    """An object, which may be the first of several."""

    address: Datum
    type: Type

    def after(self, machine: Machine, elements: Scalar) -> "Place":
        return Place(memory.moved(machine, self.address, elements, size_of(self.type)), self.type)


class Stretch(NamedTuple):
    first: Place
    length: Scalar


def temporary(machine: Machine, value: Datum | None, declared: Type) -> Place:
    return Place(Pointer(memory.new_cell(machine, value, declared)), declared)


def place_of(invocation: Invocation, position: int) -> Place:
    """Of an operand itself."""
    given, declared = invocation.given[position], invocation.type(position)
    is_value = declared is invocation.declared[position]
    return temporary(invocation.machine, given, declared) if is_value else Place(given, declared)


def pointee(invocation: Invocation, position: int) -> Place | None:
    """What an operand points to, if it is a pointer or stands for one."""
    pointer = held_as(invocation.type(position)) if position < len(invocation.given) else None
    return Place(invocation.operand(position), pointer.target) if isinstance(pointer, PointerType) else None


def between(invocation: Invocation, position: int) -> Stretch | None:
    """From one operand up to the next."""
    first, last = pointee(invocation, position), pointee(invocation, position + 1)
    return Stretch(first, distance(invocation.machine, first, last.address)) if first and last else None


def distance(machine: Machine, first: Place, last: Datum) -> Scalar:
    start, end = first.address, last
    if isinstance(start, Pointer) and isinstance(end, Pointer) and start.region is end.region:
        start, end = start.offset, end.offset
    apart = arithmetic.binary("-", merging.as_scalar(machine, end), merging.as_scalar(machine, start), DIFFERENCE)
    return arithmetic.binary("/", apart, size_of(first.type), DIFFERENCE)


def elements_in(machine: Machine, container: Place) -> Stretch | None:
    """Of an array, a vector, a braced list, a span or an accessor."""
    address, declared = container
    if isinstance(declared, ArrayType):
        return None if declared.length is None else Stretch(Place(address, declared.element), declared.length)
    if not isinstance(declared, RecordType):
        return None
    if components := components_of(declared):
        return Stretch(Place(address, components[0]), components[1])
    if declared.name == "initializer_list" and isinstance(address, Pointer):
        element, cell = declared.arguments[0], address.region
        if isinstance(element, Type) and isinstance(cell, Cell):
            end = max((at + size for at, size in cell.sizes.items()), default=0)
            return Stretch(Place(address, element), -(-end // size_of(element)))
    viewed = viewed_by(declared)
    return _in_view(machine, memory.load(machine, address, declared, None), viewed) if viewed else None


def _in_view(machine: Machine, view: Datum, element: Type) -> Stretch | None:
    if not isinstance(view, View):  # it was loaded from data
        token = merging.as_scalar(machine, view)
        return Stretch(Place(token, element), mixture(0, [token]))
    if view.range and view.range[1:] != view.extents[1:]:  # its rows lie apart
        return None
    length: Scalar = 1
    for extent in view.range or view.extents:
        length = arithmetic.binary("*", length, extent, SIZE)
    return Stretch(Place(view.start, element), length)


class Rounds:
    """Gives one index after another, each with the work-items active for which it is within a length.

    They take the share of the budget that a loop has. What the rest would have stored is unknown.
    """

    def __init__(
        self, invocation: Invocation, length: Scalar, *outputs: Place, first: Scalar = 0, stride: int = 1
    ) -> None:
        self._invocation, self._length, self._outputs = invocation, length, outputs
        self._first, self._stride = first, stride

    def __iter__(self) -> Iterator[Scalar]:
        machine, length = self._invocation.machine, as_number(self._length)
        entered, first_step = machine.here, machine.steps
        allowance = (machine.settings.steps - first_step) // SHARE_FOR_A_LOOP
        if spread_over(length.unknown, machine.count)[entered.indices].any():
            self._cut("data decides how long this range is, so its elements were not followed", "")
            return
        lengths = spread_over(length.bits, machine.count)
        for done in count():
            index = arithmetic.binary("+", self._first, done * self._stride, DIFFERENCE)
            within = some(as_number(index).bits < lengths, entered, self._invocation.origin)
            if within is None:
                return
            if done >= FEWEST_ROUNDS and machine.steps - first_step > allowance:
                machine.ask_for_smaller_inputs(length, int(lengths[entered.indices].max()) // (done * self._stride) + 1)
                self._cut("only the start of this long range was followed", MORE_EFFORT)
                return
            machine.active, machine.steps = within, machine.steps + 2
            yield index
            machine.active = entered

    def _cut(self, message: str, cure: str) -> None:
        invocation = self._invocation
        invocation.machine.gap(GapKind.LOOP_CUT, invocation.origin, message, cure)
        for output in self._outputs:
            calls.lend(invocation.machine, output.address)
        for position in range(len(invocation.given)):
            if isinstance(held := invocation.type(position), RecordType) and invocation.callback_of(held):
                calls.lend(invocation.machine, invocation.given[position])
