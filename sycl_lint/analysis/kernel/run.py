"""Runs one work-group."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sycl_lint.analysis.kernel import calls, expressions, handovers, library, loops, races, statements  # noqa: F401
from sycl_lint.analysis.kernel.events import CannotRun, Trace
from sycl_lint.analysis.kernel.library.ids import index_argument
from sycl_lint.analysis.kernel.machine import Geometry, Machine
from sycl_lint.analysis.kernel.memory import new_cell
from sycl_lint.analysis.kernel.objects import Cell, Closure, Datum, Pointer
from sycl_lint.ir.functions import Function, Link
from sycl_lint.ir.types import UNKNOWN_TYPE, without_reference
from sycl_lint.semantics.runtime import INDEX_TYPES

STEPS_PER_RUN = 30_000


class Arguments(NamedTuple):
    callable: Datum | None
    """The closure or the function object."""
    values: tuple[Datum, ...] = ()
    """For a kernel that is a free function."""


def run_work_group(
    kernel: Function, arguments: Arguments, geometry: Geometry, watches_lanes: bool, takes: Callable[[Link], bool]
) -> Trace:
    machine = Machine(geometry, kernel, STEPS_PER_RUN, takes)
    machine.watches_lanes = watches_lanes
    try:
        with np.errstate(all="ignore"):  # tokens are meant to overflow
            this = None if arguments.callable is None else _copy(arguments.callable)
            address = None if this is None else Pointer(new_cell(machine, this, UNKNOWN_TYPE))
            calls.enter(machine, kernel, address, _parameters(machine, kernel, arguments.values), None)
            races.meet(machine)
            for block in machine.blocks.values():
                handovers.close_partials(machine, block)
    except CannotRun as reason:
        machine.trace.failure = str(reason)
    machine.trace.is_idle = not (machine.local_accesses or machine.barriers > 1 or machine.sub_group_epochs.any())
    machine.trace.steps = machine.steps
    return machine.trace


def _parameters(machine: Machine, kernel: Function, given: tuple[Datum, ...]) -> list[Datum]:
    values, rest = [], iter(given)
    for parameter in kernel.parameters:
        held = without_reference(parameter.type)
        value = index_argument(machine, held) if parameter.class_name in INDEX_TYPES else next(rest, machine.noise())
        values.append(calls.bound(machine, value, parameter.type))
    return values


def _copy(value: Datum) -> Datum:
    """So that one run leaves nothing to the next."""
    if isinstance(value, Closure):
        return Closure({variable: _copy(each) for variable, each in value.captured.items()}, value.this)
    if isinstance(value, Pointer) and isinstance(value.region, Cell):
        cell = Cell()
        cell.slots, cell.sizes = {at: _copy(each) for at, each in value.region.slots.items()}, dict(value.region.sizes)
        return Pointer(cell, value.offset)
    return value
