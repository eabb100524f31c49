"""The sub-group sizes that a kernel may run with."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sycl_lint.program.kernels import Kernel
from sycl_lint.semantics.groups import BY_DISTANCE, BY_LANE, Group, Scope, group_meaning, scope_of
from sycl_lint.targets.targets import Target

if TYPE_CHECKING:
    from sycl_lint.program.scene import Scene

_NARROWEST_GPU = 8


def possible_widths(scene: Scene, kernel: Kernel, target: Target) -> list[int]:
    """None of them if it requires a size that the target lacks: it does not run there, and another rule says so."""
    if kernel.required_widths or kernel.required("sub_group_size"):
        return [width for width in target.sub_group_sizes or () if width in kernel.required_widths]
    return chosen_widths(scene, kernel, target)


def chosen_widths(scene: Scene, kernel: Kernel, target: Target) -> list[int]:
    """Those that the target's compiler may choose for it, if it requires none."""
    offered = target.sub_group_sizes or ()
    if target.vendor == "any" and not target.implementation:
        return [width for width in offered if _NARROWEST_GPU <= width < max(offered)]  # the rest are the CPU's
    if target.sizes_with_shuffles and _shuffles(kernel):
        return list(target.sizes_with_shuffles)
    if target.sizes_when_inlined and _is_inlined(scene, kernel):
        return list(target.sizes_when_inlined)
    return list(offered)


def _shuffles(kernel: Kernel) -> bool:
    callees = (site.callee for _, site in kernel.calls)
    return any(
        meaning is Group.LOGICAL_SHUFFLE or (meaning in BY_DISTANCE | BY_LANE and scope_of(each) is Scope.SUB_GROUP)
        for each in callees
        if (meaning := group_meaning(each))
    )


def _is_inlined(scene: Scene, kernel: Kernel) -> bool:
    flags = scene.unit.flags.generation
    if flags.optimises is False or (flags.optimises is None and flags.debugs):
        return False
    if any(each.summary.has_indirect_call for each in kernel.functions):
        return False
    extents = (scene.program.extent(each.origin) for each in kernel.functions[1:])
    return not any(b"noinline" in extent.code.partition(b"{")[0].lower() for extent in extents if extent)
