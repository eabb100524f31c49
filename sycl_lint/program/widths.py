"""The sub-group sizes that a kernel may run with."""

from sycl_lint.program.kernels import Kernel
from sycl_lint.targets.targets import Target

_NARROWEST_GPU = 8


def possible_widths(kernel: Kernel, target: Target) -> list[int]:
    """None of them if it requires a size that the target lacks: it does not run there, and another rule says so."""
    offered = target.sub_group_sizes or ()
    if kernel.required_widths or kernel.required("sub_group_size"):
        return [width for width in offered if width in kernel.required_widths]
    if target.vendor == "any" and not target.implementation:
        return [width for width in offered if _NARROWEST_GPU <= width < max(offered)]  # the rest are the CPU's
    return list(offered)
