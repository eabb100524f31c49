"""A number, for every work-item at once.

One that is known and the same for all is a plain `int` or `float`. Data is unknown, and a 64-bit token stands for it.
Tokens add, multiply and compare as integers do, so a sum or a maximum has one token in whatever order it is taken.
Equal tokens are equal values, which also tells what all work-items agree on.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from sycl_lint.ir.variables import Origin

Array: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[np.bool_]
Bits: TypeAlias = Any
"""An `int` within 64 signed bits if all work-items have the same, else an array of `int64`."""

_HALF_RANGE, _ALL_BITS = 1 << 63, (1 << 64) - 1
_FIRST_FACTOR, _SECOND_FACTOR = 0x1E3779B97F4A7C15, 0x3F58476D1CE4E5B9
_STANDS_FOR_INFINITY = 1e9


class Sample(int):
    """Stands for a number that only run time knows. It is a likely size, and no evidence of any other value."""

    symbol: Hashable


class Cut(NamedTuple):
    """An id was divided by a constant that may stand for the width of a sub-group."""

    width: int
    origin: Origin


class Hint(Enum):
    LANE_MASK = auto()
    """It has a bit for each of 64 lanes."""
    FLAG = auto()
    """An unknown truth that sets no bound on any index."""
    SAMPLED = auto()
    """Such a truth about a sample. Its lowest bit is the outcome for that sample."""
    WIDTH_TEST = auto()
    """An unknown truth that may tell which width the kernel runs with."""


class Number:
    __slots__ = ("bits", "flaws", "hint", "sources", "unknown")

    def __init__(
        self,
        bits: Bits,
        unknown: bool | Mask = False,
        flaws: Array | None = None,
        sources: Array | None = None,
        hint: Cut | Hint | None = None,
    ) -> None:
        self.bits = bits
        self.unknown = unknown
        """Where the bits are a token."""
        self.flaws = flaws
        """For each work-item, twice the number of an undefined value that went into it, or 0.

        One more if that is a fault whatever the data, as a lane mask that is too narrow is.
        """
        self.sources = sources
        """For each work-item, a bit for each one whose value came into it through a sub-group operation."""
        self.hint = hint

    def with_bits(self, bits: Bits, unknown: bool | Mask = True) -> Number:
        return Number(bits, unknown, self.flaws, self.sources)


Scalar: TypeAlias = int | float | Number


def wrapped(bits: Bits) -> Bits:
    return ((bits + _HALF_RANGE) & _ALL_BITS) - _HALF_RANGE if isinstance(bits, int) else bits


def mix(one: Bits, other: Bits) -> Bits:
    """The token of some function of two values."""
    mixed = wrapped(wrapped(one * _FIRST_FACTOR) + wrapped((other + 1) * _SECOND_FACTOR))
    return mixed ^ (mixed >> 32)


def token_of(name: str) -> int:
    token: int = mix(crc32(name.encode(errors="replace")), 0)
    return token


def as_number(value: Scalar) -> Number:
    if isinstance(value, Number):
        return value
    if isinstance(value, int):
        return Number(wrapped(int(value)))
    if abs(value) >= _STANDS_FOR_INFINITY:  # what a minimum or a maximum starts from
        return Number(int(math.copysign(1, value)) * (_HALF_RANGE - 1), True)
    return Number(int(value) if value.is_integer() else mix(hash(value), 0), True)


def either(one: bool | Mask, other: bool | Mask) -> bool | Mask:
    if one is True or other is False:
        return one
    return other if one is False or other is True else one | other


def derived(bits: Bits, unknown: bool | Mask, one: Number, other: Number) -> Number:
    """A value that two others went into."""
    return Number(bits, unknown, all_flaws(one.flaws, other.flaws), all_sources(one.sources, other.sources))


def all_flaws(one: Array | None, other: Array | None) -> Array | None:
    return other if one is None else one if other is None else np.where(one != 0, one, other)


def lasting(flaws: Array | None) -> Array | None:
    return None if flaws is None else flaws * (flaws & 1)


def all_sources(one: Array | None, other: Array | None) -> Array | None:
    return other if one is None else one if other is None or other is one else one | other


def mixture(seed: Bits, values: Iterable[Scalar]) -> Number:
    """An unknown function of some values."""
    result = Number(seed, True)
    for number in map(as_number, values):
        result = derived(mix(result.bits, number.bits), True, result, number)
    return result


def select(mask: Mask, chosen: Scalar, other: Scalar) -> Scalar:
    if chosen is other or (not isinstance(chosen, Number) and not isinstance(other, Number) and chosen == other):
        return chosen
    one, two = as_number(chosen), as_number(other)
    return Number(
        np.where(mask, one.bits, two.bits),
        one.unknown if one.unknown is two.unknown else np.where(mask, one.unknown, two.unknown),
        _select_marks(mask, one.flaws, two.flaws),
        _select_marks(mask, one.sources, two.sources),
        one.hint or two.hint,
    )


def _select_marks(mask: Mask, one: Array | None, other: Array | None) -> Array | None:
    return one if one is other else np.where(mask, 0 if one is None else one, 0 if other is None else other)


def blend(test: Number, if_true: Scalar, if_false: Scalar) -> Scalar:
    """One of two values, where the test is unknown. It is flawed if the test is, or on both outcomes."""
    if if_true is if_false or (not isinstance(if_true, Number) and if_true == if_false):
        return if_true
    one, two = as_number(if_true), as_number(if_false)
    if all(each.unknown is True and not isinstance(each.bits, int) for each in (one, two)):
        bits = np.where(test.bits & 1, one.bits, two.bits)  # so that `a > b ? a : b` is their maximum
    else:
        bits = mix(mix(test.bits, one.bits), two.bits)
    flaws = None if one.flaws is None or two.flaws is None else np.where(two.flaws != 0, one.flaws, 0)
    flaws = all_flaws(flaws, all_flaws(lasting(one.flaws), lasting(two.flaws)))
    sources = all_sources(test.sources, all_sources(one.sources, two.sources))
    is_mask = one.hint is Hint.LANE_MASK or two.hint is Hint.LANE_MASK
    return Number(bits, True, all_flaws(test.flaws, flaws), sources, Hint.LANE_MASK if is_mask else None)


def spread_over(bits: Bits | bool | Mask, count: int) -> Array:
    """As an array with an element for each work-item."""
    return bits if isinstance(bits, np.ndarray) else np.full(count, bits)


def gathered(number: Number, lanes: Array) -> Number:
    """Each work-item gets the value that another one has."""
    return Number(
        number.bits if isinstance(number.bits, int) else number.bits[lanes],
        number.unknown if isinstance(number.unknown, bool) else number.unknown[lanes],
        None if number.flaws is None else number.flaws[lanes],
        None if number.sources is None else number.sources[lanes],
        number.hint if number.hint is Hint.LANE_MASK else None,
    )
