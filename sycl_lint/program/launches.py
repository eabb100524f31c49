"""A launch as some targets get to it, with the values that the host gives it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import NamedTuple

from sycl_lint.analysis.host.routes import Condition
from sycl_lint.analysis.host.state import Activation
from sycl_lint.analysis.host.values import LocalMemory, Sequence, Shape, Source, Value, parts
from sycl_lint.ir.functions import LaunchSite
from sycl_lint.ir.variables import Origin
from sycl_lint.program.kernels import Kernel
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
        blocks = (value.data for value in self.local_memory if type(value.data) is LocalMemory and not value.doubts)
        return [
            LocalBlock(
                (block.element.bytes or 0) * prod(min(each.numbers, default=0) for each in block.extents), block.origin
            )
            for block in blocks
        ]

    @cached_property
    def shaping_constants(self) -> set[Source]:
        extents = [value for value in self.arguments[:1] if type(value.data) is Sequence]
        if self.shape:
            extents = [self.shape.global_range, self.shape.local_range]
        return {source for value in extents + self.local_memory for part in parts(value) for source in part.sources}


def _extents(whole: Value) -> tuple[Value, ...]:
    items = whole.data.items if type(whole.data) is Sequence else ()
    return tuple(item.marked(whole.about, whole.doubts) for item in items)
