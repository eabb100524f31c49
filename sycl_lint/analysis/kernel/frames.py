"""One call of a function as it runs, and what is left of it afterwards."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from sycl_lint.analysis.kernel.effects import Effects
from sycl_lint.analysis.kernel.observations import UNIFORM, Observation, Seen
from sycl_lint.analysis.kernel.state import State
from sycl_lint.analysis.kernel.uniformity import Geometry
from sycl_lint.analysis.kernel.values import UNKNOWN, Value
from sycl_lint.ir.functions import Function, Link
from sycl_lint.ir.nodes import Statement
from sycl_lint.ir.variables import Origin, Variable


class Inputs(NamedTuple):
    """All that a call can see."""

    function: Function
    receiver: Value
    arguments: tuple[Value, ...]
    memory: frozenset[tuple[Variable, Value]]


class Step(NamedTuple):
    """A call that some path makes."""

    callee: Activation
    divergence: int
    is_guarded: bool


@dataclass(slots=True, eq=False)
class Activation:
    """What a function does with certain inputs. All calls with those inputs share it."""

    events: list[Observation | Step] = field(default_factory=list)
    result: Value = UNKNOWN
    changes: dict[Variable, Value] = field(default_factory=dict)
    """To the caller's variables."""
    returns: bool = True
    asserts_width: bool = False


@dataclass(slots=True)
class Context:
    """What the kernels of one analysis share."""

    takes_branch: Callable[[Link], bool]
    geometry: Geometry
    activations: dict[Inputs, Activation] = field(default_factory=dict)
    runs: Counter[Function] = field(default_factory=Counter)
    """For the current kernel."""
    running: set[Function] = field(default_factory=set)
    effects: Effects = field(default_factory=Effects)
    objects: dict[Function, Variable] = field(default_factory=dict)
    """Where each constructor builds its object."""


@dataclass(slots=True)
class Exit:
    """The paths that have jumped to one place, and among whom some have."""

    paths: list[State] = field(default_factory=list)
    divergence: int = UNIFORM


@dataclass(slots=True)
class Frame:
    context: Context
    function: Function
    receiver: Value
    activation: Activation
    branch_divergence: int = UNIFORM
    returns: Exit = field(default_factory=Exit)
    results: list[Value] = field(default_factory=list)
    breaks: list[Exit] = field(default_factory=list)
    continues: list[Exit] = field(default_factory=list)
    gotos: dict[str, Exit] = field(default_factory=dict)
    labels: set[str] = field(default_factory=set)
    guarded_jumps: int = 0
    """A test of the width guards what follows its branches only if one of them jumps away."""
    loop_heads: dict[Statement, dict[Variable, Value]] = field(default_factory=dict)

    def run(self, node: Statement, state: State) -> Value:
        return _HANDLERS[type(node)](self, node, state) or UNKNOWN

    @property
    def divergence(self) -> int:
        exits = (self.returns, *self.breaks, *self.continues, *self.gotos.values())
        return max(self.branch_divergence, *(each.divergence for each in exits))

    def jump(self, to: Exit, state: State) -> None:
        if state.is_alive:
            to.divergence = max(to.divergence, self.divergence)
            self.guarded_jumps += state.is_guarded
            to.paths.append(state.leave())

    def abort(self, state: State) -> None:
        """It ends the kernel, so it leaves no work-item waiting."""
        self.activation.asserts_width |= state.is_guarded
        self.guarded_jumps += state.is_guarded
        state.leave()

    def observe(self, state: State, kind: Seen, origin: Origin, number: int = 0, reason: str = "") -> None:
        if state.is_alive:
            divergence = self.divergence if kind is Seen.COLLECTIVE else UNIFORM
            seen = Observation(kind, self.function, origin, number, reason, divergence, state.is_guarded)
            self.activation.events.append(seen)


_Handler = TypeVar("_Handler", bound=Callable[[Frame, Any, State], Value | None])
_HANDLERS: dict[type, Callable[[Frame, Any, State], Value | None]] = {}


def runs(*kinds: type) -> Callable[[_Handler], _Handler]:
    """Registers the handler of some kinds of node."""

    def register(handler: _Handler) -> _Handler:
        _HANDLERS.update(dict.fromkeys(kinds, handler))
        return handler

    return register
