"""What one run of a work-group shows. The rules read nothing else."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.variables import Origin

if TYPE_CHECKING:  # the rules import this module, and NumPy waits until a kernel needs it
    from sycl_lint.analysis.kernel.numbers import Array, Cut, Number
    from sycl_lint.analysis.kernel.objects import Allocation

WIDTHS = (8, 16, 32, 64)
WARP = 32
NO_STEP = 1
"""As the number of work-items that keep step."""


_STEPS_FOR_LAUNCHES, _STEPS_PER_KERNEL = 40_000, 200_000
OVER_BUDGET = "it takes more steps than its budget"


@dataclass(slots=True)
class Budget:
    """For all the runs of a kernel as it is written, in one file."""

    spent: int = 0

    @property
    def allows_another_launch(self) -> bool:
        return self.spent < _STEPS_FOR_LAUNCHES

    @property
    def is_spent(self) -> bool:
        return self.spent > _STEPS_PER_KERNEL


class CannotRun(Exception):
    """The kernel does something that the executor does not follow. The text says what."""


class Site(NamedTuple):
    origin: Origin
    function: Function
    calls: tuple[nodes.Call, ...]
    """Those that lead there from the kernel's own function."""


class Element(NamedTuple):
    allocation: Allocation
    offset: int
    """In bytes."""


class Access(NamedTuple):
    site: Site
    work_item: int
    verb: str


class Race(NamedTuple):
    earlier: Access
    later: Access
    element: Element
    interval: int
    """The number of barriers before it."""


class Overrun(NamedTuple):
    access: Access
    element: Element


class Undefined(Enum):
    NEVER_STORED = auto()
    MISSING_LANE = auto()
    """A shuffle reads past the end of the sub-group."""
    ABSENT_LANE = auto()
    """It reads a lane that has not come to it."""
    SHIFT = auto()
    """Of 32 bits, by 32 or more."""
    LOST_BITS = auto()
    """The upper half of a lane mask is cut off."""


@dataclass(eq=False, slots=True)
class Flaw:
    """An undefined value. It is a fault only if it reaches a result."""

    kind: Undefined
    site: Site
    numbers: Array | None = None
    """For each work-item, the byte or the lane that it asked for."""
    work_item: int = 0
    """The first that has it."""
    allocation: Allocation | None = None
    is_everywhere: bool = False
    """No work-item gets a defined value there."""
    name: str = ""
    result: Site | None = None

    @property
    def number(self) -> int:
        return 0 if self.numbers is None else int(self.numbers[self.work_item])

    @property
    def element(self) -> Element:
        assert self.allocation
        return Element(self.allocation, self.number)


class Divergence(NamedTuple):
    site: Site
    name: str
    is_sub_group: bool
    is_shuffle: bool
    witness: tuple[int, int] | None
    """One work-item that gets there and one that does not. None if that depends on what is unknown."""
    parting: Origin

    @property
    def group(self) -> str:
        return "sub-group" if self.is_sub_group else "work-group"


class Handover(NamedTuple):
    """The first store at a site of a value that came through a sub-group operation, or that a lane id placed."""

    work_items: Array
    addresses: Array
    value: Number
    operation: str
    """Of an atomic; "" for a plain store."""
    is_result: bool
    took_part: int
    """A bit for each work-item that had made a sub-group operation by then."""
    cuts: tuple[Cut, ...]
    is_in_loop: bool
    exchange: Site | None
    """The last such operation."""


@dataclass(eq=False, slots=True)
class LoopRun:
    origin: Origin


class Walk(NamedTuple):
    """A global access in the first run of a loop."""

    loop: LoopRun
    rounds: list[tuple[Array, Array]]
    """The work-items and their addresses."""


class Uncollected(NamedTuple):
    """Each sub-group has stored its result, and only as many are read as one sub-group has lanes."""

    store: Site
    read: Site
    stored: int


@dataclass(eq=False)
class Trace:
    work_items: int
    width: int
    races: dict[tuple[Origin, ...], dict[int, Race]] = field(default_factory=dict)
    """For a pair of places, a witness for each number of work-items that could keep step without curing it."""
    overruns: dict[Origin, Overrun] = field(default_factory=dict)
    flaws: list[Flaw] = field(default_factory=list)
    divergences: dict[Origin, Divergence] = field(default_factory=dict)
    handovers: dict[Site, Handover] = field(default_factory=dict)
    uncollected: list[Uncollected] = field(default_factory=list)
    walks: dict[Site, Walk] = field(default_factory=dict)
    suspicions: dict[Site, Assumption] = field(default_factory=dict)
    """Lanes that are named as if the width were another. That is a fault if the results then differ."""
    cut_widths: set[int] = field(default_factory=set)
    """The widths that ids were divided by."""
    visited: set[Origin] = field(default_factory=set)
    """The local accesses and collectives that were run."""
    reads_upper_lanes: bool = False
    """The upper half of a lane mask is used somewhere."""
    is_idle: bool = False
    """It got to no local memory and no collective."""
    has_bounds_test: bool = False
    """It compares an id with a bound that a later work-group may pass."""
    steps: int = 0
    footprint: int = 0
    """A sum over the local accesses, of a hash of where they fell."""
    failure: str = ""
    """Why it was not run to the end."""
    is_rejected: bool = False
    """The kernel itself refuses these inputs."""

    @property
    def outline(self) -> tuple[int, ...]:
        """Runs that agree in it have very likely done the same."""
        return self.steps, self.footprint, len(self.divergences), len(self.flaws), len(self.overruns)

    def flaws_in_results(self, *kinds: Undefined) -> list[Flaw]:
        return [flaw for flaw in self.flaws if flaw.result and flaw.kind in kinds]

    def flaws_by_place(self, *kinds: Undefined) -> dict[tuple[Origin, ...], Flaw]:
        found: dict[tuple[Origin, ...], Flaw] = {}
        for flaw in self.flaws_in_results(*kinds):
            found.setdefault((flaw.site.origin,), flaw)
        return found

    def witnessed_divergences(self) -> dict[tuple[Origin, ...], Divergence]:
        return {(origin,): each for origin, each in self.divergences.items() if each.witness}


class Assumption(NamedTuple):
    """The kernel works at one width, and gave a wrong result at another."""

    site: Site
    width: int
    witness: str
    result: Site | None
    exchange: Site | None = None
    """The last sub-group operation on the way to the result."""


@dataclass(eq=False)
class Evidence:
    """The events at one width that hold whatever the samples."""

    uses_lanes: bool
    failure: str
    races: list[dict[int, Race]] = field(default_factory=list)
    overruns: list[Overrun] = field(default_factory=list)
    blank_reads: list[Flaw] = field(default_factory=list)
    divergences: list[Divergence] = field(default_factory=list)
    absent_lanes: set[Origin] = field(default_factory=set)
    """The shuffles that read a lane which has not come to them, for a result."""
    uncollected: list[Uncollected] = field(default_factory=list)
    assumptions: list[Assumption] = field(default_factory=list)
    narrow_masks: list[Flaw] = field(default_factory=list)
