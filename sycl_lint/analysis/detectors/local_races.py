"""Finds races on local memory.

The accesses between two barriers are kept, and compared as `races.py` describes. A step of a tree that finds a maximum
is a gap. It misses addresses that data picks, except those of an atomic update or a read beside a sweep over every
element, or of a read of a table that is still being filled. It misses orders that work-items keep by flags.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from math import prod

import numpy as np

from sycl_lint.analysis.detectors.faults import Detector, Element, Needs, Participant, needs_of
from sycl_lint.analysis.detectors.races import (
    NO_STEP,
    Conflict,
    Race,
    Touch,
    agree,
    conflicts_by_step,
    folds_to_an_extreme,
    participant,
    racing,
    relaxes,
    suspects,
    with_fewest_tests,
)
from sycl_lint.analysis.executor.events import Access, Action, Stage
from sycl_lint.analysis.executor.flow import Array, Mask, distinct
from sycl_lint.analysis.executor.numbers import Hint, spread_over
from sycl_lint.analysis.executor.objects import Allocation
from sycl_lint.analysis.limits import LARGEST_LOCAL_MEMORY
from sycl_lint.ir.variables import Origin
from sycl_lint.semantics.groups import WIDTHS


@dataclass(frozen=True, kw_only=True)
class LocalRace(Race):
    """Within one work-group, between two of its barriers."""


class LocalRaces(Detector):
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
        for each, first, second in suspects(self.stage, touches, length, np.arange(len(self.stage.work_groups.owners))):
            self._compare(each, first, second, length)

    def _touches(self, access: Access, groups: Mask | None) -> Iterator[Touch]:
        work_items, owners = access.work_items, self.stage.work_groups.owners
        if not len(work_items):
            return
        is_change = False if access.action is Action.READ else access.is_change
        tests = None if access.atomic or access.suppositions.tests is None else access.suppositions.tests[work_items]
        granules = access.offsets // self._granule * self._copies + owners[work_items]
        touch = Touch(access, work_items, granules, spread_over(is_change, len(work_items)), tests)
        limit = LARGEST_LOCAL_MEMORY if access.allocation.bytes is None else access.allocation.bytes
        if access.extent[0] < 0 or access.extent[1] > limit:
            touch = touch.only((access.offsets >= 0) & (access.offsets <= limit - access.size))
        if groups is not None:
            touch = touch.only(groups[owners[touch.work_items]])
        for part in range(access.size // self._granule if len(touch.work_items) else 0):
            yield touch._replace(granules=touch.granules + part * self._copies) if part else touch

    def _compare(self, touches: list[Touch], first: int, second: int, length: int) -> None:
        earlier, later = touches[first], touches[second]
        ones, others = racing(self.stage, touches, first, second, length)
        if not len(ones):
            return
        fewest, ones, others = with_fewest_tests(earlier, later, ones, others)
        by_step = conflicts_by_step(self.stage, earlier, later, ones, others)
        is_fold = bool((earlier.work_items[ones] < later.work_items[others]).all()) and folds_to_an_extreme(
            earlier, later
        )
        is_fold |= relaxes(earlier.access, later.access)
        if fewest and self._spares_no_reader(earlier, later, others):
            fewest = 1
        needs = needs_of(fewest) if agree(earlier.access, later.access) and not is_fold else Needs.MORE
        self._found(earlier.access, later.access, by_step, needs)

    def _is_new(self, allocation: Allocation) -> bool:
        """It holds nothing but what was stored since the last barrier."""
        return not (allocation.is_initialised or allocation in self._filled or self._may_have_waited)

    def _spares_no_reader(self, store: Touch, read: Touch, readers: Array) -> bool:
        """If most that could read a new table would race, it does not matter which of them the data lets through."""
        if store.tests is not None or read.access.action is not Action.READ or read.access.is_volatile:
            return False
        return self._is_new(read.access.allocation) and 2 * len(distinct(readers)) > len(read.work_items)

    def _compare_lookups(self, accesses: list[Access], touches: list[Touch]) -> None:
        """Whichever element of a new table the data picks, a work-item that has stored none reads another's."""
        first = next((at for at, each in enumerate(accesses) if self._is_scatter(each)), None)
        if first is None or accesses[first].action is not Action.READ or accesses[first].is_volatile:
            return
        lookup, stores = accesses[first], {each for each in accesses[:first] if each.action is not Action.READ}
        store = next((each for each in touches if each.access in stores), None)
        if store and store.tests is None and not store.access.atomic and agree(store.access, lookup):
            has_stored = np.logical_or.reduce([each.active.mask for each in stores])
            self._found_beside_scatter(lookup, np.flatnonzero(lookup.active.mask & ~has_stored), store, True)

    def _is_scatter(self, access: Access) -> bool:
        """Data picks the address for several work-items, and not within a range of their own."""
        return len(access.work_items) < access.active.count - self._copies and access.offset.hint is not Hint.BY_ID

    def _found(self, earlier: Access, later: Access, by_step: dict[int, Conflict], needs: Needs) -> None:
        race = LocalRace.between(self.stage, earlier, later, by_step, needs)
        known = self.faults.get(race.key)
        if isinstance(known, Race) and known.needs == needs:
            self.faults[race.key] = replace(known, by_step=by_step | known.by_step)
        self.found(race)

    def _compare_scatters(self, allocation: Allocation, accesses: list[Access], touches: list[Touch]) -> None:
        """Where one plain access goes over every element, any element that the data picks is a race."""
        size = allocation.bytes or prod(allocation.extents) * (allocation.element.bytes or 0)
        picked = {each.site.origin: each for each in accesses if self._is_scatter(each)}
        by_place: dict[Origin, list[Touch]] = defaultdict(list)
        for touch in touches if picked and size else ():
            if not touch.access.atomic and touch.tests is None:
                by_place[touch.access.site.origin].append(touch)
        positions = {access: position for position, access in enumerate(accesses)} if by_place else {}
        for place in (each for each in by_place.values() if self._bytes_in(each) >= size):
            for scatter, is_earlier in product(picked.values(), (True, False)):
                sweep = [each for each in place if (positions[each.access] < positions[scatter]) == is_earlier]
                sweep = [each for each in sweep if agree(each.access, scatter)]
                if not sweep or sweep[0].access.action is scatter.action is Action.READ:
                    continue
                if self._bytes_in(sweep) >= size and len(sweep[0].work_items) >= 2 * self._copies:
                    self._found_beside_scatter(scatter, scatter.active.indices, sweep[0], is_earlier)

    def _bytes_in(self, sweep: list[Touch]) -> int:
        return len(distinct(np.concatenate([each.granules for each in sweep]) // self._copies)) * self._granule

    def _found_beside_scatter(self, scatter: Access, users: Array, first: Touch, is_earlier: bool) -> None:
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
        both = (participant(first.access, work_item), Participant(rival, verb, scatter.site))
        element = Element(scatter.allocation, int(first.granules[0]) // self._copies * self._granule)
        conflict = Conflict(both[not is_earlier], both[is_earlier], element)
        steps = (
            step
            for step in (NO_STEP, *WIDTHS)
            if groups.positions[work_item] // step != groups.positions[rival] // step
        )
        one, other = (first.access, scatter)[:: 1 if is_earlier else -1]
        self._found(one, other, dict.fromkeys(steps, conflict), Needs.NOTHING)
