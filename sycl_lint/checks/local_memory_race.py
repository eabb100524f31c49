"""`local-memory-race`."""

from collections.abc import Iterator
from functools import partial

from sycl_lint.analysis.detectors.bounds import Overrun
from sycl_lint.analysis.detectors.local_races import LocalRace
from sycl_lint.analysis.detectors.uninitialised import UninitialisedRead
from sycl_lint.analysis.launch_runs import Sighting
from sycl_lint.checks._races import lock_step_detail, needs_lock_step, uncured
from sycl_lint.checks._witnesses import element_name, faults_in, note_at, seen_once, witnessed
from sycl_lint.ir.variables import Origin
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.kernel_runs import KernelRun
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties


def check(scene: Scene) -> Iterator[Anchored]:
    for seen in seen_once(scene, partial(_races, scene)):
        race = seen.fault
        later, earlier = race.participants
        assert race.element
        yield witnessed(
            scene,
            seen,
            "local-memory-race",
            f"{seen.with_lanes}{seen.name(later)} {later.verb} {element_name(race.element)} while "
            f"{seen.name(earlier)} {earlier.verb} it, with no barrier between, so results may be wrong on {{targets}}",
            detail=lock_step_detail(seen),
            concern=properties.SUB_GROUP_SIZE if needs_lock_step(race) else 0,
            notes=note_at(scene, earlier.site, f"{seen.name(earlier)} {earlier.verb} it here", race.site.origin),
        )


def _races(scene: Scene, run: KernelRun) -> Iterator[tuple[LocalRace, Sighting]]:
    """One missing barrier causes many, so between two barriers only the first that no lock step cures counts."""
    if run.uses_lanes and (faults_in(run, Overrun) or _is_explained_by_blank_read(run)):
        return
    intervals: set[int] = set()
    places: set[Origin] = set()
    for race, sighting in uncured(scene, run, LocalRace):
        if race.interval not in intervals and not places.issuperset(race.places):
            yield race, sighting
        intervals.add(race.interval)
        places.update(race.places)


def _is_explained_by_blank_read(run: KernelRun) -> bool:
    racing = {origin for race, _ in faults_in(run, LocalRace) for origin in race.places}
    return any(read.site.origin not in racing for read, _ in faults_in(run, UninitialisedRead))
