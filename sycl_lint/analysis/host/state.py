"""The interpreter's bookkeeping: one path through a function, and one call of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

from sycl_lint.analysis.doubts import NO_DOUBTS, Doubts
from sycl_lint.analysis.host.outlines import Outline
from sycl_lint.analysis.host.routes import Condition, UnknownTest, either
from sycl_lint.analysis.host.values import UNKNOWN, Value
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function, LaunchSite
from sycl_lint.ir.variables import Origin, Variable

if TYPE_CHECKING:
    from sycl_lint.analysis.host.machine import Machine

AT_ENTRY, STALE = 0, -1


@dataclass(slots=True)
class Escaped:
    """What is in a cell whose address is known out of sight. It holds until anything out of sight may have written."""

    value: Value
    epoch: int


Held: TypeAlias = Value | Escaped


class State:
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


@dataclass(eq=False)
class ReachedLaunch:
    site: LaunchSite
    condition: Condition
    arguments: list[Value]


@dataclass(eq=False)
class Activation:
    """A function called with certain values. It serves every call that has those, and the memory that it read."""

    function: Function
    this: Value = UNKNOWN
    arguments: list[Value] = field(default_factory=list)
    inputs: dict[Variable, Held | None] = field(default_factory=dict)
    steps: dict[tuple[Activation, Origin], Condition] = field(default_factory=dict)
    """The calls that it makes."""
    launches: list[ReachedLaunch] = field(default_factory=list)
    integers: dict[Variable, int | None] = field(default_factory=dict)
    """What each variable starts as, if that is always one known integer."""
    tested: int = 0
    """The device properties that it branches on."""
    tested_below: int = 0
    """Those that it, or a function that may throw to it, branches on."""

    returns: bool = True
    return_doubts: Doubts = NO_DOUBTS
    """Of the tests on which it may throw or abort."""
    throws: bool = False
    result: Value = UNKNOWN
    outputs: dict[Variable, Held] = field(default_factory=dict)
    touched: set[Variable] = field(default_factory=set)
    """The cells that it writes on any path, also on one that throws."""
    writes_out_of_sight: bool = False
    handles_memory: bool = False
    """It allocates or copies, or hands a kernel a pointer whose target is known."""

    def add_step(self, callee: Activation, origin: Origin, condition: Condition) -> None:
        self.steps[callee, origin] = either(condition, self.steps.get((callee, origin), False))


@dataclass(slots=True)
class Exits:
    """Of a loop, or of a switch, which `continue` passes through."""

    cleanups: int
    """How many were due outside it."""
    is_switch: bool = False
    breaks: list[State] = field(default_factory=list)
    continues: list[State] = field(default_factory=list)


class Frame:
    def __init__(self, machine: Machine, activation: Activation, caller: State | None) -> None:
        self.machine, self.handlers = machine, machine.handlers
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
        self.entered_loops: set[Outline] = set()
        self.escaped_reads = 0
