"""`uninitialised-read`."""

from collections.abc import Iterable, Iterator

from sycl_lint.analysis.detectors.local_races import LocalRace
from sycl_lint.analysis.detectors.uninitialised import UninitialisedRead
from sycl_lint.analysis.launch_runs import Sighting
from sycl_lint.checks._witnesses import (
    allocation_notes,
    element_name,
    faults_in,
    first_for_each_allocation,
    note_at,
    seen_once,
    witnessed,
)
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.kernel_runs import KernelRun
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties


def check(scene: Scene) -> Iterator[Anchored]:
    for seen in seen_once(scene, _reads):
        fault = seen.fault
        assert fault.element
        yield witnessed(
            scene,
            seen,
            "uninitialised-read",
            f"{seen.with_lanes}{seen.name(fault.participants[0])} reads {element_name(fault.element)}, which nothing "
            "has stored, so results are wrong on {targets}",
            detail=seen.widths_detail if seen.run.uses_lanes else "",
            concern=properties.SUB_GROUP_SIZE | properties.WORK_GROUP_SIZE,
            notes=[
                *note_at(scene, fault.result, "it goes into this result", fault.site.origin),
                *allocation_notes(scene, fault.element),
            ],
        )


def _reads(run: KernelRun) -> Iterable[tuple[UninitialisedRead, Sighting]]:
    """One that races with the store it lacks is a race."""
    racing = {origin for race, _ in faults_in(run, LocalRace) for origin in race.places}
    return first_for_each_allocation(
        each for each in faults_in(run, UninitialisedRead) if each[0].site.origin not in racing
    )
