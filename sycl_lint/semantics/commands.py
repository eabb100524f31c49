"""Memory and the commands that use it: who allocates, who copies, and who waits."""

from enum import Enum, auto

from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import (
    ArrayType,
    Home,
    PointerType,
    RecordType,
    ReferenceType,
    TemplateArgument,
    Type,
    class_name,
)
from sycl_lint.semantics.standard import algorithm_name, element_type, is_standard
from sycl_lint.semantics.table import MeaningTable


class Space(Enum):
    """Each value is how a message names it."""

    STACK = "the host's stack"
    HEAP = "the host's heap"
    STATIC = "a static of the host"
    OBJECT = "an object of the host"
    DEVICE = "device memory"
    LOCAL = "local memory"
    SHARED = "host or shared USM"
    UNKNOWN = "memory from out of sight"


PAGEABLE = frozenset({Space.STACK, Space.HEAP, Space.STATIC, Space.OBJECT})
"""No GPU gets at these, unless it has system allocations."""


class Use(Enum):
    READ = "reads"
    WRITE = "writes"
    ATOMIC = "updates"
    FREE = "frees"


class Operation(Enum):
    ALLOCATE_USM = auto()
    ALLOCATE = auto()
    FREE_USM = auto()
    FREE = auto()
    ASK_KIND = auto()
    """The program finds out what kind of memory a pointer leads to."""

    MAKE_QUEUE = auto()
    MAKE_PROPERTIES = auto()
    MAKE_EVENT = auto()
    SUBMIT = auto()
    COPY = auto()
    """From the first operand to the second."""
    MEMCPY = auto()
    """To the first from the second."""
    FILL = auto()
    OTHER_COMMAND = auto()
    """It has a place in the queue, and what it uses is not followed."""
    BARRIER = auto()
    HOST_TASK = auto()
    DEPEND = auto()
    REDUCTION = auto()

    WAIT_FOR_QUEUE = auto()
    WAIT_FOR_EVENTS = auto()
    HARMLESS = auto()
    """It is given a queue or a pointer, and neither waits nor follows it."""


_USM_ALLOCATORS = ",".join(
    f"{name}{kind}" for name in ("malloc", "aligned_alloc") for kind in ("", "_device", "_host", "_shared")
)
_OTHER_COMMANDS = "prefetch,mem_advise,update_host"
_EXTENDED_COMMANDS = ",".join(
    f"ext_oneapi_{name}" for name in ("memcpy2d", "memset2d", "copy2d", "fill2d", "copy", "graph")
)

operation_of = MeaningTable(
    {
        Operation.ALLOCATE_USM: f"sycl::{_USM_ALLOCATORS} sycl::usm_allocator::allocate",
        Operation.ALLOCATE: "malloc,calloc,aligned_alloc,memalign,valloc,strdup std::allocator::allocate",
        Operation.FREE_USM: "sycl::free sycl::usm_allocator::deallocate",
        Operation.FREE: "free std::allocator::deallocate",
        Operation.ASK_KIND: "sycl::get_pointer_type,get_pointer_device",
        Operation.MAKE_QUEUE: "sycl::queue::queue",
        Operation.MAKE_PROPERTIES: "sycl::property_list::property_list",
        Operation.MAKE_EVENT: "sycl::event::event",
        Operation.SUBMIT: "sycl::queue::submit sycl::submit,submit_with_event",
        Operation.COPY: "sycl::queue,handler::copy sycl::copy",
        Operation.MEMCPY: "sycl::queue,handler::memcpy sycl::memcpy",
        Operation.FILL: "sycl::queue,handler::memset,fill sycl::memset,fill",
        Operation.OTHER_COMMAND: f"""sycl::queue,handler::{_OTHER_COMMANDS},{_EXTENDED_COMMANDS}
            sycl::mem_advise,execute_graph sycl::handler::ext_codeplay_enqueue_native_command
            sycl::queue,handler::AdaptiveCpp_enqueue_custom_operation,hipSYCL_enqueue_custom_operation,prefetch_host""",
        Operation.BARRIER: """sycl::queue::ext_oneapi_submit_barrier sycl::handler::ext_oneapi_barrier
            sycl::barrier,partial_barrier,submit_profiling_tag""",
        Operation.HOST_TASK: "sycl::handler::host_task",
        Operation.DEPEND: "sycl::handler::depends_on",
        Operation.REDUCTION: "sycl::reduction",
        # A program that polls is taken to go on only when all is done.
        Operation.WAIT_FOR_QUEUE: "sycl::queue::wait,wait_and_throw,ext_oneapi_empty,khr_empty",
        Operation.WAIT_FOR_EVENTS: "sycl::event::wait,wait_and_throw,get_profiling_info,get_info",
        Operation.HARMLESS: """sycl::usm_allocator::usm_allocator sycl::prepare_for_device_copy,release_from_device_copy
            sycl::queue::get_device,get_context,get_backend,get_info,is_in_order,throw_asynchronous,ext_oneapi_prod
            sycl::get_kernel_info,prefetch,printf,operator<< sycl::multi_ptr::prefetch
            printf,fprintf std::operator<<""",
    }
)

_STARTERS = frozenset(
    {Operation.ALLOCATE_USM, Operation.ALLOCATE, Operation.REDUCTION, Operation.HOST_TASK}
    | {Operation.COPY, Operation.MEMCPY, Operation.FILL, Operation.FREE_USM}
)
_WRITE, _READ = Use.WRITE, Use.READ
_USES: dict[str, tuple[Use | None, ...]] = {
    name: uses
    for names, uses in {
        "memcpy memmove strcpy": (_WRITE, _READ),
        "memcmp strcmp": (_READ, _READ),
        "memset fread qsort fill fill_n iota generate generate_n sort stable_sort reverse shuffle read": (_WRITE,),
        "fwrite write strlen accumulate reduce count count_if find find_if all_of any_of none_of is_sorted": (_READ,),
        "max_element min_element minmax_element for_each vector assign": (_READ,),
        "equal mismatch inner_product": (_READ, None, _READ),
        "copy copy_n partial_sum inclusive_scan exclusive_scan": (_READ, None, _WRITE),
        "transform": (_READ,),
    }.items()
    for name in names.split()
}
_VIEWS = frozenset({"multi_ptr", "span", "annotated_ptr", "annotated_arg", "__wrap_iter", "unique_ptr", "shared_ptr"})
_BUFFERS = frozenset({"buffer", "host_accessor", "unsampled_image", "sampled_image", "image"})
_HOLDERS = "unique_ptr,shared_ptr,optional,vector,array,deque,list,initializer_list,__wrap_iter"
_DEEPEST_MEMBER = 3
_SYSTEM_SCOPE = 4
"""Of `sycl::memory_scope`."""
_USM_KINDS = {"device": Space.DEVICE, "host": Space.SHARED, "shared": Space.SHARED}
_KINDS_BY_NUMBER = ("host", "device", "shared")
"""`sycl::usm::alloc`, as the model has it."""


def handles_memory(callee: Function) -> bool:
    """Without such a call, a program has no memory or command that is worth following."""
    if operation := operation_of(callee):
        return operation in _STARTERS
    is_view_of_container = (callee.owner, callee.name) in (("vector", "data"), ("span", "span"))
    return is_view_of_container or is_allocating_owner(callee)


def is_transfer(callee: Function) -> bool:
    """A copy or a fill, in one piece or in rows."""
    operation = operation_of(callee)
    is_in_rows = operation is Operation.OTHER_COMMAND and callee.name.endswith("2d")
    return is_in_rows or operation in (Operation.COPY, Operation.MEMCPY, Operation.FILL)


def uses_of_transfer(callee: Function) -> tuple[Use, ...]:
    """What it does through each of its pointers."""
    name = callee.name.removeprefix("ext_oneapi_").removesuffix("2d")
    return {"copy": (_READ, _WRITE), "memcpy": (_WRITE, _READ)}.get(name, (_WRITE,))


def is_allocating_owner(callee: Function) -> bool:
    return callee.namespace == "std" and callee.name.startswith(("make_unique", "make_shared"))


def uses_of_pointers(callee: Function) -> tuple[Use | None, ...]:
    """What a function of C or of the standard library does through each argument, but for a method's object."""
    return _USES.get(algorithm_name(callee), ()) if callee.namespace in ("", "std") else ()


def usm_kind(kind: object) -> str:
    """By the name or the number of an enumerator. Empty if it is none."""
    name = _KINDS_BY_NUMBER[kind] if isinstance(kind, int) and 0 <= kind < len(_KINDS_BY_NUMBER) else kind
    return name if isinstance(name, str) and name in _USM_KINDS else ""


def usm_space(kind: str) -> Space:
    return _USM_KINDS.get(kind, Space.UNKNOWN)


def allocator_kind(allocator: TemplateArgument) -> str:
    is_usm = isinstance(allocator, RecordType) and allocator.sycl_name == "usm_allocator"
    return usm_kind((*allocator.arguments, None, None)[1]) if isinstance(allocator, RecordType) and is_usm else ""


def allocator_space(allocator: TemplateArgument) -> Space:
    is_default = isinstance(allocator, RecordType) and is_standard(allocator, "allocator")
    return Space.HEAP if is_default else usm_space(allocator_kind(allocator))


def is_system_wide(callee: Function) -> bool:
    arguments = callee.record.arguments if callee.owner == "atomic_ref" and callee.record else []
    return arguments[2:3] == [_SYSTEM_SCOPE]


def is_view(declared: Type) -> bool:
    """A class that stands for a pointer."""
    return isinstance(declared, RecordType) and declared.home is Home.BUILTIN and declared.name in _VIEWS


def is_smart_pointer(declared: Type) -> bool:
    return is_standard(declared, "unique_ptr,shared_ptr")


def holds_events(declared: Type) -> bool:
    held = element_type(declared)
    return class_name(declared) == "event" or (isinstance(held, RecordType) and held.sycl_name == "event")


def is_queue(declared: Type) -> bool:
    return isinstance(declared, RecordType) and declared.sycl_name == "queue"


def holds_queue(declared: TemplateArgument) -> bool:
    """It is a queue, or a pointer to one or a container of them."""
    if isinstance(declared, PointerType | ReferenceType | ArrayType):
        return holds_queue(declared.element if isinstance(declared, ArrayType) else declared.target)
    if not isinstance(declared, RecordType) or declared.home is not Home.BUILTIN:
        return False
    if is_standard(declared, "map,unordered_map"):
        return any(map(holds_queue, declared.arguments[1:2]))
    return is_queue(declared) or (is_standard(declared, _HOLDERS) and any(map(holds_queue, declared.arguments[:1])))


def is_hosts_own(declared: Type) -> bool:
    """It manages memory or a handle of the host's, so an object that holds it cannot be copied to a device."""
    if not isinstance(declared, RecordType):
        return False
    if is_standard(declared, "vector,deque,list,map,unordered_map,set,unordered_set,basic_string"):
        return any(allocator_space(each) is Space.HEAP for each in declared.arguments)
    return declared.sycl_name in ("queue", "context", "buffer")


def may_wait_as_it_ends(declared: TemplateArgument, is_owned: bool = False, depth: int = _DEEPEST_MEMBER) -> bool:
    """It holds a buffer, or a library's class owns an object of the user's whose destructor is not followed."""
    if isinstance(declared, ArrayType):
        return may_wait_as_it_ends(declared.element, is_owned, depth)
    if not isinstance(declared, RecordType) or declared.is_closure:
        return False
    if declared.sycl_name:
        return declared.sycl_name in _BUFFERS
    is_builtin = declared.home is Home.BUILTIN
    if is_owned and not is_builtin and declared.destructor:
        return True
    inner = declared.arguments if is_builtin else [*declared.bases, *(field.type for field in declared.fields)]
    return depth > 0 and any(may_wait_as_it_ends(each, is_owned or is_builtin, depth - 1) for each in inner)
