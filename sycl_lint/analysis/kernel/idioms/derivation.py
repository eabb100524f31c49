"""The arithmetic that turns ids into lanes and warps."""

from sycl_lint.analysis.kernel.idioms.tags import (
    LANE,
    LANE_BITS,
    AssumedLane,
    AssumedWarp,
    Idiom,
    Lane,
    LaneInPart,
    LeaderTest,
    LowLaneTest,
    Partner,
    SubGroupId,
)
from sycl_lint.analysis.kernel.observations import PER_WORK_ITEM
from sycl_lint.analysis.kernel.uniformity import is_id
from sycl_lint.analysis.kernel.values import Value
from sycl_lint.ir.arithmetic import MIRRORED
from sycl_lint.ir.variables import Origin

WARP_SIZES = (16, 32, 64)
WORD_BITS = 32


def derive(operator: str, left: Value, right: Value, origin: Origin) -> Idiom | None:
    if not (left.idiom or is_id(left)) and (operator in MIRRORED or operator in ("+", "*", "&", "|", "^")):
        operator, left, right = MIRRORED.get(operator, operator), right, left
    held, number = left.idiom, None if right.from_width else right.number
    is_remainder = operator in ("%", "&")
    if is_id(left):
        if number is None or not 0 <= number <= max(WARP_SIZES):
            return None
        size = {"%": number, "/": number, "&": number + 1, ">>": 1 << number}.get(operator, 0)
        if size not in WARP_SIZES:
            return None
        return AssumedLane(size, origin) if is_remainder else AssumedWarp(size, origin)
    if isinstance(held, Partner) or isinstance(right.idiom, Partner):
        return (held if isinstance(held, Partner) else right.idiom) if operator == "+" else None
    if isinstance(held, SubGroupId) and operator == "*" and number and number in WARP_SIZES and held.times == 1:
        return SubGroupId(number, origin)
    if operator == "^" and isinstance(held, Lane | LaneInPart | AssumedLane) and not right.from_width:
        return Partner(max(right.numbers)) if right.numbers else None
    if operator in MIRRORED and number is not None:
        return _comparison(operator, held, number)
    if held == LANE_BITS and operator in ("|", "&") and not right.numbers:
        return held
    if held == LANE and is_remainder:
        return LaneInPart()
    if isinstance(held, Lane) and operator == "+" and right.varies < PER_WORK_ITEM:
        return Lane(is_shifted=True)
    return None


def _comparison(operator: str, held: Idiom | None, number: int) -> Idiom | None:
    if operator not in ("==", "!="):
        is_low = held == LANE and number + (operator in ("<=", ">")) <= WORD_BITS
        return LowLaneTest(operator[0] == "<") if is_low else None
    is_equal = operator == "=="
    if isinstance(held, LeaderTest) and number == 0:
        return LeaderTest(held.lane, held.holds_for_leader != is_equal)
    if isinstance(held, LowLaneTest) and number == 0:
        return LowLaneTest(held.holds_for_low_lanes != is_equal)
    if isinstance(held, AssumedLane) and number in (0, held.size - 1):
        return LeaderTest(held, is_equal)
    return LeaderTest(LANE, is_equal) if held == LANE and number == 0 else None
