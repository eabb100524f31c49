"""Runs a loop's body until what holds at its head is stable."""

from typing import NamedTuple

from sycl_lint.analysis.kernel import uniformity
from sycl_lint.analysis.kernel.branches import split
from sycl_lint.analysis.kernel.frames import Exit, Frame, runs
from sycl_lint.analysis.kernel.idioms import recognise
from sycl_lint.analysis.kernel.state import State, within
from sycl_lint.analysis.kernel.values import MOST_NUMBERS, UNKNOWN, Value, join, mixture
from sycl_lint.ir import nodes
from sycl_lint.ir.types import BOOL, ReferenceType
from sycl_lint.ir.variables import Variable
from sycl_lint.ir.walk import walk

_UNKNOWN_TEST = nodes.Opaque([], BOOL)


class _Counter(NamedTuple):
    """A variable that only the loop's step changes."""

    variable: Variable
    at_test: Value
    in_body: Value


def _written(frame: Frame, root: nodes.Statement) -> frozenset[Variable]:
    return frame.context.effects.of(root).written


def _stride(step: nodes.Expression, variable: Variable) -> nodes.Update | nodes.Binary | None:
    """The addition in `i += n` or `i = i + n`."""
    if isinstance(step, nodes.Update):
        return step if step.operator == "+" else None
    total = step.value if isinstance(step, nodes.Store) else None
    while isinstance(total, nodes.Convert):
        total = total.operand
    if isinstance(total, nodes.Binary) and total.operator == "+":
        is_own = any(isinstance(node, nodes.Address) and node.variable is variable for node in walk(total.left))
        return total if is_own else None
    return None


def _counter(frame: Frame, loop: nodes.Loop, entry: State, head: State) -> _Counter | None:
    step, condition = loop.step, loop.condition
    if not (isinstance(step, nodes.Update | nodes.Store) and isinstance(step.address, nodes.Address)):
        return None
    variable = step.address.variable
    start, path, events = entry.read(variable), head.copy(), frame.activation.events
    first_event = len(events)
    if start.varies and (addition := _stride(step, variable)):
        stride = frame.run(addition.operand if isinstance(addition, nodes.Update) else addition.right, path)
        del events[first_event:]
        recognise.strided_loop(frame, entry, start, stride, addition.origin)
        value = uniformity.advanced(start, stride, frame.context.geometry)
        return _Counter(variable, value, value) if value and variable not in _written(frame, loop.body) else None
    if not condition or start.number is None or variable in _written(frame, loop.body) | _written(frame, condition):
        return None
    if not frame.context.effects.of(loop.body).has_collective:
        return None  # counting is slow, and its use is to know how far a shuffle reaches
    path.write(variable, start)
    seen: list[int] = []
    goes_on = None
    while len(seen) <= MOST_NUMBERS and (current := path.read(variable).number) is not None:
        if not (goes_on := frame.run(condition, path).number):
            break
        seen.append(current)
        frame.run(step, path)
    del events[first_event:]
    if goes_on != 0:
        return None
    return _Counter(variable, start.shaped(None), start.shaped(frozenset(seen))) if seen else None


def _skips(frame: Frame, loop: nodes.Loop, state: State) -> bool:
    """The first test fails."""
    if not (loop.tests_first and loop.condition):
        return False
    path, first_event = state.copy(), len(frame.activation.events)
    if frame.run(loop.condition, path).number == 0:
        state.become((path,))
        return True
    del frame.activation.events[first_event:]
    return False


def _test(frame: Frame, loop: nodes.Loop, path: State) -> State:
    """Leaves on the path those who go on, and gives those who are done."""
    if not loop.condition:
        return State({}, is_alive=False)
    was_guarded = path.is_guarded
    holds, fails, test = split(frame, loop.condition, loop.origin, path)
    frame.breaks[-1].divergence = max(frame.breaks[-1].divergence, test.varies)
    path.become((holds,))
    # A bound that differs between work-items shares out work; it does not ask for the size.
    path.is_guarded = was_guarded or (path.is_guarded and not test.varies)
    fails.is_guarded = was_guarded
    return fails


def _round(frame: Frame, loop: nodes.Loop, counter: _Counter | None, path: State) -> State:
    """Takes the path from the head back to it, and gives the one that fails the test."""
    done = _test(frame, loop, path) if loop.tests_first else None
    if counter:
        path.write(counter.variable, counter.in_body)
    frame.continues.append(Exit())
    if path.is_alive:
        frame.run(loop.body, path)
    continues = frame.continues.pop()
    path.become((path, *continues.paths), Value(varies=continues.divergence))
    if loop.step and path.is_alive:
        frame.run(loop.step, path)
    return done or _test(frame, loop, path)


def _widen(head: State, values: dict[Variable, Value], counter: _Counter | None) -> dict[Variable, Value]:
    """Gives what changed."""
    changes = {}
    for variable, old in head.values.items():
        new = values.get(variable, old)
        is_kept = new is old or (counter is not None and variable is counter.variable)
        if not is_kept and (joined := join(old, new, widens=True)) != old:
            changes[variable] = joined
    for variable, value in changes.items():
        head.write(variable, value)
    return changes


def _iterate(frame: Frame, loop: nodes.Loop, key: nodes.Statement, state: State) -> None:
    runs_once = isinstance(loop.condition, nodes.Constant) and not loop.condition.value
    parts = (part for part in (loop.condition, loop.body, loop.step) if part and not runs_once)
    written = [variable for part in parts for variable in _written(frame, part) if variable in state.values]
    # Most numbers that a loop writes end up unknown. Starting there saves a round.
    head = state.copy()
    for variable in written:
        if head.values[variable].numbers:
            head.write(variable, head.values[variable].shaped(None))
    if counter := _counter(frame, loop, state, head):
        head.write(counter.variable, counter.at_test)
    # An inner loop resumes where it got to in the outer one's last round, so nesting does not multiply the rounds.
    changed = frame.loop_heads.setdefault(key, {})
    _widen(head, changed, counter)
    breaks, events, returns, labels = Exit(), frame.activation.events, frame.returns, frame.labels
    first_event, first_return = len(events), len(returns.paths)
    frame.breaks.append(breaks)
    while True:
        # Only the last round speaks for all.
        del events[first_event:], returns.paths[first_return:], frame.results[first_return:], breaks.paths[:]
        frame.labels = set(labels)
        path, divergence = head.copy(), frame.divergence
        done = _round(frame, loop, counter, path)
        changes = _widen(head, path.values, counter)
        changed.update(changes)
        if not path.is_alive or (not changes and frame.divergence == divergence):
            break
    frame.breaks.pop()
    was_guarded = state.is_guarded
    state.become((done, *breaks.paths), Value(varies=breaks.divergence))
    state.is_guarded = was_guarded or any(each.is_guarded for each in returns.paths[first_return:])
    for variable in state.values.keys() & {*written, *changed} if breaks.divergence else ():
        state.write(variable, state.values[variable].varying(breaks.divergence))


@runs(nodes.Loop)
def _loop(frame: Frame, loop: nodes.Loop, state: State) -> None:
    if not _skips(frame, loop, state):
        _iterate(frame, loop, loop, state)


@runs(nodes.ForEach)
def _for_each(frame: Frame, loop: nodes.ForEach, state: State) -> None:
    items = frame.run(loop.items, state)
    element = mixture((state.load(items),))
    is_reference = isinstance(loop.variable.type, ReferenceType)
    state.write(loop.variable, within(items) if is_reference and items is not UNKNOWN else element)
    _iterate(frame, nodes.Loop(_UNKNOWN_TEST, None, loop.body, loop.origin), loop, state)
