"""Runs a unit's host code against one device, from each entry point."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sycl_lint.analysis.doubts import INDIRECT_CALL, doubted
from sycl_lint.analysis.guesses import guess_from_name
from sycl_lint.analysis.host import branches, calls, dispatch, expressions, loops, statements  # noqa: F401  (handlers)
from sycl_lint.analysis.host.evaluation import HANDLERS, assume
from sycl_lint.analysis.host.frames import Frame, Interpreter, Observer, State
from sycl_lint.analysis.host.host_code import HostCode
from sycl_lint.analysis.host.machine import LaterCall, Machine
from sycl_lint.analysis.host.shared_values import SharedValues
from sycl_lint.analysis.host.state import STALE, Activation, Escaped, Held, ReachedLaunch
from sycl_lint.analysis.host.values import UNKNOWN, Handle, Pointer, Record, Value, callable_in, parts
from sycl_lint.ir.functions import Function, LaunchSite
from sycl_lint.ir.types import RecordType, ReferenceType
from sycl_lint.ir.variables import Variable
from sycl_lint.semantics.devices import Device


class HostRun(NamedTuple):
    entries: list[Activation]
    exported: list[Activation]
    setters: list[Activation]
    """Other files' functions, which were run for what they store."""
    calls_elsewhere: dict[Function, Activation]
    """Each function that another file defines, as the end of the unit's own calls of it."""
    activations: list[Activation]
    for_others: set[Activation]
    """Those that only a call from another unit would lead to."""
    over_budget: list[Function]
    shared: SharedValues
    constants: dict[Variable, Value]


def run_host(
    code: HostCode,
    device: Device,
    entries: Sequence[Function],
    askers: Sequence[Function],
    exported: Sequence[Function],
    setters: Sequence[Function] = (),
) -> HostRun:
    """`askers` are entries that matter only for the answers that they store.

    `exported` are called here, and perhaps by other units, with other values and behind other guards.
    """
    shared = None
    wanted: list[Function] = []
    for _ in range(code.limits.most_settling_rounds):
        shared = SharedValues(shared)
        machine = Machine(code, device, shared)
        interpreter = Interpreter(machine, HANDLERS, Observer())
        stores = [enter(interpreter, function) for function in setters]
        starts = _run_from(interpreter, [*wanted, *entries])
        while more := [f for f in askers if f not in wanted and shared.may_be_changed_by(code.callees(f))]:
            wanted += more
            starts += _run_from(interpreter, more)
        if is_settled := shared.is_settled():
            break
    own = len(machine.activations)
    machine.shared.is_frozen = True
    others = _run_from(interpreter, exported)
    over_budget = [*machine.over_budget, *([] if is_settled else entries[:1])]
    activations = [*machine.activations, *machine.opaque_callees.values()]
    for_others = set(machine.activations[own:])
    return HostRun(
        starts,
        others,
        stores,
        machine.opaque_callees,
        activations,
        for_others,
        over_budget,
        machine.shared,
        machine.constants,
    )


def _run_from(interpreter: Interpreter, functions: Sequence[Function]) -> list[Activation]:
    machine = interpreter.machine
    starts = [enter(interpreter, function) for function in functions]
    contexts: Counter[Function] = Counter()
    waiting: list[LaterCall] = []
    while machine.later_calls:
        pending, machine.later_calls, waiting = [*machine.later_calls, *waiting], [], []
        for later in pending:
            if _is_followed(machine, later):
                waiting.append(later)  # a call that is yet to run may lose it
            else:
                contexts[later.function] += later.is_certain
                _call(interpreter, later, contexts[later.function] > machine.code.limits.most_later_contexts)
    return starts


def enter(interpreter: Interpreter, function: Function) -> Activation:
    machine = interpreter.machine
    cells: dict[Variable, Held] = {}
    seen: Counter[RecordType] = Counter()

    def foreign(record: RecordType) -> Value:
        seen[record] += 1
        cell = machine.code.foreign(record, seen[record])
        cells[cell] = Escaped(UNKNOWN, STALE)
        return Value(Pointer(cell))

    def argument(parameter: Variable) -> Value:
        declared = parameter.type
        if isinstance(declared, ReferenceType) and isinstance(declared.target, RecordType):
            return foreign(declared.target)
        guess = guess_from_name(parameter.name)
        return Value(doubts=frozenset((guess,))) if guess else UNKNOWN

    this = foreign(function.record) if function.record and not function.is_static else UNKNOWN
    activation = Activation(function, this, list(map(argument, function.parameters)))
    if function.is_constructor and type(this.data) is Pointer:
        cells[this.data.cell] = Value(Record(function.record, {}))
        machine.under_construction.add(this.data.cell)
    calls.run(interpreter, activation, None, cells)
    if function.is_constructor and type(this.data) is Pointer:
        machine.under_construction.discard(this.data.cell)
        held = activation.outputs.get(this.data.cell, UNKNOWN)
        machine.shared.store_fields(held.value if isinstance(held, Escaped) else held)
    return activation


def _is_followed(machine: Machine, later: LaterCall) -> bool:
    """Every call of a function whose address is taken has been seen."""
    function = later.function
    if machine.has_unseen_calls:
        return False
    if later.is_certain or function not in machine.called_by_value or function in machine.lost_callables:
        return False
    return (function.name if function.is_virtual else len(function.parameters)) not in machine.unresolved_calls


def _may_need_values(later: LaterCall) -> bool:
    """It is given a device, an answer of one or a callable, which are all that a guard can need."""
    held = (each.value if isinstance(each, Escaped) else each for each in later.cells.values())
    given = (part for value in (later.this, *later.arguments, *held) for part in parts(value))
    return any(each.depends_on_device or type(each.data) is Handle or callable_in(each) for each in given)


def _call(interpreter: Interpreter, later: LaterCall, drops_values: bool) -> None:
    machine, function = interpreter.machine, later.function
    if function in machine.code.kernels and not later.is_certain:
        site = LaunchSite("", function, later.origin, None, (), None)
        later.caller.launches.append(ReachedLaunch(site, later.condition, []))
        return
    if drops_values and _may_need_values(later):
        machine.over_budget[function] = None
    state = State(Frame(interpreter, later.caller, None), {} if drops_values else later.cells, later.condition)
    if not later.is_certain:
        assume(state, doubted(machine.steering[len(function.parameters)], INDIRECT_CALL), later.origin)
    origin = later.origin
    spent, machine.contexts[origin, function] = machine.contexts[origin, function], 0  # it has a budget of its own
    calls.call(
        state, function, UNKNOWN if drops_values else later.this, [] if drops_values else later.arguments, origin
    )
    machine.contexts[origin, function] = spent
