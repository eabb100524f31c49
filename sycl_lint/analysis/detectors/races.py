"""Finds races on local memory: two work-items use one address, one with a plain store, and nothing orders them.

The accesses between two barriers are kept. Each is compared with the nearest stores of other work-items to its
addresses, before and after it. Three things are tolerated: stores of one value, a store that changes nothing, and a
read of a value that the reader has stored itself. A step of a tree that finds a maximum is a gap. It misses addresses
that data picks, except those of an atomic update or a read beside a sweep over every element, or of a read of a table
that is still being filled. It misses orders that work-items keep by flags of their own.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, product
from math import prod
from typing import NamedTuple, Self

import numpy as np

from sycl_lint.analysis.detectors.faults import Detector, Element, Fault, Needs, Participant, needs_of
from sycl_lint.analysis.executor.events import Access, Action, Stage
from sycl_lint.analysis.executor.flow import Array, Mask, distinct
from sycl_lint.analysis.executor.numbers import Hint, spread_over
from sycl_lint.analysis.executor.objects import Allocation
from sycl_lint.analysis.gaps import Gap, GapKind
from sycl_lint.analysis.inputs.choosing import Variation
from sycl_lint.analysis.limits import LARGEST_LOCAL_MEMORY, MOST_OWN_STORES, MOST_RACE_PAIRS
from sycl_lint.ir.variables import Origin
from sycl_lint.semantics.groups import WIDTHS

NO_STEP = 1
"""As the number of work-items that keep step."""


class Conflict(NamedTuple):
    earlier: Participant
    later: Participant
    element: Element


@dataclass(frozen=True, kw_only=True)
class Race(Fault):
    by_step: dict[int, Conflict]
    """A witness for each number of work-items that could keep step without curing it."""
    earlier_origin: Origin
    interval: int
    """The number of barriers before it."""
    work_group: int
    may_be_reordered: bool
    """Neither `volatile` nor a fence keeps the optimiser from breaking it, so lock step is no cure."""
    crosses_sub_group_barrier: bool
    """Every sub-group passes a barrier of its own between the two accesses."""

    variations = (Variation.UNEQUAL, Variation.WORK_GROUP)
    question = "two work-items race here"

    @property
    def places(self) -> tuple[Origin, ...]:
        return self.earlier_origin, self.site.origin

    @property
    def key(self) -> Hashable:
        return Race, *self.places, self.may_be_reordered, self.crosses_sub_group_barrier

    def beside(self, other: Self) -> Self:
        """Lock step that cures it for other inputs may cure it, unless all of that work-group keeps step."""
        kept = {step: each for step, each in self.by_step.items() if step in other.by_step or step >= other.work_group}
        return replace(self, by_step=kept)


class _Touch(NamedTuple):
    """One access by some work-items, each to one granule of its work-group's memory."""

    access: Access
    work_items: Array
    granules: Array
    is_change: Mask
    tests: Array | None
    """The tests of data that each must pass. An atomic says that many work-items are meant to get there."""

    @property
    def stored(self) -> Array | None:
        value, count = self.access.value, len(self.access.active.mask)
        is_plain = value is not None and self.access.action is Action.STORE
        return spread_over(value.bits, count)[self.work_items] if is_plain and value else None

    def only(self, kept: Mask) -> _Touch:
        tests = None if self.tests is None else self.tests[kept]
        return _Touch(self.access, self.work_items[kept], self.granules[kept], self.is_change[kept], tests)


class Races(Detector):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._pending: dict[Allocation, list[tuple[Access, Mask | None]]] = defaultdict(list)
        """Each with the work-groups that have passed no barrier since, unless that is all of them."""
        self._copies = len(stage.work_groups.starts)
        self._granule = 1
        self._filled: set[Allocation] = set()
        """Those that were stored to before the last barrier."""
        self._may_have_waited = False
        """Work-items may have kept order in some way that the run does not follow."""
        self._before_atomics: dict[Allocation, int] | None = None
        """How many accesses were pending at the first atomic one since the last barrier."""

    def on_access(self, access: Access) -> None:
        if access.atomic and self._before_atomics is None:
            self._before_atomics = {allocation: len(pending) for allocation, pending in self._pending.items()}
        if access.allocation.is_local:
            self._pending[access.allocation].append((access, None))
        elif access.action is not Action.READ and access.is_picked_by_data and not access.atomic:
            self.stage.add_gap(Gap(GapKind.DATA_ADDRESS, access.site.origin, "data picks the address of this store"))

    def on_synchronise(self, groups: Mask, is_sure: bool) -> None:
        for allocation, pending in self._pending.items():
            unordered = pending if is_sure else pending[: self._count_before_waiting(allocation)]
            if any(access.action is not Action.READ for access, _ in unordered):
                self._search(allocation, unordered)
                self._filled.add(allocation)
            waiting = (
                [] if groups.all() else [(each, ~groups if own is None else own & ~groups) for each, own in pending]
            )
            pending[:] = [
                (each, own) for each, own in waiting if own[self.stage.work_groups.owners[each.work_items]].any()
            ]
        self._may_have_waited |= not is_sure
        self._before_atomics = None if groups.all() else self._before_atomics and {}

    def _count_before_waiting(self, allocation: Allocation) -> int:
        """The pending accesses that came before anything with which work-items could wait for each other."""
        if self._may_have_waited:
            return 0
        return (
            len(self._pending[allocation]) if self._before_atomics is None else self._before_atomics.get(allocation, 0)
        )

    def on_end(self) -> None:
        self.on_synchronise(np.ones(self._copies, bool), True)

    def _search(self, allocation: Allocation, pending: list[tuple[Access, Mask | None]]) -> None:
        self._granule = pending[-1][0].granule
        touches = [touch for access, groups in pending for touch in self._touches(access, groups)]
        accesses = [access for access, _ in pending]
        self._compare_scatters(allocation, accesses, touches)
        if not touches:
            return
        if self._is_new(allocation):
            self._compare_lookups(accesses, touches)
        length = 1 + max(int(touch.granules.max()) for touch in touches)
        rounds = [touches]
        if any(touch.tests is not None for touch in touches):  # so that a supposed store hides no sure one
            sure = (touch if touch.tests is None else touch.only(touch.tests == 0) for touch in touches)
            rounds.insert(0, [touch for touch in sure if len(touch.work_items)])
        for each in rounds:
            pairs = [*islice(_suspects(each, length), MOST_RACE_PAIRS + 1)]
            if len(pairs) > MOST_RACE_PAIRS:
                origin = each[pairs.pop()[1]].access.site.origin
                self.stage.add_gap(Gap(GapKind.BUDGET, origin, "not all pairs of accesses were compared for races"))
            for earlier, later in sorted(pairs, key=lambda pair: pair[::-1]):
                self._compare(each, earlier, later, length)

    def _touches(self, access: Access, groups: Mask | None) -> Iterator[_Touch]:
        work_items, owners = access.work_items, self.stage.work_groups.owners
        if not len(work_items):
            return
        is_change = False if access.action is Action.READ else access.is_change
        tests = None if access.atomic or access.suppositions.tests is None else access.suppositions.tests[work_items]
        granules = access.offsets // self._granule * self._copies + owners[work_items]
        touch = _Touch(access, work_items, granules, spread_over(is_change, len(work_items)), tests)
        limit = LARGEST_LOCAL_MEMORY if access.allocation.bytes is None else access.allocation.bytes
        if access.extent[0] < 0 or access.extent[1] > limit:
            touch = touch.only((access.offsets >= 0) & (access.offsets <= limit - access.size))
        if groups is not None:
            touch = touch.only(groups[owners[touch.work_items]])
        for part in range(access.size // self._granule if len(touch.work_items) else 0):
            yield touch._replace(granules=touch.granules + part * self._copies) if part else touch

    def _compare(self, touches: list[_Touch], first: int, second: int, length: int) -> None:
        earlier, later = touches[first], touches[second]
        if earlier.access.atomic and later.access.atomic:
            return
        ones, others = _pairs(earlier, later, length)
        one, other = earlier.work_items[ones], later.work_items[others]
        sub_groups, syncs = self.stage.sub_groups.owners, later.access.ordering.sub_group_syncs
        is_race = (one != other) & (earlier.is_change[ones] | later.is_change[others])
        is_race &= (sub_groups[one] != sub_groups[other]) | (
            earlier.access.ordering.sub_group_syncs[one] == syncs[other]
        )
        if not is_race.any():
            return
        old, new = earlier.stored, later.stored
        if old is not None and new is not None:
            is_race &= old[ones] != new[others]
        elif old is not None:
            is_race &= ~_stored_it_too(_rivals(touches[:second], earlier), other, earlier.granules[ones], old[ones])
        elif new is not None:
            is_race &= ~_stored_it_too(_rivals(touches[:first], later), one, later.granules[others], new[others])
        if not is_race.any():
            return
        tests = np.zeros(len(ones), np.int64)
        for touch, positions in ((earlier, ones), (later, others)):
            tests += 0 if touch.tests is None else touch.tests[positions]
        fewest = int(tests[is_race].min())
        is_race &= tests == fewest
        by_step, local_ids = {}, self.stage.work_groups.positions
        for step in (NO_STEP, *WIDTHS):
            # Keeping step does not decide between the stores of one instruction.
            is_left = is_race if first == second else is_race & (local_ids[one] // step != local_ids[other] // step)
            if is_left.any():
                at = int(is_left.argmax())
                element = Element(
                    later.access.allocation, int(later.granules[others[at]]) // self._copies * self._granule
                )
                by_step[step] = Conflict(
                    _participant(earlier.access, one[at]), _participant(later.access, other[at]), element
                )
        is_fold = bool((one[is_race] < other[is_race]).all()) and _folds_to_an_extreme(earlier, later)
        is_fold |= _relaxes(earlier.access, later.access)
        if fewest and self._spares_no_reader(earlier, later, others[is_race]):
            fewest = 1
        needs = needs_of(fewest) if _agree(earlier.access, later.access) and not is_fold else Needs.MORE
        self._found(earlier.access, later.access, by_step, needs)

    def _is_new(self, allocation: Allocation) -> bool:
        """It holds nothing but what was stored since the last barrier."""
        return not (allocation.is_initialised or allocation in self._filled or self._may_have_waited)

    def _spares_no_reader(self, store: _Touch, read: _Touch, racing: Array) -> bool:
        """If most that could read a new table would race, it does not matter which of them the data lets through."""
        if store.tests is not None or read.access.action is not Action.READ or read.access.is_volatile:
            return False
        return self._is_new(read.access.allocation) and 2 * len(distinct(racing)) > len(read.work_items)

    def _compare_lookups(self, accesses: list[Access], touches: list[_Touch]) -> None:
        """Whichever element of a new table the data picks, a work-item that has stored none reads another's."""
        first = next((at for at, each in enumerate(accesses) if self._is_scatter(each)), None)
        if first is None or accesses[first].action is not Action.READ or accesses[first].is_volatile:
            return
        lookup, stores = accesses[first], {each for each in accesses[:first] if each.action is not Action.READ}
        store = next((each for each in touches if each.access in stores), None)
        if store and store.tests is None and not store.access.atomic and _agree(store.access, lookup):
            has_stored = np.logical_or.reduce([each.active.mask for each in stores])
            self._found_beside_scatter(lookup, np.flatnonzero(lookup.active.mask & ~has_stored), store, True)

    def _is_scatter(self, access: Access) -> bool:
        """Data picks the address for several work-items, and not within a range of their own."""
        return len(access.work_items) < access.active.count - self._copies and access.offset.hint is not Hint.BY_ID

    def _found(self, earlier: Access, later: Access, by_step: dict[int, Conflict], needs: Needs) -> None:
        # A store seldom moves up past a read, whose value it mostly needs.
        is_kept = earlier.action is Action.READ or all(each.is_volatile or each.atomic for each in (earlier, later))
        race = Race(
            site=later.site,
            needs=needs,
            by_step=by_step,
            earlier_origin=earlier.site.origin,
            interval=later.ordering.barriers,
            work_group=self.stage.work_groups.size,
            may_be_reordered=not is_kept and earlier.ordering.fences == later.ordering.fences,
            crosses_sub_group_barrier=earlier.ordering.common_sub_group_barriers
            < later.ordering.common_sub_group_barriers,
        )
        known = self.faults.get(race.key)
        if isinstance(known, Race) and known.needs == needs:
            self.faults[race.key] = replace(known, by_step=by_step | known.by_step)
        self.found(race)

    def _compare_scatters(self, allocation: Allocation, accesses: list[Access], touches: list[_Touch]) -> None:
        """Where one plain access goes over every element, any element that the data picks is a race."""
        size = allocation.bytes or prod(allocation.extents) * (allocation.element.bytes or 0)
        picked = {each.site.origin: each for each in accesses if self._is_scatter(each)}
        by_place: dict[Origin, list[_Touch]] = defaultdict(list)
        for touch in touches if picked and size else ():
            if not touch.access.atomic and touch.tests is None:
                by_place[touch.access.site.origin].append(touch)
        positions = {access: position for position, access in enumerate(accesses)} if by_place else {}
        for place in (each for each in by_place.values() if self._bytes_in(each) >= size):
            for scatter, is_earlier in product(picked.values(), (True, False)):
                sweep = [each for each in place if (positions[each.access] < positions[scatter]) == is_earlier]
                sweep = [each for each in sweep if _agree(each.access, scatter)]
                if not sweep or sweep[0].access.action is scatter.action is Action.READ:
                    continue
                if self._bytes_in(sweep) >= size and len(sweep[0].work_items) >= 2 * self._copies:
                    self._found_beside_scatter(scatter, scatter.active.indices, sweep[0], is_earlier)

    def _bytes_in(self, sweep: list[_Touch]) -> int:
        return len(distinct(np.concatenate([each.granules for each in sweep]) // self._copies)) * self._granule

    def _found_beside_scatter(self, scatter: Access, users: Array, first: _Touch, is_earlier: bool) -> None:
        groups = self.stage.work_groups
        work_item = int(first.work_items[0])
        rivals = users[groups.owners[users] == groups.owners[work_item]]
        if not len(rivals):
            return
        rival, sub_groups = int(rivals[-1]), self.stage.sub_groups.owners
        has_met = first.access.ordering.sub_group_syncs[work_item] != scatter.ordering.sub_group_syncs[rival]
        is_ordered = rival == work_item or (sub_groups[rival] == sub_groups[work_item] and has_met)
        if is_ordered or not (scatter.atomic or scatter.action is Action.READ):
            return
        verb = f"may {'read' if scatter.action is Action.READ else 'update'}"
        both = (_participant(first.access, work_item), Participant(rival, verb, scatter.site))
        element = Element(scatter.allocation, int(first.granules[0]) // self._copies * self._granule)
        conflict = Conflict(both[not is_earlier], both[is_earlier], element)
        steps = (
            step
            for step in (NO_STEP, *WIDTHS)
            if groups.positions[work_item] // step != groups.positions[rival] // step
        )
        one, other = (first.access, scatter)[:: 1 if is_earlier else -1]
        self._found(one, other, dict.fromkeys(steps, conflict), Needs.NOTHING)


def _suspects(touches: list[_Touch], length: int) -> Iterator[tuple[int, int]]:
    """Each access with the nearest stores before and after it that other work-items made to its granules."""
    order, seen = range(len(touches)), set()
    for pair in (*_nearest_stores(touches, order, length), *_nearest_stores(touches, reversed(order), length)):
        earlier, later = sorted(pair)
        one, other = touches[earlier], touches[later]
        ends = int(one.granules[0]), int(other.granules[-1])
        key = one.access.site.origin, other.access.site.origin, ends, earlier == later
        if key not in seen:
            seen.add(key)
            yield earlier, later


def _nearest_stores(touches: list[_Touch], order: Iterable[int], length: int) -> Iterator[tuple[int, int]]:
    storers, stores = np.full(length, -1), np.full(length, -1)
    has_store = False
    for number in order:
        touch = touches[number]
        if has_store:
            last = storers[touch.granules]
            if (is_others := (last >= 0) & (last != touch.work_items)).any():
                yield from ((each, number) for each in distinct(stores[touch.granules[is_others]]).tolist())
        if touch.access.action is not Action.READ:
            granules, work_items = touch.granules[touch.is_change], touch.work_items[touch.is_change]
            storers[granules], stores[granules], has_store = work_items, number, True
            if not touch.access.atomic and (storers[granules] != work_items).any():
                yield number, number


def _folds_to_an_extreme(read: _Touch, store: _Touch) -> bool:
    """In one step of a tree that finds a maximum, it seldom matters whether a neighbour has taken its own step yet."""
    value, conditions = store.access.value, store.access.suppositions.conditions
    is_extreme = any(each and each.hint in (Hint.EXTREME, Hint.ORDER) for each in (value, *conditions))
    if not (is_extreme and read.access.action is Action.READ and np.array_equal(read.work_items, store.work_items)):
        return False
    return len(distinct(read.granules - store.granules)) == 1


def _relaxes(read: Access, store: Access) -> bool:
    """An element is replaced only by a better value, and the reader is in the same test. Data decides if that harms."""
    is_tested = any(
        each.hint is Hint.ORDER for each in store.suppositions.conditions[len(read.suppositions.conditions) :]
    )
    return is_tested and read.action is Action.READ and read.loop is not None and read.loop == store.loop


def _agree(one: Access, other: Access) -> bool:
    """Both can be reached in one run, as far as the tests go on which a work-group agrees."""
    first, second = one.suppositions.outcomes, other.suppositions.outcomes
    return first <= second or second <= first


def _pairs(earlier: _Touch, later: _Touch, length: int) -> tuple[Array, Array]:
    """Positions in both that have one granule. Where many do, the first and the last stand for them."""
    ones, others = [], []
    for direction in (1, -1):
        positions = np.full(length, -1)
        positions[earlier.granules[::direction]] = np.arange(len(earlier.granules))[::direction]
        found = positions[later.granules]
        others.append(np.flatnonzero(found >= 0))
        ones.append(found[others[-1]])
    return np.concatenate(ones), np.concatenate(others)


def _rivals(touches: list[_Touch], store: _Touch) -> Iterator[_Touch]:
    """The last stores to the same stretch of memory."""
    low, high = store.access.extent
    stores = (each for each in reversed(touches) if each.access.action is Action.STORE)
    return islice(
        (each for each in stores if each.access.extent[0] < high and low < each.access.extent[1]), MOST_OWN_STORES
    )


def _stored_it_too(before: Iterable[_Touch], readers: Array, granules: Array, bits: Array) -> Mask:
    """A work-item that has itself stored a value reads the same, whoever else stores it."""
    found = np.zeros(len(readers), bool)
    for touch in before:
        if (stored := touch.stored) is not None:
            at = np.minimum(np.searchsorted(touch.work_items, readers), len(touch.work_items) - 1)
            found |= (touch.work_items[at] == readers) & (touch.granules[at] == granules) & (stored[at] == bits)
    return found


def _participant(access: Access, work_item: int | Array) -> Participant:
    is_update = access.atomic not in ("", "read")
    return Participant(int(work_item), (Action.UPDATE if is_update else access.action).value, access.site)
