"""Who gets to a barrier or a collective, and what that orders."""

import numpy as np

from sycl_lint.analysis.kernel import races
from sycl_lint.analysis.kernel.events import Divergence
from sycl_lint.analysis.kernel.library.invocation import Invocation
from sycl_lint.analysis.kernel.machine import Machine
from sycl_lint.analysis.kernel.numbers import Array, Number, all_sources
from sycl_lint.analysis.kernel.speculation import Spread

_STEPS_PER_MEETING = 8


def meet(invocation: Invocation, is_sub_group: bool, is_shuffle: bool = False) -> None:
    """Back ends build the collectives on barriers, so each is taken to order memory as one does."""
    machine = invocation.machine
    machine.steps += _STEPS_PER_MEETING
    machine.trace.visited.add(invocation.origin)
    known = machine.trace.divergences.get(invocation.origin)
    if (machine.here is not machine.everyone or machine.doubt is not None) and not (known and known.witness):
        witness = _witness(machine, machine.width if is_sub_group else machine.size)
        parting = Spread.WORK_ITEMS if is_sub_group else Spread.SUB_GROUPS
        causes = [each.origin for each in machine.speculations if each.spread >= parting]
        if witness or causes:
            cause = machine.here.parting if witness else causes[-1]
            site, name = machine.site(invocation.origin), invocation.callee.name
            machine.trace.divergences[invocation.origin] = Divergence(
                site, name, is_sub_group, is_shuffle, witness, cause
            )
    if is_sub_group:
        machine.sub_group_epochs = machine.sub_group_epochs + machine.here.mask
    else:
        races.meet(machine)


def _witness(machine: Machine, group_size: int) -> tuple[int, int] | None:
    mask = machine.here.mask
    sure = mask if machine.doubt is None else mask & ~machine.doubt
    starts = np.arange(0, machine.size, group_size)
    is_split = np.logical_or.reduceat(sure, starts) & ~np.logical_and.reduceat(mask, starts)
    if not is_split.any():
        return None
    start = int(starts[is_split.argmax()])
    return start + int(sure[start:].argmax()), start + int(mask[start:].argmin())


def own_bits(machine: Machine) -> Array:
    """Each work-item's bit in a set of sources."""
    if machine.own_bits is None:
        machine.own_bits = np.array([1 << each for each in range(machine.size)], object)
    return machine.own_bits


def contributed(invocation: Invocation, value: Number) -> Number:
    """A value as its work-item hands it to its sub-group."""
    machine = invocation.machine
    mask = machine.here.mask
    machine.took_part |= int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")
    machine.last_exchange = machine.site(invocation.origin)
    return Number(value.bits, value.unknown, value.flaws, all_sources(value.sources, own_bits(machine)), value.hint)
