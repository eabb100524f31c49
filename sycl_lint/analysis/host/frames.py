"""A call that is under way, one path through it, and what an analysis can watch on that path."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sycl_lint.analysis.host.machine import Machine
from sycl_lint.analysis.host.outlines import StatementOutline
from sycl_lint.analysis.host.routes import Condition, UnknownTest
from sycl_lint.analysis.host.state import AT_ENTRY, Activation, Held
from sycl_lint.analysis.host.values import Value
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.variables import Variable


class State:
    """One path through a call."""

    __slots__ = ("cells", "condition", "epoch", "frame")

    def __init__(self, frame: Frame, cells: dict[Variable, Held], condition: Condition, epoch: int = AT_ENTRY) -> None:
        self.frame = frame
        self.cells = cells
        """What this call has written. The rest is as its caller has it."""
        self.condition = condition
        """False once the path has ended."""
        self.epoch = epoch

    def copy(self) -> State:
        return State(self.frame, self.cells.copy(), self.condition, self.epoch)

    def become(self, other: State | None) -> None:
        if other is None:
            self.condition = False
        else:
            self.cells, self.condition, self.epoch = other.cells, other.condition, other.epoch

    def leave(self) -> State:
        """For a jump: the path goes on elsewhere."""
        leaving = State(self.frame, self.cells, self.condition, self.epoch)
        self.cells, self.condition = {}, False
        return leaving


@dataclass(slots=True)
class Exits:
    """Of a loop, or of a switch, which `continue` passes through."""

    cleanups: int
    """How many were due outside it."""
    is_switch: bool = False
    breaks: list[State] = field(default_factory=list)
    continues: list[State] = field(default_factory=list)


class Frame:
    """A call that is under way."""

    def __init__(self, interpreter: Interpreter, activation: Activation, caller: State | None) -> None:
        self.interpreter = interpreter
        self.machine, self.handlers, self.observer = interpreter
        self.activation = activation
        self.caller = caller
        self.inputs = activation.inputs if caller else {}
        self.own: set[Variable] = set()
        """The cells that end with the call."""
        self.touched: set[Variable] = set()
        self.decided_by = 0
        """The device properties that chose the enclosing branches."""
        self.loops: list[Exits] = []
        self.cleanups: list[nodes.Call] = []
        self.returns: list[State] = []
        self.gotos: dict[str, State] = {}
        self.thrown: Condition = False
        self.bookkeeping: set[UnknownTest] = set()
        """A callee that is not given the device, and may abort on its kind, guards this call but not its caller."""
        self.unrolled = 0
        """The nodes of the loops that it has simply run, for each round."""
        self.entered_loops: set[StatementOutline] = set()
        self.escaped_reads = 0
        self.unsized_launches = 0
        """So far, with its callees': those whose work-group or local memory has a size that is not known."""
        self.passed_over: dict[Function, int] = {}
        """The bystanders that could have given it a size, each with `unsized_launches` at its call."""


class Observer:
    """What a run tells an analysis that rides on it. The run for guards has this one, which does nothing."""

    identities = 0
    """How many it has made up. A run of a function that adds to them serves no other call."""

    def admits(self, function: Function) -> bool:
        """Whether its own budget has room for one more run of a function."""
        return True

    def starts(self, state: State) -> None:
        """An entry point is about to run."""

    def reads(self, state: State, address: Value, load: nodes.Load) -> None:
        """For a test, which loads its operands itself."""

    def runs_opaque_code(self, state: State) -> None:
        """Code that is not followed has run."""

    def must_follow(self, state: State, function: Function, given: list[Value]) -> bool:
        """Whether a call matters, though no guard hangs on it."""
        return False

    def forks(self, *paths: State) -> None:
        """They enter the arms of a test whose outcome is not known."""

    def rejoins(self, state: State) -> None:
        """It has left those arms."""

    def carries_over(self, head: State, tail: State) -> bool:
        """Whether the first round of a loop has left something at its head that calls for a second."""
        return False


Handlers = dict[type, Callable[[Any, State], Any]]
"""By the kind of node."""


class Interpreter(NamedTuple):
    """A machine, with the meaning that its run gives to code."""

    machine: Machine
    handlers: Handlers
    observer: Observer
