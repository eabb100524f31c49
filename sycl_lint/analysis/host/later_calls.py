"""Calls that cannot be followed where they are made: they are run at the end, from the place that made them possible.

So a function whose address is lost, or that a recursion or a spent budget cuts off, is never "not reached" for that.
"""

from sycl_lint.analysis.doubts import NO_DOUBTS, Doubts
from sycl_lint.analysis.host import memory
from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.machine import LaterCall
from sycl_lint.analysis.host.routes import doubts_in
from sycl_lint.analysis.host.state import AT_ENTRY, Escaped, Held
from sycl_lint.analysis.host.values import UNKNOWN, Handle, Pointer, Record, Value, callable_in, mixture, parts
from sycl_lint.ir.functions import Function, methods_called_later
from sycl_lint.ir.types import UNKNOWN_TYPE, RecordType, Type, destructor_of
from sycl_lint.ir.variables import Origin, Storage, Variable
from sycl_lint.semantics.runtime import holds_device


def note_callable(state: State, function: Function, closure: Value, origin: Origin) -> None:
    if state.condition is False:
        return
    cells: dict[Variable, Held] = {}
    this = UNKNOWN
    if closure.data is not None:
        cell = state.frame.machine.cell((origin, "closure"), UNKNOWN_TYPE)
        cells[cell], this = closure, Value(Pointer(cell))
        _copy_targets(state, closure, cells)
    _add(state, LaterCall(state.frame.activation, state.condition, function, this, [], cells, origin, False))


def note_object(state: State, built: RecordType, origin: Origin) -> None:
    for member in (field for field in built.fields if holds_device(field.type)):
        state.frame.machine.shared.note_made(member, _doubts_on_the_way(state))
    for method in methods_called_later(built):
        note_callable(state, method, UNKNOWN, origin)


def _doubts_on_the_way(state: State | None) -> Doubts:
    return NO_DOUBTS if state is None else doubts_in(state.condition) | _doubts_on_the_way(state.frame.caller)


def note_allocation(state: State, address: Value, built: Type) -> None:
    """Its destructor may run at any time."""
    if destructor_of(built) and state.condition is not False:
        memory.escape(state, memory.load(state, address))
        memory.invalidate_escaped(state)


def note_call(state: State, function: Function, this: Value, arguments: list[Value], origin: Origin) -> None:
    cells: dict[Variable, Held] = {}
    lasting = [value if type(value.data) is Pointer else _lasting(value) for value in (this, *arguments)]
    for value in lasting:
        _copy_targets(state, value, cells)
    # A cell of the function itself would be taken for that of the new call.
    lasting = [UNKNOWN if _points_into(value, state, function) else value for value in lasting]
    _add(
        state,
        LaterCall(state.frame.activation, state.condition, function, lasting[0], lasting[1:], cells, origin, True),
    )


def _points_into(value: Value, state: State, function: Function) -> bool:
    own = state.frame.machine.code.outline(function.body).declared.union(function.parameters)
    return any(type(part.data) is Pointer and part.data.cell in own for part in parts(value))


def _add(state: State, call: LaterCall) -> None:
    state.frame.machine.later_calls.append(call)


def _lasting(value: Value) -> Value:
    """Of all that may change, the device's answers are kept: they are what guards are made of."""
    data = value.data
    if type(data) is Record and not data.closure:
        kept = {field: _lasting(held) for field, held in data.fields.items()}
        return Value(Record(data.type, {field: held for field, held in kept.items() if held is not UNKNOWN}))
    is_kept = type(data) is Handle or callable_in(value) or mixture((value,)).depends_on_device
    return value if is_kept else UNKNOWN


def _copy_targets(state: State, value: Value, cells: dict[Variable, Held]) -> None:
    for part in parts(value):
        cell = part.data.cell if type(part.data) is Pointer else None
        if cell and cell not in cells and cell.storage in (Storage.AUTOMATIC, Storage.DYNAMIC):
            held = memory.content(state, cell)
            held = held if cell.is_const else _lasting(held)
            cells[cell] = held if cell.is_const else Escaped(held, AT_ENTRY)
            _copy_targets(state, held, cells)
