"""Shuffles and broadcasts: each work-item gets another one's value."""

import numpy as np

from sycl_lint.analysis.kernel import handovers, merging
from sycl_lint.analysis.kernel.events import WARP, Flaw, Undefined
from sycl_lint.analysis.kernel.library.invocation import Invocation, models
from sycl_lint.analysis.kernel.library.meetings import contributed, meet, own_bits
from sycl_lint.analysis.kernel.library.vectors import each_part
from sycl_lint.analysis.kernel.numbers import (
    Array,
    Cut,
    Mask,
    Number,
    Scalar,
    all_flaws,
    all_sources,
    as_number,
    either,
    gathered,
    mix,
    spread_over,
)
from sycl_lint.analysis.kernel.objects import Bundle, Datum
from sycl_lint.semantics.groups import BY_DISTANCE, BY_LANE, LOGICAL_SHUFFLES, Group, Scope, group_meaning, scope_of

_WARP = 32


def _wanted(meaning: Group | None, lanes: Array, operand: Array) -> Array:
    if meaning is Group.PERMUTE_BY_XOR:
        return lanes ^ operand
    return (
        lanes + operand if meaning is Group.SHIFT_LEFT else lanes - operand if meaning is Group.SHIFT_RIGHT else operand
    )


@models(*BY_DISTANCE, *BY_LANE)
def _shuffle(invocation: Invocation) -> Datum | None:
    machine, scope = invocation.machine, scope_of(invocation.callee)
    if scope is Scope.OTHER:
        return None
    meet(invocation, scope is Scope.SUB_GROUP, is_shuffle=True)
    operand = as_number(_index(invocation) if len(invocation.given) > 2 else 0)
    size = machine.width if scope is Scope.SUB_GROUP else machine.size
    meaning = group_meaning(invocation.callee)
    wanted = _wanted(meaning, machine.ids % size, spread_over(operand.bits, machine.size))
    if meaning in BY_LANE:  # hardware takes the lowest bits, so an id in the work-group serves as one in the sub-group
        wanted = np.where(wanted // size == machine.ids // size, wanted % size, wanted)
        _note_crossing(invocation, operand, wanted)
    return _exchange(invocation, invocation.operand(1), operand, wanted, size, scope is Scope.SUB_GROUP)


def _note_crossing(invocation: Invocation, operand: Number, wanted: Array) -> None:
    machine, cut = invocation.machine, operand.hint
    if isinstance(cut, Cut) and cut.width == WARP < machine.width and operand.unknown is False:
        crosses = machine.here.mask & (wanted // cut.width != machine.ids % machine.width // cut.width)
        if crosses.any() and wanted[machine.here.mask].max() < cut.width:
            first = int(crosses.argmax())
            source = first // machine.width * machine.width + int(wanted[first])
            witness = f"work-item {first} gets the value of work-item {source}, which is not among its {cut.width}"
            handovers.suspect(machine, invocation.origin, cut.width, witness)


def _index(invocation: Invocation) -> Scalar:
    index, extents = invocation.operand(2), invocation.machine.geometry.local_range
    if not isinstance(index, Bundle) or len(index.parts) == 1:
        return invocation.number(2)
    parts = [each for each in index.values if isinstance(each, int)]
    is_inside = len(parts) == len(extents) and all(0 <= at < end for at, end in zip(parts, extents, strict=True))
    return int(np.ravel_multi_index(parts, extents)) if is_inside else invocation.machine.noise()


@models(Group.LOGICAL_SHUFFLE)
def _logical_shuffle(invocation: Invocation) -> Datum | None:
    """A lane that asks for one outside its part keeps its own value."""
    machine = invocation.machine
    part = invocation.number(3) if len(invocation.given) == 4 else None
    if not isinstance(part, int) or part <= 0:
        return None
    meet(invocation, True, is_shuffle=True)
    meaning, operand = LOGICAL_SHUFFLES[invocation.callee.name], as_number(invocation.number(2))
    if meaning is Group.PERMUTE_BY_XOR and part == _WARP and invocation.callee.namespace == "syclcompat":
        part = max(part, machine.width)  # at its default size, it is a plain permute_group_by_xor
    lanes, bits = machine.ids % machine.width, spread_over(operand.bits, machine.size)
    within = _wanted(meaning, lanes % part, bits % part if meaning is Group.SELECT else bits)
    wanted = np.where((within >= 0) & (within < part), lanes // part * part + within, lanes)
    return _exchange(invocation, invocation.operand(1), operand, wanted, machine.width, True)


def _exchange(
    invocation: Invocation, value: Datum, operand: Number, wanted: Array, size: int, is_sub_group: bool
) -> Datum:
    machine = invocation.machine
    mask, starts = machine.here.mask, machine.ids // size * size
    is_known = ~spread_over(operand.unknown, machine.size)
    is_in_range = is_known & (wanted >= 0) & (wanted < size)
    exists = is_in_range & (starts + wanted < machine.size)
    sources = np.where(exists, starts + wanted, starts)
    is_defined = exists & mask[sources]
    flaws = None
    for kind, where in (
        (Undefined.MISSING_LANE, is_known & ~is_in_range),
        (Undefined.ABSENT_LANE, exists & ~is_defined),
    ):
        if is_sub_group and (where := where & mask).any():
            flaw = Flaw(kind, machine.site(invocation.origin), wanted, name=invocation.callee.name)
            flaw.is_everywhere = int(np.count_nonzero(where)) == machine.here.count
            flaws = all_flaws(flaws, machine.flaw(flaw, where))
    is_undefined: Mask | bool = ~is_defined if (mask & ~is_defined).any() else False
    is_broadcast = (
        bool((sources == sources[starts])[mask].all()) and group_meaning(invocation.callee) not in BY_DISTANCE
    )

    def exchanged(part: Datum) -> Datum:
        own = as_number(merging.as_scalar(machine, part))
        got = gathered(contributed(invocation, own) if is_sub_group else own, sources)
        if is_sub_group and not is_broadcast:  # a lane that takes a neighbour's value goes on to use its own too
            got.sources = all_sources(got.sources, own_bits(machine))
        if is_undefined is not False:
            got.bits = np.where(is_undefined, mix(mix(got.bits, wanted), 0), got.bits)
            got.unknown = either(got.unknown, is_undefined)
            got.flaws = None if got.flaws is None else got.flaws * is_defined
        got.flaws = all_flaws(all_flaws(got.flaws, flaws), operand.flaws)
        return got

    return each_part(value, exchanged)
