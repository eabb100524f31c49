"""`local-out-of-bounds`."""

from collections.abc import Iterator

from sycl_lint.analysis.kernel.events import Overrun
from sycl_lint.checks._findings import finding
from sycl_lint.checks._witnesses import allocation_notes, element_name, sightings, widths_detail, with_lanes
from sycl_lint.ir.variables import Origin
from sycl_lint.program.anchors import Anchored, InKernel
from sycl_lint.program.scene import Scene
from sycl_lint.program.work_groups import Run
from sycl_lint.semantics import properties


def check(scene: Scene) -> Iterator[Anchored]:
    for run, (access, element), widths in sightings(scene, _overruns):
        yield finding(
            scene,
            "local-out-of-bounds",
            access.site.origin,
            f"{with_lanes(run)}work-item {access.work_item} {access.verb} {element_name(element)}, which is outside "
            "the allocation, so results may be wrong on {targets}",
            [run.target],
            detail=widths_detail(run, widths) if run.evidence.uses_lanes else "",
            anchor=InKernel(run.kernel, access.site.function),
            concern=properties.SUB_GROUP_SIZE | properties.WORK_GROUP_SIZE,
            notes=allocation_notes(scene, element),
        )


def _overruns(run: Run) -> Iterator[tuple[Origin, Overrun]]:
    """The first for each allocation, since one size mends them all."""
    firsts = {each.element.allocation.origin: each for each in reversed(run.evidence.overruns)}
    return ((each.access.site.origin, each) for each in firsts.values())
