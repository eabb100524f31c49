"""What the interpreter knows about a value."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from sycl_lint.ir.nodes import Constant
from sycl_lint.ir.variables import Origin
from sycl_lint.ir.variables import Variable
from sycl_lint.ir.functions import Function

Scalar: TypeAlias = int | str
MOST_CHOICES = 16
UNIFORM, PER_SUB_GROUP, PER_WORK_ITEM = range(3)


class Value(NamedTuple):
    data: object = None
    """A scalar, one of the classes here, or None for a value that is known only at run time."""
    about: int = 0
    """The device properties that it was worked out from, as `concerns` bits."""
    doubt: int = 0
    """Those that it depends on in a way that is not understood."""
    varies: int = UNIFORM
    """In a kernel: among whom it differs."""
    is_collective: bool = False
    """In a kernel: it was computed over a whole sub-group."""
    sources: frozenset[Constant] = frozenset()
    """The constants that went into it. Kept only when passes are to be compared."""

    @property
    def options(self) -> frozenset[Scalar] | None:
        if isinstance(self.data, int | str):
            return frozenset((self.data,))
        return self.data.options if isinstance(self.data, Choices) else None

    @property
    def truth(self) -> bool | None:
        if isinstance(self.data, int | str):
            return self.data != 0
        if isinstance(self.data, Closure | Position) or (isinstance(self.data, Choices) and 0 not in self.data.options):
            return True
        return None

    @property
    def doubt_as_test(self) -> int:
        return self.doubt if isinstance(self.data, Choices) else self.doubt | self.about

    def becomes(self, new_data: object) -> Value:
        return Value(new_data, *self[1:])

    def marked(self, about: int = 0, doubt: int = 0, varies: int = UNIFORM) -> Value:
        return Value(self.data, self.about | about, self.doubt | doubt, max(self.varies, varies), *self[4:])


UNKNOWN = Value()


@dataclass(frozen=True, slots=True)
class Choices:
    options: frozenset[Scalar]


@dataclass(frozen=True, slots=True)
class AtMost:
    limit: int
    is_cap: bool
    """The code sets it to the limit when it would be larger, so the limit is a value that the author expects."""


@dataclass(frozen=True, slots=True)
class Items:
    """A container, a `range` or an `id`."""

    values: tuple[Value, ...]


@dataclass(frozen=True, slots=True)
class Position:
    """An iterator. The variable is the container's, for algorithms that change it."""

    items: Items
    index: int
    variable: Variable | None


@dataclass(frozen=True, slots=True)
class Record:
    members: tuple[tuple[Variable, Value], ...]


@dataclass(frozen=True, slots=True)
class Closure:
    function: Function | None
    captures: tuple[tuple[Variable, Value], ...]
    captures_by_reference: bool = False


@dataclass(frozen=True, slots=True)
class DeviceName:
    """The text of a vendor, device or platform name."""


@dataclass(frozen=True, slots=True)
class OtherDevice:
    """A device or queue that cannot be the target's, such as the CPU's."""


@dataclass(frozen=True, slots=True)
class Shape:
    """An `nd_range`."""

    global_range: Value
    local_range: Value
    global_origin: Origin
    local_origin: Origin


@dataclass(frozen=True, slots=True)
class LocalMemory:
    bytes: int
    origin: Origin


@dataclass(frozen=True, slots=True)
class LaunchOptions:
    """The shape and the local memory in a `launch_config` or in properties."""

    values: tuple[Value, ...]


def from_options(options: Iterable[Scalar]) -> object:
    distinct = frozenset(options)
    if len(distinct) == 1:
        return next(iter(distinct))
    return Choices(distinct) if 0 < len(distinct) <= MOST_CHOICES else None


def combine(new_data: object, one: Value, other: Value) -> Value:
    """A value computed from two others."""
    return Value(
        new_data,
        one.about | other.about,
        one.doubt | other.doubt,
        one.varies if one.varies > other.varies else other.varies,
        one.is_collective or other.is_collective,
        one.sources | other.sources if other.sources else one.sources,
    )


def mixture(values: Iterable[Value]) -> Value:
    """An unknown function of some values."""
    result = UNKNOWN
    for value in values:
        if value is not UNKNOWN:
            result = combine(None, result, value)
    return result


def join(one: Value, other: Value) -> Value:
    """A value that may be either."""
    return one if one is other else combine(_join_data(one, other), one, other)


def _join_data(one: Value, other: Value) -> object:
    first, second = one.data, other.data
    if first is None or second is None:
        return None
    if first == second:
        return first
    if one.options and other.options:
        return from_options(one.options | other.options)
    if isinstance(first, Items) and isinstance(second, Items) and len(first.values) == len(second.values):
        return Items(tuple(map(join, first.values, second.values)))
    if isinstance(first, Record) and isinstance(second, Record):
        others = dict(second.members)
        return Record(tuple((name, join(value, others[name])) for name, value in first.members if name in others))
    bounds = [_as_bound(value) for value in (one, other)]
    return max(filter(None, bounds), key=lambda bound: (bound.limit, bound.is_cap)) if all(bounds) else None


def _as_bound(value: Value) -> AtMost | None:
    if isinstance(value.data, AtMost):
        return value.data
    numbers = integer_options(value)
    return AtMost(max(numbers), True) if numbers else None


def integer_options(value: Value) -> list[int]:
    """Empty unless every possible value is a known number."""
    options = value.options or ()
    numbers = [option for option in options if isinstance(option, int)]
    return numbers if len(numbers) == len(options) else []


def first_closure(arguments: Iterable[Value]) -> Value:
    return next((value for value in arguments if isinstance(value.data, Closure)), UNKNOWN)


def parts(value: Value) -> Iterable[Value]:
    """The value and all that it holds."""
    yield value
    held = value.data
    if isinstance(held, Items | LaunchOptions):
        inner: Iterable[Value] = held.values
    elif isinstance(held, Shape):
        inner = (held.global_range, held.local_range)
    elif isinstance(held, Record | Closure):
        inner = (member for _, member in (held.members if isinstance(held, Record) else held.captures))
    else:
        return
    for member in inner:
        yield from parts(member)
