"""Writes to variables, members and elements, and forgets what may have changed out of sight."""

from __future__ import annotations

from sycl_lint.facts import code
from sycl_lint.ir.nodes import Expression
from sycl_lint.ir.variables import Variable
from sycl_lint.reach import operators
from sycl_lint.reach.effects import Effects, root_variable
from sycl_lint.reach.loops import Loops
from sycl_lint.reach.memory import Memory
from sycl_lint.reach.state import State, as_held_by
from sycl_lint.reach.values import UNKNOWN, Items, Record, Value, mixture


class Assignments(Loops):
    def __init__(self, effects: Effects, memory: Memory) -> None:
        super().__init__(effects)
        self.memory = memory

    def note_controlled(self, variable: Variable, about: int) -> None:
        self.memory.note_controlled(variable, about)

    def store(self, variable: Variable, value: Value) -> None:
        doubt = self.frame.decided_by & self.frame.outer_doubt
        stored = Value(None, doubt, doubt) if doubt and value.options else value
        self.memory.store(variable, stored, self.frame.decided_by)

    def assign(self, target: Expression, value: Value, state: State) -> None:
        if isinstance(target, code.Read):
            variable, value = target.variable, as_held_by(target.variable, value)
            if not variable.is_local:
                self.store(variable, value)
            if variable.is_local or (variable.is_member and target.owner is None):
                state.values[variable] = value
            elif isinstance(target.owner, code.Read):
                owner = self.evaluate(target.owner, state)
                members = dict(owner.data.members) if isinstance(owner.data, Record) else {}
                changed = Value(
                    Record(tuple((members | {variable: value}).items())), varies=max(owner.varies, value.varies)
                )
                self.set_if_tracked(target.owner, changed, state)
            elif target.owner:
                self.evaluate(target.owner, state)
                self.forget(target.owner, Value(varies=value.varies), state)
        elif isinstance(target, code.Unary) and target.operator == "&":
            self.assign(target.operand, value if value.about | value.doubt else Value(varies=value.varies), state)
        elif isinstance(target, code.Unary) and isinstance(target.operand, code.Read):
            # Only an output parameter stands for what it points to; other memory changes out of sight.
            if any(
                parameter.variable is target.operand.variable for parameter in self.frame.activation.function.parameters
            ):
                state.values[target.operand.variable] = (
                    value if value.about | value.doubt else Value(varies=value.varies)
                )
        elif isinstance(target, code.Index):
            self._assign_element(target.base, self.evaluate(target.index, state), value, state)
        elif isinstance(target, code.Call) and target.receiver and len(target.arguments) == 1:
            self._assign_element(target.receiver, self.evaluate(target.arguments[0], state), value, state)
        elif isinstance(target, code.Call) and target.callee.name == "tie":
            for position, part in enumerate(target.arguments):
                self.assign(part, operators.element(value, Value(position)), state)
        else:
            self.evaluate(target, state)

    def set_if_tracked(self, target: code.Read, value: Value, state: State) -> None:
        if target.owner is None and (target.variable.is_local or target.variable.is_member):
            state.values[target.variable] = value
        else:
            self.forget(target, UNKNOWN, state)

    def _assign_element(self, base: Expression, index: Value, value: Value, state: State) -> None:
        whole = self.evaluate(base, state)
        items = list(whole.data.values) if isinstance(whole.data, Items) else []
        if isinstance(index.data, int) and 0 <= index.data < len(items):
            items[index.data] = value
            self.assign(base, whole.becomes(Items(tuple(items))), state)
        elif items or value.about | value.doubt:
            self.assign(base, Value(None, whole.about | value.about, whole.doubt | value.doubt, whole.varies), state)

    def forget(self, target: Expression, cause: Value, state: State) -> None:
        """Something that is not followed may have changed it."""
        if variable := root_variable(target):
            old = state.values.get(variable, UNKNOWN)
            if variable.is_local or variable in state.values:
                state.values[variable] = as_held_by(variable, mixture((old, cause)))
            if cause.about | cause.doubt and isinstance(target, code.Read) and not target.variable.is_local:
                self.memory.store(target.variable, cause.becomes(None), 0)
