"""Allocating, freeing, submitting and waiting."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sycl_lint.analysis.host import memory
from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.library.invocation import Invocation, call_builtin
from sycl_lint.analysis.host.provenance import Provenance
from sycl_lint.analysis.host.tracking.conditions import Test
from sycl_lint.analysis.host.tracking.faults import ForeignAccess
from sycl_lint.analysis.host.tracking.footprints import footprint, places_held
from sycl_lint.analysis.host.tracking.host_tracker import CommandGroup, HostTracker, moment_of
from sycl_lint.analysis.host.tracking.paths import facts_at
from sycl_lint.analysis.host.tracking.pending_commands import Queue, QueueCommand, pending_in, wait_for
from sycl_lint.analysis.host.tracking.places import Access, Allocation, MemoryPlace, StoredPointer
from sycl_lint.analysis.host.tracking.queue_orders import is_default_argument
from sycl_lint.analysis.host.values import UNKNOWN, Handle, Pointer, Sequence, Value, elements
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import LaunchSite
from sycl_lint.ir.types import IntegerType, PointerType, Type, class_name
from sycl_lint.semantics.commands import (
    PAGEABLE,
    Operation,
    Space,
    Use,
    allocator_kind,
    allocator_space,
    holds_events,
    is_transfer,
    operation_of,
    uses_of_transfer,
    usm_kind,
    usm_space,
)

OperationModel = Callable[[Invocation, HostTracker], Value]
MODELS: dict[Operation, OperationModel] = {}


def _models(*operations: Operation) -> Callable[[OperationModel], OperationModel]:
    def register(model: OperationModel) -> OperationModel:
        MODELS.update(dict.fromkeys(operations, model))
        return model

    return register


@dataclass(frozen=True, slots=True)
class Properties(Provenance):
    is_in_order: bool


class NoCommand(Provenance):
    """Of an event that is done from the start."""

    __slots__ = ()


NO_COMMAND = NoCommand()
Operands = list[tuple[Value, Type]]


def operands_of(invocation: Invocation) -> Operands:
    return [*zip(invocation.operands, invocation.types, strict=True)]


def queue_among(operands: Operands, tracker: HostTracker) -> Queue:
    found = next((value.provenance for value, held in operands if class_name(held) == "queue"), None)
    return found if type(found) is Queue else tracker.any_queue


def events_among(operands: Operands) -> list[QueueCommand] | None:
    """None if any of them is not known."""
    found = []
    for value in (value for value, held in operands if holds_events(held)):
        for event in elements(value.data) if type(value.data) is Sequence else (value,):
            if type(event.provenance) is QueueCommand:
                found.append(event.provenance)
            elif event.provenance is not NO_COMMAND:
                return None
    return found


def enqueue(
    state: State,
    tracker: HostTracker,
    command: QueueCommand,
    operands: Operands,
    given: list[nodes.Expression],
    launch: LaunchSite | None = None,
) -> Value:
    """On the queue among the operands, or as the command of the open command group."""
    events, uses_buffers = events_among(operands), any(class_name(held) == "accessor" for _, held in operands)
    command.roots = tracker.paths.subjects.roots(given)
    tracker.check_lifetimes(state, command, launch)
    if any(class_name(held) == "queue" for _, held in operands):
        return tracker.submit(
            state, CommandGroup(queue_among(operands, tracker), [command], events, uses_buffers), command.origin
        )
    tracker.identities += 1
    command.facts = facts_at(state)
    for group in tracker.groups[-1:]:
        group.commands.append(command)
        _depend(group, events)
    return UNKNOWN


def _depend(group: CommandGroup, events: list[QueueCommand] | None) -> None:
    group.dependencies = None if events is None or group.dependencies is None else group.dependencies + events


def _as_the_guards_have_it(invocation: Invocation) -> Value:
    given = invocation.given
    receiver, arguments = (given[0], given[1:]) if invocation.has_receiver else (UNKNOWN, given)
    return call_builtin(invocation.node, receiver, arguments, invocation.state)


def _known_bytes(count: Value, element: Type | None) -> int | None:
    """A count of bytes, unless there is a type of element."""
    each = element.bytes if element and element.bytes else 1
    return count.data * each if type(count.data) is int else None


def _target_of(declared: Type) -> Type | None:
    return declared.target if isinstance(declared, PointerType) else None


@_models(Operation.ALLOCATE_USM, Operation.ALLOCATE)
def _allocate(invocation: Invocation, tracker: HostTracker) -> Value:
    callee, operands = invocation.callee, operands_of(invocation)
    numbers = [(value, held) for value, held in operands if isinstance(held, IntegerType)]
    kinds = [value.data for value, held in numbers if isinstance(held, IntegerType) and held.enumerators]
    kind = allocator_kind(callee.record) or usm_kind(kinds[0] if kinds else callee.name.rpartition("_")[2])
    space = allocator_space(callee.record) if callee.record else usm_space(kind) if callee.is_sycl else Space.HEAP
    is_elsewhere = space is Space.DEVICE and any(
        value.data is Handle.OTHER or value.doubts for value, held in operands if not isinstance(held, IntegerType)
    )
    counts = [value for value, _ in numbers[: len(numbers) - len(kinds)]]
    size = _known_bytes(counts[-1], _target_of(invocation.node.type)) if counts and callee.name != "calloc" else None
    allocation = tracker.allocate(Space.UNKNOWN if is_elsewhere else space, invocation.origin, size=size)
    allocation.usm_kind = kind
    tracker.paths.note_allocation(invocation.state, allocation.space)
    return Value(provenance=MemoryPlace(allocation))


@_models(Operation.FREE_USM, Operation.FREE)
def _free(invocation: Invocation, tracker: HostTracker) -> Value:
    pointer = invocation.operands[int(invocation.has_receiver)]
    place = (
        pointer.provenance if type(pointer.provenance) is MemoryPlace else MemoryPlace(Allocation(Space.UNKNOWN, None))
    )
    is_usm = operation_of(invocation.callee) is Operation.FREE_USM and pointer.data != 0
    state, access = invocation.state, Access(place, None, Use.FREE, invocation.origin)
    null_test = tracker.paths.subjects.test(invocation.node.arguments[0])
    if is_usm and not tracker.is_muted and _is_no_usm_allocation(place, state, tracker, null_test):
        tracker.faults.invalid_frees.append(ForeignAccess(moment_of(state), access))
    elif pointer.data != 0:
        tracker.use(state, access, is_usm, null_test)
    return UNKNOWN


def _is_no_usm_allocation(place: MemoryPlace, state: State, tracker: HostTracker, null_test: Test) -> bool:
    """It is the host's memory, with no test on the way that may ask for its kind, or it is inside an allocation."""
    if not place.allocation.has_known_lifetime:
        return False
    if place.space in (Space.STACK, Space.HEAP, Space.STATIC):
        return all(each == null_test for each in facts_at(state)) and not tracker.paths.is_in_loop_or_switch
    return bool(place.allocation.usm_kind) and len(place.path) == 1 and place.offset != 0


@_models(Operation.ASK_KIND)
def _ask_kind(invocation: Invocation, _: HostTracker) -> Value:
    if type(place := invocation.operands[0].provenance) is MemoryPlace:
        place.allocation.space = Space.UNKNOWN
    return UNKNOWN


def properties_from(types: list[Type]) -> Properties:
    return Properties(any(class_name(each) == "in_order" for each in types))


@_models(Operation.MAKE_PROPERTIES)
def _make_properties(invocation: Invocation, _: HostTracker) -> Value:
    return Value(provenance=properties_from(invocation.types))


@_models(Operation.MAKE_EVENT)
def _make_event(_: Invocation, __: HostTracker) -> Value:
    return Value(provenance=NO_COMMAND)


@_models(Operation.MAKE_QUEUE)
def _make_queue(invocation: Invocation, tracker: HostTracker) -> Value:
    """Where the build chooses between constructors, the order may be another."""
    tracker.identities += 1
    given = [
        value.provenance
        for (value, held), node in zip(operands_of(invocation), invocation.node.arguments, strict=True)
        if class_name(held) == "property_list" and not is_default_argument(node)
    ]
    is_out_of_order = all(each == Properties(False) for each in given)
    return _as_the_guards_have_it(invocation).traced_to(Queue(invocation.origin, is_out_of_order))


@_models(Operation.SUBMIT)
def _submit(invocation: Invocation, tracker: HostTracker) -> Value:
    state, group = invocation.state, CommandGroup(queue_among(operands_of(invocation), tracker))
    tracker.groups.append(group)
    _as_the_guards_have_it(invocation)
    tracker.groups.pop()
    if not group.commands:  # what it does, and for which commands it waits, is out of sight
        group.dependencies = None
    return tracker.submit(state, group, invocation.origin)


@_models(Operation.COPY, Operation.MEMCPY, Operation.FILL)
def _transfer(invocation: Invocation, tracker: HostTracker) -> Value:
    state, operation, operands = invocation.state, operation_of(invocation.callee), operands_of(invocation)
    (first, first_type), (second, _), *rest = operands[1:]
    is_fill = operation is Operation.FILL
    target, source = (second, first) if operation is Operation.COPY else (first, UNKNOWN if is_fill else second)
    element = operands[2][1] if invocation.callee.name == "fill" else _target_of(first_type)
    size = _known_bytes(rest[0][0], element) if rest and isinstance(rest[0][1], IntegerType) else None
    accesses = [
        Access(value.provenance, size, use, invocation.origin)
        for value, use in ((target, Use.WRITE), (source, Use.READ))
        if type(value.provenance) is MemoryPlace and size != 0
    ]
    _copy_pointers(state, tracker, target, source)
    if type(target.data) is Pointer:
        memory.forget(state, memory.whole_array(target))
    memory.escape(state, target)
    command = QueueCommand(
        "fill" if is_fill else "copy",
        invocation.origin,
        frozenset(each.place.allocation for each in accesses),
        accesses.copy,
    )
    command.is_pageable_copy = not is_fill and any(each.place.allocation.space in PAGEABLE for each in accesses)
    return enqueue(state, tracker, command, operands, invocation.node.arguments)


def _copy_pointers(state: State, tracker: HostTracker, target: Value, source: Value) -> None:
    """A shallow copy of an object takes its pointers along. Any later copy may have mended them."""
    if type(place := target.provenance) is not MemoryPlace:
        return
    pointers = place.allocation.pointers
    if pointers or place.path != (0,):
        pointers.update(dict.fromkeys(pointers, StoredPointer(None, None)))
    elif type(source.data) is Pointer:
        tracker.remember_pointers(place, None, memory.load(state, memory.whole_array(source)))
    if (
        not pointers
        and place.path == (0,)
        and type(source.provenance) is MemoryPlace
        and source.provenance.path == (0,)
    ):
        pointers.update(source.provenance.allocation.pointers)


@_models(Operation.OTHER_COMMAND, Operation.BARRIER)
def _other_command(invocation: Invocation, tracker: HostTracker) -> Value:
    for value in (value for value, held in operands_of(invocation) if isinstance(held, PointerType)):
        memory.escape(invocation.state, value)
    memory.invalidate_escaped(invocation.state)
    if "graph" in invocation.callee.name:  # what seems to be in flight may only have been recorded for it
        wait_for(invocation.state, pending_in(invocation.state).commands)
    if is_transfer(invocation.callee):
        _check_rows(invocation, tracker)
    is_barrier = operation_of(invocation.callee) is Operation.BARRIER
    return enqueue(
        invocation.state,
        tracker,
        QueueCommand("command", invocation.origin, is_barrier=is_barrier),
        operands_of(invocation),
        [],
    )


def _check_rows(invocation: Invocation, tracker: HostTracker) -> None:
    """A 2-D copy or fill. Which elements it uses is not followed, but they must be allocated."""
    uses = uses_of_transfer(invocation.callee)
    places = zip((each.provenance for each in invocation.operands[1::2]), uses, strict=False)
    accesses = [Access(place, None, use, invocation.origin) for place, use in places if type(place) is MemoryPlace]
    holds = frozenset(each.place.allocation for each in accesses)
    command = QueueCommand("copy" if len(uses) > 1 else "fill", invocation.origin, holds, accesses.copy)
    command.roots = tracker.paths.subjects.roots(invocation.node.arguments)
    tracker.check_lifetimes(invocation.state, command)


@_models(Operation.HOST_TASK)
def _host_task(invocation: Invocation, tracker: HostTracker) -> Value:
    state, task = invocation.state, invocation.operands[1]
    held, command = places_held([task]), QueueCommand("host task", invocation.origin, is_host_task=True)
    for function in invocation.callee.callbacks[:1]:
        command.holds = frozenset(place.allocation for place in held)
        command.find_accesses = partial(footprint, state.frame.interpreter, function, [task], None)
    if any(place.space is Space.DEVICE for place in held):
        foreign = (each for each in command.accesses if each.place.space is Space.DEVICE and each.bytes)
        tracker.faults.device_pointers += (ForeignAccess(moment_of(state), each) for each in foreign)
    memory.escape(state, task)
    memory.invalidate_escaped(state)
    return enqueue(state, tracker, command, [], invocation.node.arguments)


@_models(Operation.DEPEND)
def _depends_on(invocation: Invocation, tracker: HostTracker) -> Value:
    tracker.identities += 1
    for group in tracker.groups[-1:]:
        _depend(group, events_among(operands_of(invocation)))
    return UNKNOWN


@_models(Operation.REDUCTION)
def _reduction(invocation: Invocation, _: HostTracker) -> Value:
    """It stands for a pointer to its variable."""
    target = invocation.operands[0]
    memory.escape(invocation.state, target)
    return Value(provenance=target.provenance if type(target.provenance) is MemoryPlace else None)


@_models(Operation.WAIT_FOR_QUEUE)
def _wait_for_queue(invocation: Invocation, tracker: HostTracker) -> Value:
    state, queue = invocation.state, queue_among(operands_of(invocation), tracker)
    wait_for(state, (each for each in pending_in(state).commands if each.queue.may_be(queue)))
    memory.invalidate_escaped(state)
    return UNKNOWN


@_models(Operation.WAIT_FOR_EVENTS)
def _wait_for_events(invocation: Invocation, _: HostTracker) -> Value:
    state, events = invocation.state, events_among(operands_of(invocation))
    wait_for(state, pending_in(state).commands if events is None else events)
    memory.invalidate_escaped(state)
    return UNKNOWN
