"""The elements of whatever a range-based loop can go over."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

from sycl_lint.analysis.executor import arithmetic, memory
from sycl_lint.analysis.executor.layout import size_of
from sycl_lint.analysis.executor.machine import Machine, Stop
from sycl_lint.analysis.executor.numbers import Scalar
from sycl_lint.analysis.executor.objects import Cell, Datum, Pointer
from sycl_lint.analysis.gaps import GapKind
from sycl_lint.ir.types import SIZE, ArrayType, RecordType, Type, class_name
from sycl_lint.ir.variables import Origin
from sycl_lint.semantics.device_library import components_of

Elements = Iterator[tuple[Datum, Callable[[], Datum]]]
"""Without end: whether there is one more element, and a function that gives its address."""


def elements_of(machine: Machine, address: Datum, declared: Type, origin: Origin) -> Elements:
    if isinstance(declared, ArrayType) and declared.length is not None:
        return _in_a_row(machine, address, declared.element, declared.length)
    if isinstance(declared, RecordType) and (components := components_of(declared)):
        return _in_a_row(machine, address, *components)
    if isinstance(declared, RecordType) and declared.name == "initializer_list" and isinstance(address, Pointer):
        element, cell = declared.arguments[0], address.region
        if isinstance(element, Type) and isinstance(cell, Cell):
            end = max((at + size for at, size in cell.sizes.items()), default=0)
            return _in_a_row(machine, address, element, -(-end // size_of(element)))
    message = f"a range-based loop over '{class_name(declared)}' is not followed"
    machine.gap(GapKind.UNSUPPORTED, origin, message, "write it with an index", is_fatal=True)
    raise Stop


def _in_a_row(machine: Machine, start: Datum, element: Type, length: Scalar) -> Elements:
    for index in count():
        yield (
            arithmetic.binary("<", index, length, SIZE),
            partial(memory.moved, machine, start, index, size_of(element)),
        )
