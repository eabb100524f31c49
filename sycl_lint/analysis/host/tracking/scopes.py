"""Statements, with the memory that begins and ends in them."""

from collections.abc import Iterator

from sycl_lint.analysis.host import memory
from sycl_lint.analysis.host.evaluation import HANDLERS, evaluate, runs
from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.loops import run_for_each
from sycl_lint.analysis.host.quotients import RunTimeNumber
from sycl_lint.analysis.host.tracking.addresses import identify_at, place_after
from sycl_lint.analysis.host.tracking.builtins import first_element
from sycl_lint.analysis.host.tracking.host_tracker import HostTracker, pending_in, wait_for
from sycl_lint.analysis.host.tracking.indices import FROM_ZERO, as_counter
from sycl_lint.analysis.host.tracking.pending_commands import Queue
from sycl_lint.analysis.host.tracking.places import Access, Allocation, Elements, MemoryPlace
from sycl_lint.analysis.host.tracking.tracker import TRACKING, tracker_of
from sycl_lint.analysis.host.values import Pointer, Record, Value
from sycl_lint.ir import nodes
from sycl_lint.ir.types import Home, IntegerType, RecordType, ReferenceType, Type
from sycl_lint.ir.variables import Storage, Variable
from sycl_lint.ir.walk import root_variable
from sycl_lint.semantics.commands import Use, may_wait_as_it_ends, owns_its_target
from sycl_lint.semantics.standard import is_standard


def introduce(state: State, variable: Variable) -> None:
    """Gives a new variable's value an identity, if it has none."""
    address = Value(Pointer(variable))
    value = identify_at(state, address, memory.load(state, address), variable.type, variable.origin)
    found = value.provenance
    if isinstance(found, MemoryPlace | Elements) and not found.allocation.name:
        found.allocation.name = variable.name
    elif type(found) is Queue and not found.owner and found.origin and variable.class_name == "queue":
        found.owner = variable
    elif not found and type(variable.type) is IntegerType and type(value.data) is not int:
        is_size = state.frame.activation.function in state.frame.machine.code.launching
        if is_size:
            memory.refine(state, Pointer(variable), value.traced_to(RunTimeNumber()))


@runs(nodes.Declare, TRACKING)
def _declare(declaration: nodes.Declare, state: State) -> None:
    variable, tracker = declaration.variable, tracker_of(state)
    if variable.storage is Storage.STATIC and not variable.is_const and isinstance(tracker, HostTracker):
        _declare_static(declaration, state, tracker)
        return
    HANDLERS[nodes.Declare](declaration, state)
    is_set = declaration.value is not None and variable.storage is Storage.AUTOMATIC
    if is_set and state.condition is not False and not tracker.is_in_kernel:
        introduce(state, variable)


def _declare_static(declaration: nodes.Declare, state: State, tracker: HostTracker) -> None:
    """A singleton that finds the devices is met at every use of a queue, and only the first call builds it."""
    is_idle, faults = not pending_in(state).commands, tracker.faults.count
    if is_idle and declaration.variable in tracker.harmless_statics:
        return
    HANDLERS[nodes.Declare](declaration, state)
    if state.condition is not False and not (tracker.is_muted or pending_in(state).commands):
        tracker.harmless_statics.update([declaration.variable] if tracker.faults.count == faults else ())


@runs(nodes.Block, TRACKING)
def _block(block: nodes.Block, state: State) -> None:
    tracker, frame = state.frame.observer, state.frame
    if block is frame.activation.function.body and frame.caller is None and isinstance(tracker, HostTracker):
        _introduce_inputs(state)
    returns = len(frame.returns)
    HANDLERS[nodes.Block](block, state)
    if isinstance(tracker, HostTracker):
        declared = [each.variable for each in block.statements if type(each) is nodes.Declare]
        # An early return is mostly for an error, after which a wait matters to nobody.
        is_returning = state.condition is False and len(frame.returns) > returns and _ends_in_return(block)
        for path in (frame.returns[-1],) if is_returning and _is_outermost(block, state) else (state,):
            _end_scope(path, tracker, declared, True)
        for path in frame.returns[returns:]:
            _end_scope(path, tracker, declared, False)


def _ends_in_return(statement: nodes.Statement) -> bool:
    if type(statement) is nodes.Block:
        return any(map(_ends_in_return, statement.statements[-1:]))
    return _ends_in_return(statement.body) if type(statement) is nodes.Cleanup else type(statement) is nodes.Return


def _is_outermost(block: nodes.Block, state: State) -> bool:
    last: nodes.Statement = state.frame.activation.function.body
    while last is not block and (type(last) is nodes.Cleanup or (type(last) is nodes.Block and last.statements)):
        last = last.body if type(last) is nodes.Cleanup else last.statements[-1]  # type: ignore[union-attr]
    return last is block


def _introduce_inputs(state: State) -> None:
    """Of an entry point. What is first looked at in a loop would be another thing in each round."""
    activation = state.frame.activation
    for parameter in activation.function.parameters:
        introduce(state, parameter)
    for address in (activation.this, *activation.arguments):
        held = address.data.cell.type if type(address.data) is Pointer else None
        if type(address.data) is not Pointer or not isinstance(held, RecordType):
            continue
        identify_at(state, address, memory.load(state, address), held, None)
        for field in held.fields if held.home is not Home.BUILTIN and not activation.function.is_constructor else ():
            member = Value(address.data.to(field))
            identify_at(state, member, memory.load(state, member), field.type, field.origin)


def _end_scope(state: State, tracker: HostTracker, variables: list[Variable], is_judged: bool) -> None:
    for variable in (each for each in reversed(variables) if each.storage is Storage.AUTOMATIC):
        if not (commands := pending_in(state).commands):
            return
        # The last handle of a queue waits for it on every GPU back end, though SYCL does not promise that.
        wait_for(
            state,
            commands if may_wait_as_it_ends(variable.type) else (c for c in commands if c.queue.owner is variable),
        )
        own = [tracker.variables[variable]] if variable in tracker.variables else []
        for allocation in (*own, *_owned(memory.content(state, variable), variable.type)):
            if is_judged:
                tracker.use(state, Access(MemoryPlace(allocation), None, Use.FREE, variable.origin), ends_scope=True)
            elif allocation.is_in_use:
                wait_for(state, (each for each in pending_in(state).commands if allocation in each.holds))


def _owned(value: Value, declared: Type) -> Iterator[Allocation]:
    found = value.provenance
    if (type(found) is Elements and is_standard(declared, "vector")) or (
        type(found) is MemoryPlace and owns_its_target(declared)
    ):
        yield found.allocation
    elif type(value.data) is Record and not value.data.closure:
        for field, held in value.data.fields.items():
            yield from _owned(held, field.type)


@runs(nodes.Loop, TRACKING)
def _loop(loop: nodes.Loop, state: State) -> None:
    tracker, step = state.frame.observer, loop.step
    counter = root_variable(step.address) if type(step) is nodes.Update and step.operator == "+" else None
    first = state.cells.get(counter) if counter and type(counter.type) is IntegerType else None
    if counter and type(first) is Value:
        state.cells[counter] = first.traced_to(as_counter(first))
    if not isinstance(tracker, HostTracker):
        HANDLERS[nodes.Loop](loop, state)
        return
    outer, tracker.carried = tracker.carried, []
    HANDLERS[nodes.Loop](loop, state)
    tracker.leaves_loop(state, tracker.carried)
    tracker.carried = outer


@runs(nodes.ForEach, TRACKING)
def _for_each(loop: nodes.ForEach, state: State) -> None:
    tracker, address = tracker_of(state), evaluate(loop.items, state)
    if state.condition is False:
        return
    first = Value(provenance=first_element(state, address, loop.items_type, loop.origin))
    items = address.traced_to(place_after(state, first, Value(provenance=FROM_ZERO), None))
    if type(loop.variable.type) is not ReferenceType:
        tracker.follow(state, items, loop.variable.type.bytes, Use.READ, loop.origin)
    if not isinstance(tracker, HostTracker):
        run_for_each(loop, items, state)
        return
    outer, tracker.carried = tracker.carried, []
    run_for_each(loop, items, state)
    tracker.leaves_loop(state, tracker.carried)
    tracker.carried = outer
