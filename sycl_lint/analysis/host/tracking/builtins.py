"""What the functions of C, C++ and SYCL do with the pointers that they are given, other than commands."""

from sycl_lint.analysis.host import memory
from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.library.invocation import Invocation, call_builtin
from sycl_lint.analysis.host.tracking.addresses import identify_at, place_after
from sycl_lint.analysis.host.tracking.faults import LocalPointer
from sycl_lint.analysis.host.tracking.host_tracker import HostTracker, moment_of
from sycl_lint.analysis.host.tracking.indices import FROM_ZERO, SHIFTED, Index, index_from
from sycl_lint.analysis.host.tracking.places import Allocation, Elements, MemoryPlace
from sycl_lint.analysis.host.tracking.tracker import tracker_of
from sycl_lint.analysis.host.values import FALSE, UNKNOWN, LocalMemory, Pointer, Value
from sycl_lint.ir.types import (
    ArrayType,
    FloatType,
    IntegerType,
    PointerType,
    RecordType,
    ReferenceType,
    Type,
    class_name,
)
from sycl_lint.ir.variables import Origin
from sycl_lint.semantics.commands import Operation, Space, Use, is_system_wide, is_view, operation_of, uses_of_pointers
from sycl_lint.semantics.runtime import INDEX_TYPES, is_index_space
from sycl_lint.semantics.standard import Standard, as_array, element_type, is_standard, standard_meaning

_ELEMENT_ACCESS = (Standard.BEGIN, Standard.FRONT, Standard.AT, Standard.END, Standard.BACK)
_READS_NOTHING = (Standard.ADDRESS_OF, Standard.TIE, Standard.SIZE, Standard.EMPTY)
_REPLACES_ELEMENTS = ("swap", "operator=", "assign", "resize", "reserve", "shrink_to_fit")
_POINTER_GETTERS = ("get_pointer", "get_multi_ptr")
_POINTER_CASTS = ("address_space_cast", "static_addrspace_cast", "dynamic_addrspace_cast", "make_ptr", "bit_cast")


def first_element(state: State, address: Value, container: Type, origin: Origin) -> MemoryPlace | None:
    """Of the array, container or view at an address."""
    if isinstance(container, ArrayType) or as_array(container):
        found = address.provenance
    elif is_standard(container, "vector"):
        held = identify_at(state, address, memory.load(state, address), container, origin).provenance
        found = MemoryPlace(held.allocation) if type(held) is Elements else None
    else:
        found = memory.load(state, address).provenance if is_view(container) else None
    return found if type(found) is MemoryPlace else None


def follow_builtin(invocation: Invocation, receiver: Value, arguments: list[Value]) -> Value:
    state, callee = invocation.state, invocation.callee
    place = _place_given_back(invocation)
    if place is None and operation_of(callee) is not Operation.HARMLESS:
        _follow_pointers(invocation)
    if place is None:
        read_references(invocation)
    index = _index_given_back(invocation) if tracker_of(state).is_in_kernel else None
    result = call_builtin(invocation.node, receiver, arguments, state)
    if callee.owner == "vector" and callee.name in _REPLACES_ELEMENTS and state.condition is not False:
        for address in invocation.given[: 2 if callee.name == "swap" else 1]:
            if type(address.data) is Pointer:
                memory.refine(state, address.data, memory.load(state, address).traced_to(None))
    if index and type(invocation.node.type) is ReferenceType:
        return invocation.give(Value(provenance=index))
    if type(result.provenance) is Elements and callee.is_constructor:
        return result.traced_to(None)
    return result.traced_to(place or index or result.provenance)


def _index_given_back(invocation: Invocation) -> Index | None:
    """In a kernel, the ids run from 0, and the ranges are sizes."""
    name, types = invocation.callee.name, invocation.types
    if not invocation.callee.is_sycl or "range" in name or "size" in name:
        return None
    indices = [each.provenance for each in invocation.operands if type(each.provenance) is Index]
    if name.removeprefix("operator") in ("+", "-", "*", "/", "%") and len(types) == 2:
        return index_from(name.removeprefix("operator"), *invocation.operands)
    is_of_index = bool(types) and class_name(types[0]) in (*INDEX_TYPES, "sub_group", "h_item")
    gives_index = isinstance(invocation.result_type, IntegerType) or is_index_space(invocation.result_type)
    if is_of_index and gives_index:
        return indices[0] if indices else SHIFTED if class_name(types[0]) == "id" else FROM_ZERO
    return indices[0] if indices and is_index_space(invocation.result_type) else None


def _place_given_back(invocation: Invocation) -> MemoryPlace | None:
    """For a way into a container, a view or local memory."""
    state, callee, result = invocation.state, invocation.callee, invocation.result_type
    leads_on = isinstance(invocation.node.type, PointerType | ReferenceType) or is_view(result)
    if not invocation.given or not leads_on:
        return None
    first, held, meaning = invocation.operands[0], invocation.types[0], standard_meaning(callee)
    if type(first.data) is LocalMemory and not tracker_of(state).is_in_kernel and result is not held:
        return _local_place(invocation, first.data)
    makes_view = (callee.is_constructor and is_view(result)) or callee.name in _POINTER_CASTS
    if isinstance(held, PointerType):
        return first.provenance if makes_view and type(first.provenance) is MemoryPlace else None
    if not (makes_view or meaning in _ELEMENT_ACCESS or (is_view(held) and result is not held) or _moves(invocation)):
        return None
    is_by_value = type(invocation.declared[0]) is not ReferenceType
    start = (
        first if is_by_value else Value(provenance=first_element(state, invocation.given[0], held, invocation.origin))
    )
    counts = [value for value, each in zip(invocation.operands[1:], invocation.types[1:], strict=True) if _counts(each)]
    is_at_end = callee.name in ("end", "cend", "back", "last", "operator-")
    count = Value(provenance=None if callee.name == "back" else SHIFTED) if is_at_end else (*counts, FALSE)[0]
    return place_after(state, start, FALSE if makes_view else count, _element_bytes(invocation))


def _local_place(invocation: Invocation, accessor: LocalMemory) -> MemoryPlace | None:
    """One that the host asks for as a pointer is reported there, and followed no further."""
    state, tracker = invocation.state, tracker_of(invocation.state)
    is_asked_for = invocation.callee.name in _POINTER_GETTERS or invocation.callee.is_constructor
    allocation = Allocation(Space.LOCAL, accessor.origin)
    if isinstance(tracker, HostTracker) and not tracker.is_muted:
        taken = LocalPointer(moment_of(state), invocation.origin, accessor.origin, is_asked_for)
        if is_asked_for:
            tracker.faults.local_pointers.append(taken)
        else:
            tracker.local_elements[allocation] = taken
    return None if is_asked_for else MemoryPlace(allocation)


def _moves(invocation: Invocation) -> bool:
    return is_view(invocation.types[0]) and invocation.callee.name in ("operator+", "operator-", "subspan", "first")


def _counts(declared: Type) -> bool:
    return isinstance(declared, IntegerType) or is_index_space(declared)


def _element_bytes(invocation: Invocation) -> int | None:
    held = invocation.types[0]
    element = element_type(held) or (held.arguments[0] if isinstance(held, RecordType) and held.arguments else None)
    element = element.target if isinstance(element, PointerType) and class_name(held) == "__wrap_iter" else element
    element = element.element if isinstance(element, ArrayType) and element.length is None else element
    return element.bytes if isinstance(element, Type) else None


def read_references(invocation: Invocation) -> None:
    """A number or one of SYCL's vectors, taken by reference."""
    state, callee, tracker = invocation.state, invocation.callee, tracker_of(invocation.state)
    if standard_meaning(callee) in _READS_NOTHING or callee.name in ("ref", "cref"):
        return
    for given, declared, held in zip(invocation.given, invocation.declared, invocation.types, strict=True):
        is_data = isinstance(held, IntegerType | FloatType) or class_name(held) in ("vec", "marray", "half", "complex")
        if type(declared) is ReferenceType and is_data and not isinstance(held, PointerType):
            is_changed = callee.name.endswith("=") and not declared.is_to_const and callee.name != "operator=="
            use = Use.ATOMIC if "atomic" in callee.owner else Use.WRITE if is_changed else Use.READ
            # Atomics on the scope of the system are there to share memory with the host as it runs.
            place = place_after(state, given, UNKNOWN, None) if is_system_wide(callee) else given.provenance
            tracker.follow(state, Value(provenance=place), held.bytes, use, invocation.origin)


def _follow_pointers(invocation: Invocation) -> None:
    state, callee, tracker = invocation.state, invocation.callee, tracker_of(invocation.state)
    skipped = int(invocation.has_receiver)
    operands = [*zip(invocation.given, invocation.operands, invocation.types, strict=True)]
    counts = [value.data for _, value, held in operands if isinstance(held, IntegerType)]
    size = counts[-1] if callee.name.startswith("mem") and counts and type(counts[-1]) is int else None
    uses = uses_of_pointers(callee)
    if callee.name in ("operator==", "operator!=") and all(
        is_standard(held, "vector,array") for _, _, held in operands
    ):
        uses = (Use.READ, Use.READ)
    for (given, value, held), use in zip(operands[skipped:], uses, strict=False):
        is_pointer = isinstance(held, PointerType) or is_view(held)
        start = value if is_pointer else Value(provenance=first_element(state, given, held, invocation.origin))
        if use and size != 0:
            tracker.follow(state, start, size, use, invocation.origin)
            _forget_pointers_in(start, use)
    if tracker.is_in_kernel and not uses and not callee.name.startswith("operator") and callee.namespace != "std":
        # A device function that is handed a pointer follows it, to elements that are not known here.
        for _, value, held in operands[skipped:]:
            if isinstance(held, PointerType) or is_view(held):
                somewhere = Value(provenance=place_after(state, value, UNKNOWN, None))
                tracker.follow(
                    state, somewhere, None, Use.ATOMIC if "atomic" in callee.name else Use.READ, invocation.origin
                )


def _forget_pointers_in(start: Value, use: Use) -> None:
    if use is Use.WRITE and type(start.provenance) is MemoryPlace:
        start.provenance.allocation.pointers.clear()
