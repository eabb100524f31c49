"""Declarations, scopes, jumps and exceptions."""

from sycl_lint.analysis.doubts import EXPECTED_TO_THROW, MAY_THROW, RETRY, doubted
from sycl_lint.analysis.host import memory
from sycl_lint.analysis.host.calls import RESULT, construct
from sycl_lint.analysis.host.evaluation import assume, evaluate, execute, runs
from sycl_lint.analysis.host.expected_throws import is_expected_to_throw
from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.merging import merge
from sycl_lint.analysis.host.routes import either
from sycl_lint.analysis.host.state import STALE, Escaped
from sycl_lint.analysis.host.values import UNKNOWN, Pointer, Value
from sycl_lint.ir import nodes
from sycl_lint.ir.types import Home, IntegerType
from sycl_lint.ir.variables import Storage
from sycl_lint.semantics import properties


@runs(nodes.Block)
def _block(block: nodes.Block, state: State) -> None:
    for statement in block.statements:
        execute(statement, state)


@runs(nodes.Declare)
def _declare(declaration: nodes.Declare, state: State) -> None:
    variable, initial = declaration.variable, declaration.value
    if variable.storage is Storage.STATIC and not variable.is_const:
        if initial:  # only the first call runs it, so the variable may hold anything that is ever stored in it
            value = evaluate(initial, state)
            memory.escape(state, value)
            state.frame.machine.shared.store(variable, value)
    elif type(initial) is nodes.Call and initial.callee.is_constructor and initial.callee.home is not Home.BUILTIN:
        construct(initial, memory.declare(state, variable, UNKNOWN), state)
    elif initial:
        value, integers = evaluate(initial, state), state.frame.activation.integers
        known = value.data if type(value.data) is int and type(variable.type) is IntegerType else None
        integers[variable] = known if integers.get(variable, known) == known else None
        memory.declare(state, variable, value)
    else:
        memory.declare(state, variable, memory.uninitialised(variable.type))
    if variable.storage is Storage.STATIC and variable.is_const:
        state.frame.own.discard(variable)


@runs(nodes.Cleanup)
def _cleanup(scope: nodes.Cleanup, state: State) -> None:
    state.frame.cleanups.append(scope.destructor)
    execute(scope.body, state)
    evaluate(state.frame.cleanups.pop(), state)


def _leave_scopes(state: State, remaining: int) -> State:
    for destructor in reversed(state.frame.cleanups[remaining:]):
        evaluate(destructor, state)
    return state.leave()


@runs(nodes.Return)
def _return(statement: nodes.Return, state: State) -> None:
    if statement.value:
        memory.declare(state, RESULT, evaluate(statement.value, state))
    state.frame.returns.append(_leave_scopes(state, 0))


@runs(nodes.Break)
def _break(_: nodes.Break, state: State) -> None:
    for exits in state.frame.loops[-1:]:
        exits.breaks.append(_leave_scopes(state, exits.cleanups))


@runs(nodes.Continue)
def _continue(_: nodes.Continue, state: State) -> None:
    for exits in [each for each in state.frame.loops if not each.is_switch][-1:]:
        exits.continues.append(_leave_scopes(state, exits.cleanups))


@runs(nodes.Goto)
def _goto(jump: nodes.Goto, state: State) -> None:
    gotos = state.frame.gotos
    gotos[jump.label] = merge((gotos.get(jump.label), state.leave())) or state


@runs(nodes.Label)
def _label(label: nodes.Label, state: State) -> None:
    state.become(merge((state.leave(), state.frame.gotos.pop(label.name, None))))


@runs(nodes.Throw)
def _throw(throw: nodes.Throw, state: State) -> Value:
    for operand in throw.operands:
        memory.escape(state, evaluate(operand, state))
    state.frame.thrown = either(state.frame.thrown, state.condition)
    state.condition = False
    return UNKNOWN


@runs(nodes.Try)
def _try(statement: nodes.Try, state: State) -> None:
    """Any call may throw, so a handler is never closed. If it is there for a test of the device, it is unknown."""
    frame, activation, code = state.frame, state.frame.activation, state.frame.machine.code
    start, fallback = state.copy(), state.condition
    # Trying one kernel and launching another when it throws is a way of asking the device.
    is_retry = code.launches(code.outline(statement.body)) and any(
        code.launches(code.outline(handler)) for handler in statement.handlers
    )
    is_probe = is_retry or is_expected_to_throw(statement)
    if is_probe and state.condition is not False:
        reason = RETRY if is_retry else EXPECTED_TO_THROW
        test = frame.machine.new_test(doubted(properties.ANY, reason), statement.origin)
        state.condition, fallback = test.decide(fallback, False), test.decide(False, fallback)
    outer = frame.thrown, frame.touched, activation.tested, activation.tested_below
    frame.thrown, frame.touched, activation.tested, activation.tested_below = False, set(), 0, 0
    execute(statement.body, state)
    thrown, touched = frame.thrown, frame.touched
    tested = activation.tested_below | (activation.tested if code.outline(statement.body).count(nodes.Throw) else 0)
    frame.thrown, frame.touched = outer[0], outer[1] | touched
    activation.tested, activation.tested_below = activation.tested | outer[2], outer[3]

    start.condition = fallback
    assume(start, doubted(0 if is_probe else tested, MAY_THROW), statement.origin)
    start.condition = either(start.condition, thrown)
    for cell in (cell for cell in touched if cell.storage is not Storage.STATIC and memory.peek(start, cell)):
        memory.forget(start, Value(Pointer(cell)))
        if state.condition is False or type(memory.peek(state, cell)) is Escaped:
            start.cells[cell] = Escaped(memory.content(start, cell), STALE)
    memory.invalidate_escaped(start)
    paths = [start.copy() for _ in statement.handlers]
    for handler, path in zip(statement.handlers, paths, strict=True):
        execute(handler, path)
    state.become(merge((state.leave(), *paths)))
