"""Tracks which elements a run stores, with which values, and which inputs reach them how often.

It finds no fault by itself: `widths.py` compares two runs. The flow of inputs is lost where data picks an address in
local memory, or where a call is not followed; each is a gap.
"""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from sycl_lint.analysis.detectors.faults import Detector, Element
from sycl_lint.analysis.executor.events import Access, Action, Collective, Operation, Site, Stage
from sycl_lint.analysis.executor.flow import Array, Flow, Mask, distinct, inputs_behind, steered
from sycl_lint.analysis.executor.numbers import Team, mix, spread_over
from sycl_lint.ir.variables import Origin

_EXTREMES = {"min": np.minimum, "max": np.maximum, "|": np.bitwise_or, "&": np.bitwise_and}


class Uses(NamedTuple):
    """Global accesses, with a row for each work-item that made one."""

    accesses: list[Access]
    numbers: Array
    """Of the access."""
    work_items: Array
    offsets: Array
    elements: Array
    """A token for the allocation and the offset."""

    def element(self, row: int) -> Element:
        return Element(self.accesses[self.numbers[row]].allocation, int(self.offsets[row]))

    def access(self, row: int) -> Access:
        found: Access = self.accesses[self.numbers[row]]
        return found


class Results(NamedTuple):
    elements: Array
    """Sorted."""
    values: Array
    rows: Array
    """The last store to each."""
    is_final: Mask
    """By row: no later store replaces it."""


class Shares(NamedTuple):
    """How the inputs reach some results."""

    elements: Array
    """All that were loaded, sorted."""
    weights: Array
    rows: Array
    """A load of each."""

    @property
    def reached(self) -> Array:
        found: Array = self.elements[self.weights > 0]
        return found

    def counts_of(self, elements: Array) -> Array:
        if not len(self.elements):
            return np.zeros(len(elements))
        at = np.minimum(np.searchsorted(self.elements, elements), len(self.elements) - 1)
        counts: Array = np.rint(self.weights[at]) * (self.elements[at] == elements)
        return counts


class Sharing(NamedTuple):
    """Plain stores to an element that others store at the same place in the code."""

    scope: int = 0
    """0 if there are none, 1 if only other work-groups do, and 2 if one's own does."""
    row: int = 0


class Handover(NamedTuple):
    """What came before a store."""

    exchange: Site | None
    """The last operation of the sub-group."""
    local_read: Site | None


def _uses(accesses: list[Access], count: int) -> Uses:
    empty = np.zeros(0, np.int64)
    indices = [each.active.indices for each in accesses]
    offsets = [spread_over(each.offset.bits, count)[own] for each, own in zip(accesses, indices, strict=True)]
    numbers = np.repeat(np.arange(len(accesses)), [len(each) for each in indices])
    tokens, every_offset = (
        np.array([each.allocation.token for each in accesses], np.int64),
        np.concatenate([empty, *offsets]),
    )
    return Uses(accesses, numbers, np.concatenate([empty, *indices]), every_offset, mix(every_offset, tokens[numbers]))


class DataFlow(Detector):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._count = len(stage.work_groups.owners)
        self._loads: list[Access] = []
        self._stores: list[Access] = []
        self._latest = Handover(None, None)
        self.handovers: dict[Site, Handover] = {}
        self.team_sizes: set[int] = set()
        self.teams_at_work: dict[int, Team] = {}
        """By size: those that pick who hands on what the lanes have exchanged, or which inputs they take."""
        self.may_ask_width = False

    def on_team(self, team: Team) -> None:
        self.team_sizes.add(team.size)

    def on_collective(self, collective: Collective) -> None:
        if collective.is_sub_group and collective.operation is not Operation.BARRIER:
            self._latest = Handover(collective.site, self._latest.local_read)

    def on_access(self, access: Access) -> None:
        is_read, team = access.action is Action.READ, access.offset.hint
        self.may_ask_width |= access.suppositions.may_ask_width
        if access.allocation.is_local:
            if is_read and access.value and access.value.flow:
                self._latest = self._latest._replace(local_read=access.site)
        elif not is_read:
            self._stores.append(access)
            self.handovers.setdefault(access.site, self._latest)
        elif access.source:
            self._loads.append(access)
            if isinstance(team, Team) and team.is_quotient:
                self.teams_at_work.setdefault(team.size, team)
        if not is_read and self._latest.exchange and access.value and access.value.flow:
            offsets = access.offsets[access.work_items < self.stage.work_groups.size]
            is_shared = isinstance(team, Team) and len(distinct(offsets)) < len(offsets)
            is_per_team = isinstance(team, Team) and team.is_quotient and access.active.count < self._count
            picking = access.active.team or (team if is_shared or is_per_team else None)
            if isinstance(picking, Team):
                self.teams_at_work[picking.size] = picking

    @cached_property
    def scattered_stores(self) -> set[Origin]:
        return {each.site.origin for each in self._stores if each.is_picked_by_data}

    @cached_property
    def loads(self) -> Uses:
        return _uses(self._loads, self._count)

    @cached_property
    def stores(self) -> Uses:
        return _uses(self._stores, self._count)

    @cached_property
    def results(self) -> Results:
        stores = self.stores
        order = np.argsort(stores.elements, kind="stable")
        elements, starts, owners = np.unique(stores.elements[order], return_index=True, return_inverse=True)
        if not len(elements):
            return Results(elements, elements, elements, np.zeros(0, bool))
        bits, is_supposed = (np.concatenate(each)[order] for each in zip(*map(self._stored, self._stores), strict=True))
        operators = np.array([each.atomic for each in self._stores])[stores.numbers[order]]
        positions = np.arange(len(order))
        replaces = ((operators == "") | (operators == "=")) & ~is_supposed
        is_final = positions >= np.maximum.reduceat(np.where(replaces, positions, 0), starts)[owners]
        values, last = np.add.reduceat(bits * is_final, starts), np.append(starts[1:], len(order)) - 1
        for name in _EXTREMES.keys() & {each.atomic for each in self._stores}:
            extremes = _EXTREMES[name].reduceat(np.where(is_final, bits, bits[last][owners]), starts)
            values = np.where(operators[last] == name, extremes, values)
        by_row = np.empty(len(order), bool)
        by_row[order] = is_final
        return Results(elements, values, order[last], by_row)

    def _stored(self, store: Access) -> tuple[Array, Mask]:
        """A value that may not be stored is scaled by the token of each test."""
        assert store.value
        bits, is_supposed = spread_over(store.value.bits, self._count), np.zeros(self._count, bool)
        for condition in store.suppositions.conditions:
            bits, is_supposed = (
                np.where(condition.unknown, bits * condition.bits, bits),
                is_supposed | condition.unknown,
            )
        return bits[store.active.indices], is_supposed[store.active.indices]

    @cached_property
    def shares(self) -> Shares:
        return self._shares(self.results.is_final)

    @cached_property
    def reach(self) -> Shares:
        """As `shares`, but where sub-groups store to one element, any of them may come last."""
        return self._shares(np.ones(len(self.stores.numbers), bool)) if self.sharing.scope else self.shares

    @cached_property
    def _inputs(self) -> tuple[Array, Array, Array]:
        """The elements that are loaded, the first load of each, and the element of each load."""
        return np.unique(self.loads.elements, return_index=True, return_inverse=True)

    @cached_property
    def fully_used(self) -> Array:
        """The inputs that are loaded only at places whose every load reaches a result."""
        return self._from_places(self.reach.weights > 0, np.zeros(0, np.int64))

    def counted_once_in(self, shares: Shares) -> Array:
        """Likewise where each lane loads another, and none is counted more than once."""
        loads, weights, places = self.loads, shares.weights, self._load_places
        is_same_load = np.diff(loads.numbers) == 0
        repeating = places[1:][is_same_load & (np.diff(loads.elements) == 0)]
        with_neighbours = np.bincount(places[1:], is_same_load & (np.diff(loads.work_items) == 1), len(self._loads))
        unsound = np.concatenate((repeating, np.flatnonzero(with_neighbours == 0)))
        found = self._from_places((np.rint(weights) == 1) | (weights == 0), unsound)
        return np.intersect1d(found, shares.reached, assume_unique=True)

    @cached_property
    def _load_places(self) -> Array:
        origins = {each.site.origin: at for at, each in enumerate(self._loads)}
        places: Array = np.array([origins[each.site.origin] for each in self._loads], np.int64)[self.loads.numbers]
        return places

    def _from_places(self, is_sound: Mask, unsound_places: Array) -> Array:
        (elements, _, owners), places = self._inputs, self._load_places
        is_unsound = np.zeros(len(self._loads), bool)
        is_unsound[places[~is_sound[owners]]] = is_unsound[unsound_places] = True
        found: Array = elements[np.bincount(owners, is_unsound[places], len(elements)) == 0]
        return found

    def shares_in(self, elements: Array) -> Shares:
        return self._shares(self.results.is_final & np.isin(self.stores.elements, elements))

    def _shares(self, rows: Mask) -> Shares:
        stores, seeds = self.stores, list[tuple[Flow | None, Array]]()
        for number in distinct(stores.numbers[rows]).tolist():
            store, weights = self._stores[number], np.zeros(self._count)
            weights[stores.work_items[rows & (stores.numbers == number)]] = 1
            flow = store.value.flow if store.value else None
            seeds.append((flow if store.atomic in ("", "=", "+") else steered(flow), weights))
            seeds += ((steered(each.flow), weights) for each in (store.offset, *store.suppositions.conditions))
        found, none = inputs_behind(seeds), np.zeros(self._count)
        loaded = [found.get(each.source, none)[each.active.indices] for each in self._loads if each.source]
        elements, firsts, owners = self._inputs
        return Shares(elements, np.bincount(owners, np.concatenate([none[:0], *loaded]), len(elements)), firsts)

    @cached_property
    def sharing(self) -> Sharing:
        """Sub-groups store to one element."""
        order, is_same = self._repeated_stores
        is_known = ~np.array([each.is_picked_by_data for each in self._stores], bool)[self.stores.numbers[order[1:]]]
        sub_groups = self.stage.sub_groups.owners[self.stores.work_items[order]]
        return self._widest(order, is_same & is_known & (np.diff(sub_groups) != 0))

    @cached_property
    def clash(self) -> Sharing:
        """Work-items store different values to one element."""
        order, is_same = self._repeated_stores
        if not is_same.any():
            return Sharing()
        bits = np.concatenate([self._stored(each)[0] for each in self._stores])[order]
        return self._widest(order, is_same & (np.diff(bits) != 0) & (np.diff(self.stores.work_items[order]) != 0))

    @cached_property
    def _repeated_stores(self) -> tuple[Array, Mask]:
        """An order of the rows, and whether each but the first is a plain store like the one before it."""
        stores, origins = self.stores, {each.site.origin: at for at, each in enumerate(self._stores)}
        places = np.array([-1 if each.atomic else origins[each.site.origin] for each in self._stores], np.int64)
        order = np.lexsort((stores.work_items, places[stores.numbers], stores.elements))
        places = places[stores.numbers[order]]
        return order, (np.diff(stores.elements[order]) == 0) & (np.diff(places) == 0) & (places[1:] >= 0)

    def _widest(self, order: Array, is_shared: Mask) -> Sharing:
        is_own_group = np.diff(self.stage.work_groups.owners[self.stores.work_items[order]]) == 0
        for scope, found in ((2, is_shared & is_own_group), (1, is_shared)):
            if found.any():
                return Sharing(scope, int(order[1:][found].min()))
        return Sharing()
