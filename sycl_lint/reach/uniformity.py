"""Arithmetic on a work-item's id whose result is nonetheless the same for a whole sub-group or work-group."""

from typing import NamedTuple

from sycl_lint.semantics import properties
from sycl_lint.reach.lane_values import AssumedLane, GroupSize, Lane, WorkItemId
from sycl_lint.reach.operators import MIRRORED
from sycl_lint.reach.values import PER_SUB_GROUP, PER_WORK_ITEM, UNIFORM, Value


class Geometry(NamedTuple):
    sub_group_size: int
    """The narrowest that the kernel may run with."""
    work_group_size: int | None


def variation(operator: str, left: Value, right: Value, geometry: Geometry) -> int:
    """Among whom the result differs at most. An id's offset is taken for a whole number of work-groups."""
    if operator in MIRRORED and isinstance(right.data, WorkItemId):
        operator, left, right = MIRRORED[operator], right, left
    if not isinstance(left.data, WorkItemId):
        return PER_WORK_ITEM
    if isinstance(right.data, WorkItemId) and (operator == "-" or operator in MIRRORED):
        return UNIFORM  # the ids cancel
    if operator == "-" and isinstance(right.data, Lane | AssumedLane):
        return PER_SUB_GROUP
    if operator not in ("/", ">>", "<", "<=", ">", ">=") or not left.data.is_aligned:
        return PER_WORK_ITEM
    if isinstance(right.data, int):
        return _cut_at(_boundary(operator, right.data), geometry)
    if right.data == GroupSize():
        return UNIFORM
    return PER_SUB_GROUP if right.about == concerns.SUB_GROUP_SIZE else PER_WORK_ITEM


def _boundary(operator: str, number: int) -> int:
    """The first id for which the result is no longer that of the one before."""
    if operator == ">>":
        return 1 << max(0, min(number, 63))
    return number + 1 if operator in ("<=", ">") else number


def _cut_at(boundary: int, geometry: Geometry) -> int:
    if geometry.work_group_size and boundary % geometry.work_group_size == 0:
        return UNIFORM
    return PER_SUB_GROUP if boundary % geometry.sub_group_size == 0 else PER_WORK_ITEM
