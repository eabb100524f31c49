"""What a work-item holds besides numbers. An address in global memory is simply an unknown number."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from sycl_lint.analysis.kernel.numbers import Number, Scalar
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Type
from sycl_lint.ir.variables import Origin, Variable

if TYPE_CHECKING:
    from sycl_lint.analysis.kernel.machine import Active


class Cell:
    """A private object, of which each work-item has its own."""

    __slots__ = ("born", "owners", "sizes", "slots")

    def __init__(self, born: int = -1, owners: Active | None = None) -> None:
        self.slots: dict[int, Datum] = {}
        """By byte offset. Where there is none, the value is unknown."""
        self.sizes: dict[int, int] = {}
        self.born = born
        """The step at which it was made."""
        self.owners = owners
        """Only these work-items have a value in it, so a store by all of them need keep nothing."""


@dataclass(frozen=True, eq=False, slots=True)
class Allocation:
    """Local memory, or the memory behind a `no_init` accessor."""

    name: str
    origin: Origin
    element: Type
    bytes: int | None
    """None unless it is sure enough to hold an access against."""
    is_local: bool = True
    is_initialised: bool = False
    extents: tuple[int, ...] = ()
    is_from_host: bool = False


class Pointer(NamedTuple):
    region: Cell | Allocation
    offset: Scalar = 0
    """In bytes."""


class Alternative(NamedTuple):
    """One of two addresses."""

    test: Number
    if_true: Datum
    if_false: Datum
    depth: int


class View(NamedTuple):
    """An accessor, or what is left of one after some subscripts."""

    start: Datum
    element: Type
    extents: tuple[Scalar, ...]


class Closure(NamedTuple):
    captured: dict[Variable, Datum]
    """The address of each variable: of the closure's own copy, unless it is captured by reference."""
    this: Datum | None

    def address_of(self, variable: Variable) -> Datum | None:
        """A closure that the host made has the variables of the host's pass, which only match by name."""
        if variable in self.captured:
            return self.captured[variable]
        named = [address for each, address in self.captured.items() if each.name == variable.name]
        return named[0] if len(named) == 1 else None


class Bundle(NamedTuple):
    """The value of a class or an array."""

    parts: dict[int, tuple[int, Datum]]
    """By byte offset, with its size."""

    @property
    def values(self) -> list[Datum]:
        return [value for _, value in self.parts.values()]


Datum: TypeAlias = Scalar | Pointer | Alternative | View | Closure | Bundle | Function
NUMBERS = (int, float, Number)


def bundle_of(values: list[Datum], size: int) -> Bundle:
    return Bundle({index * size: (size, value) for index, value in enumerate(values)})


def held_in(value: Datum) -> Iterator[Scalar | Pointer]:
    """Its numbers and addresses. Of a closure, the addresses of what it captures."""
    if isinstance(value, Number | int | float | Pointer):
        yield value
    elif isinstance(value, View):
        yield from held_in(value.start)
    elif isinstance(value, Alternative):
        yield from (*held_in(value.if_true), *held_in(value.if_false))
    elif isinstance(value, Closure):
        parts = [*value.captured.values(), *([] if value.this is None else [value.this])]
        yield from (each for part in parts for each in held_in(part))
    elif isinstance(value, Bundle):
        yield from (each for part in value.values for each in held_in(part))


def numbers_in(value: Datum) -> Iterator[Scalar]:
    return (each.offset if isinstance(each, Pointer) else each for each in held_in(value))
