"""`out-of-bounds`."""

from collections.abc import Iterable, Iterator

from sycl_lint.analysis.detectors.bounds import GlobalOverrun
from sycl_lint.analysis.detectors.widths import WrongWidth
from sycl_lint.analysis.launch_runs import Sighting
from sycl_lint.checks._copy_bounds import copies_out_of_bounds
from sycl_lint.checks._witnesses import (
    allocation_notes,
    element_name,
    faults_in,
    seen_once,
    witnessed,
)
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.kernel_runs import KernelRun
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties


def check(scene: Scene) -> Iterator[Anchored]:
    yield from copies_out_of_bounds(scene)
    for seen in seen_once(scene, _overruns):
        fault = seen.fault
        (who,), element = fault.participants, fault.element
        assert element
        whole = (
            "the array" if fault.is_private else "the accessor's range" if fault.is_within_buffer else "the allocation"
        )
        is_wrong = who.verb == "reads" or fault.is_within_buffer
        consequence = "results may be wrong" if is_wrong else "memory may be corrupted"
        inputs = ", ".join(f"{name} = {number}" for name, number in dict(element.allocation.sized_by).items())
        yield witnessed(
            scene,
            seen,
            "out-of-bounds",
            f"{seen.with_lanes}{seen.name(who)} {who.verb} {element_name(element)}, which is outside {whole}, "
            f"so {consequence} on {{targets}}",
            detail=seen.widths_detail if seen.run.uses_lanes else "",
            concern=properties.SUB_GROUP_SIZE if seen.run.uses_lanes else 0,
            notes=[
                note._replace(message=f"{note.message}, for {inputs}") if inputs else note
                for note in allocation_notes(scene, element)
            ],
        )


def _overruns(run: KernelRun) -> Iterable[tuple[GlobalOverrun, Sighting]]:
    """One test mends all that the same work-item does wrong, and one size all in an allocation. A store tells most."""
    if faults_in(run, WrongWidth):
        return
    causes: set[object] = set()
    for fault, sighting in sorted(
        faults_in(run, GlobalOverrun), key=lambda each: each[0].participants[0].verb == "reads"
    ):
        assert fault.element
        allocation = fault.element.allocation
        own = {
            allocation.origin or allocation.name,
            *([] if fault.is_private else [fault.participants[0].work_item, fault.last_work_item]),
        }
        if causes.isdisjoint(own):
            yield fault, sighting
        causes |= own
