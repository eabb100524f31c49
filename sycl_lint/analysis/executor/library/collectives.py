"""Barriers, votes, reductions and scans."""

import numpy as np

from sycl_lint.analysis.executor import arithmetic, calls, lanes, memory, merging
from sycl_lint.analysis.executor.events import Collective, Operation
from sycl_lint.analysis.executor.flow import Array, Total
from sycl_lint.analysis.executor.geometry import Partition
from sycl_lint.analysis.executor.library.invocation import Invocation, models
from sycl_lint.analysis.executor.library.vectors import each_part, element_type, zipped
from sycl_lint.analysis.executor.machine import Machine
from sycl_lint.analysis.executor.numbers import Hint, Number, as_number, mix, spread_over
from sycl_lint.analysis.executor.objects import Datum, Pointer
from sycl_lint.analysis.executor.synchronising import collective, fence
from sycl_lint.ir.types import BOOL, DIFFERENCE, SIZE, IntegerType, class_name
from sycl_lint.semantics.device_library import OPERATIONS
from sycl_lint.semantics.groups import UNFENCED_BY, Group, Scope, group_meaning, scope_of

_LIMIT = np.iinfo(np.int64).max
COMBINERS: dict[str, tuple[np.ufunc, int]] = {
    **{"+": (np.add, 0), "*": (np.multiply, 1), "min": (np.minimum, _LIMIT), "max": (np.maximum, ~_LIMIT)},
    **{"&": (np.bitwise_and, -1), "|": (np.bitwise_or, 0), "^": (np.bitwise_xor, 0)},
}


def group_of(invocation: Invocation) -> Partition:
    stage = invocation.machine.stage
    return stage.sub_groups if scope_of(invocation.callee) is Scope.SUB_GROUP else stage.work_groups


def meet(invocation: Invocation, operation: Operation = Operation.OTHER) -> None:
    is_sub_group = scope_of(invocation.callee) is Scope.SUB_GROUP
    collective(invocation.machine, invocation.origin, invocation.callee.name, operation, is_sub_group)


@models(Group.BARRIER)
def _barrier(invocation: Invocation) -> Datum | None:
    if scope_of(invocation.callee) is Scope.OTHER:
        return None
    names_space = invocation.callee.name == "barrier" and len(invocation.given) == 2
    space = invocation.operand(1) if names_space else None
    # A space that is one of the inputs is the caller's promise.
    unfenced = frozenset({UNFENCED_BY[space]} if type(space) is int and space in UNFENCED_BY else ())
    is_sub_group = scope_of(invocation.callee) is Scope.SUB_GROUP
    collective(invocation.machine, invocation.origin, invocation.callee.name, Operation.BARRIER, is_sub_group, unfenced)
    return 0


@models(Group.FENCE)
def _fence(invocation: Invocation) -> Datum:
    fence(invocation.machine)
    return 0


def _fold(
    machine: Machine, values: Array, combine: np.ufunc, identity: int, groups: Partition, meaning: Group
) -> Array:
    """Over the active work-items of each group."""
    shares = np.where(machine.here.mask, values, identity)
    if meaning not in (Group.INCLUSIVE_SCAN, Group.EXCLUSIVE_SCAN):
        totals: Array = combine.reduceat(shares, groups.starts)[groups.owners]
        return totals
    rows = np.full((len(groups.starts), groups.size + 1), identity, values.dtype)
    rows[groups.owners, groups.positions + 1] = shares
    scanned: Array = combine.accumulate(rows, axis=1)[
        groups.owners, groups.positions + (meaning is Group.INCLUSIVE_SCAN)
    ]
    return scanned


def combined(invocation: Invocation, part: Datum, name: str, meaning: Group) -> Number:
    machine, groups = invocation.machine, group_of(invocation)
    value, is_scan = as_number(merging.as_scalar(machine, part)), meaning is not Group.REDUCE
    result = Number(_fold(machine, spread_over(value.bits, machine.count), *COMBINERS[name], groups, meaning), True)
    has_identity = name in ("+", "|", "^") or meaning is not Group.EXCLUSIVE_SCAN
    if value.unknown is False and machine.suppositions.tests is None and name != "*" and has_identity:
        result.unknown, result.inputs = False, value.inputs
        held = element_type(invocation.result_type)
        if type(held) is IntegerType and held.high == SIZE.high and name in ("min", "max"):
            # In the order of unsigned numbers.
            flipped = spread_over(value.bits, machine.count) ^ ~_LIMIT
            result.bits = _fold(machine, flipped, *COMBINERS[name], groups, meaning) ^ ~_LIMIT
        elif name == "+" and type(held) is IntegerType and held is not BOOL:
            result = as_number(arithmetic.convert(result, DIFFERENCE, held))
    if value.poison is not None:
        result.poison = _fold(machine, value.poison, np.maximum, 0, groups, meaning)
    if value.flow:
        is_exclusive = meaning is Group.EXCLUSIVE_SCAN
        result.flow = Total(value.flow, machine.here.mask, groups.owners, name in "+*^", is_scan, is_exclusive)
    result.hint = value.hint if value.hint is Hint.LANE_MASK else None
    return result


@models(Group.REDUCE, Group.INCLUSIVE_SCAN, Group.EXCLUSIVE_SCAN)
def _reduce(invocation: Invocation) -> Datum | None:
    machine, meaning, scope = invocation.machine, group_meaning(invocation.callee), scope_of(invocation.callee)
    names = {at: OPERATIONS.get(class_name(each), "") for at, each in enumerate(invocation.declared) if at > 1}
    name = next((each for each in names.values() if each in COMBINERS), None)
    if scope is Scope.OTHER or name is None or meaning is None:
        return None
    meet(invocation)
    result = each_part(invocation.operand(1), lambda part: combined(invocation, part, name, meaning))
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
    meet(invocation)
    votes = combined(invocation, tested, "min" if meaning is Group.ALL_OF else "max", Group.REDUCE)
    if votes.unknown is not False or machine.suppositions.tests is not None:
        votes = votes.with_bits(mix(votes.bits, 0))
    return arithmetic.unary("!", votes, BOOL) if meaning is Group.NONE_OF else votes


@models(Group.BALLOT)
def _ballot(invocation: Invocation) -> Datum | None:
    machine = invocation.machine
    if scope_of(invocation.callee) is not Scope.SUB_GROUP:
        return None
    tested, site = _tested(invocation), machine.site(invocation.origin)
    event = Collective(site, invocation.callee.name, Operation.BALLOT, True, machine.here, machine.suppositions, None)
    machine.emit("on_collective", event)
    bits = arithmetic.binary("*", tested, Number(np.left_shift(1, machine.stage.sub_groups.positions)), SIZE)
    mask = combined(invocation, bits, "+", Group.REDUCE)
    mask.hint = Hint.LANE_MASK if machine.stage.sub_groups.lengths[0] > lanes.WORD_BITS else None
    return mask


@models(Group.MASK_EXTRACT)
def _extract_bits(invocation: Invocation) -> Datum | None:
    machine, to = invocation.machine, invocation.type(1)
    if not isinstance(to, IntegerType):
        return None
    mask, position = as_number(invocation.number(0)), invocation.number(2) if len(invocation.given) > 2 else 0
    if position != 0:
        machine.emit("on_upper_lanes")
    bits = as_number(arithmetic.convert(arithmetic.binary(">>", mask, position, SIZE), SIZE, to)) if position else mask
    bits = as_number(arithmetic.convert(bits, SIZE, to))
    if mask.hint is Hint.LANE_MASK and to.bits <= lanes.WORD_BITS and position == 0:
        bits = lanes.without_upper_lanes(machine, bits, invocation.origin, f"the mask is extracted into {to.bits} bits")
    memory.store(machine, invocation.given[1], bits, to, invocation.origin)
    return 0
