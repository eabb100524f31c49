"""The state of one walk over a host function, and the dispatch on the kind of a node.

Unlike the analysis of guards, it is an optimist: what is not followed changes only what it is plainly handed. Two uses
of a size thus stay one term, which is what relates a range to an allocation.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from sycl_lint.analysis.terms import paths
from sycl_lint.analysis.terms.algebra import Algebra, Input, Term, Value
from sycl_lint.analysis.terms.objects import Address, Cell, CellKind, Held, Unknown
from sycl_lint.analysis.terms.paths import Path
from sycl_lint.ir import nodes
from sycl_lint.ir.arithmetic import ARITHMETIC
from sycl_lint.ir.functions import Function, LaunchSite
from sycl_lint.ir.types import BOOL, IntegerType, ReferenceType, Type
from sycl_lint.ir.variables import Origin, Variable
from sycl_lint.semantics.commands import Use

_Handler = TypeVar("_Handler", bound=Callable[[Any, Any], Any])
_HANDLERS: dict[type, Callable[[Any, Walker], Any]] = {}


class ConstantOverflow(NamedTuple):
    origin: Origin
    operator: str
    type: IntegerType
    exact: int


class World:
    """What all the walks over a unit share."""

    def __init__(self, launching: Collection[Function], callees: Callable[[Function], list[Function]]) -> None:
        self.launching, self.callees = launching, callees
        self.algebra, self.outside = Algebra(), Unknown()
        self.statics: dict[Variable, Cell] = {}
        self.static_cells: set[Cell] = set()
        self.specialization_constants = Cell(Unknown())
        self.host_bytes: dict[Cell, Value] = {}
        """The sizes of the host's allocations, which only copies and fills are held against."""
        self.resized: set[Cell] = set()
        """The allocations that code which is not followed may have replaced with larger ones."""
        self.read_addresses: set[Origin] = set()
        """The allocations whose addresses become integers. None stands for memory from out of sight."""
        self.overflows: dict[Input, ConstantOverflow] = {}
        """By the input that stands for the undefined result."""
        self.null_tests: dict[Cell, Term] = {}
        """For the object behind a pointer from out of sight, whether the pointer is set. Only once that is tested."""
        self.first_uses: dict[Cell, tuple[Term, ...]] = {}
        """For such an object, the tests on the way to the first read of it."""
        self.steps = 0
        self.facts: dict[Hashable, Any] = {}
        """What has been worked out about a piece of code."""


@dataclass(eq=False)
class SeenCall:
    """A call that may lead to a launch."""

    callee: Held | None
    receiver: Held | None
    arguments: list[Held]
    path: Path
    is_in_cut_loop: bool = False


@dataclass(eq=False)
class SeenLaunch:
    node: nodes.Submission
    arguments: list[Held]
    path: Path
    is_in_cut_loop: bool = False


class SeenTransfer(NamedTuple):
    """One side of a copy, or a fill. Its sizes are in bytes."""

    origin: Origin
    noun: str
    use: Use
    cell: Cell
    start: Value
    bytes: Value
    capacity: Value
    conditions: tuple[Term, ...]


class Seen(NamedTuple):
    calls: dict[Origin, list[SeenCall]]
    launches: dict[LaunchSite, list[SeenLaunch]]
    in_order: list[SeenCall | SeenLaunch]
    transfers: list[SeenTransfer]


@dataclass(eq=False, slots=True)
class Frame:
    function: Function
    this: Held | None
    depth: int
    variables: dict[Variable, Cell] = field(default_factory=dict)
    result: Cell = field(default_factory=lambda: Cell(Unknown()))
    returns: list[Path] = field(default_factory=list)
    breaks: list[list[Path]] = field(default_factory=list)
    continues: list[list[Path]] = field(default_factory=list)
    gotos: dict[str, list[Path]] = field(default_factory=dict)


class Walker:
    def __init__(self, world: World, frame: Frame, path: Path, integers: Mapping[Variable, int | None]) -> None:
        self.world, self.algebra, self.frame = world, world.algebra, frame
        self.path: Path | None = path
        self.integers = integers
        """The variables that the analysis of guards knows, as it does the answers of the device."""
        self.seen = Seen(defaultdict(list), defaultdict(list), [], [])
        self.steps = 0

    def load(self, address: Held, declared: Type) -> Held:
        return paths.typed(paths.load(self.algebra, self.path or Path({}), address), declared)

    def store(self, address: Held, held: Held) -> None:
        if self.path:
            paths.store(self.algebra, self.path, address, held)

    def number(self, held: Held, declared: Type) -> Value | None:
        return paths.number(self.algebra, held, declared)

    def apply(self, operator: str, operands: tuple[Held, ...], declared: Type, origin: Origin = None) -> Held:
        numbers = tuple(self.number(each, declared) for each in operands)
        found = None if None in numbers else self.algebra.apply(operator, numbers, declared, origin)  # type: ignore[arg-type]
        if found is not None:
            return found
        undefined = self.result_of(operator, *operands)
        match numbers:
            case (int(left), int(right)) if operator in ("+", "*") and type(declared) is IntegerType and origin:
                overflow = ConstantOverflow(origin, operator, declared, ARITHMETIC[operator](left, right))
                self.world.overflows.setdefault(undefined.as_input(declared), overflow)
        return undefined

    def result_of(self, *causes: Hashable) -> Unknown:
        """What is not followed gives the same for the same operands."""
        return self.world.outside.part(causes)

    def declare(self, variable: Variable, held: Held, known: int | None = None) -> Address:
        held = paths.typed(held, variable.type)
        paths.give_name(held, variable.name)
        if known is not None and type(variable.type) is IntegerType:
            self.assume_equal(held, known, variable.type)
            held = known
        cell = self.frame.variables[variable] = Cell(held, variable.name, variable.origin, declared=variable.type)
        return Address(cell)

    def assume_equal(self, held: Held, known: int, declared: IntegerType) -> None:
        """So that other terms over the same inputs agree with it."""
        value = self.number(held, declared)
        if self.path and value is not None and type(value) is not int:
            self.path = self.path.assuming(self.algebra, self.algebra.apply("==", (value, known), declared) or 0)

    def is_set(self, pointer: Address) -> Value:
        """Of a pointer from out of sight. One that the path has read through is not null."""
        target, test = pointer.cell, self.result_of("truth", pointer).as_input(BOOL)
        used_after = self.world.first_uses.get(target)
        if self.path and used_after is not None and self.path.conditions[: len(used_after)] == used_after:
            return 1
        if pointer.path == (0,):
            self.world.null_tests[target] = test
        return test

    def read_through(self, pointer: Held) -> None:
        if self.path and type(pointer) is Address and pointer.cell.kind is CellKind.FOREIGN:
            if test := self.world.null_tests.get(pointer.cell):
                self.path = self.path.assuming(self.algebra, test) or self.path
            else:
                self.world.first_uses.setdefault(pointer.cell, self.path.conditions)

    def bound(self, held: Held, parameter: Type) -> Held:
        """As an argument."""
        return Address(Cell(held)) if type(parameter) is ReferenceType else held


def walks(kind: type) -> Callable[[_Handler], _Handler]:
    def register(handler: _Handler) -> _Handler:
        _HANDLERS[kind] = handler
        return handler

    return register


def evaluate(expression: nodes.Expression, walker: Walker) -> Held:
    if walker.path is None:
        return Unknown()
    walker.steps += 1
    held: Held = _HANDLERS[type(expression)](expression, walker)
    return held


def execute(statement: nodes.Statement, walker: Walker) -> None:
    if walker.path or (walker.frame.gotos and type(statement) in (nodes.Block, nodes.Label)):
        _HANDLERS[type(statement)](statement, walker)
