"""Barriers, votes, reductions and scans."""

from itertools import pairwise

import numpy as np

from sycl_lint.analysis.kernel import arithmetic, calls, lane_masks, memory, merging
from sycl_lint.analysis.kernel.events import Flaw, Undefined
from sycl_lint.analysis.kernel.layout import held_as, size_of
from sycl_lint.analysis.kernel.library.invocation import Invocation, models
from sycl_lint.analysis.kernel.library.meetings import contributed, meet
from sycl_lint.analysis.kernel.library.vectors import each_part, element_type, zipped
from sycl_lint.analysis.kernel.machine import Machine, some
from sycl_lint.analysis.kernel.numbers import Array, Hint, Number, as_number, mix, select, spread_over
from sycl_lint.analysis.kernel.objects import Datum, Pointer
from sycl_lint.ir.types import BOOL, SIZE, IntegerType, PointerType, class_name
from sycl_lint.semantics.device_library import OPERATIONS
from sycl_lint.semantics.groups import JOINT, Group, Scope, group_meaning, scope_of

_LIMIT = np.iinfo(np.int64).max
_COMBINERS: dict[str, tuple[np.ufunc, int]] = {
    **{"+": (np.add, 0), "*": (np.multiply, 1), "min": (np.minimum, _LIMIT), "max": (np.maximum, -_LIMIT)},
    **{"&": (np.bitwise_and, -1), "|": (np.bitwise_or, 0), "^": (np.bitwise_xor, 0)},
}
_MOST_JOINT_ROUNDS = 4


@models(Group.BARRIER)
def _barrier(invocation: Invocation) -> Datum | None:
    scope = scope_of(invocation.callee)
    if scope is Scope.OTHER:
        return None
    meet(invocation, scope is Scope.SUB_GROUP)
    return 0


def _fold(machine: Machine, values: Array, combine: np.ufunc, identity: int, size: int, meaning: Group) -> Array:
    """Over the active work-items of each group."""
    padded = np.full(-(-machine.size // size) * size, identity, values.dtype)
    padded[: machine.size] = np.where(machine.here.mask, values, identity)
    rows = padded.reshape(-1, size)
    if meaning not in (Group.INCLUSIVE_SCAN, Group.EXCLUSIVE_SCAN):
        return np.repeat(combine.reduce(rows, axis=1), size)[: machine.size]
    scanned = combine.accumulate(rows, axis=1)
    if meaning is Group.EXCLUSIVE_SCAN:
        scanned = np.roll(scanned, 1, axis=1)
        scanned[:, 0] = identity
    return scanned.reshape(-1)[: machine.size]


def _combined(invocation: Invocation, part: Datum, name: str, meaning: Group) -> Number:
    machine, is_sub_group = invocation.machine, scope_of(invocation.callee) is Scope.SUB_GROUP
    size, own = machine.width if is_sub_group else machine.size, as_number(merging.as_scalar(machine, part))
    value = contributed(invocation, own) if is_sub_group else own
    result = Number(_fold(machine, spread_over(value.bits, machine.size), *_COMBINERS[name], size, meaning), True)
    if value.unknown is False and machine.doubt is None and name != "*" and meaning is not Group.EXCLUSIVE_SCAN:
        result.unknown = False
    if value.flaws is not None:
        result.flaws = _fold(machine, value.flaws, np.maximum, 0, size, meaning)
    if value.sources is not None:
        whole = Group.INCLUSIVE_SCAN if meaning is Group.EXCLUSIVE_SCAN else meaning
        result.sources = _fold(machine, value.sources, np.bitwise_or, 0, size, whole)
    result.hint = value.hint if value.hint is Hint.LANE_MASK else None
    return result


@models(Group.REDUCE, Group.INCLUSIVE_SCAN, Group.EXCLUSIVE_SCAN)
def _reduce(invocation: Invocation) -> Datum | None:
    machine, meaning, scope = invocation.machine, group_meaning(invocation.callee), scope_of(invocation.callee)
    names = {at: OPERATIONS.get(class_name(each), "") for at, each in enumerate(invocation.declared) if at > 1}
    name = next((each for each in names.values() if each in _COMBINERS), None)
    if scope is Scope.OTHER or name is None or meaning is None:
        return None
    meet(invocation, scope is Scope.SUB_GROUP)
    result = each_part(invocation.operand(1), lambda part: _combined(invocation, part, name, meaning))
    for initial in (invocation.operand(at) for at, each in names.items() if not each):
        result = zipped(machine, name, result, initial, element_type(invocation.result_type))
    return result


def _tested(invocation: Invocation) -> Number:
    machine = invocation.machine
    if len(invocation.given) < 3:
        return as_number(invocation.number(1) if len(invocation.given) > 1 else 1)
    return as_number(merging.as_scalar(machine, _predicate(invocation, invocation.operand(1))))


def _predicate(invocation: Invocation, value: Datum) -> Datum:
    machine, last = invocation.machine, len(invocation.given) - 1
    function = next(iter(invocation.callee.callbacks), None)
    if function is None or len(function.parameters) != 1:
        return machine.noise()
    closure = Pointer(memory.new_cell(machine, invocation.operand(last), invocation.type(last)))
    return calls.enter(
        machine, function, closure, [calls.bound(machine, value, function.parameters[0].type)], invocation.node
    )


@models(Group.ANY_OF, Group.ALL_OF, Group.NONE_OF)
def _vote(invocation: Invocation) -> Datum | None:
    machine, meaning, scope = invocation.machine, group_meaning(invocation.callee), scope_of(invocation.callee)
    if scope is Scope.OTHER:
        return None
    tested = _tested(invocation)
    meet(invocation, scope is Scope.SUB_GROUP)
    votes = _combined(invocation, tested, "min" if meaning is Group.ALL_OF else "max", Group.REDUCE)
    votes.sources = None  # a vote steers, and is no share of a result
    if votes.unknown is not False or machine.doubt is not None:
        votes = votes.with_bits(mix(votes.bits, 0))
    return arithmetic.unary("!", votes, BOOL) if meaning is Group.NONE_OF else votes


@models(Group.BALLOT)
def _ballot(invocation: Invocation) -> Datum | None:
    """It is meant for divergent code too."""
    machine = invocation.machine
    if scope_of(invocation.callee) is not Scope.SUB_GROUP:
        return None
    tested = _tested(invocation)
    bits = arithmetic.binary("*", tested, Number(np.left_shift(1, machine.ids % machine.width)), SIZE)
    mask = _combined(invocation, bits, "+", Group.REDUCE)
    return Number(
        mask.bits, mask.unknown, mask.flaws, mask.sources, Hint.LANE_MASK if machine.size > 32 < machine.width else None
    )


@models(Group.MASK_EXTRACT)
def _extract_bits(invocation: Invocation) -> Datum | None:
    machine, to = invocation.machine, invocation.type(1)
    if not isinstance(to, IntegerType):
        return None
    mask, position = as_number(invocation.number(0)), invocation.number(2) if len(invocation.given) > 2 else 0
    machine.trace.reads_upper_lanes |= position != 0
    bits = as_number(arithmetic.convert(arithmetic.binary(">>", mask, position, SIZE), SIZE, to)) if position else mask
    bits = as_number(arithmetic.convert(bits, SIZE, to))
    if mask.hint is Hint.LANE_MASK and to.bits <= lane_masks.WORD_BITS and position == 0:
        name = f"the mask is extracted into {to.bits} bits"
        flaw = Flaw(Undefined.LOST_BITS, machine.site(invocation.origin), name=name)
        bits = lane_masks.flawed(machine, bits, flaw, machine.here.mask)
    memory.store(machine, invocation.given[1], bits, to, invocation.origin)
    return 0


@models(*JOINT)
def _joint(invocation: Invocation) -> Datum | None:
    """The work-items share out a range of memory."""
    machine, scope = invocation.machine, scope_of(invocation.callee)
    pointer = held_as(invocation.type(1))
    if scope is Scope.OTHER or not isinstance(pointer, PointerType):
        return None
    first, last = invocation.operand(1), invocation.operand(2)
    size, token = machine.width if scope is Scope.SUB_GROUP else machine.size, as_number(0)
    if isinstance(first, Pointer) and isinstance(last, Pointer) and first.region is last.region:
        length = arithmetic.binary("-", last.offset, first.offset, SIZE)
        count = min(length // size_of(pointer.target), _MOST_JOINT_ROUNDS * size) if isinstance(length, int) else 0
        entered = machine.here
        for start, stop in pairwise([*range(0, count, size), count]):
            if reading := some(machine.ids % size < stop - start, entered):
                machine.active = reading
                address = memory.moved(machine, first, Number(machine.ids % size + start), size_of(pointer.target))
                read = merging.as_scalar(machine, memory.load(machine, address, pointer.target, invocation.origin))
                token = as_number(arithmetic.binary("+", token, select(reading.mask, read, 0), SIZE))
        machine.active = entered
    meet(invocation, scope is Scope.SUB_GROUP)
    for position in range(3, len(invocation.given)):
        if isinstance(held_as(invocation.type(position)), PointerType):
            calls.lend(machine, invocation.operand(position))
    flaws = None if token.flaws is None else _fold(machine, token.flaws, np.maximum, 0, size, Group.REDUCE)
    return memory.filled(invocation.result_type, Number(mix(machine.ids // size, next(machine.serials)), True, flaws))
