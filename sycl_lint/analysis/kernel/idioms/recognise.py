"""The interpreter calls these where an idiom may show."""

from collections.abc import Sequence

from sycl_lint.analysis.kernel.frames import Frame
from sycl_lint.analysis.kernel.idioms.derivation import WARP_SIZES, WORD_BITS, derive
from sycl_lint.analysis.kernel.idioms.tags import (
    LANE,
    LANE_BITS,
    AssumedLane,
    AssumedWarp,
    Idiom,
    Lane,
    LeaderTest,
    LowLaneTest,
    Partner,
    SubGroupId,
    WarpSlot,
)
from sycl_lint.analysis.kernel.observations import PER_SUB_GROUP, PER_WORK_ITEM, Seen
from sycl_lint.analysis.kernel.state import State
from sycl_lint.analysis.kernel.values import UNKNOWN, Value, mixture
from sycl_lint.ir import nodes
from sycl_lint.ir.types import UNKNOWN_TYPE, IntegerType, without_reference
from sycl_lint.ir.variables import Origin, Variable
from sycl_lint.semantics.groups import BY_DISTANCE, BY_LANE, Group

# Facts about a path are kept as variables, so they end where it meets a path that lacks them.
_LEADER = Variable("the work-item that gets here", UNKNOWN_TYPE)
_LOW_LANES = Variable("only lanes that have a bit in a word get here", UNKNOWN_TYPE)

_QUERIES: dict[Group, Idiom] = {
    **dict.fromkeys((Group.LOCAL_ID, Group.LOCAL_LINEAR_ID), LANE),
    **dict.fromkeys((Group.GROUP_ID, Group.GROUP_LINEAR_ID), SubGroupId()),
    Group.LEADER: LeaderTest(LANE, holds_for_leader=True),
}


def sub_group_query(meaning: Group, result: Value) -> Value:
    return result._replace(idiom=_QUERIES.get(meaning))


def operation(
    frame: Frame, state: State, operator: str, left: Value, right: Value, of: IntegerType, origin: Origin
) -> Idiom | None:
    first, second = left.idiom, right.idiom
    if operator in ("<<", ">>"):
        is_wide_lane = second == LANE or (isinstance(second, AssumedLane) and second.size > WORD_BITS)
        if is_wide_lane and _LOW_LANES not in state.values:
            if of.bits == WORD_BITS:
                frame.observe(state, Seen.NARROW_MASK, origin, reason="a 32-bit value is shifted by the lane id")
            elif operator == "<<":
                return LANE_BITS
        if first == LANE_BITS and operator == ">>" and right.number == WORD_BITS:
            frame.observe(state, Seen.UPPER_BITS, origin)
    for one, other in ((left, right), (right, left)) if first or second else ():
        held = one.idiom
        if operator == "==" and isinstance(held, AssumedLane) and other.number in WARP_SIZES:
            frame.observe(state, Seen.INNER_LEADER, None, held.size)
        if operator == "+" and isinstance(held, SubGroupId) and held.times > 1 and other.idiom == LANE:
            reason = "the sub-group's id is scaled to make an index"
            frame.observe(state, Seen.MOST_LANES, held.origin, held.times, reason)
    return derive(operator, left, right, origin)


def declaration(frame: Frame, state: State, variable: Variable, value: Value) -> Value:
    if value.idiom == LANE_BITS and isinstance(variable.type, IntegerType) and variable.type.bits == WORD_BITS:
        frame.observe(state, Seen.NARROW_MASK, variable.origin, reason="a lane mask is stored in 32 bits")
        return value._replace(idiom=None)
    return value


def branch(frame: Frame, outcome: Value, holds: State, fails: State) -> None:
    test = outcome.idiom
    if isinstance(test, LowLaneTest):
        (holds if test.holds_for_low_lanes else fails).write(_LOW_LANES, UNKNOWN)
    elif isinstance(test, LeaderTest):
        (holds if test.holds_for_leader else fails).write(_LEADER, Value(idiom=test.lane))
        if isinstance(test.lane, Lane):
            frame.observe(holds, Seen.LEADER, None)


def strided_loop(frame: Frame, state: State, start: Value, stride: Value, origin: Origin) -> None:
    if isinstance(start.idiom, Lane) and stride.number and stride.number in WARP_SIZES:
        frame.observe(state, Seen.EXACT_WIDTH, origin, stride.number, "the lanes share out a loop by this step")


def element(address: Value, operands: Sequence[Value]) -> Value:
    """Marks an address that an assumed warp has picked."""
    for operand in operands:
        if isinstance(operand.idiom, AssumedWarp):
            return address._replace(idiom=WarpSlot(operand.idiom))
        if isinstance(operand.idiom, WarpSlot):
            return address._replace(idiom=operand.idiom)
    return address


def shared_store(frame: Frame, state: State, address: Value, value: Value) -> None:
    if not value.from_collective:
        return
    handed_on(frame, state, (value,))
    leader = state.read(_LEADER).idiom
    is_one_per_sub_group = leader == LANE or (leader is None and value.varies == PER_SUB_GROUP)
    if is_one_per_sub_group and isinstance(address.idiom, WarpSlot):
        warp = address.idiom.warp
        reason = "each sub-group's result is stored by this index"
        frame.observe(state, Seen.EXACT_WIDTH, warp.origin, warp.size, reason)


def handed_on(frame: Frame, state: State, values: Sequence[Value]) -> None:
    """To memory, to an atomic or to a function."""
    lane = state.read(_LEADER).idiom
    if isinstance(lane, AssumedLane) and mixture(values).from_collective:
        reason = "this lane id picks who stores the result of a whole sub-group"
        frame.observe(state, Seen.EXACT_WIDTH, lane.origin, lane.size, reason)


def extraction(frame: Frame, state: State, call: nodes.Call, operands: Sequence[Value]) -> None:
    bits = 8 * (without_reference(call.callee.parameters[0].type).bytes or 0)
    position = call.arguments[1] if len(call.arguments) > 1 else None
    is_default = position is None or (isinstance(position, nodes.Opaque) and not position.operands)
    if not is_default and operands[2].number != 0:
        frame.observe(state, Seen.UPPER_BITS, call.origin)
    elif 0 < bits <= WORD_BITS:
        frame.observe(state, Seen.NARROW_MASK, call.origin, reason=f"the mask is extracted into {bits} bits")


def collective(
    frame: Frame, state: State, call: nodes.Call, meaning: Group, operands: Sequence[Value], result: Value
) -> Value:
    """Of a sub-group, which is not among the operands."""
    data, where, *_ = (*operands, UNKNOWN, UNKNOWN)
    if meaning not in BY_DISTANCE and meaning not in BY_LANE:
        frame.observe(state, Seen.FREE_SHUFFLE, None)
        is_mask = meaning is Group.REDUCE and data.idiom == LANE_BITS
        return result._replace(from_collective=True, idiom=LANE_BITS if is_mask else None)
    _shuffle(frame, state, call, meaning, where)
    is_scan = data.from_collective and data.varies == PER_WORK_ITEM
    if meaning in BY_LANE and is_scan and where.number is not None and where.number + 1 in WARP_SIZES:
        reason = "this lane is taken for the last of a scan over the whole sub-group"
        frame.observe(state, Seen.MOST_LANES, call.origin, where.number + 1, reason)
    return result


def _shuffle(frame: Frame, state: State, call: nodes.Call, meaning: Group, where: Value) -> None:
    distances = {where.idiom.distance} if isinstance(where.idiom, Partner) else where.numbers
    if not distances or where.from_width:
        frame.observe(state, Seen.FREE_SHUFFLE, None)
        return
    frame.observe(state, Seen.DISTANCE, call.origin, max(distances), call.callee.name)
    if isinstance(where.idiom, Partner) or meaning in (Group.PERMUTE_BY_XOR, Group.SHIFT_LEFT):
        frame.observe(state, Seen.FOLD, call.origin, max(distances), call.callee.name)
