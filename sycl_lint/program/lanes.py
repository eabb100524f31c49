"""Runs the kernels of a pass that use lanes or collectives."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sycl_lint.analysis.kernel.lanes import LaneAnalysis
from sycl_lint.analysis.kernel.observations import Observation
from sycl_lint.analysis.kernel.uniformity import Geometry
from sycl_lint.program.kernels import Kernel
from sycl_lint.semantics.devices import Device, run_per_target
from sycl_lint.semantics.groups import is_collective, uses_sub_group
from sycl_lint.targets.targets import Target

if TYPE_CHECKING:
    from sycl_lint.program.scene import Scene

LaneObservations = tuple[Kernel, list[Target], list[Observation]]


def observe_lanes(scene: Scene) -> list[LaneObservations]:
    wants_all = "collectives" in scene.unit.needs
    kernels = [
        kernel
        for kernel in scene.kernels.values()
        if not kernel.function.is_pattern
        and (wants_all or any(kernel.may_run_on(target) for target in scene.targets))
        and any(uses_sub_group(site.callee) or (wants_all and is_collective(site.callee)) for _, site in kernel.calls)
    ]
    geometries = [_geometry(scene, kernel) for kernel in kernels]

    def observe(device: Device) -> list[list[Observation]]:
        analyses = {each: LaneAnalysis(device.takes_branch, each) for each in set(geometries)}
        return [analyses[each].observe_kernel(k.function) for k, each in zip(kernels, geometries, strict=True)]

    runs = run_per_target(scene.targets, observe)
    return [(kernel, group, seen) for group, run in runs for kernel, seen in zip(kernels, run, strict=True)]


def _geometry(scene: Scene, kernel: Kernel) -> Geometry:
    widths = kernel.required_widths or {width for t in scene.targets for width in t.sub_group_sizes or ()}
    rows = [launch.local_extents[-1].data if launch.local_extents else None for launch in scene.launches_of[kernel]]
    size = rows[0] if rows and all(row == rows[0] for row in rows) else None
    return Geometry(max(1, min(widths, default=1)), size if isinstance(size, int) and size > 0 else None)
