"""The contents of one local allocation."""

from __future__ import annotations

from dataclasses import dataclass
from math import gcd
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sycl_lint.analysis.kernel.events import Site
from sycl_lint.analysis.kernel.numbers import Array, Mask
from sycl_lint.analysis.kernel.objects import Allocation

if TYPE_CHECKING:
    from sycl_lint.analysis.kernel.machine import Machine

NEVER_STORED, ANY_SIZE = 0, -1
MOST_BYTES = 1 << 20
_LARGEST_GRANULE = 16


class Touch(NamedTuple):
    """One access by some work-items, each to one granule."""

    site: Site
    work_items: Array
    granules: Array
    stored: Array | None
    """The bits of a plain store."""
    is_atomic: bool
    is_change: Mask | bool
    context: tuple[int, ...]
    sub_group_epochs: Array


class Scatter(NamedTuple):
    """An atomic update of elements that the data picks, as in a histogram."""

    site: Site
    work_items: Array
    context: tuple[int, ...]
    touches_before: int


@dataclass(slots=True)
class Partials:
    """One result of each sub-group, waiting to be collected."""

    store: Site
    offsets: Array
    is_read: Mask
    read: Site | None = None


class Block:
    """It is kept in granules, the largest unit that divides every access so far. Each has the whole of its value."""

    def __init__(self, allocation: Allocation) -> None:
        self.allocation = allocation
        self.granule = _LARGEST_GRANULE
        self.bits, self.flaws, self.sizes = (np.zeros(0, np.int64) for _ in range(3))
        self.unknown = np.zeros(0, bool)
        self.sources: Array | None = None
        self.touches: list[Touch] = []
        """Since the last barrier."""
        self.scattered: Scatter | None = None
        self.partials: Partials | None = None
        self.stores = 0
        self.has_flaws = False
        self.is_lost = False
        """Its address is known to code that is not followed."""
        self._blank = ANY_SIZE if allocation.is_initialised else NEVER_STORED
        self._version = 0

    def granules(self, offsets: Array, size: int) -> Array:
        """The first of each access. Makes room for them."""
        granule = gcd(self.granule, size, int(np.bitwise_or.reduce(offsets)))
        if granule < self.granule:
            self._split(self.granule // granule)
        if (needed := (int(offsets.max()) + size) // granule) > len(self.bits):
            self._grow(max(needed, 2 * len(self.bits)))
        return offsets // granule

    def _split(self, parts: int) -> None:
        self.granule //= parts
        self.bits, self.flaws, self.sizes, self.unknown = (
            np.repeat(each, parts) for each in (self.bits, self.flaws, self.sizes, self.unknown)
        )
        self.sources = None if self.sources is None else np.repeat(self.sources, parts)
        self.touches = [
            touch._replace(granules=touch.granules * parts + part) for touch in self.touches for part in range(parts)
        ]

    def _grow(self, length: int) -> None:
        added = length - len(self.bits)
        self.bits = np.concatenate((self.bits, self._tokens(len(self.bits), length)))
        self.flaws = np.concatenate((self.flaws, np.zeros(added, np.int64)))
        self.sizes = np.concatenate((self.sizes, np.full(added, self._blank)))
        self.unknown = np.concatenate((self.unknown, np.ones(added, bool)))
        self.sources = None if self.sources is None else np.concatenate((self.sources, np.zeros(added, object)))

    def _tokens(self, start: int, stop: int) -> Array:
        spread = (np.arange(start, stop) + (self._version + 1 << 32)) * 0x2545F4914F6CDD1D
        tokens: Array = spread ^ (spread >> 29)
        return tokens

    def blur(self) -> None:
        """Anything may have been stored anywhere in it."""
        self._blank, self.partials, self.has_flaws = ANY_SIZE, None, False
        self._version += 1
        self.stores += 1
        self.bits = self._tokens(0, len(self.bits))
        self.flaws[:], self.sizes[:], self.unknown[:] = 0, ANY_SIZE, True


def block_of(machine: Machine, allocation: Allocation) -> Block:
    if allocation not in machine.blocks:
        machine.blocks[allocation] = Block(allocation)
        if machine.may_have_stored_anywhere:
            machine.blocks[allocation].blur()
    return machine.blocks[allocation]
