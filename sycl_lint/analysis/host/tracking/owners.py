"""Smart pointers: who owns an allocation, and what ends with its last owner."""

from __future__ import annotations

from collections.abc import Iterator

from sycl_lint.analysis.host import memory
from sycl_lint.analysis.host.callables import as_object, bound, call_value
from sycl_lint.analysis.host.calls import call
from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.library.invocation import Invocation
from sycl_lint.analysis.host.tracking.host_tracker import Ending, HostTracker, Ownership
from sycl_lint.analysis.host.tracking.lifetimes import allocations_of
from sycl_lint.analysis.host.tracking.places import Access, Allocation, Elements, MemoryPlace
from sycl_lint.analysis.host.values import FALSE, UNKNOWN, Pointer, Record, Value
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home, PointerType, RecordType, ReferenceType, Type, class_name, destructor_of
from sycl_lint.ir.variables import Origin, Storage, Variable
from sycl_lint.semantics.commands import Use, is_smart_pointer
from sycl_lint.semantics.standard import element_type, is_standard


def _ownership(tracker: HostTracker, value: Value) -> Ownership | None:
    return tracker.ownerships.get(value.provenance.allocation) if type(value.provenance) is MemoryPlace else None


def note_copy(tracker: HostTracker, value: Value, declared: Type) -> None:
    """Until a local variable adopts it, the copy may be anywhere."""
    if is_standard(declared, "shared_ptr") and (ownership := _ownership(tracker, value)):
        tracker.identities += 1
        ownership.unplaced += 1


def adopt(tracker: HostTracker, variable: Variable, value: Value) -> None:
    is_local = variable.storage is Storage.AUTOMATIC and is_standard(variable.type, "shared_ptr")
    if is_local and (ownership := _ownership(tracker, value)):
        tracker.identities += 1
        ownership.unplaced -= 1
        ownership.holders.add(variable)


def own(tracker: HostTracker, pointer: Value, declared: Type, deleter: Value | None, callbacks: list[Function]) -> None:
    """A new smart pointer takes a raw one. `callbacks` are what its constructor may call."""
    if type(pointer.provenance) is not MemoryPlace:
        return
    tracker.identities += 1
    if earlier := _ownership(tracker, pointer):
        earlier.unplaced += 1 + is_standard(declared, "shared_ptr")
        return
    pointee = element_type(declared)
    bases = [pointee] if isinstance(pointee, RecordType) and pointee.home is not Home.BUILTIN else []
    for each in bases:
        bases += each.bases
    shares_itself = any(each.name == "enable_shared_from_this" for each in bases)
    function = next((each for each in callbacks if each.is_call_operator), None) if deleter else None
    tracker.ownerships[pointer.provenance.allocation] = Ownership(deleter, function, 1 + shares_itself)


def follow_smart_pointer(invocation: Invocation, tracker: HostTracker) -> Value | None:
    """For a constructor that takes a raw pointer, and for `reset`. None for any other call."""
    state, callee = invocation.state, invocation.callee
    if callee.namespace != "std" or callee.owner not in ("unique_ptr", "shared_ptr"):
        return None
    skipped = int(invocation.has_receiver)
    operands, types = invocation.operands[skipped:], invocation.types[skipped:]
    is_raw = bool(types) and isinstance(types[0], PointerType)
    deleter = operands[1] if is_raw and len(operands) > 1 else None
    if callee.is_constructor and not skipped and is_raw and type(operands[0].provenance) is MemoryPlace:
        own(tracker, operands[0], invocation.result_type, deleter, callee.callbacks)
        return operands[0]
    is_cleared = callee.name == "operator=" and is_raw
    if callee.name != "reset" and not is_cleared:
        return None
    address, declared, old = invocation.given[0], invocation.types[0], invocation.operands[0]
    if type(old.provenance) is not MemoryPlace and not (is_raw and operands[0].provenance):
        return None
    new = operands[0] if is_raw and not is_cleared else FALSE
    if callee.owner == "unique_ptr" and (earlier := _ownership(tracker, old)):
        deleter = earlier.deleter
    own(tracker, new, declared, deleter, callee.callbacks)
    replace(state, tracker, address, new, declared, invocation.origin)
    return UNKNOWN


def replace(state: State, tracker: HostTracker, address: Value, new: Value, declared: Type, origin: Origin) -> None:
    """Stores in a smart pointer."""
    old, pointer = memory.load(state, address), address.data
    memory.store(state, address, new)
    is_variable = type(pointer) is Pointer and not pointer.path
    if type(pointer) is Pointer and is_variable:
        adopt(tracker, pointer.cell, new)
    if old.provenance != new.provenance and (is_variable or is_standard(declared, "unique_ptr")):
        destroy(state, tracker, old, declared, Ending(origin, is_of_scope=False))


def lend_smart_pointers(node: nodes.Call, arguments: list[Value], state: State, tracker: HostTracker) -> None:
    """A function that is not followed may have copied or moved those that it took by reference."""
    for parameter, address in zip(node.callee.parameters, arguments, strict=False):
        declared = parameter.type
        if type(declared) is not ReferenceType or not is_smart_pointer(declared.target):
            continue
        value = memory.load(state, address)
        if not node.callee.name.startswith("operator") or node.callee.name == "operator=":
            note_copy(tracker, value, declared.target)
        if not declared.is_to_const and type(address.data) is Pointer and node.callee.name != "swap":
            memory.refine(state, address.data, UNKNOWN)


def is_followed_to_its_end(tracker: HostTracker, value: Value, declared: Type) -> bool:
    """All that a smart pointer runs as it ends is in sight."""
    destructor = destructor_of(pointee) if isinstance(pointee := element_type(declared), Type) else None
    is_plain = destructor is not None and destructor.summary.has_body and not destructor.is_virtual
    return is_smart_pointer(declared) and is_plain and type(value.data) is Pointer and bool(_ownership(tracker, value))


def destroy(state: State, tracker: HostTracker, value: Value, declared: Type, ending: Ending) -> None:
    """Frees all that a value owns."""
    outer, tracker.ending = tracker.ending, tracker.ending or ending
    for owner, held in _owners_in(value, declared):
        found = owner.provenance
        if type(found) is Elements:
            tracker.use(state, Access(MemoryPlace(found.allocation), None, Use.FREE, ending.origin))
        elif isinstance(held, RecordType) and _is_last(state, tracker, owner, held):
            _delete(state, tracker, owner, held, ending)
    tracker.ending = outer


def allocations_owned_by(value: Value, declared: Type) -> Iterator[Allocation]:
    """Through the vectors and smart pointers that it is or holds."""
    return (each for owner, _ in _owners_in(value, declared) for each in allocations_of(owner))


def _owners_in(value: Value, declared: Type) -> Iterator[tuple[Value, Type]]:
    found = value.provenance
    if (type(found) is Elements and is_standard(declared, "vector")) or (
        type(found) is MemoryPlace and is_smart_pointer(declared)
    ):
        yield value, declared
    elif type(value.data) is Record and not value.data.closure:
        for field, held in value.data.fields.items():
            yield from _owners_in(held, field.type)


def _is_last(state: State, tracker: HostTracker, value: Value, declared: Type) -> bool:
    ownership = _ownership(tracker, value)
    if ownership is None or is_standard(declared, "unique_ptr"):
        return ownership is not None
    is_held = any(_ownership(tracker, memory.content(state, each)) is ownership for each in ownership.holders)
    return ownership.unplaced <= 0 and not is_held


def _delete(state: State, tracker: HostTracker, pointer: Value, declared: RecordType, ending: Ending) -> None:
    ownership, pointee = _ownership(tracker, pointer), element_type(declared)
    if ownership is None or ownership.is_ending:
        return
    ownership.is_ending = True
    named = declared.arguments[1] if declared.name == "unique_ptr" and len(declared.arguments) > 1 else None
    is_default = class_name(named) == "default_delete" if isinstance(named, Type) else ownership.deleter is None
    if is_default:
        if isinstance(pointee, Type) and type(pointer.data) is Pointer:
            if (destructor := destructor_of(pointee)) and is_followed_to_its_end(tracker, pointer, declared):
                call(state, destructor, pointer, [], ending.origin)
            destroy(state, tracker, memory.load(state, pointer), pointee, ending)
        tracker.follow(state, pointer, None, Use.FREE, ending.origin)
    else:
        methods = named.methods if isinstance(named, RecordType) and named.home is not Home.BUILTIN else []
        operators = [each for each in methods if each.is_call_operator]
        function = ownership.function or (operators[0] if len(operators) == 1 else None)
        deleter, address = ownership.deleter or UNKNOWN, as_object(state, pointer, (ending.origin, "pointer"))
        if function:
            this = as_object(state, deleter, ending.origin)
            call(state, function, this, bound(state, function, [address]), ending.origin)
        elif isinstance(deleter.data, Function) and deleter.data.qualified_name == "free":
            tracker.follow(state, pointer, None, Use.FREE, ending.origin)
        else:
            call_value(state, deleter, UNKNOWN, [address], ending.origin, are_addresses=True)
    ownership.is_ending = False
