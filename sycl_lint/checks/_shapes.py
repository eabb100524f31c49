"""Sizes of launches, where constants fix them."""

from collections.abc import Iterator, Sequence
from math import prod

from sycl_lint.reach.launches import Launch
from sycl_lint.reach.scene import Scene
from sycl_lint.reach.values import AtMost, Value, integer_options
from sycl_lint.targets.targets import Target


def largest(extent: Value) -> int | None:
    """The largest value that the code plainly gives an extent. What only run time decides has none."""
    if extent.doubt:
        return None
    if isinstance(extent.data, AtMost):
        return extent.data.limit if extent.data.is_cap else None
    return max(integer_options(extent), default=None)


def largest_product(extents: Sequence[Value]) -> int | None:
    """Two extents that both vary may never be largest together."""
    sizes = [size for size in map(largest, extents) if size is not None]
    varying = sum(not isinstance(extent.data, int) for extent in extents)
    return prod(sizes) if sizes and len(sizes) == len(extents) and varying <= 1 else None


def launches_by_target(scene: Scene) -> Iterator[tuple[Launch, Target]]:
    """A device pass runs the host's code with its own macros, so a shape that the host sees differently is left out."""
    for launch in scene.launches:
        if not (launch.kernel and launch.kernel.function.is_pattern):
            for target in launch.targets:
                if target in scene.targets and not scene.differences_from_host(launch, target):
                    yield launch, target
