"""Shuffles and broadcasts: each work-item gets another one's value."""

import numpy as np

from sycl_lint.analysis.executor import merging
from sycl_lint.analysis.executor.events import Operation, Undefined
from sycl_lint.analysis.executor.flow import Array, Mask, joined, steered
from sycl_lint.analysis.executor.geometry import Partition
from sycl_lint.analysis.executor.library.collectives import group_of, meet
from sycl_lint.analysis.executor.library.invocation import Invocation, models
from sycl_lint.analysis.executor.library.vectors import each_part
from sycl_lint.analysis.executor.numbers import (
    Number,
    Scalar,
    any_poison,
    as_number,
    either,
    gathered,
    mix,
    spread_over,
)
from sycl_lint.analysis.executor.objects import Bundle, Datum
from sycl_lint.analysis.executor.synchronising import collective
from sycl_lint.analysis.gaps import GapKind
from sycl_lint.semantics.groups import (
    BY_DISTANCE,
    BY_LANE,
    LOGICAL_SHUFFLES,
    WARP,
    Group,
    Scope,
    group_meaning,
    scope_of,
)


def _wanted(meaning: Group | None, lanes: Array, operand: Array) -> Array:
    if meaning is Group.PERMUTE_BY_XOR:
        return lanes ^ operand
    return (
        lanes + operand if meaning is Group.SHIFT_LEFT else lanes - operand if meaning is Group.SHIFT_RIGHT else operand
    )


@models(*BY_DISTANCE, *BY_LANE)
def _shuffle(invocation: Invocation) -> Datum | None:
    machine, groups, meaning = invocation.machine, group_of(invocation), group_meaning(invocation.callee)
    if scope_of(invocation.callee) is Scope.OTHER:
        return None
    meet(invocation, Operation.SHUFFLE)
    operand = as_number(_index(invocation) if len(invocation.given) > 2 else 0)
    wanted = _wanted(meaning, groups.positions, spread_over(operand.bits, machine.count))
    if meaning in BY_LANE:  # hardware takes the lowest bits, so an id in the work-group serves as one in the sub-group
        is_own_group = wanted // groups.size == machine.stage.work_groups.positions // groups.size
        wanted = np.where(is_own_group, wanted % groups.size, wanted)
    return _exchange(invocation, invocation.operand(1), operand, wanted, groups)


def _index(invocation: Invocation) -> Scalar:
    index, extents = invocation.operand(2), invocation.machine.stage.geometry.local_range
    if not isinstance(index, Bundle) or len(index.parts) == 1:
        return invocation.number(2)
    parts = [each for each in index.values if isinstance(each, int)]
    is_inside = len(parts) == len(extents) and all(0 <= at < end for at, end in zip(parts, extents, strict=True))
    return int(np.ravel_multi_index(parts, extents)) if is_inside else invocation.machine.noise()


@models(Group.LOGICAL_SHUFFLE)
def _logical_shuffle(invocation: Invocation) -> Datum | None:
    """A lane that asks for one outside its part keeps its own value. The masked forms ignore their mask."""
    machine, groups, first = invocation.machine, invocation.machine.stage.sub_groups, len(invocation.given) - 4
    part = invocation.number(first + 3) if first in (0, 1) else None
    if not isinstance(part, int) or part <= 0:
        return None
    collective(machine, invocation.origin, invocation.callee.name, Operation.SHUFFLE, is_sub_group=True)
    meaning, operand = LOGICAL_SHUFFLES[invocation.callee.name], as_number(invocation.number(first + 2))
    if meaning is Group.PERMUTE_BY_XOR and part == WARP and invocation.callee.namespace == "syclcompat" and not first:
        part = 2 * max(part, groups.size)  # at its default size, it is a plain permute_group_by_xor
    lanes, bits = groups.positions, spread_over(operand.bits, machine.count)
    within = _wanted(meaning, lanes % part, bits % part if meaning is Group.SELECT else bits)
    wanted = np.where((within >= 0) & (within < part), lanes // part * part + within, lanes)
    return _exchange(invocation, invocation.operand(first + 1), operand, wanted, groups)


def _exchange(invocation: Invocation, value: Datum, operand: Number, wanted: Array, groups: Partition) -> Datum:
    machine = invocation.machine
    mask, starts = machine.here.mask, groups.starts[groups.owners]
    is_known = ~spread_over(operand.unknown, machine.count)
    is_in_range = is_known & (wanted >= 0) & (wanted < groups.size)
    exists = is_in_range & (wanted < groups.lengths)
    givers = np.where(exists, starts + wanted, starts)
    is_defined = exists & mask[givers]
    is_undefined: Mask | bool = ~is_defined if (mask & ~is_defined).any() else False
    poison = None
    if is_undefined is not False and groups is machine.stage.sub_groups:
        if (mask & ~is_known).any():
            machine.gap(GapKind.DATA_ADDRESS, invocation.origin, "data picks the lane that is read")
        kinds = (Undefined.MISSING_LANE, Undefined.LACKING_LANE, Undefined.ABSENT_LANE)
        for kind, where in zip(
            kinds, (is_known & ~is_in_range, is_in_range & ~exists, exists & ~is_defined), strict=True
        ):
            if (where := where & mask).any():
                is_everywhere = int(np.count_nonzero(where)) == machine.here.count
                name = invocation.callee.name
                made = machine.poison(kind, invocation.origin, where, wanted, name=name, is_everywhere=is_everywhere)
                poison = any_poison(poison, made)
    takers = np.flatnonzero(mask & (is_defined | ~is_known))

    def exchanged(part: Datum) -> Datum:
        got = gathered(as_number(merging.as_scalar(machine, part)), givers, takers)
        if is_undefined is not False:
            got.bits = np.where(is_undefined, mix(mix(got.bits, wanted), 0), got.bits)
            got.unknown = either(got.unknown, is_undefined)
            got.poison = None if got.poison is None else got.poison * is_defined
        got.poison = any_poison(any_poison(got.poison, poison), operand.poison)
        got.flow = joined(got.flow, steered(operand.flow))
        return got

    return each_part(value, exchanged)
