"""Runs the user's functions, once for each set of inputs.

Those sets are rationed, so the cost grows with the number of functions and not with the paths through them.
"""

from collections.abc import Sequence
from functools import reduce

from sycl_lint.analysis.kernel.frames import Activation, Context, Frame, Inputs, Step
from sycl_lint.analysis.kernel.idioms import recognise
from sycl_lint.analysis.kernel.observations import Divergence
from sycl_lint.analysis.kernel.state import State
from sycl_lint.analysis.kernel.values import Parts, Pointer, Snapshot, Value, join, mixture
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import ReferenceType

_NODES_PER_FUNCTION = 12_000  # how much running a function again with other inputs may cost one kernel
_FEWEST_RUNS, _MOST_RUNS = 6, 200
_DEEPEST_CALL = 40


def activate(context: Context, inputs: Inputs) -> Activation:
    if inputs in context.activations:
        return context.activations[inputs]
    function, activation = inputs.function, Activation()
    frame = Frame(context, function, inputs.receiver, activation)
    state = State(dict(inputs.memory) | dict(zip(function.parameters, inputs.arguments, strict=False)))
    context.runs[function] += 1
    context.running.add(function)
    frame.run(function.body, state)
    context.running.remove(function)
    exits = frame.returns
    test = Value(None, exits.divergence, any(path.is_guarded for path in exits.paths))
    if frame.results:
        activation.result = reduce(lambda one, other: join(one, other, test), frame.results)
    state.become((state, *exits.paths), test)
    activation.returns = state.is_alive or bool(frame.gotos)
    activation.changes = {each: new for each, old in inputs.memory if (new := state.values.get(each, old)) != old}
    activation.events = list(dict.fromkeys(activation.events))
    context.activations[inputs] = activation
    return activation


def invoke(frame: Frame, state: State, callee: Function, receiver: Value, arguments: Sequence[Value]) -> Value:
    context = frame.context
    if callee in context.running or len(context.running) > _DEEPEST_CALL:
        return _not_followed(state, (receiver, *arguments))
    if callee.is_const:
        receiver = _read_only(receiver, state)
    given = [
        _read_only(value, state) if isinstance(each.type, ReferenceType) and each.type.is_to_const else value
        for each, value in zip(callee.parameters, arguments, strict=False)
    ]
    recognise.handed_on(frame, state, given)
    memory = state.reachable((receiver, *given))
    inputs = Inputs(callee, receiver, tuple(map(_without_condition, given)), frozenset(memory.items()))
    ration = min(_MOST_RUNS, max(_FEWEST_RUNS, _NODES_PER_FUNCTION // (callee.summary.size + 1)))
    if context.runs[callee] >= ration and inputs not in context.activations:
        inputs = Inputs(callee, _blurred(receiver, state), tuple(_blurred(each, state) for each in given), frozenset())
        _not_followed(state, (receiver, *given))
    activation = activate(context, inputs)
    if activation.events:
        frame.activation.events.append(Step(activation, frame.divergence, state.is_guarded))
    for variable, value in activation.changes.items():
        state.write(variable, value)
    if not activation.returns:
        frame.abort(state)
    elif activation.asserts_width:
        state.is_guarded = frame.activation.asserts_width = True
        frame.guarded_jumps += 1
    return activation.result


def _read_only(address: Value, state: State) -> Value:
    return Value(Snapshot(_without_condition(state.load(address)))) if isinstance(address.shape, Pointer) else address


def _without_condition(value: Value) -> Value:
    """Callers share an activation, so it must not name a condition in one of them."""
    return value._replace(varies=int(value.varies)) if isinstance(value.varies, Divergence) else value


def _blurred(value: Value, state: State) -> Value:
    """Keeps how each part varies, of which there are few combinations."""
    shape = value.shape
    if isinstance(shape, Pointer | Snapshot):
        target = state.load(value)
        # Pointers may form a cycle, so only the first is followed.
        return Value(Snapshot(_blurred(target, state if isinstance(shape, Snapshot) else State({}))))
    if isinstance(shape, Parts):
        listed = tuple((key, _blurred(part, state)) for key, part in shape.listed)
        return value.shaped(Parts(listed, shape.by_reference))
    return Value(None, int(value.varies), value.from_width)


def _not_followed(state: State, values: Sequence[Value]) -> Value:
    memory = state.reachable(values)
    for variable, value in memory.items():
        if not variable.is_const:
            state.write(variable, value.shaped(None) if value.numbers else value)
    return mixture((*values, *memory.values()))
