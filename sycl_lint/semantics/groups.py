"""SYCL as device code uses it: ids, groups, collectives, atomics and masks."""

import re
from enum import Enum, auto

from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home, class_name
from sycl_lint.semantics.table import MeaningTable

WIDTHS = (8, 16, 32, 64)
"""The sub-group sizes of GPUs."""
WARP = 32
"""The one that code keeps from its CUDA past."""
WORK_GROUP_BARRIER_IN_ASSEMBLY = re.compile(r"(?:bar(?:rier)?(?:\.cta)?\.sync(?:\.aligned)?\s+0|s_barrier)\s*;?")
MAY_WAIT_IN_ASSEMBLY = re.compile(r"\bbar\.|barrier", re.IGNORECASE)


class Group(Enum):
    """An id or a range is that of the group which `scope_of` names."""

    GET_WORK_GROUP = auto()
    """With a dimension, it gives the group's id."""
    GET_SUB_GROUP = auto()
    GET_ND_ITEM = auto()

    GLOBAL_ID = auto()
    GLOBAL_LINEAR_ID = auto()
    GLOBAL_RANGE = auto()
    ND_RANGE = auto()
    LOCAL_ID = auto()
    LOCAL_LINEAR_ID = auto()
    LOCAL_RANGE = auto()
    LOCAL_LINEAR_RANGE = auto()
    MAX_LOCAL_RANGE = auto()
    GROUP_ID = auto()
    GROUP_LINEAR_ID = auto()
    GROUP_RANGE = auto()
    GROUP_LINEAR_RANGE = auto()
    LEADER = auto()
    HARDWARE_WIDTH = auto()
    """A compiler's own query for the size of a wave or warp."""
    AXIS = auto()
    """SYCLcompat's `x`, `y` and `z`, whose namespace says what they give."""

    FOR_EACH_WORK_ITEM = auto()
    LOGICAL_ID = auto()
    LOGICAL_RANGE = auto()
    MAKE_PRIVATE_MEMORY = auto()
    PRIVATE_MEMORY = auto()

    BARRIER = auto()
    SCOPED_BARRIER = auto()
    """Its first operand is one of `SPIRV_SCOPES`."""
    BARRIER_ARRIVE = auto()
    BARRIER_WAIT = auto()
    """The halves of a split barrier, which are scoped too."""
    FENCE = auto()
    SHIFT_LEFT = auto()
    SHIFT_RIGHT = auto()
    PERMUTE_BY_XOR = auto()
    SELECT = auto()
    BROADCAST = auto()
    LOGICAL_SHUFFLE = auto()
    """That of a migration library, within parts of the sub-group whose size it is given."""
    ANY_OF = auto()
    ALL_OF = auto()
    NONE_OF = auto()
    BALLOT = auto()
    REDUCE = auto()
    INCLUSIVE_SCAN = auto()
    EXCLUSIVE_SCAN = auto()
    JOINT_ANY_OF = auto()
    JOINT_ALL_OF = auto()
    JOINT_NONE_OF = auto()
    JOINT_REDUCE = auto()
    JOINT_INCLUSIVE_SCAN = auto()
    JOINT_EXCLUSIVE_SCAN = auto()
    ASYNC_COPY = auto()
    SUB_GROUP_LOAD = auto()
    SUB_GROUP_STORE = auto()
    BLOCK_LOAD = auto()
    BLOCK_STORE = auto()

    MAKE_ATOMIC = auto()
    ATOMIC_LOAD = auto()
    ATOMIC_STORE = auto()
    ATOMIC_EXCHANGE = auto()
    ATOMIC_COMPARE_EXCHANGE = auto()
    ATOMIC_FETCH = auto()
    """An update that gives the old value."""
    ATOMIC_OPERATOR = auto()
    """A compound assignment, an increment or a decrement."""

    COMBINE = auto()
    """A reducer takes a value."""

    MASK_EXTRACT = auto()


class Scope(Enum):
    WORK_GROUP = auto()
    SUB_GROUP = auto()
    OTHER = auto()
    """The root group, or a group that is made for divergent code."""


class Space(Enum):
    """Each value is its bit in SPIR-V's memory semantics."""

    LOCAL = 0x100
    GLOBAL = 0x200


UNFENCED_BY = {0: Space.GLOBAL, 1: Space.LOCAL}
"""What a barrier leaves out, by the value of its `fence_space`."""
SPIRV_SCOPES = {2: Scope.WORK_GROUP, 3: Scope.SUB_GROUP}
AXES = {
    **{"local_id": Group.LOCAL_ID, "work_group_id": Group.GROUP_ID, "global_id": Group.GLOBAL_ID},
    **{"local_range": Group.LOCAL_RANGE, "work_group_range": Group.GROUP_RANGE, "global_range": Group.GLOBAL_RANGE},
}
"""By the namespace of a `Group.AXIS`."""
_PARTIAL_GROUPS = "partial_group,root_group"
_GROUPS = f"group,sub_group,{_PARTIAL_GROUPS}"
_ITEMS = "nd_item,h_item"
_ATOMICS = "sycl,dpct,syclcompat::atomic_ref,atomic"
_MIGRATION = "dpct,syclcompat"
_UPDATES = ("add", "sub", "and", "or", "xor", "min", "max")
LOGICAL_SHUFFLES = {
    "select_from_sub_group": Group.SELECT,
    "shift_sub_group_left": Group.SHIFT_LEFT,
    "shift_sub_group_right": Group.SHIFT_RIGHT,
    "permute_sub_group_by_xor": Group.PERMUTE_BY_XOR,
}

group_meaning = MeaningTable(
    {
        Group.GET_WORK_GROUP: "sycl::nd_item::get_group sycl::get_work_group,this_group",
        Group.GET_SUB_GROUP: "sycl::nd_item::get_sub_group sycl::get_sub_group,this_sub_group",
        Group.GET_ND_ITEM: "sycl::get_nd_item,this_nd_item",
        Group.GLOBAL_ID: f"sycl::{_ITEMS}::get_global_id sycl::h_item::get_global sycl::this_id,this_item",
        Group.GLOBAL_LINEAR_ID: "sycl::nd_item::get_global_linear_id sycl::item::get_linear_id",
        Group.GLOBAL_RANGE: f"sycl::{_ITEMS},group::get_global_range sycl::item::get_range",
        Group.ND_RANGE: "sycl::nd_item::get_nd_range",
        Group.LOCAL_ID: f"sycl::nd_item,{_GROUPS}::get_local_id sycl::h_item::get_physical_local_id,get_physical_local",
        Group.LOCAL_LINEAR_ID: f"sycl::nd_item,{_GROUPS}::get_local_linear_id",
        Group.LOCAL_RANGE: f"sycl::nd_item,{_GROUPS}::get_local_range sycl::h_item::get_physical_local_range",
        Group.LOCAL_LINEAR_RANGE: f"sycl::{_GROUPS}::get_local_linear_range",
        Group.MAX_LOCAL_RANGE: f"sycl::{_GROUPS}::get_max_local_range",
        Group.GROUP_ID: f"sycl::{_GROUPS}::get_group_id sycl::group::get_id,operator[]",
        Group.GROUP_LINEAR_ID: f"sycl::nd_item,{_GROUPS}::get_group_linear_id sycl::group::get_linear_id",
        Group.GROUP_RANGE: f"sycl::nd_item,{_GROUPS}::get_group_range",
        Group.GROUP_LINEAR_RANGE: f"sycl::{_GROUPS}::get_group_linear_range",
        Group.LEADER: f"sycl::{_GROUPS}::leader",
        Group.HARDWARE_WIDTH: "__builtin_amdgcn_wavefrontsize,__nvvm_read_ptx_sreg_warpsize",
        Group.AXIS: "syclcompat::x,y,z",
        Group.FOR_EACH_WORK_ITEM: "sycl::group::parallel_for_work_item",
        Group.LOGICAL_ID: "sycl::h_item::get_local_id,get_logical_local_id,get_local,get_logical_local",
        Group.LOGICAL_RANGE: "sycl::h_item::get_local_range,get_logical_local_range",
        Group.MAKE_PRIVATE_MEMORY: "sycl::private_memory::private_memory",
        Group.PRIVATE_MEMORY: "sycl::private_memory::operator()",
        Group.BARRIER: """sycl::group_barrier sycl::nd_item,sub_group::barrier syclcompat::wg_barrier
            sycl::nd_item,group::wait_for sycl::device_event::wait
            __syncthreads,__builtin_amdgcn_s_barrier""",
        Group.SCOPED_BARRIER: "__spirv_ControlBarrier",
        Group.BARRIER_ARRIVE: "__spirv_ControlBarrierArriveINTEL",
        Group.BARRIER_WAIT: "__spirv_ControlBarrierWaitINTEL",
        Group.FENCE: "sycl::atomic_fence sycl::*::mem_fence __spirv_MemoryBarrier",
        Group.SHIFT_LEFT: "sycl::shift_group_left sycl::sub_group::shuffle_down",
        Group.SHIFT_RIGHT: "sycl::shift_group_right sycl::sub_group::shuffle_up",
        Group.PERMUTE_BY_XOR: "sycl::permute_group_by_xor sycl::sub_group::shuffle_xor",
        Group.SELECT: "sycl::select_from_group sycl::sub_group::shuffle",
        Group.LOGICAL_SHUFFLE: f"{_MIGRATION}::{','.join(LOGICAL_SHUFFLES)}",
        Group.BROADCAST: "sycl::group_broadcast",
        Group.ANY_OF: "sycl::any_of_group",
        Group.ALL_OF: "sycl::all_of_group",
        Group.NONE_OF: "sycl::none_of_group",
        Group.BALLOT: "sycl::group_ballot",
        Group.REDUCE: "sycl::reduce_over_group",
        Group.INCLUSIVE_SCAN: "sycl::inclusive_scan_over_group",
        Group.EXCLUSIVE_SCAN: "sycl::exclusive_scan_over_group",
        Group.JOINT_ANY_OF: "sycl::joint_any_of",
        Group.JOINT_ALL_OF: "sycl::joint_all_of",
        Group.JOINT_NONE_OF: "sycl::joint_none_of",
        Group.JOINT_REDUCE: "sycl::joint_reduce",
        Group.JOINT_INCLUSIVE_SCAN: "sycl::joint_inclusive_scan",
        Group.JOINT_EXCLUSIVE_SCAN: "sycl::joint_exclusive_scan",
        Group.ASYNC_COPY: "sycl::nd_item,group::async_work_group_copy",
        Group.SUB_GROUP_LOAD: "sycl::sub_group::load",
        Group.SUB_GROUP_STORE: "sycl::sub_group::store",
        Group.BLOCK_LOAD: "sycl::group_load",
        Group.BLOCK_STORE: "sycl::group_store",
        Group.MAKE_ATOMIC: "sycl::atomic_ref::atomic_ref sycl::atomic::atomic",
        Group.ATOMIC_LOAD: f"{_ATOMICS}::load,operator_T sycl::atomic_load",
        Group.ATOMIC_STORE: f"{_ATOMICS}::store,operator= sycl::atomic_store",
        Group.ATOMIC_EXCHANGE: f"{_ATOMICS}::exchange sycl,{_MIGRATION}::atomic_exchange",
        Group.ATOMIC_COMPARE_EXCHANGE: f"""{_ATOMICS}::compare_exchange_weak,compare_exchange_strong
            sycl,{_MIGRATION}::atomic_compare_exchange_strong""",
        Group.ATOMIC_FETCH: " ".join(
            f"{_ATOMICS}::fetch_{each} sycl,{_MIGRATION}::atomic_fetch_{each}" for each in _UPDATES
        )
        + f" {_MIGRATION}::atomic_fetch_compare_inc,atomic_fetch_compare_dec",
        Group.ATOMIC_OPERATOR: " ".join(
            f"sycl::atomic_ref::operator{symbol}" for symbol in ("++", "--", "+=", "-=", "&=", "|=", "^=")
        ),
        Group.COMBINE: "sycl::reducer::combine,operator+=,operator*=,operator&=,operator|=,operator^=,operator++",
        Group.MASK_EXTRACT: "sycl::sub_group_mask::extract_bits",
    }
)

BY_DISTANCE = frozenset({Group.SHIFT_LEFT, Group.SHIFT_RIGHT, Group.PERMUTE_BY_XOR})
BY_LANE = frozenset({Group.SELECT, Group.BROADCAST})
JOINT = frozenset(
    {Group.JOINT_ANY_OF, Group.JOINT_ALL_OF, Group.JOINT_NONE_OF}
    | {Group.JOINT_REDUCE, Group.JOINT_INCLUSIVE_SCAN, Group.JOINT_EXCLUSIVE_SCAN}
)
COLLECTIVES = (BY_DISTANCE | BY_LANE | JOINT | {Group.BARRIER, Group.LOGICAL_SHUFFLE, Group.BALLOT}) | (
    {Group.ANY_OF, Group.ALL_OF, Group.NONE_OF, Group.REDUCE, Group.INCLUSIVE_SCAN, Group.EXCLUSIVE_SCAN}
    | {Group.SCOPED_BARRIER, Group.BARRIER_ARRIVE, Group.BARRIER_WAIT, Group.FOR_EACH_WORK_ITEM}
    | {Group.ASYNC_COPY, Group.SUB_GROUP_LOAD, Group.SUB_GROUP_STORE, Group.BLOCK_LOAD, Group.BLOCK_STORE}
)
SUB_GROUP_CLASSES = frozenset(
    {"sub_group", "partial_group"}
    | {"ballot_group", "fixed_size_group", "tangle_group", "opportunistic_group", "fragment", "chunk", "tangle"}
)
GROUP_CLASSES = SUB_GROUP_CLASSES | {
    "group",
    "nd_item",
    "root_group",
    "sp_group",
    "group_with_scratchpad",
    "device_event",
}
_SCOPES = {"sub_group": Scope.SUB_GROUP} | dict.fromkeys(
    ("group", "nd_item", "h_item", "device_event"), Scope.WORK_GROUP
)


def scope_of(callee: Function) -> Scope:
    """The group that is its receiver or its first argument. A barrier that names none is the work-group's."""
    if not (callee.owner or callee.parameters) and group_meaning(callee) is Group.BARRIER:
        return Scope.WORK_GROUP
    name = callee.owner or (class_name(callee.parameters[0].type) if callee.parameters else "")
    return _SCOPES.get(name, Scope.OTHER)


def uses_sub_group(callee: Function) -> bool:
    meaning = group_meaning(callee)
    return meaning in (Group.GET_SUB_GROUP, Group.HARDWARE_WIDTH) or (callee.is_sycl and callee.owner == "sub_group")


def is_collective(callee: Function) -> bool:
    return group_meaning(callee) in COLLECTIVES


def is_intrinsic(callee: Function) -> bool:
    """A function of the compiler's own that the user's code declares."""
    return callee.home is not Home.BUILTIN and group_meaning(callee) is not None


def is_hierarchical(kernel: Function) -> bool:
    return bool(kernel.parameters) and kernel.parameters[0].class_name == "group"
