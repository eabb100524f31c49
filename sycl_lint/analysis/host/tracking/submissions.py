"""Calls and launches: which of them are commands, and which take commands out of sight."""

from functools import partial

from sycl_lint.analysis.host import memory
from sycl_lint.analysis.host.evaluation import HANDLERS, assume, evaluate, runs
from sycl_lint.analysis.host.frames import Interpreter, State
from sycl_lint.analysis.host.library.invocation import Invocation
from sycl_lint.analysis.host.library.launches import launch_operands, launch_with
from sycl_lint.analysis.host.tracking import lifetimes, operations, owners
from sycl_lint.analysis.host.tracking.addresses import identified, with_stored_queue
from sycl_lint.analysis.host.tracking.builtins import follow_builtin, read_references
from sycl_lint.analysis.host.tracking.faults import ForeignAccess
from sycl_lint.analysis.host.tracking.footprints import footprint, places_held, work_items_of
from sycl_lint.analysis.host.tracking.host_tracker import HostTracker, moment_of
from sycl_lint.analysis.host.tracking.operations import Operands, enqueue, operands_of, queue_among
from sycl_lint.analysis.host.tracking.pending_commands import (
    PendingCommands,
    Queue,
    QueueCommand,
    pending_in,
    set_pending,
    wait_for,
)
from sycl_lint.analysis.host.tracking.places import Access, MemoryPlace
from sycl_lint.analysis.host.tracking.queue_orders import type_of
from sycl_lint.analysis.host.tracking.tracker import TRACKING
from sycl_lint.analysis.host.values import UNKNOWN, Handle, Pointer, Value, mixture
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import LaunchSite
from sycl_lint.ir.types import (
    VOID,
    Home,
    PointerType,
    RecordType,
    ReferenceType,
    class_name,
    destructor_of,
    without_reference,
)
from sycl_lint.semantics.commands import (
    PAGEABLE,
    Operation,
    Space,
    Use,
    holds_queue,
    is_allocating_owner,
    may_wait_as_it_ends,
    operation_of,
)
from sycl_lint.semantics.runtime import INDEX_TYPES, LAUNCH_NAMES, runtime_meaning
from sycl_lint.semantics.standard import Standard, calls_at_once, element_type, is_standard, standard_meaning

_LOOKS = (Standard.BEGIN, Standard.END, Standard.FRONT, Standard.BACK, Standard.AT)
"""They leave a container's size as it is."""


@runs(nodes.Call, TRACKING)
def _call(node: nodes.Call, state: State) -> Value:
    callee, tracker = node.callee, state.frame.observer
    if callee.home is not Home.BUILTIN and callee.summary.has_body:
        if isinstance(tracker, HostTracker):
            tracker.paths.subjects.bind(callee, node.arguments)
        result: Value = HANDLERS[nodes.Call](node, state)
        return result
    if callee.home is not Home.BUILTIN:
        return _call_elsewhere(node, state)
    receiver = evaluate(node.receiver, state) if node.receiver else UNKNOWN
    arguments = [evaluate(argument, state) for argument in node.arguments]
    if state.condition is False:
        return UNKNOWN
    invocation = Invocation(node, receiver, arguments, state)
    if not isinstance(tracker, HostTracker):
        return follow_builtin(invocation, receiver, arguments)
    if node.receiver and callee.namespace == "std" and not callee.is_const and standard_meaning(callee) not in _LOOKS:
        tracker.paths.subjects.store(node.receiver, None, tracker.paths.deciders)
    _identify_queues(invocation, tracker)
    if callee.namespace == "std" and standard_meaning(callee) not in _LOOKS:
        _note_handed_objects(invocation)
    if (owned := owners.follow_smart_pointer(invocation, tracker)) is not None:
        return owned
    operation = operation_of(callee)
    if operation is not Operation.HARMLESS:
        _note_buffers(invocation, tracker)
    if operation and operation in operations.MODELS and not _is_for_kernels(invocation):
        read_references(invocation)
        result = operations.MODELS[operation](invocation, tracker)
        return _as_result(result, class_name(node.type) == "event")
    result = _call_library(invocation, tracker, receiver, arguments)
    owners.lend_smart_pointers(node, arguments, state, tracker)
    return result


def _identify_queues(invocation: Invocation, tracker: HostTracker) -> None:
    for position, (declared, held) in enumerate(zip(invocation.declared, invocation.types, strict=True)):
        if type(declared) is ReferenceType and holds_queue(held):
            operands = invocation.operands
            operands[position] = with_stored_queue(tracker, invocation.given[position], operands[position], held)


def _note_handed_objects(invocation: Invocation) -> None:
    """The library's models copy an object without running the constructor that would take its memory over."""
    handed = [*zip(invocation.operands, invocation.types, strict=True)][invocation.has_receiver :]
    for value in (value for value, held in handed if destructor_of(held) or is_standard(held, "vector")):
        lifetimes.lose_track(lifetimes.allocations_of(value))


def _is_for_kernels(invocation: Invocation) -> bool:
    """A namesake of a command, such as a group's `barrier`."""
    is_free = invocation.callee.is_sycl and not invocation.callee.owner
    commands = (Operation.COPY, Operation.MEMCPY, Operation.FILL, Operation.BARRIER, Operation.OTHER_COMMAND)
    has_queue = any(class_name(each) in ("queue", "handler") for each in invocation.types[:1])
    return is_free and operation_of(invocation.callee) in commands and not has_queue


def _call_elsewhere(node: nodes.Call, state: State) -> Value:
    """A function that takes untyped memory may register it with the driver."""
    for parameter, argument in zip(node.callee.parameters, node.arguments, strict=False):
        is_untyped = isinstance(parameter.type, PointerType) and parameter.type.target is VOID
        if is_untyped and type(place := evaluate(argument, state.copy()).provenance) is MemoryPlace:
            place.allocation.space = Space.UNKNOWN if place.space in PAGEABLE else place.allocation.space
        is_lent = type(parameter.type) is ReferenceType and is_standard(parameter.type.target, "shared_ptr")
        if is_lent and isinstance(tracker := state.frame.observer, HostTracker):
            lent = memory.load(state, evaluate(argument, state.copy()))
            owners.note_copy(tracker, lent, without_reference(parameter.type))
    result: Value = HANDLERS[nodes.Call](node, state)
    return result


def _note_buffers(invocation: Invocation, tracker: HostTracker) -> None:
    """Buffers order themselves: the host's use of one, or its end, waits for the commands that have it."""
    state, classes = invocation.state, [class_name(each) for each in invocation.types]
    if invocation.callee.name == "set_final_data":
        tracker.unbacked_buffers.clear()
    if "handler" in classes:
        for group in tracker.groups[-1:] if "buffer" in classes or "accessor" in classes else ():
            tracker.identities += 1
            group.uses_buffers = True
    elif pending_in(state).commands and any(map(may_wait_as_it_ends, invocation.types[:1])):
        is_owner = invocation.callee.namespace == "std" and not invocation.callee.is_const
        is_access = (
            class_name(invocation.result_type) in ("host_accessor", "accessor") or invocation.callee.name == "operator="
        )
        wait_for(state, (each for each in pending_in(state).commands if is_owner or (is_access and each.uses_buffers)))


def _call_library(invocation: Invocation, tracker: HostTracker, receiver: Value, arguments: list[Value]) -> Value:
    state, callee, operands = invocation.state, invocation.callee, operands_of(invocation)
    is_known = operation_of(callee) or runtime_meaning(callee)
    if callee.is_sycl and not is_known and any(class_name(held) == "queue" for _, held in operands):
        # It may record a graph, or hand the native queue to code that waits by other means.
        queue = queue_among(operands, tracker)
        queue.is_followed &= callee.name.startswith("operator") or callee.is_const
        wait_for(
            state, (each for each in pending_in(state).commands if not queue.is_followed and each.queue.may_be(queue))
        )
    if callee.callbacks and not calls_at_once(callee) and not is_known:
        result = _call_with_callbacks(invocation, tracker, receiver, arguments)
    elif operation_of(callee) is Operation.HARMLESS and callee.is_sycl and not runtime_meaning(callee):
        result = UNKNOWN
    else:
        result = follow_builtin(invocation, receiver, arguments)
    if callee.namespace not in ("", "std", "sycl"):
        tracker.runs_opaque_code(state)
    if is_allocating_owner(callee):
        return _new_owner(invocation, tracker, result)
    is_way_to_queue = callee.namespace == "std" and invocation.has_receiver and holds_queue(invocation.node.type)
    if is_way_to_queue and type(result.data) is not Pointer and type(found := operands[0][0].provenance) is Queue:
        return result.traced_to(found)
    return result


def _new_owner(invocation: Invocation, tracker: HostTracker, pointer: Value) -> Value:
    state, built = invocation.state, element_type(invocation.result_type)
    if isinstance(built, RecordType) and is_standard(built, "vector") and state.condition is not False:
        pointer = memory.allocate(state, invocation.origin, built)
        memory.store(state, pointer, identified(state, UNKNOWN, built, "", invocation.origin))
    pointer = pointer.traced_to(MemoryPlace(tracker.allocate(tracker.heap, invocation.origin)))
    owners.own(tracker, pointer, invocation.result_type, None, [])
    return pointer


def _call_with_callbacks(
    invocation: Invocation, tracker: HostTracker, receiver: Value, arguments: list[Value]
) -> Value:
    """They may run later, on another thread or, for a library of kernels, on the device."""
    state, callee = invocation.state, invocation.callee
    in_flight, was_muted, was_deferred = pending_in(state), tracker.is_muted, tracker.is_deferred
    tracker.is_deferred = True
    tracker.is_muted |= callee.namespace != "std"
    tracker.identities += 1
    set_pending(state, PendingCommands())
    result = follow_builtin(invocation, receiver, arguments)
    tracker.is_muted, tracker.is_deferred = was_muted, was_deferred
    set_pending(state, in_flight)
    if any(map(state.frame.machine.code.gives_orders, callee.callbacks)) and not is_standard(
        invocation.result_type, "function"
    ):
        wait_for(state, in_flight.commands)
    return result


@runs(nodes.Aggregate, TRACKING)
def _aggregate(aggregate: nodes.Aggregate, state: State) -> Value:
    value: Value = HANDLERS[nodes.Aggregate](aggregate, state)
    if isinstance(tracker := state.frame.observer, HostTracker):
        for field, item in zip(aggregate.fields, aggregate.items, strict=False):
            tracker.paths.subjects.set(field, item, tracker.paths.deciders)
    name = aggregate.type.sycl_name if isinstance(aggregate.type, RecordType) else ""
    types = [held for held in map(type_of, aggregate.items) if held]
    if name == "property_list" and len(types) == len(aggregate.items) and name not in map(class_name, types):
        return value.traced_to(operations.properties_from(types))
    return value.traced_to(operations.NO_COMMAND) if name == "event" and not aggregate.items else value


@runs(nodes.Submission, TRACKING)
def _launch(launch: nodes.Submission, state: State) -> Value:
    tracker, site = state.frame.observer, launch.site
    queues, arguments = launch_operands(launch, state)
    if state.condition is False or not isinstance(tracker, HostTracker):
        return UNKNOWN
    operands: Operands = [*zip(arguments, launch.argument_types, strict=True)]
    command = _kernel_command(state.frame.interpreter, launch, operands)
    is_for_target = not any(queue.data is Handle.OTHER for queue in queues)
    if is_for_target and any(place.space in PAGEABLE for place in places_held(arguments)):
        path = state.copy()
        assume(path, mixture(queues).doubts, site.origin)
        pageable = (access for access in command.accesses if access.place.space in PAGEABLE)
        foreign = (access for access in pageable if not tracker.paths.speaks_against(state, access.place.space))
        tracker.faults.host_pointers += (ForeignAccess(moment_of(path), access, site) for access in foreign)
    if is_for_target and not tracker.is_muted:
        _check_kinds(state, tracker, command, site)
    is_handle = [class_name(held) in ("queue", "event") for held in launch.argument_types]
    launch_with(
        launch,
        queues,
        [each.traced_to(None) if drops else each for each, drops in zip(arguments, is_handle, strict=True)],
        state,
    )
    if site.name not in LAUNCH_NAMES:  # an algorithm, which blocks, or a call that Clang could not read
        wait_for(state, pending_in(state).commands)
        tracker.runs_opaque_code(state)
        return UNKNOWN
    operands += [(queues[0], launch.queue_type)] if launch.queue and launch.queue_type else []
    return _as_result(enqueue(state, tracker, command, operands, launch.arguments, site), launch.queue is not None)


def _check_kinds(state: State, tracker: HostTracker, kernel: QueueCommand, site: LaunchSite) -> None:
    """For atomics on host USM, and pointers that the host has taken into local memory."""
    if tracker.seeks_host_atomics and any(each.usm_kind == "host" for each in kernel.holds):
        atomics = (each for each in kernel.accesses if each.use is Use.ATOMIC and each.place.space is Space.SHARED)
        on_host = (each for each in atomics if each.place.allocation.usm_kind == "host")
        tracker.faults.host_atomics += (ForeignAccess(moment_of(state), each, site) for each in on_host)
    if not kernel.holds.isdisjoint(tracker.local_elements):
        followed = (tracker.local_elements.get(each.place.allocation) for each in kernel.accesses)
        tracker.faults.local_pointers += filter(None, followed)


def _as_result(value: Value, is_event: bool) -> Value:
    if type(value.provenance) is QueueCommand:
        value.provenance.gives_event = is_event
    return value


def _kernel_command(host: Interpreter, launch: nodes.Submission, operands: Operands) -> QueueCommand:
    kernel, arguments = launch.site.kernel, [value for value, _ in operands]
    if kernel is None or kernel.is_pattern:
        return QueueCommand("kernel", launch.site.origin)
    if kernel.owner:
        given = [value for value, held in operands if isinstance(held, RecordType) and held.home is not Home.BUILTIN][
            -1:
        ]
    else:
        count = sum(each.class_name not in INDEX_TYPES for each in kernel.parameters)
        is_named = any(class_name(held) == "kernel_function_s" for _, held in operands)
        given = arguments[len(arguments) - count :] if is_named else []
    reduced = [
        Access(value.provenance, 1, Use.WRITE, origin)
        for (value, held), origin in zip(operands, launch.argument_origins, strict=True)
        if class_name(held) == "reduction_variable" and type(value.provenance) is MemoryPlace
    ]
    holds = frozenset(place.allocation for place in (*places_held(given), *(each.place for each in reduced)))
    run = partial(footprint, host, kernel, given, work_items_of(arguments)) if given else list
    return QueueCommand("kernel", launch.site.origin, holds, lambda: [*reduced, *run()])
