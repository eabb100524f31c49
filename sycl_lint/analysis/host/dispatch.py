"""Finds what a call runs: a function of the user's, the override of a virtual one, a callable value or a builtin."""

from sycl_lint.analysis.doubts import properties_of
from sycl_lint.analysis.host import memory
from sycl_lint.analysis.host.branches import fork_on
from sycl_lint.analysis.host.callables import call_value
from sycl_lint.analysis.host.calls import call, construct_with
from sycl_lint.analysis.host.evaluation import evaluate, runs
from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.library import call_builtin
from sycl_lint.analysis.host.merging import merge
from sycl_lint.analysis.host.opaque_calls import lend
from sycl_lint.analysis.host.values import UNKNOWN, Record, Value, mixture
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home, RecordType


@runs(nodes.Call)
def _call(node: nodes.Call, state: State) -> Value:
    callee = node.callee
    receiver = evaluate(node.receiver, state) if node.receiver else UNKNOWN
    arguments = [evaluate(argument, state) for argument in node.arguments]
    if state.condition is False:
        return UNKNOWN
    if callee.home is Home.BUILTIN:
        return call_builtin(node, receiver, arguments, state)
    if callee.is_constructor and node.receiver is None:
        address = memory.declare(state, state.frame.machine.cell(node, node.type), UNKNOWN)
        construct_with(state, callee, address, arguments, node.origin)
        return memory.load(state, address)
    if callee.is_lambda and not callee.is_call_operator:
        return memory.load(state, receiver)  # its conversion to a function pointer
    if node.is_virtual:
        return _virtual_call(node, receiver, arguments, state)
    return call(state, callee, receiver, arguments, node.origin)


def _virtual_call(node: nodes.Call, receiver: Value, arguments: list[Value], state: State) -> Value:
    machine, held = state.frame.machine, memory.load(state, receiver).data
    override = _override(held.type, node.callee) if type(held) is Record and held.type else None
    machine.steering[len(arguments)] |= properties_of(receiver.doubts)
    if override:
        machine.called_by_value.add(override)
        return call(state, override, receiver, arguments, node.origin)
    machine.unresolved_calls.add(node.callee.name)
    own, other, _ = fork_on(UNKNOWN, state, node.origin)
    assert own and other
    result = call(own, node.callee, receiver, arguments, node.origin)
    lend(other, node.callee, receiver, arguments, UNKNOWN)
    memory.run_opaque_code(other)
    state.become(merge((own, other)))
    return mixture((result,))


def _override(built: RecordType, method: Function) -> Function | None:
    """None if overloads make it unclear."""
    fitting = [each for each in built.methods if each.name == method.name]
    if fitting:
        return fitting[0] if len(fitting) == 1 and len(fitting[0].parameters) == len(method.parameters) else None
    return next(filter(None, (_override(base, method) for base in built.bases)), None)


@runs(nodes.IndirectCall)
def _indirect_call(node: nodes.IndirectCall, state: State) -> Value:
    callee = evaluate(node.callee, state)
    receiver = evaluate(node.receiver, state) if node.receiver else UNKNOWN
    arguments = [evaluate(argument, state) for argument in node.arguments]
    return call_value(state, callee, receiver, arguments, node.origin) if state.condition is not False else UNKNOWN
