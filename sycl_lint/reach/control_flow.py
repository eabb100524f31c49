"""Runs statements over partly known values: every path that the device's answers leave open, each statement once."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from sycl_lint.facts import code
from sycl_lint.ir.nodes import Expression
from sycl_lint.ir.nodes import Statement
from sycl_lint.ir.variables import Variable
from sycl_lint.reach import concerns, operators
from sycl_lint.reach.effects import Effects
from sycl_lint.reach.state import Frame, Loop, State, as_held_by, merge
from sycl_lint.reach.values import (
    UNKNOWN,
    Scalar,
    Value,
    from_options,
    mixture,
)

Action = Callable[[State], object]


class ControlFlow(ABC):
    frame: Frame

    def __init__(self, effects: Effects) -> None:
        self.effects = effects

    @abstractmethod
    def evaluate(self, expression: Expression, state: State) -> Value: ...

    @abstractmethod
    def run_loop(self, loop: code.Loop, state: State) -> None: ...

    @abstractmethod
    def run_for_each(self, loop: code.ForEach, state: State) -> None: ...

    @abstractmethod
    def launches_kernel(self, statement: Statement) -> bool: ...

    @abstractmethod
    def note_controlled(self, variable: Variable, about: int) -> None:
        """The device decides whether this member or global is set."""

    @abstractmethod
    def store(self, variable: Variable, value: Value) -> None:
        """In a variable that is not local."""

    def run(self, statement: Statement, state: State) -> None:
        handler = _HANDLERS.get(type(statement))
        if handler:
            handler(self, statement, state)
        else:
            self.evaluate(statement, state)  # type: ignore[arg-type]

    def doubt_at(self, state: State) -> int:
        return state.doubt | self.frame.outer_doubt

    def abort(self, state: State) -> None:
        self.frame.activation.abort_doubt |= state.doubt | self.frame.branch_doubt
        state.is_alive = False

    def split(self, condition: Expression, state: State) -> tuple[State | None, State | None, Value]:
        """The paths on which a condition holds and fails, and what the outcome depends on."""
        if isinstance(condition, code.Unary) and condition.operator == "!":
            holds, fails, test = self.split(condition.operand, state)
            return fails, holds, test
        if isinstance(condition, code.Binary) and condition.operator in ("&&", "||"):
            return self._split_both(condition, state)
        value = self.tested_value(condition, state)
        if not state.is_alive:
            return None, None, UNKNOWN
        self.frame.activation.tested |= value.about | value.doubt
        if (truth := value.truth) is not None:
            test = Value(about=value.about) if value.about else UNKNOWN
            return (state, None, test) if truth else (None, state, test)
        state.doubt |= value.doubt_as_test
        other = state.copy()
        self.narrow(condition, value, state, other)
        return state, other, value._replace(doubt=value.doubt_as_test) if value is not UNKNOWN else UNKNOWN

    def tested_value(self, condition: Expression, state: State) -> Value:
        return self.evaluate(condition, state)

    def _split_both(self, condition: code.Binary, state: State) -> tuple[State | None, State | None, Value]:
        is_and = condition.operator == "&&"
        holds, fails, test = self.split(condition.left, state)
        goes_on, stops = (holds, fails) if is_and else (fails, holds)
        if goes_on is None:
            return holds, fails, test
        holds, fails, second = self.split(condition.right, goes_on)
        test = mixture((test, second))
        stopped = merge([path for path in (stops, fails if is_and else holds) if path])
        return (holds, stopped, test) if is_and else (stopped, fails, test)

    def narrow(self, condition: Expression, outcome: Value, holds: State, fails: State) -> None:
        if not isinstance(condition, code.Binary) or condition.operator not in operators.COMPARISONS:
            return
        comparison, subject, other = condition.operator, condition.left, condition.right
        if isinstance(subject, code.Constant):
            comparison, subject, other = operators.MIRRORED[comparison], other, subject
        if (
            isinstance(subject, code.Read)
            and subject.variable.is_local
            and isinstance(other, code.Constant | code.Read)
        ):
            bound, value = self.evaluate(other, holds).data, holds.values.get(subject.variable, UNKNOWN)
            if isinstance(bound, int | str):
                holds.values[subject.variable] = self.narrowed(value, comparison, bound)
                fails.values[subject.variable] = self.narrowed(value, operators.NEGATED[comparison], bound)

    def narrowed(self, value: Value, comparison: str, bound: Scalar) -> Value:
        return operators.narrowed(value, comparison, bound)

    @contextmanager
    def inside(self, test: Value, doubt_before: int, doubt_to_enter: int) -> Iterator[None]:
        frame = self.frame
        saved = frame.outer_doubt, frame.branch_doubt, frame.decided_by, frame.divergence
        frame.outer_doubt |= doubt_before | doubt_to_enter
        frame.branch_doubt = doubt_to_enter
        frame.decided_by |= test.about
        frame.divergence = max(frame.divergence, test.varies)
        yield
        frame.outer_doubt, frame.branch_doubt, frame.decided_by, frame.divergence = saved

    def fork(self, condition: Expression, state: State, when_true: Action, when_false: Action) -> Value:
        before, state.doubt = state.doubt, 0
        with self.inside(UNKNOWN, before, 0):
            holds, fails, test = self.split(condition, state)
        survivors, all_get_through = [], True
        for path, action in ((holds, when_true), (fails, when_false)):
            if path:
                to_enter, path.doubt = path.doubt, 0
                with self.inside(test, before, to_enter):
                    action(path)
                all_get_through &= path.is_alive and not path.doubt
                path.doubt |= to_enter
                survivors += [path] if path.is_alive else []
        state.become(merge(survivors, test))
        state.doubt = before | (0 if all_get_through else state.doubt)
        return test

    def _if(self, statement: code.If, state: State) -> None:
        otherwise = statement.otherwise
        test = self.fork(
            statement.condition,
            state,
            lambda path: self.run(statement.then, path),
            lambda path: self.run(otherwise, path) if otherwise else None,
        )
        self._mark_decided(statement, test, state)

    def _mark_decided(self, statement: Statement, test: Value, state: State) -> None:
        """What a branch would have set depends on the device even where the branch is not taken."""
        if not test.about:
            return
        for variable in self.effects.written_by(statement):
            value = state.values.get(variable, UNKNOWN)
            if value.data is not None:
                state.values[variable] = value.marked(test.about)
            elif variable.holds_device and self.frame.loops:
                state.values[variable] = value.marked(doubt=test.about)
            if not variable.is_local:
                self.note_controlled(variable, test.about)

    def _block(self, block: code.Block, state: State) -> None:
        for statement in block.statements:
            if state.is_alive or (self.frame.gotos and isinstance(statement, code.Block | code.Label)):
                self.run(statement, state)

    def _declare(self, declaration: code.Declare, state: State) -> None:
        value = self.evaluate(declaration.value, state) if declaration.value else UNKNOWN
        self.declared(declaration, value, state)
        if not declaration.variable.is_local:
            if declaration.value:
                self.store(declaration.variable, value)
        elif value is UNKNOWN:
            state.values.pop(declaration.variable, None)
        else:
            state.values[declaration.variable] = as_held_by(declaration.variable, value)

    def declared(self, declaration: code.Declare, value: Value, state: State) -> None:
        return None

    def _leave(self, state: State) -> State:
        leaving = State(state.values, self.doubt_at(state))
        state.values, state.is_alive = {}, False
        return leaving

    def _return(self, statement: code.Return, state: State) -> None:
        frame = self.frame
        value = self.evaluate(statement.value, state) if statement.value else UNKNOWN
        if state.is_alive:
            frame.returned_divergence = frame.current_divergence
            frame.exits.append((self._leave(state), value))

    def _jump(self, jump: code.Jump, state: State) -> None:
        frame = self.frame
        loops = [loop for loop in frame.loops if jump.kind == "break" or not loop.is_switch]
        if jump.kind == "goto":
            frame.gotos.setdefault(jump.label, []).append(self._leave(state))
        elif loops:
            loops[-1].divergence = frame.current_divergence
            (loops[-1].breaks if jump.kind == "break" else loops[-1].continues).append(self._leave(state))

    def _label(self, label: code.Label, state: State) -> None:
        """A jump back to a label is not followed, so what is known of variables ends here."""
        state.become(merge([*([state.copy()] if state.is_alive else []), *self.frame.gotos.pop(label.name, ())]))
        for variable in self.effects.written_by(self.frame.activation.function.body) & state.values.keys():
            if not state.values[variable].about:
                state.values[variable] = state.values[variable].becomes(None)

    def _switch(self, switch: code.Switch, state: State) -> None:
        value = self.tested_value(switch.value, state)
        self.frame.activation.tested |= value.about | value.doubt
        options = value.options
        labels = {label for case in switch.cases for label in case.labels}
        doubt = 0 if options and len(options) == 1 else value.doubt_as_test
        test = Value(None, value.about, doubt, value.varies)
        reaches_default = options is None or bool(options - labels)
        before, state.doubt = state.doubt, 0
        context, falling, all_get_through = Loop(is_switch=True), None, True
        self.frame.loops.append(context)
        for case in switch.cases:
            own = [label for label in case.labels if label is not None and (options is None or label in options)]
            paths = [falling] if falling else []
            if own or (None in case.labels and reaches_default):
                paths.append(state.copy())
                if isinstance(switch.value, code.Read) and switch.value.variable.is_local and None not in case.labels:
                    paths[-1].values[switch.value.variable] = value.becomes(from_options(own))
            falling = merge(paths)
            if falling:
                breaks = len(context.breaks)
                with self.inside(test, before, doubt):
                    self.run(case.body, falling)
                all_get_through &= falling.is_alive or len(context.breaks) > breaks
                falling = falling if falling.is_alive else None
        self.frame.loops.pop()
        unmatched = [state.copy()] if reaches_default and None not in labels else []
        state.become(merge([*context.breaks, *([falling] if falling else []), *unmatched], test))
        state.doubt = before | (state.doubt & ~doubt if all_get_through else state.doubt | doubt)
        self._mark_decided(switch, test, state)

    def _try(self, statement: code.Try, state: State) -> None:
        activation = self.frame.activation
        start, tested_before, first_step = state.copy(), activation.tested, len(activation.steps)
        activation.tested = 0
        # Trying one kernel and launching another when it throws is a way of asking the device.
        retry = concerns.ANY if any(map(self.launches_kernel, statement.handlers)) else 0
        with self.inside(UNKNOWN, retry, self.frame.branch_doubt):
            self.run(statement.body, state)
        throwers = [step.callee for step in activation.steps[first_step:] if step.callee.function.summary.throws]
        throwers += [activation] if any(isinstance(node, code.Throw) for node in code.walk(statement.body)) else []
        test = mixture(Value(doubt=thrower.tested) for thrower in throwers).marked(doubt=retry)
        activation.tested |= tested_before
        paths = [state.copy()] if state.is_alive else []
        for variable in self.effects.written_by(statement.body):
            start.values[variable] = start.values.get(variable, UNKNOWN).becomes(None)
        for handler in statement.handlers:
            path = start.copy()
            with self.inside(UNKNOWN, test.doubt if paths else retry, 0):
                self.run(handler, path)
            paths += [path] if path.is_alive else []
        state.become(merge(paths, test))


_HANDLERS: dict[type, Callable[[ControlFlow, Any, State], None]] = {
    code.Block: ControlFlow._block,
    code.Declare: ControlFlow._declare,
    code.If: ControlFlow._if,
    code.Return: ControlFlow._return,
    code.Loop: lambda flow, loop, state: flow.run_loop(loop, state),
    code.ForEach: lambda flow, loop, state: flow.run_for_each(loop, state),
    code.Switch: ControlFlow._switch,
    code.Try: ControlFlow._try,
    code.Jump: ControlFlow._jump,
    code.Label: ControlFlow._label,
}
