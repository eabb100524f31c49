"""What running a kernel shows about its use of lanes."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from sycl_lint.ir.functions import Function
from sycl_lint.ir.variables import Origin

UNIFORM, PER_SUB_GROUP, PER_WORK_ITEM = range(3)
"""Among whom in a work-group a value or a path may differ."""


class Seen(Enum):
    DISTANCE = auto()
    """A shuffle over `number` lanes, or from lane `number`."""
    FOLD = auto()
    """Such a shuffle, of the kind that reductions are made of."""
    FREE_SHUFFLE = auto()
    """A shuffle by a distance that is no constant, or an operation on the whole sub-group."""
    LEADER = auto()
    """The sub-group's first lane is singled out."""
    INNER_LEADER = auto()
    """A lane id is tested for the start of a narrower sub-group, so the code knows that it spans several."""
    EXACT_WIDTH = auto()
    """Code that is right only if the sub-group has `number` lanes."""
    MOST_LANES = auto()
    """Code that is right only if it has at most `number`."""
    NARROW_MASK = auto()
    UPPER_BITS = auto()
    """Bits past the first word of a mask are extracted."""
    COLLECTIVE = auto()
    """`number` is the divergence at which it goes wrong."""


class Divergence(int):
    """A degree of variation that remembers the condition behind it, wherever `max` takes it."""

    condition: Origin

    def __new__(cls, degree: int, condition: Origin) -> Divergence:
        divergence = super().__new__(cls, degree)
        divergence.condition = condition
        return divergence


class Observation(NamedTuple):
    kind: Seen
    function: Function
    origin: Origin
    number: int = 0
    reason: str = ""
    divergence: int = UNIFORM
    doubt: bool = False
    """A test of the sub-group size guards the place."""
