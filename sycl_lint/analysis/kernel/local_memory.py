"""Loads and stores of one scalar in a local allocation, or behind a `no_init` accessor."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from sycl_lint.analysis.kernel import handovers
from sycl_lint.analysis.kernel.blocks import ANY_SIZE, MOST_BYTES, NEVER_STORED, Block, Scatter, Touch, block_of
from sycl_lint.analysis.kernel.events import Access, Element, Flaw, Overrun, Undefined
from sycl_lint.analysis.kernel.machine import Machine
from sycl_lint.analysis.kernel.numbers import Array, Mask, Number, Scalar, as_number, mix, spread_over
from sycl_lint.analysis.kernel.objects import Allocation
from sycl_lint.analysis.kernel.speculation import is_unbounded
from sycl_lint.ir.variables import Origin

_STEPS_PER_ACCESS = 6
"""What it costs beside an ordinary node."""


class _Reach(NamedTuple):
    """The work-items whose address is known and within the allocation."""

    block: Block
    work_items: Array
    granules: Array
    is_complete: bool
    """No address is unknown."""


def _reach(machine: Machine, allocation: Allocation, offset: Number, size: int, origin: Origin, verb: str) -> _Reach:
    machine.steps += _STEPS_PER_ACCESS
    machine.local_accesses += 1
    machine.trace.visited.add(origin)
    block, work_items = block_of(machine, allocation), machine.here.indices
    if offset.unknown is not False:
        work_items = work_items[~spread_over(offset.unknown, machine.size)[work_items]]
    is_complete = len(work_items) == machine.here.count
    offsets = spread_over(offset.bits, machine.size)[work_items]
    machine.trace.footprint += hash((size, len(offsets), *offsets[:: max(1, len(offsets) - 1)].tolist()))
    limit = MOST_BYTES if allocation.bytes is None else allocation.bytes
    is_outside = offsets.view(np.uint64) > limit - size if limit >= size else np.ones(len(offsets), bool)
    if is_outside.any():
        is_sure = is_outside if machine.doubt is None else is_outside & ~machine.doubt[work_items]
        if allocation.bytes is not None and is_sure.any() and is_unbounded(machine):
            at = int(is_sure.argmax())
            access = Access(machine.site(origin), int(work_items[at]), verb)
            machine.trace.overruns.setdefault(origin, Overrun(access, Element(allocation, int(offsets[at]))))
        work_items, offsets = work_items[~is_outside], offsets[~is_outside]
    return _Reach(block, work_items, block.granules(offsets, size) if len(offsets) else offsets, is_complete)


def _note(
    machine: Machine, reach: _Reach, size: int, origin: Origin, stored: Array | None, is_change: Mask | bool, kind: str
) -> None:
    block, work_items, granules, _ = reach
    if machine.doubt is not None and not kind:  # an atomic says that many work-items are meant to get there
        is_sure = ~machine.doubt[work_items]
        work_items, granules = work_items[is_sure], granules[is_sure]
        stored = None if stored is None else stored[is_sure]
        is_change = is_change if isinstance(is_change, bool) else is_change[is_sure]
    if len(work_items) and block.allocation.is_local:
        site, epochs = machine.site(origin), machine.sub_group_epochs
        for part in range(size // block.granule):
            touched = granules + part if part else granules
            block.touches.append(
                Touch(site, work_items, touched, stored, bool(kind), is_change, machine.context, epochs)
            )


def load(machine: Machine, allocation: Allocation, at: Scalar, size: int, origin: Origin, atomic: str = "") -> Scalar:
    offset = as_number(at)
    reach = _reach(machine, allocation, offset, size, origin, "updates" if atomic not in ("", "read") else "reads")
    block, work_items, granules, _ = reach
    if len(work_items):
        _note(machine, reach, size, origin, None, False, atomic)
        handovers.note_read(machine, block, granules * block.granule, origin)
    if not reach.is_complete:
        block.partials = None
    if block.is_lost or not len(work_items):
        return offset.with_bits(mix(offset.bits, block.stores))

    def for_all(values: Array, elsewhere: int | Array = 0) -> Array:
        if len(work_items) == machine.size:
            return values
        whole = np.empty(machine.size, values.dtype)
        whole[:], whole[work_items] = elsewhere, values
        return whole

    sizes, bits, unknown = block.sizes[granules], block.bits[granules], block.unknown[granules]
    flaws = for_all(block.flaws[granules]) if block.has_flaws else None
    if (is_other := sizes != size).any():
        bits, unknown = np.where(is_other, mix(bits, granules), bits), unknown | is_other
        is_blank = for_all(sizes == NEVER_STORED)
        is_blank &= True if machine.doubt is None else ~machine.doubt
        if is_blank.any() and is_unbounded(machine):
            flaw = Flaw(Undefined.NEVER_STORED, machine.site(origin), spread_over(offset.bits, machine.size))
            flaw.allocation = allocation
            flaws = machine.flaw(flaw, is_blank) + (0 if flaws is None else flaws * ~is_blank)
    sources = None if block.sources is None else for_all(block.sources[granules])
    if len(work_items) < machine.here.count:
        return Number(for_all(bits, mix(offset.bits, block.stores)), for_all(unknown, True), flaws, sources)
    if isinstance(offset.bits, int):
        is_plain = not unknown[0] and sources is None and bits[0] >= 0
        return int(bits[0]) if is_plain else Number(int(bits[0]), bool(unknown[0]), flaws, sources)
    return Number(
        for_all(bits), True if unknown.all() else for_all(unknown) if unknown.any() else False, flaws, sources
    )


def store(
    machine: Machine, allocation: Allocation, at: Scalar, size: int, value: Number, origin: Origin, atomic: str = ""
) -> None:
    """`atomic` is the operator of an atomic update, or `=`."""
    offset = as_number(at)
    reach = _reach(machine, allocation, offset, size, origin, "updates" if atomic else "stores")
    block, work_items, granules, _ = reach
    block.stores += 1
    if len(work_items):
        bits = spread_over(value.bits, machine.size)[work_items]
        is_change = (block.bits[granules] != bits) | (block.sizes[granules] != size)
        _note(machine, reach, size, origin, None if atomic else bits, bool(atomic) or is_change, atomic)
        handovers.note_store(machine, block, work_items, granules * block.granule, value, origin)
        for part in range(size // block.granule):
            _put(machine, reach._replace(granules=granules + part), size, value, bits, atomic)
    if not reach.is_complete:
        if atomic and len(work_items) < machine.here.count - 1:
            block.scattered = Scatter(machine.site(origin), machine.here.indices, machine.context, len(block.touches))
        block.blur()


def _put(machine: Machine, reach: _Reach, size: int, value: Number, bits: Array, atomic: str) -> None:
    block, work_items, granules, _ = reach
    is_supposed = bool(machine.speculations)
    if value.sources is not None and block.sources is None:
        block.sources = np.zeros(len(block.bits), object)
    if block.sources is not None:
        if not (atomic or is_supposed):
            block.sources[granules] = 0
        if value.sources is not None:
            np.bitwise_or.at(block.sources, granules, value.sources[work_items])
    if atomic in ("+", "min", "max"):
        {"+": np.add, "min": np.minimum, "max": np.maximum}[atomic].at(block.bits, granules, bits)
    else:
        block.bits[granules] = bits
    is_unknown = is_supposed or bool(atomic) or value.unknown
    block.unknown[granules] = is_unknown if isinstance(is_unknown, bool) else is_unknown[work_items]
    block.sizes[granules] = ANY_SIZE if machine.doubt is not None else size
    if value.flaws is not None and (machine.doubt is None or atomic):
        block.flaws[granules], block.has_flaws = value.flaws[work_items], True
    elif block.has_flaws:
        block.flaws[granules] = 0
