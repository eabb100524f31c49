"""Judges a width by comparing a run with one of the same launch at a width where the kernel works.

Results that are the same need no more. Others may rightly differ, as one sum for each sub-group does, but then every
input still reaches a result as often as before. It misses a result that differs with the width in a way that could be
meant, such as a sum over the sub-group that each lane stores, unless a constant shows which width was meant.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sycl_lint.analysis.detectors.data_flow import DataFlow, Shares, Uses
from sycl_lint.analysis.detectors.faults import Element, Fault, Participant
from sycl_lint.analysis.detectors.uninitialised import UndefinedValue, Uninitialised
from sycl_lint.analysis.executor.events import Access, Site, Stage, Undefined
from sycl_lint.analysis.executor.flow import Array, Mask
from sycl_lint.analysis.executor.numbers import Team
from sycl_lint.analysis.inputs.choosing import Variation
from sycl_lint.ir.variables import Origin


@dataclass(frozen=True, kw_only=True)
class WrongWidth(Fault):
    """The kernel works at one width, and gave a wrong result at another."""

    width: int
    """The one that it works at."""
    effect: str
    """What goes wrong. `{element}` stands for the element, and `{elements}` for all from it to `last`."""
    last: Element | None = None
    result: Site | None = None
    exchange: Site | None = None
    """The last operation of the sub-group on the way to the result."""
    local_read: Site | None = None
    team: Team | None = None

    variations = (Variation.UNEQUAL, Variation.WORK_GROUP)

    @property
    def places(self) -> tuple[Origin, ...]:
        return ((self.result or self.site).origin,)

    @property
    def key(self) -> Hashable:
        return WrongWidth, self.site.origin if self.element is None else None

    def could_show_in(self, own: Stage, other: Stage) -> bool:
        """Some comparisons need the whole launch, with no loop cut."""
        is_as_whole = other.geometry.is_whole or not own.geometry.is_whole
        return self.element is None or (is_as_whole and other.gaps.keys() <= own.gaps.keys())


@dataclass(frozen=True, kw_only=True)
class NarrowMask(UndefinedValue):
    variations = ()


class Side(NamedTuple):
    """One of the two runs."""

    flow: DataFlow
    undefined: Uninitialised
    is_exact: bool
    """No gap has left out a load or a store."""

    @property
    def width(self) -> int:
        return self.flow.stage.sub_groups.size


def narrow_masks(own: Uninitialised, at_warp: Uninitialised) -> Iterator[NarrowMask]:
    kinds = Undefined.SHIFT, Undefined.LOST_BITS
    anyway = {each.site.origin for each in at_warp.of_kind(*kinds)}
    for each in own.of_kind(*kinds):
        if each.site.origin not in anyway and not (own.reads_upper_lanes and each.poison.kind is Undefined.LOST_BITS):
            yield NarrowMask(site=each.site, participants=each.participants, poison=each.poison, result=each.result)


def missing_lanes(own: Side, wider: Side) -> Iterator[WrongWidth]:
    """The last lanes of a tree of shuffles read past the end at every width, but nothing uses what they get."""
    anyway = {(each.site.origin, each.poison.is_everywhere) for each in wider.undefined.of_kind(Undefined.MISSING_LANE)}
    places = {origin for origin, _ in anyway}
    for each in own.undefined.of_kind(Undefined.MISSING_LANE):
        origin, poison = each.site.origin, each.poison
        if origin not in places or (poison.is_everywhere and (origin, True) not in anyway):
            effect = f"{{work_item}} reads lane {poison.number} in '{poison.name}'"
            yield WrongWidth(
                site=each.site, participants=each.participants, width=wider.width, effect=effect, result=each.result
            )


def have_same_results(own: DataFlow, other: DataFlow) -> bool:
    return all(np.array_equal(*pair) for pair in zip(own.results[:2], other.results[:2], strict=True))


class Comparison:
    def __init__(self, own: Side, reference: Side) -> None:
        self._own, self._reference, self._widths = own.flow, reference.flow, (own.width, reference.width)
        self._is_exact = own.is_exact and reference.is_exact
        self._is_whole = self._is_exact and own.flow.stage.geometry.is_whole
        self._team = own.flow.teams_at_work.get(reference.width)
        self._is_worth_it = (
            len(reference.flow.results.elements) > 0
            and not (own.flow.may_ask_width or reference.undefined.of_kind(Undefined.MISSING_LANE))
            and not have_same_results(own.flow, reference.flow)
        )

    def fault(self, judges_shares_of_work: bool) -> WrongWidth | None:
        """`judges_shares_of_work`: the launch was not sized for this width by asking the device."""
        if not self._is_worth_it:
            return None
        found = self._uneven_walk()
        if self._reference.doubled_row is not None and self._own.doubled_row is None:
            return None
        found = found or self._dropped_input() or self._doubled_input()
        if judges_shares_of_work:
            found = self._missing_elements() or found or self._doubled_work()
        return found or (self._other_inputs(judges_shares_of_work) if self._is_exact else None)

    def _fault(
        self, effect: str, uses: Uses, row: int, store: Access | None = None, last: Element | None = None
    ) -> WrongWidth:
        flow = self._own if self._own.stores.accesses else self._reference
        result = (store or flow.stores.accesses[-1]).site
        exchange, local_read = flow.handovers.get(result) or self._reference.handovers[result]
        access = uses.access(row)
        is_own = uses is self._own.loads or uses is self._own.stores
        return WrongWidth(
            site=result._replace(origin=self._team.origin) if self._team else exchange or result,
            participants=(Participant(int(uses.work_items[row]), access.action.value, access.site),) if is_own else (),
            element=uses.element(row),
            last=last,
            width=self._widths[1],
            effect=effect,
            result=result,
            exchange=exchange,
            local_read=local_read,
            team=self._team,
        )

    def _result_of(self, element: int) -> Access | None:
        """The first store in the reference that an input reaches."""
        reference = self._reference
        firsts = {each.site: at for at, each in reversed([*enumerate(reference.stores.accesses)])}
        for number in sorted(firsts.values()) if len(firsts) > 1 else ():
            if element in reference.shares_in(reference.stores.elements[reference.stores.numbers == number]).reached:
                return reference.stores.accesses[number]
        return None

    def _dropped_input(self) -> WrongWidth | None:
        """It is loaded and goes nowhere, from a place whose every load is used in the reference."""
        own, reference = self._own.shares, self._reference.shares
        sound = _from_places(self._reference.loads, reference, reference.weights > 0)
        lost = (own.weights == 0) & np.isin(own.elements, sound)
        if not lost.any():
            return None
        row = int(own.rows[lost].min())
        store = self._result_of(self._own.loads.elements[row])
        return self._fault("{element} is left out of the results", self._own.loads, row, store)

    def _doubled_input(self) -> WrongWidth | None:
        return self._counted_twice(self._own.shares, self._reference.shares, None)

    def _counted_twice(self, own: Shares, reference: Shares, store: Access | None) -> WrongWidth | None:
        """The lanes share out some inputs, and in the reference each counts once."""
        counts = np.rint(reference.weights)
        sound = _from_places(self._reference.loads, reference, (counts == 1) | (reference.weights == 0), varying=True)
        twice = (np.rint(own.weights) > 1) & np.isin(own.elements, np.intersect1d(sound, reference.reached))
        if not twice.any():
            return None
        row = int(own.rows[twice].min())
        count = int(own.counts_of(self._own.loads.elements[row : row + 1])[0])
        store = store or self._result_of(self._own.loads.elements[row])
        return self._fault(
            f"{{element}} is counted {'twice' if count == 2 else f'{count} times'}", self._own.loads, row, store
        )

    def _missing_elements(self) -> WrongWidth | None:
        """They are never stored, and their inputs reach no other result."""
        own, reference = self._own, self._reference
        is_missing = ~np.isin(reference.results.elements, own.results.elements)
        rows = np.sort(reference.results.rows[is_missing])
        rows = rows if self._is_whole else rows[self._surely_missing(rows)]
        if not len(rows):
            return None
        stores = reference.stores
        rows = rows[np.isin(stores.numbers[rows], _alike(stores, int(stores.numbers[rows[0]])))]
        rows = rows[np.argsort(stores.offsets[rows])]
        store, first = stores.access(int(rows[0])), int(rows[0])
        inputs = reference.shares_in(stores.elements[rows[:1]]).reached
        others = reference.shares_in(np.setdiff1d(reference.results.elements, stores.elements[rows])).reached
        its_own = np.setdiff1d(inputs, others)
        if len(its_own):
            is_lost = 2 * int(np.isin(its_own, own.shares.reached).sum()) < len(its_own)
        else:
            is_lost = _is_hole(own.stores, stores, first)
        if not is_lost:
            return None
        gaps = np.flatnonzero(np.diff(stores.offsets[rows]) != store.size)
        last = stores.element(int(rows[gaps[0] if len(gaps) else -1]))
        return self._fault("{elements} never stored", stores, first, store, last)

    def _surely_missing(self, rows: Array) -> Mask:
        """Of part of a launch, or where loops are cut: those that a store in no loop steps over or falls short of."""
        own, stores, groups = self._own.stores, self._reference.stores, self._own.stage.work_groups.owners
        found = np.zeros(len(rows), bool)
        for number in np.unique(stores.numbers[rows]).tolist():
            store = stores.accesses[number]
            twins = [at for at, each in enumerate(own.accesses) if each.site == store.site]
            if store.loop or len(twins) != 1 or len(_alike(stores, number)) > 1 or store.is_picked_by_data:
                continue
            is_twin = own.numbers == twins[0]
            offsets, owners, wanted = own.offsets[is_twin], groups[own.work_items[is_twin]], stores.offsets[rows]
            if np.any(np.diff(offsets[np.argsort(owners, kind="stable")]) < 0):
                continue
            later = offsets[owners == 1]
            is_stepped_over = (wanted > offsets[0]) & (wanted < later[0]) if len(later) else False
            is_last_run = owners.max() == groups.max()
            found |= (stores.numbers[rows] == number) & (is_stepped_over | (is_last_run & (wanted > offsets.max())))
        return found

    def _doubled_work(self) -> WrongWidth | None:
        row = self._own.doubled_row
        if row is None or self._reference.doubled_row is not None:
            return None
        is_extra = ~np.isin(self._own.results.elements, self._reference.results.elements)
        if not (self._is_whole and is_extra.any()):
            return None
        extra = int(self._own.results.rows[is_extra].min())
        effect = "work is done twice, and {element} is stored, which is past the last result"
        return self._fault(effect, self._own.stores, extra, self._own.stores.access(row))

    def _other_inputs(self, judges_shares_of_work: bool) -> WrongWidth | None:
        """Looks at the inputs of the first, the middle and the last element whose value differs."""
        own, reference = self._own.results, self._reference.results
        common, ones, others = np.intersect1d(own.elements, reference.elements, return_indices=True)
        rows = np.sort(own.rows[ones[own.values[ones] != reference.values[others]]])
        stores_the_same = len(common) == len(own.elements) == len(reference.elements)
        for row in dict.fromkeys(rows[[0, len(rows) // 2, -1]].tolist()) if len(rows) else ():
            store, element = self._own.stores.access(row), self._own.stores.elements[row : row + 1]
            if store.atomic and not self._own.stage.geometry.is_whole:
                continue
            mine, theirs = self._own.shares_in(element), self._reference.shares_in(element)
            lost, gained = np.setdiff1d(theirs.reached, mine.reached), np.setdiff1d(mine.reached, theirs.reached)
            if not len(gained) and (twice := self._counted_twice(mine, theirs, store)):
                return twice
            if not stores_the_same or not (len(lost) or len(gained)):
                continue
            is_wider = self._widths[0] > self._widths[1]
            is_unlike_a_sub_group = len(theirs.reached) >= min(self._widths) and len(lost if is_wider else gained)
            is_left_out = judges_shares_of_work and self._is_whole and len(lost) and not len(gained)
            if is_left_out and not np.isin(lost, self._own.shares.reached).all():
                at = theirs.rows[np.isin(theirs.elements, np.setdiff1d(lost, self._own.shares.reached))].min()
                return self._fault("{element} is left out of the results", self._reference.loads, int(at), store)
            if is_unlike_a_sub_group or self._team:
                return self._fault("{element} is made from the wrong inputs", self._own.stores, row, store)
        return None

    def _uneven_walk(self) -> WrongWidth | None:
        """A loop that is cut short shares an array out among the lanes of the first sub-group."""
        theirs = _walks(self._reference.loads, self._widths[1])
        for site, rows in _walks(self._own.loads, self._widths[0]).items() if not self._is_exact else ():
            loads, expected = self._own.loads, self._reference.loads.offsets[theirs.get(site, rows[:0])]
            offsets = loads.offsets[rows]
            if len(expected) <= self._widths[1] or not _is_dense(expected) or _is_dense(offsets):
                continue
            distinct, firsts = np.unique(offsets, return_index=True)
            if len(distinct) < len(offsets):
                row = int(np.delete(rows, firsts)[0])
                fault = self._fault("this loop takes elements twice", loads, row)
            else:
                fault = self._fault("this loop skips elements", loads, int(rows[0]))
            loop = loads.access(int(rows[0])).loop
            return replace(fault, site=site._replace(origin=loop[0] if loop else site.origin))
        return None


def _alike(uses: Uses, number: int) -> list[int]:
    """The accesses to the same allocation."""
    allocation = uses.accesses[number].allocation
    return [at for at, each in enumerate(uses.accesses) if each.allocation is allocation]


def _from_places(loads: Uses, shares: Shares, is_sound: Mask, *, varying: bool = False) -> Array:
    """The inputs that are loaded at a place whose every input is sound. `varying`: each lane loads another."""
    origins = {each.site.origin: at for at, each in enumerate(loads.accesses)}
    places = np.array([origins[each.site.origin] for each in loads.accesses], np.int64)[loads.numbers]
    unsound = places[~is_sound[np.searchsorted(shares.elements, loads.elements)]]
    if varying:
        is_repeat = (np.diff(loads.elements) == 0) & (np.diff(loads.numbers) == 0)
        has_neighbour = (np.diff(loads.work_items) == 1) & (np.diff(loads.numbers) == 0)
        lonely = np.setdiff1d(places, places[1:][has_neighbour])
        unsound = np.concatenate((unsound, places[1:][is_repeat], lonely))
    return np.setdiff1d(loads.elements[~np.isin(places, unsound)], loads.elements[np.isin(places, unsound)])


def _is_hole(own: Uses, reference: Uses, row: int) -> bool:
    """The reference fills a stretch of which this run stores both ends."""
    allocation = reference.access(row).allocation
    mine, theirs = (
        uses.offsets[
            np.isin(
                uses.numbers, [at for at, each in enumerate(uses.accesses) if each.allocation.token == allocation.token]
            )
        ]
        for uses in (own, reference)
    )
    is_between = bool(len(mine)) and mine.min() < reference.offsets[row] < mine.max()
    return (
        is_between and np.diff(np.unique(theirs)).min() == reference.access(row).size and not _is_dense(np.unique(mine))
    )


def _walks(loads: Uses, width: int) -> dict[Site, Array]:
    """For each place in a loop, the first sub-group's loads in the first two rounds."""
    numbers: dict[Site, list[int]] = {}
    for at, access in enumerate(loads.accesses):
        own = numbers.setdefault(access.site, []) if access.loop else [-1, -1]
        if len(own) < 2 and (not own or loads.accesses[own[0]].loop == access.loop):
            own.append(at)
    found = {
        site: np.flatnonzero(np.isin(loads.numbers, own) & (loads.work_items < width)) for site, own in numbers.items()
    }
    return {site: rows for site, rows in found.items() if len(rows) > width}


def _is_dense(offsets: Array) -> bool:
    gaps = np.diff(np.sort(offsets - offsets[0]))
    return len(gaps) > 0 and gaps[0] > 0 and bool((gaps == gaps[0]).all())
