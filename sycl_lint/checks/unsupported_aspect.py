"""`unsupported-aspect`."""

from collections.abc import Iterator

from sycl_lint.checks._findings import finding
from sycl_lint.program.anchors import Anchored, InKernel
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties


def check(scene: Scene) -> Iterator[Anchored]:
    for target in (target for target in scene.targets if target.aspects_lacking):
        for kernel in scene.device_code:
            for function in kernel.functions_on(target):
                for use in function.aspect_uses:
                    if use.aspect in target.aspects_lacking:
                        yield finding(
                            scene,
                            "unsupported-aspect",
                            use.origin,
                            f"{use.reason}, so the kernel needs {use.aspect} and its launch throws on {{targets}}",
                            [target],
                            anchor=InKernel(kernel, function),
                            concern=properties.ASPECTS[use.aspect],
                        )
