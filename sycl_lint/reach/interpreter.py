"""Evaluates expressions over partly known values. With its bases, it runs any function."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from sycl_lint.facts import code
from sycl_lint.ir.nodes import Expression
from sycl_lint.ir.variables import Origin
from sycl_lint.reach import concerns, operators
from sycl_lint.reach.calls import Calls
from sycl_lint.reach.device import Device
from sycl_lint.reach.effects import Effects
from sycl_lint.reach.hints import concern_of_code, may_refuse_device
from sycl_lint.reach.memory import Memory
from sycl_lint.reach.state import State, depending_on
from sycl_lint.reach.values import UNKNOWN, Closure, Items, Record, Value, mixture

_LONGEST_LIST = 32


class Interpreter(Calls):
    def __init__(self, device: Device, effects: Effects, memory: Memory, traces_constants: bool = False) -> None:
        super().__init__(effects, memory)
        self.device = device
        self._traces_constants = traces_constants

    def launch(self, launch: code.Launch, queue: Value, arguments: list[Value], state: State) -> None:
        return None

    def made_callable(self, closure: Closure, origin: Origin, state: State) -> None:
        return None

    def evaluate(self, expression: Expression, state: State) -> Value:
        return _HANDLERS[type(expression)](self, expression, state) if state.is_alive else UNKNOWN

    def _each(self, expressions: list[Expression], state: State) -> list[Value]:
        return [self.evaluate(expression, state) for expression in expressions]

    def _constant(self, constant: code.Constant, state: State) -> Value:
        value = Value(constant.value, concerns.ANY if constant.names_hardware else 0)
        return value._replace(sources=frozenset((constant,))) if self._traces_constants else value

    def _read(self, read: code.Read, state: State) -> Value:
        variable = read.variable
        if variable.is_local:
            return state.values.get(variable, UNKNOWN)
        if read.owner is None:
            owner, known = UNKNOWN, state.values.get(variable)
        else:
            owner = self.evaluate(read.owner, state)
            known = dict(owner.data.members).get(variable) if isinstance(owner.data, Record) else None
        if known is not None and (known.data is not None or known.about | known.doubt):
            return known
        initial = UNKNOWN
        if variable.initializer:
            initial = self.call(variable.initializer, {}, variable.initializer.origin, state).result
        value = initial if variable.is_const and initial.data is not None else self.memory.load(variable, initial)
        varies = max(owner.varies, known.varies if known else 0)
        return value.marked(varies=varies) if varies else value

    def _unary(self, unary: code.Unary, state: State) -> Value:
        value = self.evaluate(unary.operand, state)
        if unary.operator == "&" and not value.about and isinstance(unary.operand, code.Read):
            self.forget(unary.operand, UNKNOWN, state)
        return UNKNOWN if value is UNKNOWN else operators.unary(unary.operator, value)

    def _binary(self, binary: code.Binary, state: State) -> Value:
        if binary.operator in ("&&", "||"):
            return self._choose(binary, code.Constant(1, binary.origin), code.Constant(0, binary.origin), state)
        left, right = self.evaluate(binary.left, state), self.evaluate(binary.right, state)
        if binary.operator == ",":
            return right
        return UNKNOWN if left is UNKNOWN is right else self.operate(binary, left, right, state)

    def operate(self, binary: code.Binary, left: Value, right: Value, state: State) -> Value:
        return operators.binary(binary.operator, left, right)

    def _choice(self, choice: code.Choice, state: State) -> Value:
        return self._choose(choice.condition, choice.when_true, choice.when_false, state)

    def _choose(self, condition: Expression, when_true: Expression, when_false: Expression, state: State) -> Value:
        results: list[Value] = []

        def take(expression: Expression, path: State) -> None:
            value = self.evaluate(expression, path)
            results.extend([value] if path.is_alive else [])

        test = self.fork(condition, state, lambda path: take(when_true, path), lambda path: take(when_false, path))
        return depending_on(self.either(results[0], results[-1]), test) if results else UNKNOWN

    def _index(self, index: code.Index, state: State) -> Value:
        base, position = self.evaluate(index.base, state), self.evaluate(index.index, state)
        return UNKNOWN if base is UNKNOWN is position else operators.element(base, position)

    def _braces(self, braces: code.Braces, state: State) -> Value:
        items = self._each(braces.items, state)
        for member, item in zip(braces.fields, items, strict=False):
            self.store(member, item)
        whole = mixture(items)
        if braces.fields:
            return Value(Record(tuple(zip(braces.fields, items, strict=False))), varies=whole.varies)
        return Value(Items(tuple(items)), varies=whole.varies) if 0 < len(items) <= _LONGEST_LIST else whole

    def _throw(self, throw: code.Throw, state: State) -> Value:
        self._each(throw.operands, state)
        self.abort(state)
        return UNKNOWN

    def _opaque(self, opaque: code.Opaque, state: State) -> Value:
        value = mixture(self._each(opaque.operands, state))
        hinted = concern_of_code(opaque.unresolved) if opaque.unresolved else 0
        if hinted and may_refuse_device(opaque.unresolved.partition("(")[0]):
            state.doubt |= hinted
        return value.marked(hinted, hinted) if hinted else value

    def _callable(self, made: code.Callable, state: State) -> Value:
        captured = ((variable, self.evaluate(source, state)) for variable, source in made.captures)
        # What is captured by reference may become known before the call.
        kept = (capture for capture in captured if made.captures_by_reference or capture[1] != UNKNOWN)
        closure = Closure(made.function, tuple(kept), made.captures_by_reference)
        self.made_callable(closure, made.origin, state)
        return Value(closure)

    def _launch(self, launch: code.Launch, state: State) -> Value:
        queue = self.evaluate(launch.queue, state) if launch.queue else UNKNOWN
        arguments = self._each(launch.arguments, state)
        if state.is_alive:
            self.launch(launch, queue, arguments, state)
        return UNKNOWN

    def _assign(self, assignment: code.Assign, state: State) -> Value:
        old = self.evaluate(assignment.target, state) if assignment.yields_old_value else None
        value = self.evaluate(assignment.value, state)
        self.assign(assignment.target, value, state)
        return value if old is None else old

    def _call(self, call: code.Call, state: State) -> Value:
        receiver = self.evaluate(call.receiver, state) if call.receiver else UNKNOWN
        return self.apply(call, receiver, self._each(call.arguments, state), state)

    def _indirect_call(self, call: code.IndirectCall, state: State) -> Value:
        callee, arguments = self.evaluate(call.callee, state), self._each(call.arguments, state)
        return self.call_value(callee, arguments, call.origin, state)


_HANDLERS: dict[type, Callable[[Interpreter, Any, State], Value]] = {
    code.Constant: Interpreter._constant,
    code.Read: Interpreter._read,
    code.Unary: Interpreter._unary,
    code.Binary: Interpreter._binary,
    code.Assign: Interpreter._assign,
    code.Choice: Interpreter._choice,
    code.Index: Interpreter._index,
    code.Call: Interpreter._call,
    code.IndirectCall: Interpreter._indirect_call,
    code.Launch: Interpreter._launch,
    code.Callable: Interpreter._callable,
    code.Braces: Interpreter._braces,
    code.Throw: Interpreter._throw,
    code.Opaque: Interpreter._opaque,
}
