"""What host code holds besides numbers. All of it is immutable."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import TypeAlias

from sycl_lint.analysis.terms.algebra import Input, Term, Value
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import IntegerType, RecordType, Type
from sycl_lint.ir.variables import Origin, Variable

Key: TypeAlias = str | Value
"""A field's name, which is the same in every pass, or an element's offset in bytes."""


@dataclass(eq=False)
class Unknown:
    """Something from out of sight. Its parts, and the integer that it may be, are the same whenever asked for."""

    name: str = ""
    is_from_device: bool = False
    _parts: dict[Hashable, Unknown] = field(default_factory=dict)
    _input: Input | None = None

    def part(self, key: Hashable, name: str = "") -> Unknown:
        if key not in self._parts:
            self._parts[key] = Unknown(name, self.is_from_device)
        return self._parts[key]

    def as_input(self, declared: IntegerType) -> Input:
        self._input = self._input or Input(self.name, declared, self.is_from_device)
        return self._input

    @cached_property
    def target(self) -> Cell:
        """What it points to."""
        return Cell(self.part("*", self.name), self.name, kind=CellKind.FOREIGN)


class CellKind(Enum):
    VARIABLE = auto()
    FOREIGN = auto()
    """A pointer from out of sight leads to it."""
    GLOBAL_MEMORY = auto()
    """A buffer or USM that is made in sight."""
    LOCAL_MEMORY = auto()


@dataclass(eq=False, slots=True)
class Cell:
    """An object, or an allocation."""

    initial: Held
    """What it holds until a path stores to it."""
    name: str = ""
    origin: Origin = None
    kind: CellKind = CellKind.VARIABLE
    bytes: Value | None = None
    declared: Type | None = None
    """Of a variable."""


@dataclass(frozen=True, slots=True)
class Address:
    cell: Cell
    path: tuple[Key, ...] = ()


@dataclass(eq=False, slots=True)
class Parts:
    """A class or an array."""

    parts: Mapping[Key, Held]
    rest: Held
    """Has those that are not listed."""


@dataclass(eq=False, slots=True)
class Closure:
    type: RecordType
    function: Function | None
    captured: dict[Variable, Held]
    """The address of each variable: of the closure's own copy, unless it is captured by reference."""
    this: Held | None


@dataclass(frozen=True, slots=True)
class Container:
    """A buffer, an accessor or a vector."""

    cell: Cell
    extents: tuple[Value, ...]
    range: tuple[Value, ...] = ()
    offset: tuple[Value, ...] = ()
    """These two are for a ranged accessor."""
    discarded_at: Origin = None
    """An accessor with `no_init`."""


@dataclass(eq=False, slots=True)
class Either:
    """One of two things that are not numbers."""

    test: Term
    if_true: Held
    if_false: Held
    count: int = 2
    """Of the things that it may be."""


Held: TypeAlias = Value | Unknown | Address | Parts | Closure | Container | Either | Function
