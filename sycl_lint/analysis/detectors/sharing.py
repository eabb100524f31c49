"""Picks out the few accesses that can race: those to a granule that one party changes and another uses.

A run's addresses are sparse, so such granules are found by sorting, and then numbered from 0.
"""

from collections.abc import Callable
from math import gcd
from typing import NamedTuple

import numpy as np

from sycl_lint.analysis.detectors.races import Touch
from sycl_lint.analysis.executor.events import Access, Action, Stage
from sycl_lint.analysis.executor.flow import Array, distinct
from sycl_lint.analysis.executor.numbers import spread_over

_PARTY_BITS = 20
_FARTHEST = 1 << (62 - _PARTY_BITS)
"""No memory is larger. Such an offset is a negative index that was unsigned."""


class Shared(NamedTuple):
    touches: list[Touch]
    length: int
    """The number of their granules."""


def touches_of(accesses: list[Access]) -> list[Touch]:
    """Of one allocation, as far as their addresses are known, within it, and not clear of all its stores."""
    known = [each for each in accesses if len(each.work_items)]
    stretches = [each.extent for each in known if each.action is not Action.READ]
    if not stretches:
        return []
    low, high, size = min(stretches)[0], max(end for _, end in stretches), known[0].allocation.bytes
    known = [each for each in known if each.extent[0] < high and low < each.extent[1]]
    granule = gcd(*(each.size for each in known), *(int(np.bitwise_or.reduce(each.offsets)) for each in known)) or 1
    first, last = (-_FARTHEST, _FARTHEST) if size is None else (0, min(size, _FARTHEST))
    touches = []
    for access in known:
        is_change = np.full(len(access.work_items), access.action is not Action.READ)
        touch = Touch(access, access.work_items, access.offsets // granule, is_change, None)
        if access.extent[0] < first or access.extent[1] > last:
            touch = touch.only((access.offsets >= first) & (access.offsets <= last - access.size))
        for part in range(access.size // granule if len(touch.work_items) else 0):
            touches.append(touch._replace(granules=touch.granules + part) if part else touch)
    return touches


def shared_among(touches: list[Touch], parties: Array) -> Shared:
    """`parties` has one for each work-item."""
    if not touches:
        return Shared([], 0)
    granules = np.concatenate([each.granules for each in touches])
    uses = np.sort(granules << _PARTY_BITS | parties[np.concatenate([each.work_items for each in touches])])
    ordered = uses >> _PARTY_BITS
    shared = distinct(ordered[1:][(ordered[1:] == ordered[:-1]) & (uses[1:] != uses[:-1])])
    if len(shared):
        changed = distinct(granules[np.concatenate([each.is_change for each in touches])])
        shared = np.intersect1d(shared, changed, assume_unique=True)
    if not len(shared):
        return Shared([], 0)
    numbers = np.minimum(np.searchsorted(shared, granules), len(shared) - 1)
    is_shared, kept, start = shared[numbers] == granules, [], 0
    for touch in touches:
        own = slice(start, start := start + len(touch.granules))
        if is_shared[own].any():
            kept.append(touch._replace(granules=numbers[own]).only(is_shared[own]))
    return Shared(kept, len(shared))


def within_work_groups(stage: Stage, shared: Shared, barriers: Callable[[Access], Array | int]) -> Shared:
    """Each work-group gets granules of its own, and new ones at each of the barriers that are counted for it."""
    owners, groups = stage.work_groups.owners, len(stage.work_groups.starts)
    touches = []
    for touch in shared.touches:
        own = owners[touch.work_items]
        period = spread_over(barriers(touch.access), groups)[own] * groups + own
        touches.append(touch._replace(granules=period * shared.length + touch.granules))
    return shared_among(touches, np.arange(len(owners)))


def with_true_changes(touches: list[Touch], length: int) -> list[Touch]:
    """A store changes nothing if the element is known to hold its value."""
    held, sizes, marked = np.zeros(length, np.int64), np.zeros(length, np.int64), []
    for touch in touches:
        access, at = touch.access, touch.granules
        if access.value is None or access.action is Action.UPDATE:
            sizes[at] = 0
        elif access.action is Action.READ:
            is_first = sizes[at] == 0
            bits = spread_over(access.value.bits, len(access.active.mask))[touch.work_items[is_first]]
            held[at[is_first]], sizes[at[is_first]] = bits, access.size
        elif (stored := touch.stored) is not None:
            touch = touch._replace(is_change=(sizes[at] != access.size) | (held[at] != stored))
            changed = at[touch.is_change]
            held[changed], sizes[changed] = (
                stored[touch.is_change],
                -1 if access.suppositions.conditions else access.size,
            )
        marked.append(touch)
    return marked
