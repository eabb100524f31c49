"""A launch as some targets get to it, with the values that the host gives it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import NamedTuple

from sycl_lint.analysis.doubts import properties_of
from sycl_lint.analysis.host.routes import Condition
from sycl_lint.analysis.host.state import Activation
from sycl_lint.analysis.host.values import Interval, LocalMemory, Sequence, Shape, Source, Value, parts
from sycl_lint.ir.functions import LaunchSite
from sycl_lint.ir.variables import Origin
from sycl_lint.program.kernels import Kernel
from sycl_lint.semantics.properties import LOCAL_MEMORY
from sycl_lint.targets.targets import Target


class LocalBlock(NamedTuple):
    bytes: int
    """The fewest that it can have."""
    origin: Origin


@dataclass(eq=False)
class Launch:
    site: LaunchSite
    """As the targets' own pass has it, like the kernel."""
    kernel: Kernel | None
    targets: list[Target]
    caller: Activation | None
    """None where only device passes have the function that launches."""
    condition: Condition
    arguments: list[Value]
    is_for_others: bool = False
    """It is what a call from another unit would lead to."""
    host_site: LaunchSite | None = None

    @cached_property
    def shape(self) -> Shape | None:
        found = next((value for value in self.arguments if type(value.data) is Shape), None)
        if found is None or type(found.data) is not Shape:
            return None
        ranges = (each.marked(doubts=found.doubts) for each in (found.data.global_range, found.data.local_range))
        return Shape(next(ranges), next(ranges), found.data.global_origin, found.data.local_origin)

    @cached_property
    def local_extents(self) -> tuple[Value, ...]:
        return _extents(self.shape.local_range) if self.shape else ()

    @cached_property
    def global_extents(self) -> tuple[Value, ...]:
        return _extents(self.shape.global_range) if self.shape else ()

    @cached_property
    def local_memory(self) -> list[Value]:
        """The local accessors that the kernel holds."""
        found: list[Value] = []
        for part in (part for value in self.arguments for part in parts(value) if type(part.data) is LocalMemory):
            if part not in found:
                found.append(part)
        return found

    @property
    def local_blocks(self) -> list[LocalBlock]:
        """Less those whose size depends on the device in a way that is not understood."""
        blocks = (value.data for value in self.local_memory if type(value.data) is LocalMemory and _is_sure(value))
        return [
            LocalBlock((block.element.bytes or 0) * prod(map(_fewest, block.extents)), block.origin) for block in blocks
        ]

    @cached_property
    def shaping_constants(self) -> set[Source]:
        extents = [value for value in self.arguments[:1] if type(value.data) is Sequence]
        if self.shape:
            extents = [self.shape.global_range, self.shape.local_range]
        return {source for value in extents + self.local_memory for part in parts(value) for source in part.sources}


def _fewest(extent: Value) -> int:
    return extent.data.floor or 0 if type(extent.data) is Interval else min(extent.numbers, default=0)


def _is_sure(block: Value) -> bool:
    """What is added to a constant cannot make it fit, unless it was worked out from the memory that there is."""
    extents = block.data.extents if type(block.data) is LocalMemory else ()
    is_only_added = all(type(each.data) is Interval for each in extents if each.doubts) and any(
        each.doubts for each in extents
    )
    return not block.doubts or (is_only_added and not properties_of(block.doubts) & LOCAL_MEMORY)


def _extents(whole: Value) -> tuple[Value, ...]:
    items = whole.data.items if type(whole.data) is Sequence else ()
    return tuple(item.marked(whole.about, whole.doubts) for item in items)
