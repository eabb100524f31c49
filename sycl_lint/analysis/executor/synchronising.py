"""Barriers and fences: emits an event with the work-items that arrive, and notes what that orders."""

import numpy as np

from sycl_lint.analysis.executor.events import Collective, Operation
from sycl_lint.analysis.executor.flow import Mask
from sycl_lint.analysis.executor.machine import Frame, Machine
from sycl_lint.ir.variables import Origin
from sycl_lint.semantics.groups import Space

_STEPS_PER_COLLECTIVE = 8


def attend(
    machine: Machine,
    origin: Origin,
    name: str,
    operation: Operation,
    is_sub_group: bool,
    unfenced: frozenset[Space] = frozenset(),
) -> None:
    """The active work-items call what their whole group must call. That alone orders no memory."""
    machine.steps += _STEPS_PER_COLLECTIVE
    machine.tally.collectives += 1
    active = machine.here
    returned = None if active is machine.everyone else _returned(machine.frame)
    event = Collective(
        machine.site(origin), name, operation, is_sub_group, active, machine.suppositions, returned, unfenced
    )
    machine.emit("on_collective", event)


def collective(
    machine: Machine,
    origin: Origin,
    name: str,
    operation: Operation,
    is_sub_group: bool,
    unfenced: frozenset[Space] = frozenset(),
) -> None:
    """Back ends build the collectives on barriers, so each is taken to order memory as one does."""
    attend(machine, origin, name, operation, is_sub_group, unfenced)
    if is_sub_group:
        synchronise_sub_groups(machine, operation is Operation.BARRIER and _has_every_sub_group(machine))
    else:
        synchronise(machine)


def synchronise_sub_groups(machine: Machine, is_common: bool = False) -> None:
    """`is_common`: it is a barrier that every sub-group passes."""
    active, order = machine.here, machine.ordering
    machine.ordering = order._replace(
        sub_group_syncs=order.sub_group_syncs + active.mask,
        common_sub_group_barriers=order.common_sub_group_barriers + is_common,
        fences=order.fences + 1,
    )


def synchronise(machine: Machine, *, is_sure: bool = True) -> None:
    """The work-groups of the active work-items pass a barrier, or code that may hold one."""
    groups, order = np.logical_or.reduceat(machine.here.mask, machine.stage.work_groups.starts), machine.ordering
    machine.emit("on_synchronise", groups, is_sure)
    machine.ordering = order._replace(
        barriers=order.barriers + 1,
        work_group_syncs=order.work_group_syncs + groups,
        possible_waits=order.possible_waits + (not is_sure),
    )


def fence(machine: Machine) -> None:
    order = machine.ordering
    machine.ordering = order._replace(fences=order.fences + 1, explicit_fences=order.explicit_fences + 1)


def _has_every_sub_group(machine: Machine) -> bool:
    groups, sub_groups, mask = machine.stage.work_groups, machine.stage.sub_groups, machine.here.mask
    is_there = np.logical_or.reduceat(mask, sub_groups.starts)
    return bool((is_there == np.logical_or.reduceat(mask, groups.starts)[groups.owners[sub_groups.starts]]).all())


def _returned(frame: Frame | None) -> Mask | None:
    masks: list[Mask] = []
    while frame:
        masks += (each.mask for each in frame.returned.arrivals)
        frame = frame.caller
    return np.logical_or.reduce(masks) if masks else None
