"""Calls: of the user's code, of SYCL, and of what is out of sight."""

from sycl_lint.analysis.kernel.activations import invoke
from sycl_lint.analysis.kernel.frames import Frame, runs
from sycl_lint.analysis.kernel.idioms import recognise
from sycl_lint.analysis.kernel.state import State, part_address, within
from sycl_lint.analysis.kernel.stubs import call_stub
from sycl_lint.analysis.kernel.values import UNKNOWN, Pointer, Snapshot, Value, mixture, pointer_to
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home, PointerType, ReferenceType, without_reference
from sycl_lint.ir.variables import Storage, Variable
from sycl_lint.semantics.standard import NEVER_RETURN, Standard, standard_meaning


@runs(nodes.Call)
def _call(frame: Frame, call: nodes.Call, state: State) -> Value:
    callee = call.callee
    receiver = frame.run(call.receiver, state) if call.receiver else UNKNOWN
    arguments = [frame.run(argument, state) for argument in call.arguments]
    if not state.is_alive:
        return UNKNOWN
    if callee.is_declared_noreturn or (callee.home is Home.BUILTIN and callee.name in NEVER_RETURN):
        frame.abort(state)
        return UNKNOWN
    if callee.home is Home.BUILTIN or not callee.summary.has_body:
        return _call_unseen(frame, call, receiver, arguments, state)
    if not callee.is_constructor or call.receiver:
        return invoke(frame, state, callee, receiver, arguments)
    built = frame.context.objects.setdefault(callee, Variable("", call.type, Storage.DYNAMIC))
    state.write(built, UNKNOWN)
    invoke(frame, state, callee, pointer_to(built), arguments)
    return state.values.pop(built, UNKNOWN)


@runs(nodes.IndirectCall)
def _indirect_call(frame: Frame, call: nodes.IndirectCall, state: State) -> Value:
    callee = frame.run(call.callee, state)
    receiver = frame.run(call.receiver, state) if call.receiver else UNKNOWN
    arguments = [frame.run(argument, state) for argument in call.arguments]
    function = callee.shape
    if isinstance(function, Function) and function.home is not Home.BUILTIN and function.summary.has_body:
        return invoke(frame, state, function, receiver, arguments)
    cause = mixture((callee, *arguments, *state.reachable(arguments).values()))
    for argument in arguments:
        state.forget(argument, cause)
    return cause


def _call_unseen(frame: Frame, call: nodes.Call, receiver: Value, arguments: list[Value], state: State) -> Value:
    callee = call.callee
    if call.link:
        if frame.context.takes_branch(call.link) and callee.callbacks:
            _call_back(frame, call, callee.callbacks[0], arguments, UNKNOWN, state)
        return UNKNOWN
    operands = [state.load(receiver)] if call.receiver else []
    outputs = []
    for index, value in enumerate(arguments):
        declared = callee.parameters[index].type if index < len(callee.parameters) else None
        operands.append(state.load(value) if isinstance(declared, ReferenceType) else value)
        if isinstance(declared, PointerType | ReferenceType) and not declared.is_to_const:
            outputs.append(value)
    result = call_stub(frame, call, operands, state)
    if result is not None:
        for address in outputs:
            state.forget(address, mixture((result,)))
        return Value(Snapshot(result)) if isinstance(call.type, ReferenceType) else result
    meaning = standard_meaning(callee)
    if meaning is Standard.ADDRESS_OF:
        return arguments[0]
    cause = mixture((*operands, *(state.load(each) for each in operands if isinstance(each.shape, Pointer))))
    if callee.home is Home.BUILTIN:
        for callback in callee.callbacks:
            path = state.copy()  # it may not be called at all
            cause = mixture((cause, _call_back(frame, call, callback, arguments, cause, path)))
            state.become((state, path))
    for address in outputs:
        state.forget(address, cause)
    if call.receiver and not callee.is_const and isinstance(receiver.shape, Pointer):
        element = operands[-1].number
        if meaning is Standard.AT and element is not None:
            return part_address(receiver, element)
        if not isinstance(call.type, ReferenceType) or len(arguments) > 0:
            state.forget(receiver, cause)
        if isinstance(call.type, ReferenceType):
            return within(receiver)
    if isinstance(call.type, ReferenceType):
        return Value(Snapshot(cause)) if call.type.is_to_const else recognise.element(cause, operands)
    return cause


def _call_back(
    frame: Frame, call: nodes.Call, callback: Function, arguments: list[Value], given: Value, state: State
) -> Value:
    """Runs the user's callable, which a builtin was handed, on values that the builtin computes."""
    if not callback.summary.has_body:
        return UNKNOWN
    receiver = UNKNOWN
    for parameter, argument in zip(call.callee.parameters, arguments, strict=False):
        if without_reference(parameter.type) is callback.record:
            receiver = argument if isinstance(parameter.type, ReferenceType) else Value(Snapshot(argument))
    return invoke(frame, state, callback, receiver, [given] * len(callback.parameters))
