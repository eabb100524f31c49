"""The sub-group sizes that a kernel may run with."""

from collections.abc import Iterator

from sycl_lint.checks._shapes import largest_product
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.scene import Scene
from sycl_lint.targets.targets import Target

_NARROWEST_GPU = 8


def possible_widths(kernel: Kernel, target: Target) -> list[int]:
    """None of them if it requires a size that the target lacks: it does not run there, and another rule says so."""
    offered = target.sub_group_sizes or ()
    if kernel.required_widths or kernel.required("sub_group_size"):
        return [width for width in offered if width in kernel.required_widths]
    if target.vendor == "any":
        return [width for width in offered if _NARROWEST_GPU <= width < max(offered)]  # the rest are the CPU's
    return list(offered)


def fills_more_than(scene: Scene, kernel: Kernel, target: Target, lanes: int) -> bool:
    """False if every work-group is so small that the lanes beyond are empty."""
    return any(size is None or size > lanes for size in _work_group_sizes(scene, kernel, target))


def _work_group_sizes(scene: Scene, kernel: Kernel, target: Target) -> Iterator[int | None]:
    launches = [launch for launch in scene.launches_of[kernel] if target in launch.targets]
    yield from (largest_product(launch.local_extents) for launch in launches)
    if not launches:
        yield None
