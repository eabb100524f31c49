"""Calls through a value: a function pointer, a lambda, a `std::function`."""

from sycl_lint.analysis.doubts import properties_of
from sycl_lint.analysis.host import memory, operators
from sycl_lint.analysis.host.calls import RESULT, call
from sycl_lint.analysis.host.evaluation import assume
from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.merging import merge
from sycl_lint.analysis.host.values import UNKNOWN, Record, Value, callable_in, mixture
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import UNKNOWN_TYPE, Home, ReferenceType
from sycl_lint.ir.variables import Origin


def call_value(
    state: State, callee: Value, receiver: Value, arguments: list[Value], origin: Origin, *, are_addresses: bool = False
) -> Value:
    """With `are_addresses`, each argument is loaded if the function takes it by value."""
    machine = state.frame.machine
    machine.steering[len(arguments)] |= callee.about | properties_of(callee.doubts)
    candidates = [Value(option) for option in callee.options or ()] or [callee]
    functions = [callable_in(each) for each in candidates if each.data != 0]
    if not functions or not all(f and f.home is not Home.BUILTIN and not f.is_virtual for f in functions):
        machine.unresolved_calls.add(len(arguments))
        for value in (callee, receiver, *arguments):
            memory.escape(state, value)
        memory.run_opaque_code(state)
        return mixture((callee, *arguments))
    paths = []
    for function in sorted(filter(None, functions), key=machine.code.rank):
        path = state.copy()
        assume(path, callee.doubts, origin)
        machine.called_by_value.add(function)
        given = bound(path, function, arguments) if are_addresses else arguments
        this = as_object(path, callee, origin) if type(callee.data) is Record else receiver
        memory.declare(path, RESULT, call(path, function, this, given, origin))
        paths.append(path)
    condition = state.condition
    state.become(merge(paths))
    if state.condition is False:
        return UNKNOWN
    if callee.doubts:
        state.condition = condition  # whichever it is, something is called
    result = memory.content(state, RESULT)
    del state.cells[RESULT]
    return result.marked(callee.about, callee.doubts) if result.data is not None else result


def as_object(state: State, value: Value, origin: Origin) -> Value:
    """The address of a copy of a callable."""
    return memory.declare(state, state.frame.machine.cell((origin, "callable"), UNKNOWN_TYPE), value)


def bound(state: State, function: Function, addresses: list[Value]) -> list[Value]:
    """The arguments for a call by a library's template, which forwards its own."""
    return [
        address if isinstance(each.type, ReferenceType) else operators.convert(memory.load(state, address), each.type)
        for each, address in zip(function.parameters, addresses, strict=False)
    ]
