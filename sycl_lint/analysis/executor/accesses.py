"""Loads and stores of one scalar in local or global memory. Each emits an event."""

from sycl_lint.analysis.executor.events import Access, Action, Undefined
from sycl_lint.analysis.executor.machine import Machine, some
from sycl_lint.analysis.executor.numbers import Number, Scalar, as_number, gathered, spread_over
from sycl_lint.analysis.executor.objects import Allocation
from sycl_lint.analysis.limits import WORK_ITEMS_PER_STEP
from sycl_lint.ir.types import UNKNOWN_TYPE
from sycl_lint.ir.variables import Origin

_STEPS_PER_ACCESS = 4
"""What it costs beside an ordinary node."""

ELSEWHERE = Allocation("", None, UNKNOWN_TYPE, None, is_local=False, is_initialised=True)
"""All the memory that an unknown address may lead to. The address is its offset."""


def _access(machine: Machine, allocation: Allocation, at: Scalar, size: int, origin: Origin, action: Action) -> Access:
    active, is_tracked = machine.here, machine.settings.watches_lanes and not allocation.is_local
    machine.steps += _STEPS_PER_ACCESS + is_tracked * (active.count // WORK_ITEMS_PER_STEP)
    if machine.is_group_scope:
        active = some(machine.stage.work_groups.positions == 0, active) or active
    loop = machine.loops[-1] if machine.loops else None
    site, offset = machine.site(origin), as_number(at)
    return Access(site, allocation, offset, size, action, active, machine.suppositions, machine.ordering, loop)


def load(
    machine: Machine,
    allocation: Allocation,
    at: Scalar,
    size: int,
    origin: Origin,
    *,
    is_volatile: bool = False,
    atomic: str = "",
) -> Number:
    """`atomic` is the operator of the atomic operation that it is part of."""
    access = _access(machine, allocation, at, size, origin, Action.READ)
    access.is_volatile, access.atomic = is_volatile, atomic
    value, is_blank = machine.contents_of(allocation).load(access)
    if is_blank is not None and is_blank.any():
        offsets = spread_over(access.offset.bits, machine.count)
        poison = machine.poison(Undefined.NEVER_STORED, origin, is_blank, offsets, allocation=allocation)
        value.poison = poison if value.poison is None else poison + value.poison * ~is_blank
    access.value = value
    machine.emit("on_access", access)
    if machine.is_group_scope:
        groups = machine.stage.work_groups
        return gathered(value, groups.starts[groups.owners], machine.here.indices)
    return value


def store(
    machine: Machine,
    allocation: Allocation,
    at: Scalar,
    size: int,
    value: Number,
    origin: Origin,
    *,
    is_volatile: bool = False,
    atomic: str = "",
) -> None:
    access = _access(machine, allocation, at, size, origin, Action.UPDATE if atomic else Action.STORE)
    access.is_volatile, access.atomic, access.value = is_volatile, atomic, value
    machine.contents_of(allocation).store(access, value, bool(machine.speculations))
    machine.emit("on_access", access)
