"""Marks the findings that lie in a portability layer, so that they are shown at the user's call."""

from sycl_lint.program.anchors import Anchor, BeforeLaunch, InKernel
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.launches import Launch
from sycl_lint.program.results import Finding
from sycl_lint.program.scene import Scene


def kernel_of(anchor: Anchor | None) -> Kernel | None:
    if isinstance(anchor, BeforeLaunch):
        return anchor.launch.kernel
    return anchor.kernel if isinstance(anchor, InKernel | Launch) else anchor if isinstance(anchor, Kernel) else None


def with_layer(finding: Finding, anchor: Anchor | None, scene: Scene) -> Finding:
    """What has a fix-it stays where it can be mended."""
    kernel = kernel_of(anchor)
    if kernel is None or finding.fixits:
        return finding
    return finding._replace(layer=scene.layer_of(kernel).around(finding.span, isinstance(anchor, InKernel)))
