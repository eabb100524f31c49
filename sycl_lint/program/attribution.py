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
    if (kernel := kernel_of(anchor)) is None:
        return finding
    layer = scene.layer_of(kernel)
    is_callers = not finding.fixits and layer.is_callers_fault(finding.span, isinstance(anchor, InKernel))
    return finding._replace(layer=layer.parts, is_callers=is_callers)
