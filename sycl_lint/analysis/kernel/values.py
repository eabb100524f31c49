"""What is known of a value in device code, for all work-items at once."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from sycl_lint.analysis.kernel.idioms.tags import Idiom, either
from sycl_lint.analysis.kernel.observations import UNIFORM
from sycl_lint.ir.functions import Function
from sycl_lint.ir.variables import Variable

MOST_NUMBERS = 16
_MOST_PLACES = 4


class Position(Enum):
    ID = auto()
    """A local or global id, perhaps with an offset."""
    UNALIGNED_ID = auto()
    """One that a loop has advanced by something other than the work-group's size."""
    LANE = auto()
    """The id within the sub-group, or within a run of whole sub-groups."""
    GROUP_SIZE = auto()


Key: TypeAlias = Variable | int
"""A field, a capture or an index."""


class Place(NamedTuple):
    """A part of a private variable."""

    root: Variable
    path: tuple[Key, ...] = ()
    is_exact: bool = True
    """False for somewhere within that part."""


@dataclass(frozen=True, slots=True)
class Pointer:
    places: frozenset[Place]


@dataclass(frozen=True, slots=True)
class Snapshot:
    """An address that is only read. It holds its target, so that callers with equal values share a call."""

    target: Value


@dataclass(frozen=True, slots=True)
class Parts:
    """A class, an array or a closure. The value that has this shape describes the parts that are not listed."""

    listed: tuple[tuple[Key, Value], ...]
    by_reference: frozenset[Variable] = frozenset()


Shape: TypeAlias = frozenset[int] | Position | Pointer | Snapshot | Parts | Function


class Value(NamedTuple):
    shape: Shape | None = None
    varies: int = UNIFORM
    from_width: bool = False
    """It is computed from the sub-group size."""
    from_collective: bool = False
    """It is computed from the result of an operation on the whole sub-group."""
    idiom: Idiom | None = None

    @property
    def numbers(self) -> frozenset[int] | None:
        return self.shape if isinstance(self.shape, frozenset) else None

    @property
    def number(self) -> int | None:
        shape = self.shape
        return next(iter(shape)) if isinstance(shape, frozenset) and len(shape) == 1 else None

    def shaped(self, shape: Shape | None, idiom: Idiom | None = None) -> Value:
        return Value(shape, self.varies, self.from_width, self.from_collective, idiom)

    def varying(self, varies: int) -> Value:
        if not varies:
            return self
        if isinstance(self.shape, Parts):
            listed = tuple((key, part.varying(varies)) for key, part in self.shape.listed)
            return self._replace(shape=Parts(listed, self.shape.by_reference), varies=max(self.varies, varies))
        if varies <= self.varies:
            return self
        return Value(self.shape, varies, self.from_width, self.from_collective, self.idiom)


UNKNOWN = Value()


@lru_cache(maxsize=1024)
def constant(number: int) -> Value:
    return Value(frozenset((number,)))


def pointer_to(variable: Variable) -> Value:
    return Value(Pointer(frozenset((Place(variable),))))


def mixture(values: Iterable[Value]) -> Value:
    """Anything that is computed from these."""
    varies, from_width, from_collective = UNIFORM, False, False
    for value in values:
        if type(value.shape) is Parts:
            # An object that holds the size is not itself the size.
            whole = mixture((value.shaped(None), *(part for _, part in value.shape.listed)))
            value = whole._replace(from_width=False)
        elif type(value.shape) is Snapshot:
            value = mixture((value.shape.target,)).varying(value.varies)
        if value.varies > varies:
            varies = value.varies
        from_width |= value.from_width
        from_collective |= value.from_collective
    return Value(None, varies, from_width, from_collective) if varies or from_width or from_collective else UNKNOWN


def join(one: Value, other: Value, test: Value = UNKNOWN, *, widens: bool = False) -> Value:
    """Whatever differs between the two depends on the test that chose."""
    if one is other or one == other:
        return one
    first, second = one.shape, other.shape
    if isinstance(first, Parts) or isinstance(second, Parts):
        return _join_parts(one, other, test, widens)
    shape: Shape | None = first if first == second else None
    if isinstance(first, Snapshot) and isinstance(second, Snapshot):
        return Value(Snapshot(join(first.target, second.target, test, widens=widens)), max(one.varies, other.varies))
    if isinstance(first, frozenset) and isinstance(second, frozenset):
        numbers = first | second
        shape = numbers if len(numbers) <= (len(first) if widens else MOST_NUMBERS) else None
    elif isinstance(first, Pointer) and isinstance(second, Pointer):
        places = first.places | second.places
        if len(places) > (len(first.places) if widens else _MOST_PLACES) or not all(each.is_exact for each in places):
            places = frozenset(Place(each.root, is_exact=False) for each in places)
        shape = Pointer(places)
    both = mixture((one, other))
    # Only a constant that a test picks can stand for the test. Marking more would soon put all in doubt.
    from_width = both.from_width or (test.from_width and isinstance(shape, frozenset))
    return Value(shape, max(both.varies, test.varies), from_width, both.from_collective, either(one.idiom, other.idiom))


def _join_parts(one: Value, other: Value, test: Value, widens: bool) -> Value:
    shapes = [value.shape for value in (one, other) if isinstance(value.shape, Parts)]
    keys = dict.fromkeys(key for shape in shapes for key, _ in shape.listed)
    listed = tuple((key, join(part_of(one, key), part_of(other, key), test, widens=widens)) for key in keys)
    return join(one.shaped(None), other.shaped(None), test).shaped(Parts(listed, shapes[0].by_reference))


def part_of(whole: Value, key: Key) -> Value:
    if isinstance(whole.shape, Parts):
        for each, part in whole.shape.listed:
            if each == key:
                return part
    return whole.shaped(None)


def with_part(whole: Value, key: Key, part: Value) -> Value:
    old = whole.shape if isinstance(whole.shape, Parts) else Parts(())
    parts = dict(old.listed)
    parts[key] = part
    return whole.shaped(Parts(tuple(parts.items()), old.by_reference))
