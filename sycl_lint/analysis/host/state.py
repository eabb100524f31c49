"""What a run keeps of each call: its values, the memory that it read and wrote, and the launches that it reached."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from sycl_lint.analysis.doubts import NO_DOUBTS, Doubts
from sycl_lint.analysis.host.routes import Condition, either
from sycl_lint.analysis.host.values import UNKNOWN, Value
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function, LaunchSite
from sycl_lint.ir.variables import Origin, Variable

AT_ENTRY, STALE = 0, -1


@dataclass(slots=True)
class Escaped:
    """What is in a cell whose address is known out of sight. It holds until anything out of sight may have written."""

    value: Value
    epoch: int


Held: TypeAlias = Value | Escaped


@dataclass(eq=False, slots=True)
class ReachedLaunch:
    site: LaunchSite
    condition: Condition
    arguments: list[Value]


class DeviceChoice(NamedTuple):
    """A call that makes a device, a queue, a context or a platform, other than as a copy."""

    origin: Origin
    makes_queue: bool
    may_be_target: bool
    is_default: bool
    """It is given nothing to choose by."""
    is_handed_on: bool
    """It is made of a handle that was already another device's."""
    asks_for_cpu: bool


class ForeignInterop(NamedTuple):
    """A call that names a back end which the target never has."""

    call: nodes.Call
    backend: str
    condition: Condition
    is_on_other_device: bool


@dataclass(eq=False, slots=True)
class Activation:
    """A function called with certain values. It serves every call that has those, and the memory that it read."""

    function: Function
    this: Value = UNKNOWN
    arguments: list[Value] = field(default_factory=list)
    inputs: dict[Variable, Held | None] = field(default_factory=dict)
    steps: dict[tuple[Activation, Origin], Condition] = field(default_factory=dict)
    """The calls that it makes."""
    launches: list[ReachedLaunch] = field(default_factory=list)
    choices: list[DeviceChoice] = field(default_factory=list)
    foreign_interop: list[ForeignInterop] = field(default_factory=list)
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
