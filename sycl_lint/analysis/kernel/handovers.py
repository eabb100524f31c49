"""Records what work-items hand on, so that runs at different widths can be compared."""

import numpy as np

from sycl_lint.analysis.kernel.blocks import Block, Partials
from sycl_lint.analysis.kernel.events import WARP, WIDTHS, Assumption, Handover, Uncollected, Undefined, Walk
from sycl_lint.analysis.kernel.machine import Machine
from sycl_lint.analysis.kernel.numbers import Array, Cut, Number, all_flaws, spread_over
from sycl_lint.analysis.kernel.speculation import is_unbounded
from sycl_lint.ir.variables import Origin

_MOST_ROUNDS_OF_A_WALK = 8


def note_result(machine: Machine, address: Number, value: Number, origin: Origin, operation: str = "") -> None:
    """A store to global memory."""
    flaws = all_flaws(value.flaws, address.flaws)
    machine.trace.visited.add(origin)
    if flaws is not None:
        _reach_result(machine, flaws, origin, is_unbounded(machine))
    for each in machine.speculations:
        if each.test.flaws is not None:
            _reach_result(machine, each.test.flaws, origin, True)
    if machine.watches_lanes:
        note_walk(machine, address, origin)
        work_items = machine.here.indices
        addresses = spread_over(address.bits, machine.size)[work_items]
        _hand_over(machine, work_items, addresses, value, origin, operation, True, address.hint)


def _reach_result(machine: Machine, flaws: Array, origin: Origin, is_sure: bool) -> None:
    found = flaws[machine.here.indices]
    for number in np.unique(found[found > 0]):
        flaw = machine.trace.flaws[number // 2 - 1]
        if not flaw.result and (is_sure or flaw.kind is not Undefined.NEVER_STORED):
            flaw.result = machine.site(origin)


def _hand_over(
    machine: Machine,
    work_items: Array,
    addresses: Array,
    value: Number,
    origin: Origin,
    operation: str,
    is_result: bool,
    hint: object,
) -> None:
    site = machine.site(origin)
    if site not in machine.trace.handovers and not machine.may_be_for_other_width:
        cuts = tuple(each for each in (machine.here.cut, hint) if isinstance(each, Cut))
        machine.trace.handovers[site] = Handover(
            work_items,
            addresses,
            value,
            operation,
            is_result,
            machine.took_part,
            cuts,
            bool(machine.loops),
            machine.last_exchange,
        )


def suspect(machine: Machine, origin: Origin, width: int, witness: str) -> None:
    if not machine.may_be_for_other_width:
        site = machine.site(origin)
        machine.trace.visited.add(origin)
        machine.trace.cut_widths.add(width)
        machine.trace.suspicions.setdefault(site, Assumption(site, width, witness, None))


def note_last_lane(machine: Machine, tested: Number, lane: int, origin: Origin) -> None:
    """Some id is compared with a constant."""
    is_other_end = lane + 1 >= WARP and lane + 1 in WIDTHS and lane + 1 != machine.width
    if is_other_end and not tested.hint and np.array_equal(tested.bits, machine.ids % machine.width):
        suspect(machine, origin, lane + 1, f"lane {lane} is not the last")


def note_walk(machine: Machine, address: Number, origin: Origin) -> None:
    if machine.loops and not isinstance(address.bits, int):
        walk = machine.trace.walks.setdefault(machine.site(origin), Walk(machine.loops[-1], []))
        if walk.loop is machine.loops[-1] and len(walk.rounds) < _MOST_ROUNDS_OF_A_WALK:
            walk.rounds.append((machine.here.indices, address.bits[machine.here.indices]))


def note_store(
    machine: Machine, block: Block, work_items: Array, offsets: Array, value: Number, origin: Origin
) -> None:
    """To local memory."""
    if block.partials and np.isin(offsets, block.partials.offsets).any():
        close_partials(machine, block)
    if value.sources is None or not block.allocation.is_local:
        return
    _hand_over(machine, work_items, offsets, value, origin, "", False, None)
    slots = np.unique(offsets)
    if len(slots) == -(-machine.size // machine.width) > machine.width and machine.doubt is None:
        block.partials = Partials(machine.site(origin), slots, np.zeros(len(slots), bool))


def note_read(machine: Machine, block: Block, offsets: Array, origin: Origin) -> None:
    if partials := block.partials:
        is_read = np.isin(partials.offsets, offsets)
        partials.is_read |= is_read
        partials.read = partials.read or (machine.site(origin) if is_read.sum() == machine.width else None)


def close_partials(machine: Machine, block: Block) -> None:
    partials, block.partials = block.partials, None
    if partials and partials.read and partials.is_read.sum() == machine.width:
        machine.trace.uncollected.append(Uncollected(partials.store, partials.read, len(partials.offsets)))
