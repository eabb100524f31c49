"""Arithmetic on a work-item's id whose result is nonetheless the same for a whole sub-group or work-group."""

from typing import NamedTuple

from sycl_lint.analysis.kernel.observations import PER_SUB_GROUP, PER_WORK_ITEM, UNIFORM
from sycl_lint.analysis.kernel.values import Position, Value
from sycl_lint.ir.arithmetic import MIRRORED

_WARP_SIZES = (16, 32, 64)


class Geometry(NamedTuple):
    sub_group_size: int
    """The narrowest that the kernel may run with."""
    work_group_size: int | None


def is_id(value: Value) -> bool:
    return value.shape is Position.ID or value.shape is Position.UNALIGNED_ID


def position(operator: str, left: Value, right: Value) -> Position | None:
    """An id's offset is taken for a whole number of work-groups, unless it is a constant."""
    if operator in ("+", "&") and not is_id(left):
        left, right = right, left
    if not is_id(left):
        return None
    if operator == "+" and (right.numbers is None or right.number == 0):
        return Position.ID if left.shape is Position.ID else Position.UNALIGNED_ID
    if operator in ("%", "&") and right.number is not None and right.number + (operator == "&") in _WARP_SIZES:
        return Position.LANE
    return None


def variation(operator: str, left: Value, right: Value, geometry: Geometry) -> int:
    """Among whom the result differs at most."""
    if operator in MIRRORED and is_id(right):
        operator, left, right = MIRRORED[operator], right, left
    if not is_id(left):
        return PER_WORK_ITEM
    if is_id(right) and (operator == "-" or operator in MIRRORED):
        return UNIFORM  # the ids cancel
    if operator == "-" and right.shape is Position.LANE:
        return PER_SUB_GROUP
    if operator not in ("/", ">>", "<", "<=", ">", ">="):
        return PER_WORK_ITEM
    boundary = None if right.number is None else _boundary(operator, right.number)
    # Code that numbers its warps means sub-groups. Whether the size is right is another rule's question.
    at_most = PER_SUB_GROUP if operator in ("/", ">>") and boundary in _WARP_SIZES else PER_WORK_ITEM
    if left.shape is Position.UNALIGNED_ID:
        return at_most
    if boundary is not None:
        return min(at_most, _cut_at(boundary, geometry))
    if right.shape is Position.GROUP_SIZE:
        return UNIFORM
    return PER_SUB_GROUP if right.from_width else PER_WORK_ITEM


def advanced(start: Value, stride: Value, geometry: Geometry) -> Value | None:
    """An id that all work-items advance alike is still one."""
    if not is_id(start) or stride.varies:
        return None
    is_whole = stride.shape is Position.GROUP_SIZE or (stride.number or 0) == geometry.work_group_size
    return start if is_whole else start.shaped(Position.UNALIGNED_ID)


def _boundary(operator: str, number: int) -> int:
    """The first id for which the result is no longer that of the one before."""
    if operator == ">>":
        return 1 << max(0, min(number, 63))
    return number + 1 if operator in ("<=", ">") else number


def _cut_at(boundary: int, geometry: Geometry) -> int:
    if geometry.work_group_size and boundary % geometry.work_group_size == 0:
        return UNIFORM
    return PER_SUB_GROUP if boundary % geometry.sub_group_size == 0 else PER_WORK_ITEM
