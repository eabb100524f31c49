"""SYCL's runtime, as host code uses it: devices, queues, launches and their shapes."""

import re
from enum import Enum, auto

from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import FUNCTION, ArrayType, Home, IntegerType, PointerType, RecordType, ReferenceType, Type
from sycl_lint.semantics.standard import Standard, standard_meaning
from sycl_lint.semantics.table import MeaningTable

INDEX_TYPES = frozenset({"nd_item", "item", "id", "group"})
"""What a kernel takes first."""
DEVICE_HANDLES = frozenset({"device", "queue", "context", "platform"})
HOST_HANDLES = DEVICE_HANDLES | {"handler", "buffer"}
"""What only host code has."""
_ANSWER_HOLDERS = DEVICE_HANDLES | {"range", "id", "nd_range"}
_IDLE_PREFIXES = ("get_", "operator ", "operator[]", "printf", "if_architecture", "else_if", "otherwise")
HARDWARE_ENUMERATIONS = frozenset({"backend", "architecture", "arch_category"})
"""Whatever is compared with one of their values describes the device."""


class Runtime(Enum):
    LAUNCH = auto()
    LAUNCH_BY_GROUPS = auto()
    """It takes the number of work-groups and their size."""
    SUBMIT = auto()
    NAME_KERNEL = auto()
    """It gives the `kernel` or the `kernel_id` of the free function that is its template argument."""

    INFO = auto()
    VERSION_NUMBER = auto()
    """The first number in the device's version, or the one after the point."""
    BACKEND = auto()
    IS_OF_TYPE = auto()
    HAS_ASPECT = auto()
    IS_ARCHITECTURE = auto()
    OPAQUE_QUERY = auto()
    """Its answer depends on the device, and the tables do not have it."""
    ASPECT_SELECTOR = auto()

    TYPE_SELECTOR = auto()
    FILTER_SELECTOR = auto()
    MAKE_HANDLE = auto()
    RELATED_HANDLE = auto()
    """Another handle of the same device."""
    LIST_HANDLES = auto()
    GET_NATIVE = auto()
    """It gives an object's handle in the back end that is its first template argument."""
    FROM_NATIVE = auto()
    """It makes an object of such a handle."""

    MAKE_RANGE = auto()
    RANGE_EXTENT = auto()
    RANGE_SIZE = auto()
    RANGE_OPERATOR = auto()
    MAKE_ND_RANGE = auto()
    GLOBAL_RANGE = auto()
    LOCAL_RANGE = auto()
    LAUNCH_OPTIONS = auto()

    MAKE_BUFFER = auto()
    BUFFER_SIZE = auto()
    LOCAL_ACCESSOR = auto()
    ACCESSOR = auto()
    """It is local if it takes a range and a handler, as in SYCL 1.2.1."""
    WORK_GROUP_MEMORY = auto()
    SCRATCH_SIZE = auto()
    STATIC_LOCAL_MEMORY = auto()


_OPERATORS = ",".join(
    f"operator{symbol}{assigns}" for symbol in ("+", "-", "*", "/", "%", "<<", ">>") for assigns in ("", "=")
)

runtime_meaning = MeaningTable(
    {
        Runtime.LAUNCH: """sycl::*::parallel_for,single_task sycl::handler,queue::parallel
            sycl::parallel_for,single_task,nd_launch syclcompat::launch""",
        Runtime.LAUNCH_BY_GROUPS: "sycl::handler::parallel_for_work_group",
        Runtime.SUBMIT: "sycl::queue::submit sycl::submit,submit_with_event",
        Runtime.NAME_KERNEL: "sycl::kernel_bundle::ext_oneapi_get_kernel sycl::get_kernel_id",
        Runtime.INFO: "sycl::*::get_info sycl::get_kernel_info",
        Runtime.VERSION_NUMBER: """migration_model::get_major_version,get_minor_version
            migration_model::*::get_major_version,get_minor_version""",
        Runtime.BACKEND: "sycl::*::get_backend",
        Runtime.IS_OF_TYPE: "sycl::*::is_gpu,is_cpu,is_accelerator,is_host",
        Runtime.HAS_ASPECT: "sycl::*::has,has_extension",
        Runtime.IS_ARCHITECTURE: "sycl::*::ext_oneapi_architecture_is",
        Runtime.OPAQUE_QUERY: "sycl::is_compatible,has_kernel_bundle",
        Runtime.ASPECT_SELECTOR: "sycl::aspect_selector",
        Runtime.TYPE_SELECTOR: """sycl::cpu_selector_v,gpu_selector_v,accelerator_selector_v
            sycl::gpu_selector::gpu_selector
            sycl::cpu_selector::cpu_selector sycl::accelerator_selector::accelerator_selector""",
        Runtime.FILTER_SELECTOR: "sycl::filter_selector::filter_selector",
        Runtime.MAKE_HANDLE: " ".join(f"sycl::{name}::{name}" for name in DEVICE_HANDLES),
        Runtime.RELATED_HANDLE: "sycl::queue,context,device::get_device,get_context,get_platform",
        Runtime.LIST_HANDLES: "sycl::device,platform,context::get_devices sycl::platform::get_platforms",
        Runtime.GET_NATIVE: """sycl::get_native sycl::interop_handle::ext_codeplay_get_native_graph
            sycl::interop_handle::get_native_queue,get_native_device,get_native_context,get_native_mem""",
        Runtime.FROM_NATIVE: """sycl::make_platform,make_device,make_context,make_queue,make_event,make_buffer
            sycl::make_kernel,make_kernel_bundle""",
        Runtime.MAKE_RANGE: "sycl::range::range sycl::id::id",
        Runtime.RANGE_EXTENT: "sycl::range,id::operator[],get",
        Runtime.RANGE_SIZE: "sycl::range::size sycl::id::operator_T",
        Runtime.RANGE_OPERATOR: f"sycl::{_OPERATORS} sycl::range,id::{_OPERATORS},operator==,operator!=",
        Runtime.MAKE_ND_RANGE: "sycl::nd_range::nd_range",
        Runtime.GLOBAL_RANGE: "sycl::nd_range::get_global_range",
        Runtime.LOCAL_RANGE: "sycl::nd_range::get_local_range",
        Runtime.LAUNCH_OPTIONS: "sycl::launch_config::launch_config sycl::properties::properties",
        Runtime.MAKE_BUFFER: "sycl::buffer::buffer",
        Runtime.BUFFER_SIZE: "sycl::buffer::size,get_count,get_range",
        Runtime.LOCAL_ACCESSOR: "sycl::local_accessor::local_accessor",
        Runtime.ACCESSOR: "sycl::accessor::accessor",
        Runtime.WORK_GROUP_MEMORY: "sycl::work_group_memory::work_group_memory",
        Runtime.SCRATCH_SIZE: "sycl::work_group_scratch_size::work_group_scratch_size",
        Runtime.STATIC_LOCAL_MEMORY: "sycl::group_local_memory,group_local_memory_for_overwrite",
    }
)

_LAUNCHES = (Runtime.LAUNCH, Runtime.LAUNCH_BY_GROUPS)
_QUERIES = (
    *(Runtime.INFO, Runtime.BACKEND, Runtime.IS_OF_TYPE, Runtime.HAS_ASPECT, Runtime.IS_ARCHITECTURE),
    Runtime.VERSION_NUMBER,
    *(Runtime.OPAQUE_QUERY, Runtime.ASPECT_SELECTOR, Runtime.GET_NATIVE, Runtime.FROM_NATIVE),
)
DEVICE_POLICY = "device_policy"
POLICY_NAMES = (DEVICE_POLICY, "make_device_policy", "dpcpp_default")
"""Code that names none of them, and is handed no policy, offloads no algorithm."""
COMPAT_LAUNCH = ("syclcompat", "launch")
LAUNCH_NAMES = runtime_meaning.names(*_LAUNCHES) - {COMPAT_LAUNCH[1]}
LAUNCH_CALL = re.compile(
    rb"(?:(?:\.|->)\s*(?:template\s+)?(parallel_for|single_task|parallel_for_work_group)|\b(nd_launch))\s*[(<]"
)
"""A launch in source text."""
QUERY_NAMES = runtime_meaning.names(*_QUERIES)


def is_launch(callee: Function) -> bool:
    return runtime_meaning(callee) in _LAUNCHES


def is_query(callee: Function) -> bool:
    return runtime_meaning(callee) in _QUERIES


def takes_index(function: Function) -> bool:
    """It is the call operator of what looks like a kernel."""
    return function.is_call_operator and any(first.class_name in INDEX_TYPES for first in function.parameters[:1])


def holds_device(declared: Type | int | None) -> bool:
    """It is a device, a queue or a container of them."""
    held = declared.target if isinstance(declared, PointerType | ReferenceType) else declared
    if isinstance(held, ArrayType):
        return holds_device(held.element)
    if not isinstance(held, RecordType) or held.home is not Home.BUILTIN:
        return False
    return held.sycl_name in DEVICE_HANDLES or any(map(holds_device, held.arguments[:1]))


def owns_new_queue(callee: Function) -> bool:
    """It is `make_unique<queue>` or `make_shared<queue>`."""
    if standard_meaning(callee) is not Standard.MAKE_OWNED or not isinstance(callee.result, RecordType):
        return False
    return any(isinstance(each, RecordType) and each.sycl_name == "queue" for each in callee.result.arguments[:1])


def can_hold_answer(declared: Type | int | None) -> bool:
    """A buffer or an object that is made with the help of the device's answers is not itself an answer."""
    held = declared.target if isinstance(declared, ReferenceType) else declared
    if isinstance(held, PointerType):
        is_text = isinstance(held.target, IntegerType) and held.target.bytes == 1 and held.is_to_const
        return is_text or held.target is FUNCTION or holds_device(held)
    if isinstance(held, ArrayType):
        return can_hold_answer(held.element)
    if not isinstance(held, RecordType):
        return True
    if held.home is not Home.BUILTIN or held.sycl_name:
        return held.sycl_name in _ANSWER_HOLDERS or held.sycl_name.endswith("selector")
    return all(map(can_hold_answer, held.arguments[:1])) or holds_device(held)


def is_index_space(declared: Type) -> bool:
    return isinstance(declared, RecordType) and declared.sycl_name in ("range", "id")


def offloads(callee: Function) -> bool:
    """It is an algorithm with a device policy, so each of its callables is a kernel."""
    return any(parameter.class_name == DEVICE_POLICY for parameter in callee.parameters[:1])


def may_offload(callee: Function) -> bool:
    """A library's algorithm may run the callable that it is given on the device."""
    if offloads(callee):
        return True
    return "reduction" in callee.name if callee.is_sycl else callee.home is Home.BUILTIN and callee.namespace != "std"


def does_no_work(builtin: Function) -> bool:
    """A kernel that calls only such functions computes nothing: it asks where it is, prints, or gives up."""
    return builtin.is_constructor or builtin.is_declared_noreturn or builtin.name.startswith(_IDLE_PREFIXES)


def static_local_bytes(callee: Function) -> int | None:
    """What a call of `group_local_memory` allocates."""
    held = callee.template_arguments[:1] if runtime_meaning(callee) is Runtime.STATIC_LOCAL_MEMORY else []
    return held[0].bytes if held and isinstance(held[0], Type) else None
