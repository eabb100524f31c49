"""Sizes of launches, where constants fix them."""

from collections.abc import Iterator, Sequence
from math import prod

from sycl_lint.analysis.host.values import Interval, Value
from sycl_lint.program.launches import Launch
from sycl_lint.program.scene import Scene
from sycl_lint.targets.targets import Target


def largest(extent: Value) -> int | None:
    """The largest value that the code plainly gives an extent. What only run time decides has none."""
    if extent.doubts:
        return None
    return extent.data.peak if isinstance(extent.data, Interval) else max(extent.numbers, default=None)


def largest_product(extents: Sequence[Value]) -> int | None:
    """Two extents that both vary may never be largest together."""
    sizes = [size for size in map(largest, extents) if size is not None]
    varying = sum(not isinstance(extent.data, int) for extent in extents)
    return prod(sizes) if sizes and len(sizes) == len(extents) and varying <= 1 else None


def launches_by_target(scene: Scene) -> Iterator[tuple[Launch, Target]]:
    for launch in scene.launches:
        if not (launch.kernel and launch.kernel.function.is_pattern):
            yield from ((launch, target) for target in launch.targets)
