"""Compares a run with one at a width where the kernel works, to tell a wrong result from one that rightly differs.

One sum for each sub-group differs with the width, but at every width it has each work-item's value just once.
"""

from collections.abc import Iterator
from functools import reduce
from operator import or_

import numpy as np

from sycl_lint.analysis.kernel.events import Assumption, Handover, Site, Trace, Undefined
from sycl_lint.analysis.kernel.numbers import Array, spread_over, wrapped


def missing_lanes(run: Trace, wider: Trace) -> Iterator[Assumption]:
    """The last lanes of a tree of shuffles read past the end at every width, but nothing uses what they get."""
    flawed = {(each.site.origin, each.is_everywhere) for each in wider.flaws_in_results(Undefined.MISSING_LANE)}
    places = {origin for origin, _ in flawed}
    for flaw in run.flaws_in_results(Undefined.MISSING_LANE):
        origin = flaw.site.origin
        if origin not in places or (flaw.is_everywhere and (origin, True) not in flawed):
            witness = f"work-item {flaw.work_item} reads lane {flaw.number} in '{flaw.name}'"
            yield Assumption(flaw.site, wider.width, witness, flaw.result)


def miscounted(run: Trace, reference: Trace) -> Iterator[Assumption]:
    """Values are lost, counted twice or misplaced, as they are not in the reference."""
    if reference.flaws_in_results(Undefined.MISSING_LANE) or _results(run) == _results(reference):
        return
    for site, handover in run.handovers.items():
        if other := reference.handovers.get(site):
            cut = next((each for each in handover.cuts if each.width == reference.width), None)
            if witness := _miscount(handover, other, run) or _misplacement(handover, other, reference, bool(cut)):
                place = site._replace(origin=cut.origin) if cut else handover.exchange or site
                yield Assumption(place, reference.width, witness, site, handover.exchange)
                return
    for site, walk in run.walks.items():
        expected = reference.walks.get(site)
        if expected and (witness := _uneven_walk(walk.rounds, expected.rounds, run.width, reference.width)):
            yield Assumption(site._replace(origin=walk.loop.origin), reference.width, witness, site)
            return
    yield from [each for each in run.suspicions.values() if each.width == reference.width][:1]


def _results(run: Trace) -> dict[Site, dict[int, int]]:
    found: dict[Site, dict[int, int]] = {}
    for site, handover in run.handovers.items():
        if handover.is_result:
            bits = spread_over(handover.value.bits, run.work_items)[handover.work_items].tolist()
            held = found[site] = {}
            for address, token in zip(handover.addresses.tolist(), bits, strict=True):
                if handover.operation == "+":
                    held[address] = wrapped(held.get(address, 0) + token)
                else:
                    held[address] = (min if handover.operation == "min" else max)(held.get(address, token), token)
    return found


def _shares(handover: Handover) -> list[int]:
    """For each value that is kept, the work-items that went into it."""
    if handover.value.sources is None:
        return []
    sources = handover.value.sources[handover.work_items].tolist()
    if handover.operation == "+":
        return list(sources)
    return [each for _, each in dict.fromkeys(zip(handover.addresses.tolist(), sources, strict=True))]


def _repeated(shares: list[int]) -> int:
    seen = twice = 0
    for each in shares:
        seen, twice = seen | each, twice | seen & each
    return twice


def _lowest(work_items: int) -> int:
    return (work_items & -work_items).bit_length() - 1


def _miscount(handover: Handover, reference: Handover, run: Trace) -> str:
    shares, expected = _shares(handover), _shares(reference)
    if not shares or not expected or reference.took_part & ~reduce(or_, expected):
        return ""
    kept = reduce(or_, shares)
    elsewhere = [_shares(each) for each in run.handovers.values()]
    if not handover.is_result and expected in elsewhere:  # it is one half, on its way to the other
        return ""
    rest = (whole for each in elsewhere if not (whole := reduce(or_, each, 0)) & kept)  # a result may come in parts
    if lost := handover.took_part & reference.took_part & ~reduce(or_, rest, kept):
        return f"the value of work-item {_lowest(lost)} is left out"
    if not _repeated(expected) and (twice := _repeated(shares)) and handover.operation not in ("min", "max", "|", "&"):
        return f"the value of work-item {_lowest(twice)} is counted twice"
    return ""


def _is_dense(addresses: Array) -> bool:
    gaps = np.diff(np.sort(addresses - addresses[0]))
    return len(gaps) > 1 and gaps[0] > 0 and bool((gaps == gaps[0]).all())


def _misplacement(handover: Handover, reference: Handover, its_run: Trace, is_cut: bool) -> str:
    """Each store has a place of its own in the reference. Those of leaders may be fewer or more, unless ids are cut."""
    addresses = handover.addresses
    is_alike = np.array_equal(handover.work_items, reference.work_items) or (is_cut and _shares(handover))
    if not handover.is_result or handover.operation or not is_alike:
        return ""
    if len(np.unique(reference.addresses)) < len(reference.addresses) or len(addresses) < 2:
        return ""
    order = np.argsort(addresses, kind="stable")
    bits = spread_over(handover.value.bits, its_run.work_items)[handover.work_items][order]
    clashes = np.flatnonzero((np.diff(addresses[order]) == 0) & (np.diff(bits) != 0))
    if len(clashes):
        one, other = handover.work_items[order[clashes[0] : clashes[0] + 2]]
        return f"work-items {one} and {other} store to one element"
    if handover.is_in_loop or its_run.work_items <= its_run.width:  # later rounds or rows may fill the gaps
        return ""
    is_sparser = not _is_dense(addresses) or (is_cut and len(addresses) < len(reference.addresses))
    return "elements are skipped" if _is_dense(reference.addresses) and is_sparser else ""


_Rounds = list[tuple[Array, Array]]


def _uneven_walk(rounds: _Rounds, reference: _Rounds, width: int, reference_width: int) -> str:
    """A loop shares an array out among the lanes."""
    if len(rounds) < 2 or len(reference) < 2 or np.array_equal(rounds[0][1], reference[0][1]):
        return ""
    own, expected = (
        np.concatenate([addresses[work_items < lanes] for work_items, addresses in each])
        for each, lanes in ((rounds, width), (reference, reference_width))
    )
    if len(own) < 2 or len(expected) <= reference_width or not _is_dense(expected) or _is_dense(own):
        return ""
    return "this loop takes elements twice" if len(np.unique(own)) < len(own) else "this loop skips elements"
