"""`local-out-of-bounds`."""

from collections.abc import Iterator

from sycl_lint.analysis.detectors.bounds import Overrun
from sycl_lint.checks._witnesses import (
    allocation_notes,
    element_name,
    faults_in,
    first_for_each_allocation,
    seen_once,
    witnessed,
)
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties


def check(scene: Scene) -> Iterator[Anchored]:
    for seen in seen_once(scene, lambda run: first_for_each_allocation(faults_in(run, Overrun))):
        (who,), element = seen.fault.participants, seen.fault.element
        assert element
        yield witnessed(
            scene,
            seen,
            "local-out-of-bounds",
            f"{seen.with_lanes}{seen.name(who)} {who.verb} {element_name(element)}, which is outside "
            "the allocation, so results may be wrong on {targets}",
            detail=seen.widths_detail if seen.run.uses_lanes else "",
            concern=properties.SUB_GROUP_SIZE | properties.WORK_GROUP_SIZE,
            notes=allocation_notes(scene, element),
        )
