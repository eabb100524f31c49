"""`kernel-argument-size`."""

from collections.abc import Iterator

from sycl_lint.checks._findings import finding
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties


def check(scene: Scene) -> Iterator[Anchored]:
    for launch in scene.launches:
        size, origin = launch.site.argument_bytes, launch.site.kernel_origin
        for target in scene.targets if size and origin else ():
            limit = target.kernel_argument_bytes
            if size and limit is not None and size > limit and target in launch.targets:
                yield finding(
                    scene,
                    "kernel-argument-size",
                    origin,
                    f"the kernel captures {size} bytes, so its launch fails on {{targets}}; "
                    "put large data in device memory and capture a pointer",
                    [target],
                    span=scene.program.span(launch.kernel.function.origin if launch.kernel else origin),
                    value=size,
                    detail=f"allows {limit}",
                    anchor=launch,
                    concern=properties.ARGUMENT_SIZE,
                )
