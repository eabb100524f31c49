"""Values that say where a work-item is, and the arithmetic that turns them into lanes and warps."""

from dataclasses import dataclass

from sycl_lint.ir.variables import Origin
from sycl_lint.reach.values import PER_SUB_GROUP, UNIFORM, Value, combine, integer_options

WARP_SIZES = (16, 32, 64)
WORD_BITS = 32


@dataclass(frozen=True, slots=True)
class WorkItemId:
    """A local or global id, perhaps with an offset."""

    is_aligned: bool = True
    """False once a loop has advanced it by something other than the work-group's size."""


@dataclass(frozen=True, slots=True)
class GroupSize:
    """The number of work-items in the work-group."""


@dataclass(frozen=True, slots=True)
class Lane:
    """The id within the sub-group, as the sub-group gives it."""

    is_shifted: bool = False
    """Something that the whole sub-group shares was added."""


@dataclass(frozen=True, slots=True)
class SubGroupId:
    times: int = 1
    origin: Origin = None


@dataclass(frozen=True, slots=True)
class AssumedLane:
    """`id % size`."""

    size: int
    origin: Origin


@dataclass(frozen=True, slots=True)
class AssumedWarp:
    """`id / size`."""

    size: int
    origin: Origin


@dataclass(frozen=True, slots=True)
class LaneInPart:
    """`lane % size`, of a sub-group that the code cuts into parts."""


@dataclass(frozen=True, slots=True)
class Partner:
    """A lane that lies up to `distance` away from this one."""

    distance: int


@dataclass(frozen=True, slots=True)
class LeaderTest:
    lane: Lane | AssumedLane
    holds_for_leader: bool


@dataclass(frozen=True, slots=True)
class LowLaneTest:
    """Such as `lane < 32`."""

    holds_for_low_lanes: bool


@dataclass(frozen=True, slots=True)
class LaneBits:
    """A 64-bit mask with one bit per lane."""


def lane_arithmetic(operator: str, left: Value, right: Value, origin: Origin) -> Value | None:
    """None if neither operand is such a value, or the result is not."""
    if operator in ("+", "*", "&", "^", "==", "!=") and (left.options or left.data is None):
        left, right = right, left
    held, number = left.data, right.data if isinstance(right.data, int) and not right.about else None
    result = _derive(operator, held, number, right, origin)
    if result is None:
        return None
    value = combine(result, left, right)
    return value._replace(varies=min(value.varies, PER_SUB_GROUP)) if isinstance(result, AssumedWarp) else value


def _derive(operator: str, held: object, number: int | None, right: Value, origin: Origin) -> object:
    size = None
    if number is not None and 0 <= number <= max(WARP_SIZES):
        size = {"%": number, "/": number, "&": number + 1, ">>": 1 << number}.get(operator)
    is_remainder = operator in ("%", "&")
    if isinstance(held, WorkItemId):
        if size in WARP_SIZES:
            return AssumedLane(size, origin) if is_remainder else AssumedWarp(size, origin)
        return held if operator == "+" and not right.options else None
    if isinstance(held, Partner) or isinstance(right.data, Partner):
        return (held if isinstance(held, Partner) else right.data) if operator == "+" else None
    if isinstance(held, SubGroupId) and operator == "*" and number in WARP_SIZES and held.times == 1:
        return SubGroupId(number, origin)
    if operator == "^" and isinstance(held, Lane | LaneInPart | AssumedLane) and not right.about:
        return Partner(max(masks)) if (masks := integer_options(right)) else None
    if operator in ("==", "!=") and number is not None:
        is_leader = number == 0 or (isinstance(held, AssumedLane) and number == held.size - 1)
        if is_leader and (held == Lane() or isinstance(held, AssumedLane)):
            return LeaderTest(held, operator == "==")
    if held == Lane() and operator in ("<", "<=", ">", ">=") and number is not None:
        return LowLaneTest(operator[0] == "<") if number + (operator in ("<=", ">")) <= WORD_BITS else None
    if held == LaneBits() and operator in ("|", "&") and not right.options:
        return held
    if held == Lane() and is_remainder:
        return LaneInPart()
    if isinstance(held, Lane) and operator == "+" and (right.varies == UNIFORM or right.varies == PER_SUB_GROUP):
        return Lane(is_shifted=True)
    return None
