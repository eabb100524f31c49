"""The interpreter's bookkeeping: one path through a function, and one call of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from sycl_lint.ir.variables import Origin
from sycl_lint.ir.variables import Variable
from sycl_lint.ir.functions import Function
from sycl_lint.reach.values import UNIFORM, UNKNOWN, Value, join


class State:
    __slots__ = ("doubt", "is_alive", "values")

    def __init__(self, values: dict[Variable, Value], doubt: int = 0) -> None:
        self.values = values
        self.doubt = doubt
        """From guards that this path got past, since the start of the branch that it is in."""
        self.is_alive = True

    def copy(self) -> State:
        return State(self.values.copy(), self.doubt)

    def become(self, other: State | None) -> None:
        self.is_alive = other is not None
        if other is not None:
            self.values, self.doubt = other.values, other.doubt


def merge(states: list[State], test: Value = UNKNOWN) -> State | None:
    """Where paths meet. Whatever differs between them depends on the test that parted them."""
    if not states:
        return None
    merged = states[0]
    for other in states[1:]:
        values, others = merged.values, other.values
        for variable in values.keys() | others.keys():
            one, another = values.get(variable, UNKNOWN), others.get(variable, UNKNOWN)
            if one is not another and one != another:
                values[variable] = depending_on(join(one, another), test)
        merged.doubt &= other.doubt
    return merged


def depending_on(value: Value, test: Value) -> Value:
    """Only a constant that the test picks can stand for the test. Marking more would soon put all in doubt."""
    if test is UNKNOWN:
        return value
    return (
        value.marked(test.about, test.doubt, test.varies)
        if value.data is not None
        else value.marked(varies=test.varies)
    )


def as_held_by(variable: Variable, value: Value) -> Value:
    """An object or a buffer that is made with the help of the device's answers is not itself an answer."""
    if value.data is None and value.about | value.doubt and not variable.holds_answer:
        return value._replace(about=0, doubt=0)
    return value


class Step(NamedTuple):
    """A call that some path makes."""

    callee: Activation
    origin: Origin
    doubt: int
    divergence: int


@dataclass(eq=False)
class Activation:
    """A function called with certain values. All calls with those values share it."""

    function: Function
    steps: list[Step] = field(default_factory=list)
    result: Value = UNKNOWN
    final_values: dict[Variable, Value] | None = None
    """None while it runs, which a recursive call may see."""
    returns: bool = True
    abort_doubt: int = 0
    """Guards, not understood, on which it throws or aborts."""
    tested: int = 0
    """The device properties that its own code branches on."""


@dataclass
class Loop:
    """Or a switch, which `continue` passes through."""

    is_switch: bool = False
    breaks: list[State] = field(default_factory=list)
    continues: list[State] = field(default_factory=list)
    divergence: int = UNIFORM
    """Among whom some have left it early."""


@dataclass
class Frame:
    activation: Activation
    outer_doubt: int = 0
    """From the branches that enclose the current statement."""
    branch_doubt: int = 0
    """From the innermost of them."""
    decided_by: int = 0
    """The device properties that chose the enclosing branches."""
    divergence: int = UNIFORM
    returned_divergence: int = UNIFORM
    unrolled: int = 0
    loops: list[Loop] = field(default_factory=list)
    exits: list[tuple[State, Value]] = field(default_factory=list)
    gotos: dict[str, list[State]] = field(default_factory=dict)

    @property
    def current_divergence(self) -> int:
        return max(self.divergence, self.returned_divergence, *(loop.divergence for loop in self.loops))
