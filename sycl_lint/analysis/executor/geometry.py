"""The work-items of a run: some work-groups of a launch, laid end to end, and cut into sub-groups."""

from math import prod
from typing import NamedTuple

import numpy as np

from sycl_lint.analysis.executor.flow import Array


class Geometry(NamedTuple):
    local_range: tuple[int, ...]
    group_range: tuple[int, ...]
    groups: tuple[tuple[int, ...], ...]
    """The ids of the work-groups that are run. Over a plain range, each work-item is a work-group."""
    offset: tuple[int, ...] = ()
    """Of the global ids, if the launch has one."""

    @property
    def is_whole(self) -> bool:
        return len(self.groups) == prod(self.group_range)

    @property
    def global_range(self) -> tuple[int, ...]:
        return tuple(count * extent for count, extent in zip(self.group_range, self.local_range, strict=True))


class Partition(NamedTuple):
    """The work-items, cut into work-groups or into sub-groups."""

    size: int
    """Of a full one."""
    starts: Array
    owners: Array
    """For each work-item, the number of its group."""
    positions: Array
    """For each work-item, its linear id in its group."""
    lengths: Array
    """For each work-item, how many its group has."""


def _partition(size: int, positions: Array) -> Partition:
    is_first = positions == 0
    owners = np.cumsum(is_first) - 1
    return Partition(size, np.flatnonzero(is_first), owners, positions, np.bincount(owners)[owners])


def partitions(geometry: Geometry, width: int) -> tuple[Partition, Partition]:
    """Work-groups, then sub-groups. Those go by linear id, so only a work-group's last can be partial."""
    size = prod(geometry.local_range)
    local_ids = np.arange(size * len(geometry.groups)) % size
    return _partition(size, local_ids), _partition(width, local_ids % width)
