"""Runs loops: unrolled where they search the device's answers, and otherwise once for all their rounds."""

from __future__ import annotations

from abc import abstractmethod

from sycl_lint.facts import code
from sycl_lint.ir.nodes import Statement
from sycl_lint.ir.variables import Variable
from sycl_lint.reach import operators
from sycl_lint.reach.control_flow import ControlFlow
from sycl_lint.reach.state import Loop, State, depending_on, merge
from sycl_lint.reach.values import (
    MOST_CHOICES,
    UNKNOWN,
    Items,
    Value,
    from_options,
    integer_options,
    mixture,
)

_MOST_UNROLLED_PER_CALL = 48


class Loops(ControlFlow):
    passes_over_loops = 1

    @abstractmethod
    def asks_device(self, statement: Statement) -> bool: ...

    def _iterate(self, body: Statement, state: State, context: Loop) -> None:
        self.run(body, state)
        if context.continues:
            state.become(merge([*([state.copy()] if state.is_alive else []), *context.continues]))
            context.continues.clear()

    def _finish_loop(self, context: Loop, ends: list[State], state: State, doubt_before: int) -> None:
        self.frame.loops.pop()
        paths = ends + context.breaks
        test = mixture(Value(doubt=path.doubt & ~self.frame.outer_doubt & ~doubt_before) for path in context.breaks)
        state.become(merge(paths, test.marked(varies=context.divergence)))
        state.doubt = doubt_before | (state.doubt & ~test.doubt if ends else state.doubt)

    def _may_unroll(self) -> bool:
        self.frame.unrolled += 1
        return self.frame.unrolled <= _MOST_UNROLLED_PER_CALL

    def run_loop(self, loop: code.Loop, state: State) -> None:
        """A loop that searches the device's answers is unrolled. Any other runs once, with its variables unknown."""
        context, before = Loop(), state.doubt
        self.entering_loop(loop, state)
        self.frame.loops.append(context)
        if loop.runs_once and isinstance(loop.condition, code.Constant) and not loop.condition.value:
            self._iterate(loop.body, state, context)
            return self._finish_loop(context, [state.copy()] if state.is_alive else [], state, before)
        is_first = loop.runs_once
        while state.is_alive and loop.condition:
            test = Value(1) if is_first else self.evaluate(loop.condition, state.copy())
            if test.truth is False:
                return self._finish_loop(context, [state.copy()], state, before)
            if test.truth is None or not (test.about or self.asks_device(loop)) or not self._may_unroll():
                break
            is_first = False
            self._iterate(loop.body, state, context)
            if state.is_alive and loop.step:
                self.evaluate(loop.step, state)
        ends = self._summarise(loop, state, context) if state.is_alive else []
        return self._finish_loop(context, ends, state, before)

    def run_for_each(self, loop: code.ForEach, state: State) -> None:
        items, context, before = self.evaluate(loop.items, state), Loop(), state.doubt
        self.frame.loops.append(context)
        if isinstance(items.data, Items) and len(items.data.values) <= MOST_CHOICES and self._may_unroll():
            for index in range(len(items.data.values)):
                if state.is_alive:
                    if loop.variable:
                        state.values[loop.variable] = operators.element(items, Value(index))
                    self._iterate(loop.body, state, context)
            ends = [state.copy()] if state.is_alive else []
        else:
            if loop.variable:
                state.values[loop.variable] = items.becomes(None)
            with self.inside(UNKNOWN, items.doubt, 0):
                ends = self._summarise(loop, state, context)
        self._finish_loop(context, ends, state, before)

    def _summarise(self, loop: code.Loop | code.ForEach, state: State, context: Loop) -> list[State]:
        written = self.effects.written_by(loop)
        counters = self.counter_values(loop, state) if isinstance(loop, code.Loop) else {}
        for variable in written & state.values.keys():
            state.values[variable] = state.values[variable].becomes(None)
        condition = loop.condition if isinstance(loop, code.Loop) else None
        activation, tested_before = self.frame.activation, self.frame.activation.tested
        for _ in range(self.passes_over_loops):
            activation.tested, path = 0, state.copy()
            path.values.update(counters)
            test = self.tested_value(condition, path) if condition else UNKNOWN
            context.divergence = max(context.divergence, test.varies)
            divergence = context.divergence
            with self.inside(UNKNOWN, self.loop_doubt(test), 0):
                self._iterate(loop.body, path, context)
            if path.is_alive and isinstance(loop, code.Loop) and loop.step:
                self.evaluate(loop.step, path)
            is_stable = context.divergence == divergence
            for variable in written & path.values.keys():
                old = state.values.get(variable, UNKNOWN)
                new = depending_on(mixture((old, path.values[variable])), Value(varies=context.divergence))
                state.values[variable] = new
                is_stable &= new.varies == old.varies
            if is_stable:
                break
        # A loop over devices that lets none through is taken to have met one.
        refuses_device = activation.tested and not path.is_alive
        activation.tested |= tested_before
        state.doubt |= path.doubt if path.is_alive else 0
        return [] if refuses_device else [state.copy()]

    def entering_loop(self, loop: code.Loop, state: State) -> None:
        return None

    def loop_doubt(self, test: Value) -> int:
        """How often a loop runs is no guard for a launch in it."""
        return 0

    def counter_values(self, loop: code.Loop, state: State) -> dict[Variable, Value]:
        """All the values of a counter that runs between constants in a few steps."""
        step, condition = loop.step, loop.condition
        if not (condition and isinstance(step, code.Assign) and isinstance(step.target, code.Read)):
            return {}
        counter = step.target.variable
        if not integer_options(state.values.get(counter, UNKNOWN)) or counter in self.effects.written_by(loop.body):
            return {}
        written = self.effects.written_by(loop) - {counter}
        path = State({variable: value for variable, value in state.values.items() if variable not in written})
        seen: list[int] = []
        while len(seen) <= MOST_CHOICES and isinstance(current := path.values[counter].data, int):
            test = self.evaluate(condition, path)
            if test.truth is None:
                break
            if not test.truth:
                return {counter: mixture((path.values[counter], test)).becomes(from_options(seen))}
            seen.append(current)
            self.evaluate(step, path)
        return {}
