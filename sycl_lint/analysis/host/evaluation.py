"""The dispatch on the kind of a node."""

from collections.abc import Callable
from typing import Any, TypeVar

from sycl_lint.analysis.doubts import Doubts
from sycl_lint.analysis.host.frames import Handlers, State
from sycl_lint.analysis.host.values import UNKNOWN, Value
from sycl_lint.ir import nodes
from sycl_lint.ir.variables import Origin

_Handler = TypeVar("_Handler", bound=Callable[[Any, State], Value | None])
HANDLERS: Handlers = {}


def runs(kind: type, handlers: Handlers = HANDLERS) -> Callable[[_Handler], _Handler]:
    def register(handler: _Handler) -> _Handler:
        handlers[kind] = handler
        return handler

    return register


def evaluate(expression: nodes.Expression, state: State) -> Value:
    if state.condition is False:
        return UNKNOWN
    value: Value = state.frame.handlers[type(expression)](expression, state)
    return value


def execute(statement: nodes.Statement, state: State) -> None:
    """A path that has ended still looks for the label of a jump that is under way."""
    if state.condition is not False or (state.frame.gotos and state.frame.machine.code.outline(statement).has_label):
        state.frame.handlers[type(statement)](statement, state)


def assume(state: State, doubts: Doubts, origin: Origin) -> None:
    """The path goes on only if a test that is not understood lets it."""
    if doubts and state.condition is not False:
        state.condition = state.frame.machine.new_test(doubts, origin).decide(state.condition, False)
