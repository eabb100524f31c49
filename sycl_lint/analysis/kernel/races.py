"""Finds the conflicts among the local accesses between two barriers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from math import prod

import numpy as np

from sycl_lint.analysis.kernel.blocks import Block, Scatter, Touch
from sycl_lint.analysis.kernel.events import NO_STEP, WIDTHS, Access, Element, Race
from sycl_lint.analysis.kernel.machine import Machine
from sycl_lint.analysis.kernel.numbers import Array, Mask, spread_over

_MOST_PAIRS = 200
"""Of accesses that are compared in full, for one allocation and barrier."""


def meet(machine: Machine) -> None:
    """The whole work-group is at a barrier, or has ended."""
    machine.barriers += 1
    for block in machine.blocks.values():
        if any(touch.is_change is not False for touch in block.touches):
            machine.steps += len(block.touches)
            for earlier, later in sorted(islice(_suspects(block), _MOST_PAIRS), key=lambda pair: pair[::-1]):
                _compare(machine, block, earlier, later)
        if block.scattered and block.allocation.is_local:
            _compare_scatter(machine, block, block.scattered)
        block.touches, block.scattered = [], None


def forget_accesses(machine: Machine) -> None:
    """Work-items may have waited for each other in a way of their own."""
    machine.barriers += 1
    for block in machine.blocks.values():
        block.touches, block.scattered = [], None


def _suspects(block: Block) -> Iterator[tuple[int, int]]:
    """Each access with the nearest stores before and after it that other work-items made to its granules."""
    order = range(len(block.touches))
    seen = set()
    for pair in (*_nearest_stores(block, order), *_nearest_stores(block, reversed(order))):
        earlier, later = sorted(pair)
        one, other = block.touches[earlier], block.touches[later]
        key = (one.site.origin, other.site.origin, int(one.granules[0]), int(other.granules[-1]), earlier == later)
        if key not in seen:
            seen.add(key)
            yield earlier, later


def _nearest_stores(block: Block, order: Iterable[int]) -> Iterator[tuple[int, int]]:
    storers, stores = np.full(len(block.bits), -1), np.full(len(block.bits), -1)
    has_store = False
    for number in order:
        touch = block.touches[number]
        if has_store:
            last = storers[touch.granules]
            if (is_others := (last >= 0) & (last != touch.work_items)).any():
                yield from ((int(each), number) for each in np.unique(stores[touch.granules[is_others]]))
        if touch.is_change is not False:
            granules, work_items = _changes(touch)
            storers[granules], stores[granules], has_store = work_items, number, True
            if not touch.is_atomic and (storers[granules] != work_items).any():
                yield number, number


def _changes(touch: Touch) -> tuple[Array, Array]:
    if isinstance(touch.is_change, bool):
        return touch.granules, touch.work_items
    return touch.granules[touch.is_change], touch.work_items[touch.is_change]


def _compare(machine: Machine, block: Block, first: int, second: int) -> None:
    earlier, later = block.touches[first], block.touches[second]
    if (earlier.is_atomic and later.is_atomic) or not _agree(earlier.context, later.context):
        return
    witnesses = machine.trace.races.get((earlier.site.origin, later.site.origin), {})
    if WIDTHS[-1] in witnesses:
        return
    machine.steps += 20
    ones, others = _pairs(earlier, later, len(block.bits))
    one, other = earlier.work_items[ones], later.work_items[others]
    is_race = (one != other) & (
        spread_over(earlier.is_change, len(earlier.granules))[ones]
        | spread_over(later.is_change, len(later.granules))[others]
    )
    is_race &= (one // machine.width != other // machine.width) | (
        earlier.sub_group_epochs[one] == later.sub_group_epochs[other]
    )
    if not is_race.any():
        return
    if earlier.stored is not None and later.stored is not None:
        is_race &= earlier.stored[ones] != later.stored[others]
    elif earlier.stored is not None:
        is_race &= ~_stored_it_too(block, second, other, earlier.granules[ones], earlier.stored[ones])
    elif later.stored is not None:
        is_race &= ~_stored_it_too(block, first, one, later.granules[others], later.stored[others])
    for step in (NO_STEP, *WIDTHS):
        # Keeping step does not decide between the stores of one instruction.
        is_left = is_race if first == second else is_race & (one // step != other // step)
        if step not in witnesses and is_left.any():
            at = int(is_left.argmax())
            element = Element(block.allocation, int(later.granules[others[at]]) * block.granule)
            witnesses[step] = Race(_access(earlier, one[at]), _access(later, other[at]), element, machine.barriers)
            machine.trace.races[earlier.site.origin, later.site.origin] = witnesses


def _compare_scatter(machine: Machine, block: Block, scatter: Scatter) -> None:
    """Where one plain access goes over every element, any element that the data picks is a race."""
    allocation, by_place = block.allocation, defaultdict(list)
    for position, touch in enumerate(block.touches):
        if not touch.is_atomic and _agree(touch.context, scatter.context):
            by_place[touch.site.origin, position < scatter.touches_before].append(touch)
    size = allocation.bytes or prod(allocation.extents) * (allocation.element.bytes or 0)
    for (_, is_earlier), touches in by_place.items():
        covered = len(np.unique(np.concatenate([each.granules for each in touches]))) * block.granule
        if not size or covered < size or len(touches[0].work_items) < 2:
            continue
        plain, other = _access(touches[0], touches[0].work_items[0]), int(scatter.work_items[-1])
        one, two = (plain, Access(scatter.site, other, "may update"))[:: 1 if is_earlier else -1]
        race = Race(one, two, Element(allocation, int(touches[0].granules[0]) * block.granule), machine.barriers)
        steps = (step for step in (NO_STEP, *WIDTHS) if plain.work_item // step != other // step)
        if plain.work_item // machine.width != other // machine.width:
            machine.trace.races.setdefault((one.site.origin, two.site.origin), dict.fromkeys(steps, race))


def _agree(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    """Two places can be reached in one run, as far as unknown tests go."""
    shared = min(len(one), len(other))
    return one[:shared] == other[:shared]


def _pairs(earlier: Touch, later: Touch, length: int) -> tuple[Array, Array]:
    """Positions in both that have one granule. Where many do, the first and the last stand for them."""
    ones, others = [], []
    for direction in (1, -1):
        positions = np.full(length, -1)
        positions[earlier.granules[::direction]] = np.arange(len(earlier.granules))[::direction]
        found = positions[later.granules]
        others.append(np.flatnonzero(found >= 0))
        ones.append(found[others[-1]])
    return np.concatenate(ones), np.concatenate(others)


def _stored_it_too(block: Block, before: int, readers: Array, granules: Array, bits: Array) -> Mask:
    """A work-item that has itself stored a value reads the same, whoever else stores it."""
    found, lowest, highest = np.zeros(len(readers), bool), granules.min(), granules.max()
    for touch in block.touches[:before]:
        if touch.stored is not None and touch.granules.min() <= highest and touch.granules.max() >= lowest:
            at = np.minimum(np.searchsorted(touch.work_items, readers), len(touch.work_items) - 1)
            found |= (touch.work_items[at] == readers) & (touch.granules[at] == granules) & (touch.stored[at] == bits)
    return found


def _access(touch: Touch, work_item: Array) -> Access:
    verb = "reads" if touch.is_change is False and touch.stored is None else "updates" if touch.is_atomic else "stores"
    return Access(touch.site, int(work_item), verb)
