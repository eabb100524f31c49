"""`unsupported-aspect`."""

from collections.abc import Iterator

from sycl_lint.checks._findings import finding
from sycl_lint.program.results import Finding
from sycl_lint.semantics import properties
from sycl_lint.reach.scene import Scene


def check(scene: Scene) -> Iterator[Finding]:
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
                            node=scene.node_in(kernel, function),
                            concern=properties.ASPECTS[use.aspect],
                        )
