"""Runs a kernel or a host task on the values that it is given, to see which pointers it follows."""

from math import prod

from sycl_lint.analysis.host import calls
from sycl_lint.analysis.host.frames import Interpreter, State
from sycl_lint.analysis.host.machine import Machine
from sycl_lint.analysis.host.state import Activation
from sycl_lint.analysis.host.tracking.indices import FROM_ZERO, Index
from sycl_lint.analysis.host.tracking.places import (
    SOMEWHERE,
    Access,
    Allocation,
    IndexCoverage,
    MemoryPlace,
    UnknownOffset,
)
from sycl_lint.analysis.host.tracking.tracker import Tracker
from sycl_lint.analysis.host.values import UNKNOWN, Pointer, Record, Sequence, Shape, Value, parts
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import UNKNOWN_TYPE, IntegerType, ReferenceType, without_reference
from sycl_lint.ir.variables import Storage, Variable
from sycl_lint.semantics.runtime import INDEX_TYPES


class _KernelTracker(Tracker):
    is_in_kernel = True

    def __init__(self, work_items: int | None) -> None:
        self.accesses: dict[Access, None] = {}
        self._work_items = work_items

    def must_follow(self, state: State, function: Function, given: list[Value]) -> bool:
        return any(
            isinstance(part.provenance, MemoryPlace) or type(part.data) is Pointer
            for each in given
            for part in parts(each)
        )

    def use(self, state: State, access: Access) -> None:
        """An index that runs from the start is taken to cover an element for each work-item."""
        place, size = access.place, access.bytes
        own = [at for at, offset in enumerate(place.path) if isinstance(offset, UnknownOffset) and offset.is_in_kernel]
        if own:
            runs = all(getattr(place.path[at], "coverage", None) is IndexCoverage.FROM_THE_START for at in own)
            place = MemoryPlace(place.allocation, place.path[: own[0]] if runs else SOMEWHERE, place.is_kind_sure)
            size = size * self._work_items if size and self._work_items else None
        self.accesses[Access(place, size, access.use, access.origin)] = None


def places_held(values: list[Value]) -> list[MemoryPlace]:
    """With those that the pointers stored there lead to."""
    found = [part.provenance for value in values for part in parts(value) if type(part.provenance) is MemoryPlace]
    seen: set[Allocation] = set()
    for place in found:
        if place.allocation not in seen:
            seen.add(place.allocation)
            found += (stored.target for stored in place.allocation.pointers.values() if stored.target)
    return found


def work_items_of(arguments: list[Value]) -> int | None:
    ranges = (value.data.global_range.data if type(value.data) is Shape else value.data for value in arguments[:2])
    first = next((each for each in ranges if type(each) in (int, Sequence)), None)
    extents = [item.data for item in first.items] if type(first) is Sequence else [first]
    numbers = [each for each in extents if type(each) is int]
    return prod(numbers) if len(numbers) == len(extents) else None


def _as_constant(value: Value) -> Value:
    """A counter of the host's has one value in a launch."""
    if type(value.data) is Record:
        fields = {field: _as_constant(held) for field, held in value.data.fields.items()}
        return value.becomes(Record(value.data.type, fields, value.data.closure))
    return value.traced_to(None) if type(value.provenance) is Index else value


def footprint(host: Interpreter, kernel: Function, given: list[Value], work_items: int | None) -> list[Access]:
    """`given` is the function object, or the arguments of a free function."""
    machine = Machine(host.machine.code, host.machine.device, host.machine.shared)
    machine.over_budget = host.machine.over_budget
    tracker = _KernelTracker(work_items)
    interpreter = Interpreter(machine, host.handlers, tracker)
    given = list(map(_as_constant, given))
    callable_cell, index_cell = (Variable("", UNKNOWN_TYPE, Storage.DYNAMIC) for _ in range(2))
    index, rest = Value(provenance=FROM_ZERO), iter([] if kernel.owner else given)

    def argument(parameter: Variable) -> Value:
        is_number = isinstance(without_reference(parameter.type), IntegerType)
        if parameter.class_name in INDEX_TYPES or (kernel.owner and is_number):
            return Value(Pointer(index_cell)) if type(parameter.type) is ReferenceType else index
        return next(rest, UNKNOWN)

    activation = Activation(kernel, Value(Pointer(callable_cell)), list(map(argument, kernel.parameters)))
    calls.run(interpreter, activation, None, {callable_cell: given[0] if kernel.owner else UNKNOWN, index_cell: index})
    return list(tracker.accesses)
