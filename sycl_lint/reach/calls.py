"""Calls functions over partly known values.

A function runs once for each set of values that it is called with, and those sets are rationed, so the cost grows with
the number of functions and not with the number of paths through them.
"""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence

from sycl_lint.facts import code
from sycl_lint.ir.variables import Origin
from sycl_lint.ir.variables import Variable
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home
from sycl_lint.reach.assignments import Assignments
from sycl_lint.reach.effects import Effects, changes_receiver, output_arguments
from sycl_lint.reach.memory import Memory
from sycl_lint.reach.state import Activation, Frame, State, Step, as_held_by, depending_on, merge
from sycl_lint.reach.values import UNKNOWN, Closure, Items, Position, Record, Value, join, mixture, parts

_NODES_PER_FUNCTION = 12_000  # how much running a function again with other values may cost
_FEWEST_CONTEXTS = 6
_MOST_CONTEXTS = 200
_DEEPEST_VALUE = 200

Bindings = dict[Variable, Value]


class Calls(Assignments):
    def __init__(self, effects: Effects, memory: Memory) -> None:
        super().__init__(effects, memory)
        self.activations: dict[tuple[Function, frozenset[tuple[Variable, Value]]], Activation] = {}
        self._contexts: Counter[Function] = Counter()

    @abstractmethod
    def builtin(self, call: code.Call, receiver: Value, arguments: list[Value], state: State) -> Value | None:
        """The result of a SYCL or standard function, or None if it is not modelled."""

    def undefined(self, call: code.Call, arguments: list[Value], state: State) -> Value:
        """The result of a function of the user's whose body is out of sight."""
        return mixture(arguments)

    def constructed(self, constructor: Function, origin: Origin, state: State) -> None:
        return None

    def either(self, one: Value, other: Value) -> Value:
        return join(one, other)

    def apply(self, call: code.Call, receiver: Value, arguments: list[Value], state: State) -> Value:
        callee = call.callee
        if not state.is_alive:
            return UNKNOWN
        if callee.is_declared_noreturn:
            self.abort(state)
            return UNKNOWN
        self._forget_lent_arrays(call, arguments, state)
        if callee.home is Home.BUILTIN:
            result = self.builtin(call, receiver, arguments, state)
            return result if result is not None else self._unmodelled(call, receiver, arguments, state)
        if callee.is_constructor:
            self.constructed(callee, call.origin, state)
        if not callee.summary.has_body:
            self._forget_outputs(call, mixture(arguments), state)
            self._forget_captured_outputs(arguments, 0, state)
            return self.undefined(call, arguments, state)
        return self._defined(call, receiver, arguments, state)

    def call_value(self, callee: Value, arguments: list[Value], origin: Origin, state: State) -> Value:
        if isinstance(callee.data, Closure) and callee.data.function and state.is_alive:
            return self.invoke(callee.data.function, callee, arguments, origin, state).result
        self._forget_captured_outputs(arguments, 0, state)
        return mixture((callee, *arguments))

    def _unmodelled(self, call: code.Call, receiver: Value, arguments: list[Value], state: State) -> Value:
        cause = mixture((receiver, *arguments))
        for callback in call.callee.callbacks:
            # It may be called with anything, or not at all.
            path = state.copy()
            if callback.is_constructor:
                self.constructed(callback, call.origin, state)
            closure = next((value for value in arguments if isinstance(value.data, Closure | Record)), UNKNOWN)
            given = arguments if callback.is_constructor else [cause] * len(callback.parameters)
            result = self.invoke(callback, closure, given, call.origin, path).result
            state.become(merge([state.copy(), *([path] if path.is_alive else [])], Value(doubt=cause.about)))
            cause = mixture((cause, Value(None, result.about, result.doubt, result.varies)))
        self._forget_outputs(call, cause, state)
        if not call.callee.callbacks:
            self._forget_captured_outputs(arguments, 0, state)  # it may be kept, and called later
        return cause

    def _forget_lent_arrays(self, call: code.Call, arguments: list[Value], state: State) -> None:
        for position, value in enumerate(arguments):
            if isinstance(value.data, Items | Position) and not value.about:
                for parameter in call.callee.parameters[position : position + 1]:
                    if parameter.is_pointer and parameter.is_output:
                        self.forget(call.arguments[position], UNKNOWN, state)

    def _forget_outputs(self, call: code.Call, cause: Value, state: State) -> None:
        for _, argument in output_arguments(call):
            self.forget(argument, cause, state)
        for argument in call.arguments:
            if isinstance(argument, code.Unary) and argument.operator == "&":
                self.forget(argument, cause, state)
        if call.receiver and changes_receiver(call.callee):
            self.forget(call.receiver, cause, state)

    def _defined(self, call: code.Call, receiver: Value, arguments: list[Value], state: State) -> Value:
        callee = call.callee
        on_this = call.receiver is None and bool(callee.owner) and not callee.is_constructor
        if on_this:
            receiver = Value(Record(tuple(item for item in state.values.items() if item[0].is_member)))
        activation = self.invoke(callee, receiver, arguments, call.origin, state)
        final = activation.final_values
        if not state.is_alive or final is None:
            return mixture(arguments) if final is None else UNKNOWN
        for position, argument in output_arguments(call):
            parameter = callee.parameters[position].variable
            if parameter in self.effects.written_by(callee.body):
                self.assign(argument, final.get(parameter, UNKNOWN), state)
        self._forget_captured_outputs(arguments, activation.tested, state)
        members = tuple(item for item in final.items() if item[0].is_member)
        if callee.is_constructor:
            return Value(Record(members), varies=mixture(arguments).varies)
        if on_this and not callee.is_const:
            state.values = {key: value for key, value in state.values.items() if not key.is_member} | dict(members)
        elif isinstance(call.receiver, code.Read) and isinstance(receiver.data, Record) and not callee.is_const:
            self.set_if_tracked(call.receiver, receiver.becomes(Record(members)), state)
        return activation.result.marked(varies=receiver.varies) if receiver.varies else activation.result

    def _forget_captured_outputs(self, arguments: list[Value], about: int, state: State) -> None:
        closures = (argument.data for argument in arguments if isinstance(argument.data, Closure))
        for closure in (each for each in closures if each.captures_by_reference):
            written = self.effects.written_by(closure.function.body) if closure.function else dict(closure.captures)
            for variable in state.values.keys() & written:
                state.values[variable] = state.values[variable].becomes(None).marked(about)

    def invoke(
        self, function: Function, receiver: Value, arguments: Sequence[Value], origin: Origin, state: State
    ) -> Activation:
        """Calls a function, a method of a record or a lambda."""
        held, bindings = receiver.data, {}
        if isinstance(held, Record):
            bindings = dict(held.members)
        elif isinstance(held, Closure):
            bindings = {variable: state.values.get(variable, value) for variable, value in held.captures}
        bindings.update(zip((parameter.variable for parameter in function.parameters), arguments, strict=False))
        activation = self.call(function, bindings, origin, state)
        if isinstance(held, Closure) and activation.final_values is not None and state.is_alive:
            for variable in self.effects.written_by(function.body) - self.effects.declared_by(function):
                if variable.is_local:
                    state.values[variable] = activation.final_values.get(variable, UNKNOWN)
        return activation

    def call(self, function: Function, bindings: Bindings, origin: Origin, state: State) -> Activation:
        bindings, dropped = self._rationed(function, bindings)
        key = (function, frozenset(bindings.items()))
        activation = self.activations.get(key)
        if activation is None:
            self._contexts[function] += 1
            activation = self.activations[key] = Activation(function)
            self.enter(activation, bindings)
        self.step(activation, origin, self.doubt_at(state) | dropped)
        if any(parameter.variable.holds_device for parameter in function.parameters):
            # Any other check that deep is taken for the program's own bookkeeping, not for a guard.
            self.frame.activation.abort_doubt |= activation.abort_doubt
        state.doubt |= activation.abort_doubt
        if not activation.returns:
            self.abort(state)
        return activation

    def step(self, callee: Activation, origin: Origin, doubt: int) -> None:
        self.frame.activation.steps.append(Step(callee, origin, doubt, self.frame.current_divergence))

    def _rationed(self, function: Function, bindings: Bindings) -> tuple[Bindings, int]:
        """Past its ration a function loses plain constants, and then the device's answers, which costs certainty."""
        held = ((variable, as_held_by(variable, value)) for variable, value in bindings.items() if value is not UNKNOWN)
        bindings = {variable: value for variable, value in held if value != UNKNOWN}
        ration = min(_MOST_CONTEXTS, max(_FEWEST_CONTEXTS, _NODES_PER_FUNCTION // (function.summary.size + 1)))
        used = self._contexts[function]
        if used < ration or (function, frozenset(bindings.items())) in self.activations:
            return bindings, 0
        kept: Bindings = {}
        dropped = 0
        for variable, value in bindings.items():
            whole = mixture(part for part, _ in zip(parts(value), range(_DEEPEST_VALUE), strict=False))
            if whole.about | whole.doubt and used < 2 * ration:
                kept[variable] = value
            else:
                dropped |= whole.about | whole.doubt
                kept |= {variable: Value(varies=whole.varies)} if whole.varies else {}
        return kept, dropped

    def enter(self, activation: Activation, bindings: Bindings, doubt: int = 0) -> None:
        caller = getattr(self, "frame", None)
        frame = self.frame = Frame(activation, outer_doubt=doubt)
        state = State(dict(bindings))
        self.run(activation.function.body, state)
        exits = frame.exits + ([(state, UNKNOWN)] if state.is_alive else [])
        doubts = mixture(Value(doubt=path.doubt) for path, _ in exits)
        test = Value(None, activation.tested, doubts.doubt if len(exits) > 1 else 0, frame.returned_divergence)
        result = exits[0][1] if exits else UNKNOWN
        for _, value in exits[1:]:
            result = self.either(result, value)
        is_chosen = isinstance(result.data, int | str) or any(value != result for _, value in exits)
        activation.result = depending_on(result, test) if is_chosen else result
        final = merge([path for path, _ in exits], test)
        activation.returns = final is not None
        activation.final_values = final.values if final else {}
        if caller:
            self.frame = caller
