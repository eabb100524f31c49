"""SYCL's group and sub-group functions, by what they do with lanes."""

from __future__ import annotations

from sycl_lint.ir.functions import Function
from sycl_lint.semantics import properties
from sycl_lint.reach.lane_values import (
    Lane,
    LeaderTest,
    SubGroupId,
)
from sycl_lint.reach.values import (
    PER_SUB_GROUP,
    PER_WORK_ITEM,
    Value,
)

BY_DISTANCE = frozenset(
    {"permute_group_by_xor", "shift_group_left", "shift_group_right", "shuffle_xor", "shuffle_down", "shuffle_up"}
)
BY_LANE = frozenset({"select_from_group", "shuffle", "group_broadcast"})
SAME_FOR_ALL = frozenset(
    {"reduce_over_group", "any_of_group", "all_of_group", "none_of_group", "group_ballot", "group_broadcast"}
    | {"joint_reduce", "joint_any_of", "joint_all_of", "joint_none_of"}
)
_SCANS = frozenset(
    {"inclusive_scan_over_group", "exclusive_scan_over_group", "joint_inclusive_scan", "joint_exclusive_scan"}
)
COLLECTIVES = BY_DISTANCE | BY_LANE | SAME_FOR_ALL | _SCANS | {"group_barrier", "barrier"}
IDS = frozenset(
    {"get_local_id", "get_local_linear_id", "get_global_id", "get_global_linear_id", "get_id", "get_linear_id"}
)
_WIDTH_QUERIES = frozenset({"get_local_range", "get_max_local_range", "get_local_linear_range"})


def uses_sub_group(callee: Function) -> bool:
    return callee.is_sycl and (callee.owner.startswith("sub_group") or callee.name.endswith("sub_group"))


def is_collective(callee: Function) -> bool:
    return callee.is_sycl and callee.name in COLLECTIVES


def sub_group_query(name: str) -> Value | None:
    if name in IDS:
        return Value(Lane(), varies=PER_WORK_ITEM)
    if name == "leader":
        return Value(LeaderTest(Lane(), holds_for_leader=True), varies=PER_WORK_ITEM)
    if name in ("get_group_id", "get_group_linear_id"):
        return Value(SubGroupId(), varies=PER_SUB_GROUP)
    return Value(None, concerns.SUB_GROUP_SIZE, concerns.SUB_GROUP_SIZE) if name in _WIDTH_QUERIES else None
