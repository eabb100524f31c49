"""`uninitialised-read`."""

from collections.abc import Iterator

from sycl_lint.analysis.kernel.events import Flaw
from sycl_lint.checks._findings import finding
from sycl_lint.checks._witnesses import allocation_notes, element_name, note_at, sightings, widths_detail, with_lanes
from sycl_lint.ir.variables import Origin
from sycl_lint.program.anchors import Anchored, InKernel
from sycl_lint.program.scene import Scene
from sycl_lint.program.work_groups import Run
from sycl_lint.semantics import properties


def check(scene: Scene) -> Iterator[Anchored]:
    for run, read, widths in sightings(scene, _reads):
        yield finding(
            scene,
            "uninitialised-read",
            read.site.origin,
            f"{with_lanes(run)}work-item {read.work_item} reads {element_name(read.element)}, which nothing has "
            "stored, so results are wrong on {targets}",
            [run.target],
            detail=widths_detail(run, widths) if run.evidence.uses_lanes else "",
            anchor=InKernel(run.kernel, read.site.function),
            concern=properties.SUB_GROUP_SIZE | properties.WORK_GROUP_SIZE,
            notes=[
                *note_at(scene, read.result, "it goes into this result", read.site.origin),
                *allocation_notes(scene, read.element),
            ],
        )


def _reads(run: Run) -> Iterator[tuple[Origin, Flaw]]:
    """The first for each allocation. One that races with the store it lacks is a race."""
    racing = {access.site.origin for each in run.evidence.races for race in each.values() for access in race[:2]}
    own = (each for each in run.evidence.blank_reads if each.site.origin not in racing)
    firsts = {each.element.allocation.origin: each for each in reversed([*own])}
    return ((each.site.origin, each) for each in firsts.values())
