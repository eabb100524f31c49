"""Blocks, branches and jumps: which work-items get where."""

from collections.abc import Iterable
from typing import NamedTuple

from sycl_lint.analysis.kernel.frames import Exit, Frame, runs
from sycl_lint.analysis.kernel.idioms import recognise
from sycl_lint.analysis.kernel.observations import Divergence
from sycl_lint.analysis.kernel.state import State
from sycl_lint.analysis.kernel.values import UNKNOWN, Value, constant, join, mixture
from sycl_lint.ir import nodes
from sycl_lint.ir.arithmetic import COMPARISONS, MIRRORED
from sycl_lint.ir.types import BOOL
from sycl_lint.ir.variables import Origin

_TRUE, _FALSE = nodes.Constant(1, BOOL, None), nodes.Constant(0, BOOL, None)
_NOTHING = nodes.Block([])


class Split(NamedTuple):
    holds: State
    fails: State
    test: Value
    """What the choice between them depends on."""


def _dead() -> State:
    return State({}, is_alive=False)


def _as_test(value: Value, condition: nodes.Expression, origin: Origin) -> Value:
    """Names the condition that parts the work-items. A flag keeps the one that set it."""
    while isinstance(condition, nodes.Convert):
        condition = condition.operand
    varies = value.varies
    if varies and isinstance(condition, nodes.Binary | nodes.Call):
        varies = Divergence(varies, condition.origin)
    elif varies and not isinstance(varies, Divergence):
        varies = Divergence(varies, origin)
    return Value(None, varies, value.from_width)


def split(frame: Frame, condition: nodes.Expression, origin: Origin, state: State) -> Split:
    """Uses the state up."""
    if not state.is_alive:
        return Split(_dead(), _dead(), UNKNOWN)
    if isinstance(condition, nodes.Unary) and condition.operator == "!":
        holds, fails, test = split(frame, condition.operand, origin, state)
        return Split(fails, holds, test)
    if isinstance(condition, nodes.Logical):
        return _split_both(frame, condition, origin, state)
    value = frame.run(condition, state)
    if value.numbers is not None and (value.number == 0 or 0 not in value.numbers):
        taken = state.leave()
        return Split(_dead(), taken, UNKNOWN) if value.number == 0 else Split(taken, _dead(), UNKNOWN)
    state.is_guarded |= value.from_width
    holds, fails = state.copy(), state.leave()
    _narrow(condition, holds, fails)
    recognise.branch(frame, value, holds, fails)
    return Split(holds, fails, _as_test(value, condition, origin))


def _split_both(frame: Frame, condition: nodes.Logical, origin: Origin, state: State) -> Split:
    is_and, outer = condition.operator == "&&", frame.branch_divergence
    first = split(frame, condition.left, origin, state)
    frame.branch_divergence = max(outer, first.test.varies)
    second = split(frame, condition.right, origin, first.holds if is_and else first.fails)
    frame.branch_divergence = outer
    test, stopped = mixture((first.test, second.test)), _dead()
    stopped.become((first.fails, second.fails) if is_and else (first.holds, second.holds), first.test)
    return Split(second.holds, stopped, test) if is_and else Split(stopped, second.fails, test)


def _narrow(condition: nodes.Expression, holds: State, fails: State) -> None:
    if not isinstance(condition, nodes.Binary) or condition.operator not in COMPARISONS:
        return
    sides = (condition.left, condition.right)
    for operator, (subject, other) in ((condition.operator, sides), (MIRRORED[condition.operator], sides[::-1])):
        if isinstance(subject, nodes.Load) and isinstance(subject.address, nodes.Address):
            variable = subject.address.variable
            numbers, bound = holds.read(variable).numbers, _plain_value(other, holds).number
            if numbers and bound is not None:
                passing = frozenset(each for each in numbers if COMPARISONS[operator](each, bound))
                if passing and passing != numbers:
                    holds.narrowed[variable], fails.narrowed[variable] = passing, numbers - passing


def _plain_value(node: nodes.Expression, state: State) -> Value:
    if isinstance(node, nodes.Load) and isinstance(node.address, nodes.Address):
        return state.read(node.address.variable)
    return constant(node.value) if isinstance(node, nodes.Constant) and isinstance(node.value, int) else UNKNOWN


def _fork(
    frame: Frame, condition: nodes.Expression, origin: Origin, arms: Iterable[nodes.Statement], state: State
) -> Value:
    was_guarded, jumps, outer = state.is_guarded, frame.guarded_jumps, frame.branch_divergence
    holds, fails, test = split(frame, condition, origin, state)
    frame.branch_divergence = max(outer, test.varies)
    results = []
    for path, arm in zip((holds, fails), arms, strict=True):
        if path.is_alive:
            value = frame.run(arm, path)
            results += [value] if path.is_alive else []
    frame.branch_divergence = outer
    state.become((holds, fails), test)
    if frame.guarded_jumps == jumps:
        state.is_guarded = was_guarded
    return join(results[0], results[-1], test) if results else UNKNOWN


@runs(nodes.If)
def _if(frame: Frame, node: nodes.If, state: State) -> None:
    _fork(frame, node.condition, node.origin, (node.then, node.otherwise or _NOTHING), state)


@runs(nodes.Choice)
def _choice(frame: Frame, node: nodes.Choice, state: State) -> Value:
    return _fork(frame, node.condition, node.origin, (node.when_true, node.when_false), state)


@runs(nodes.Logical)
def _logical(frame: Frame, node: nodes.Logical, state: State) -> Value:
    return _fork(frame, node, node.origin, (_TRUE, _FALSE), state)


@runs(nodes.Switch)
def _switch(frame: Frame, node: nodes.Switch, state: State) -> None:
    value = frame.run(node.value, state)
    numbers = value.numbers
    test = _as_test(value, node.value, node.origin) if value.number is None else UNKNOWN
    labels = [label for case in node.cases for label in case.labels]
    may_miss = numbers is None or any(all(each not in label for label in labels) for each in numbers)
    was_guarded, jumps, outer = state.is_guarded, frame.guarded_jumps, frame.branch_divergence
    state.is_guarded |= test.from_width
    frame.branch_divergence = max(outer, test.varies)
    frame.breaks.append(Exit())
    path = _dead()
    for case in node.cases:
        matches = any(numbers is None or any(each in label for each in numbers) for label in case.labels)
        if matches or (case.is_default and may_miss):
            path.become((path, state.copy()), test)
        frame.run(case.body, path)
    frame.branch_divergence = outer
    breaks = frame.breaks.pop()
    missed = [state] if may_miss and not any(case.is_default for case in node.cases) else []
    state.become((path, *breaks.paths, *missed), test.varying(breaks.divergence))
    frame.guarded_jumps -= sum(each.is_guarded for each in breaks.paths)
    if frame.guarded_jumps == jumps:
        state.is_guarded = was_guarded


@runs(nodes.Block)
def _block(frame: Frame, node: nodes.Block, state: State) -> None:
    for statement in node.statements:
        if state.is_alive or (frame.gotos and isinstance(statement, nodes.Block | nodes.Label)):
            frame.run(statement, state)


@runs(nodes.Sequenced)
def _sequenced(frame: Frame, node: nodes.Sequenced, state: State) -> Value:
    _block(frame, nodes.Block(node.before), state)
    value = frame.run(node.value, state)
    _block(frame, nodes.Block(node.after), state)
    return value


@runs(nodes.Cleanup)
def _cleanup(frame: Frame, node: nodes.Cleanup, state: State) -> None:
    """All who entered the scope run the destructor, however they leave it."""
    exits = (frame.returns, *frame.breaks, *frame.continues)
    before = [(len(each.paths), each.divergence) for each in exits]
    frame.run(node.body, state)
    after = [each.divergence for each in exits]
    paths = [state]
    for each, (count, divergence) in zip(exits, before, strict=True):
        paths += each.paths[count:]
        each.divergence = divergence
    for path in paths:
        if path.is_alive:
            frame.run(node.destructor, path)
    for each, divergence in zip(exits, after, strict=True):
        each.divergence = divergence


@runs(nodes.Try)
def _try(frame: Frame, node: nodes.Try, state: State) -> None:
    frame.run(node.body, state)  # device code catches nothing


@runs(nodes.Throw)
def _throw(frame: Frame, _node: nodes.Throw, state: State) -> None:
    frame.abort(state)


@runs(nodes.Return)
def _return(frame: Frame, node: nodes.Return, state: State) -> None:
    value = frame.run(node.value, state) if node.value else UNKNOWN
    if state.is_alive:
        frame.results.append(value)
        frame.jump(frame.returns, state)


@runs(nodes.Break, nodes.Continue)
def _leave_loop(frame: Frame, node: nodes.Break | nodes.Continue, state: State) -> None:
    exits = frame.breaks if isinstance(node, nodes.Break) else frame.continues
    frame.jump(exits[-1] if exits else Exit(), state)


@runs(nodes.Goto)
def _goto(frame: Frame, node: nodes.Goto, state: State) -> None:
    frame.jump(Exit() if node.label in frame.labels else frame.gotos.setdefault(node.label, Exit()), state)


@runs(nodes.Label)
def _label(frame: Frame, node: nodes.Label, state: State) -> None:
    """A jump back to a label is not followed, so what is known of numbers ends here."""
    frame.labels.add(node.name)
    jumps = frame.gotos.pop(node.name, Exit())
    state.become((state, *jumps.paths), Value(varies=jumps.divergence))
    for variable, value in list(state.values.items()):
        if value.numbers and not variable.is_const:
            state.write(variable, value.shaped(None))
