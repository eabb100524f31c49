"""The state of one run, and the dispatch on the kind of a node."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from sycl_lint.analysis.kernel.events import OVER_BUDGET, CannotRun, Flaw, LoopRun, Site, Trace, Undefined
from sycl_lint.analysis.kernel.numbers import Array, Bits, Cut, Hint, Mask, Number, mix
from sycl_lint.analysis.kernel.objects import Allocation, Cell, Datum
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function, Link
from sycl_lint.ir.variables import Origin, Variable

if TYPE_CHECKING:
    from sycl_lint.analysis.kernel.blocks import Block
    from sycl_lint.analysis.kernel.speculation import Speculation

_Handler = TypeVar("_Handler", bound=Callable[[Any, Any], Any])
_HANDLERS: dict[type, Callable[[Any, Machine], Any]] = {}


class Geometry(NamedTuple):
    local_range: tuple[int, ...]
    group_range: tuple[int, ...]
    group_id: tuple[int, ...]
    width: int


class Active:
    """The work-items that run the present statement. There is at least one."""

    def __init__(self, mask: Mask, count: int, parting: Origin = None, cut: Cut | None = None) -> None:
        self.mask, self.count = mask, count
        self.parting, self.cut = parting, cut
        """The test that parted them from the others."""

    @cached_property
    def indices(self) -> Array:
        return np.flatnonzero(self.mask)


@dataclass(eq=False, slots=True)
class Exit:
    """Where a jump leads: past a loop or a switch, to a loop's next round, to a label, or out of a function."""

    depth: int
    """A serial number, so the smaller is the outer."""
    arrivals: list[Active] = field(default_factory=list)
    is_open: bool = True


@dataclass(eq=False, slots=True)
class Frame:
    function: Function
    calls: tuple[nodes.Call, ...]
    this: Datum | None
    result: Cell
    returned: Exit
    variables: dict[Variable, Cell] = field(default_factory=dict)
    breaks: list[Exit] = field(default_factory=list)
    continues: list[Exit] = field(default_factory=list)
    gotos: dict[str, Exit] = field(default_factory=dict)
    passed_labels: set[str] = field(default_factory=set)


class Machine:
    def __init__(self, geometry: Geometry, function: Function, budget: int, takes_branch: Callable[[Link], bool]):
        self.geometry, self.takes_branch = geometry, takes_branch
        self.size, self.width = prod(geometry.local_range), geometry.width
        self.ids = np.arange(self.size)
        self.everyone = Active(np.ones(self.size, bool), self.size)
        self.active: Active | None = self.everyone
        self.trace = Trace(self.size, self.width)
        self.steps, self.budget = 0, budget
        self.frame = Frame(function, (), None, Cell(), Exit(0))
        self.serials = count(1)

        self.journal: list[tuple[Cell, int, Datum | None]] = []
        """Each private store, with what it replaced."""
        self.speculations: list[Speculation] = []
        self.doubt: Mask | None = None
        """The work-items that may be elsewhere, by a test of data that they do not share."""
        self.context: tuple[int, ...] = ()
        """The outcomes that are supposed for unknown tests on which all agree."""
        self.jumps: list[Exit] = []
        self.loops: list[LoopRun] = []
        self.skipped_arms = 0

        self.blocks: dict[Allocation, Block] = {}
        self.places: dict[Hashable, list[Bits]] = {}
        """The ids and ranges that have been asked for."""
        self.own_bits: Array | None = None
        self.statics: dict[Hashable, Datum] = {}
        self.sub_group_epochs = np.zeros(self.size, np.int64)
        """How often each work-item has met its sub-group."""
        self.barriers = self.atomic_reads = self.global_loads = self.local_accesses = 0
        self.watches_lanes = False
        self.took_part = 0
        self.last_exchange: Site | None = None
        self.may_have_stored_anywhere = False
        """So a local allocation that is used for the first time need not be blank."""

    @property
    def here(self) -> Active:
        return self.active or self.everyone

    def site(self, origin: Origin) -> Site:
        return Site(origin, self.frame.function, self.frame.calls)

    def noise(self) -> Number:
        """A value that is like no other, and that differs between work-items."""
        return Number(mix(self.ids, next(self.serials)), True)

    def flaw(self, flaw: Flaw, where: Mask) -> Array:
        if self.may_be_for_other_width:
            return where * 0
        self.trace.flaws.append(flaw)
        flaw.work_item = int(where.argmax())
        return where * (2 * len(self.trace.flaws) + (flaw.kind in (Undefined.SHIFT, Undefined.LOST_BITS)))

    @property
    def may_be_for_other_width(self) -> bool:
        return any(each.test.hint is Hint.WIDTH_TEST for each in self.speculations)

    def spend(self) -> None:
        if self.steps > self.budget:
            raise CannotRun(OVER_BUDGET)

    # What host code does otherwise

    def input(self, token: Number, declared: Any) -> Datum:
        """A value that comes from out of sight."""
        return token

    def suppose(self, test: Number) -> bool | None:
        """The one outcome to follow for an unknown test. None: both."""
        return None

    def refuse(self) -> None:
        """An assertion has failed."""
        self.trace.is_rejected = True
        raise CannotRun("it refuses the values that it was tried with")

    def allocate(self, call: nodes.Call, operands: list[Datum]) -> Datum | None:
        """The accessor that a call makes, if its memory is followed."""
        return None

    def enters(self, function: Function) -> bool:
        return function.summary.has_body


def runs(kind: type) -> Callable[[_Handler], _Handler]:
    def register(handler: _Handler) -> _Handler:
        _HANDLERS[kind] = handler
        return handler

    return register


def evaluate(expression: nodes.Expression, machine: Machine) -> Datum:
    machine.steps += 1
    value: Datum = _HANDLERS[type(expression)](expression, machine)
    return value


def execute(statement: nodes.Statement, machine: Machine) -> None:
    """Where nobody is active, it still looks for the label of a jump that is under way."""
    if machine.active or (machine.frame.gotos and type(statement) in (nodes.Block, nodes.Label)):
        machine.steps += 1
        _HANDLERS[type(statement)](statement, machine)


def some(mask: Mask, of: Active, parting: Origin = None, cut: Cut | None = None) -> Active | None:
    """Those of some work-items that a mask has."""
    within = mask & of.mask
    number = int(np.count_nonzero(within))
    if number == of.count:
        return of
    return Active(within, number, parting or of.parting, cut or of.cut) if number else None


def rejoined(parts: Sequence[Active | None], entered: Active) -> Active | None:
    present = [part for part in parts if part]
    if len(present) <= 1:
        return next((entered if part.count == entered.count else part for part in present), None)
    mask = present[0].mask
    for part in present[1:]:
        mask = mask | part.mask
    return some(mask, entered, present[-1].parting)
