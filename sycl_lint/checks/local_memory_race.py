"""`local-memory-race`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from sycl_lint.analysis.detectors.bounds import Overrun
from sycl_lint.analysis.detectors.races import NO_STEP, Race
from sycl_lint.analysis.detectors.uninitialised import UninitialisedRead
from sycl_lint.analysis.launch_runs import Sighting
from sycl_lint.checks._divergences import joins_work_group
from sycl_lint.checks._witnesses import element_name, faults_in, note_at, seen_once, witnessed
from sycl_lint.ir.variables import Origin
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.kernel_runs import KernelRun
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties
from sycl_lint.semantics.groups import WIDTHS


def check(scene: Scene) -> Iterator[Anchored]:
    for seen in seen_once(scene, partial(_races, scene)):
        race, step = seen.fault, _step(seen.run)
        later, earlier = race.participants
        assert race.element
        is_within_step = not any(each >= step for each in race.by_step)
        needs_lock_step = WIDTHS[-1] not in race.by_step and not race.may_be_reordered
        detail = "" if not needs_lock_step else seen.widths_detail if step > NO_STEP else "has no lock step"
        yield witnessed(
            scene,
            seen,
            "local-memory-race",
            f"{seen.with_lanes}{seen.name(later)} {later.verb} {element_name(race.element)} while "
            f"{seen.name(earlier)} {earlier.verb} it, with no barrier between, so results may be wrong on {{targets}}",
            detail="keeps step, but the optimiser may reorder what is not volatile" if is_within_step else detail,
            concern=properties.SUB_GROUP_SIZE if needs_lock_step else 0,
            notes=note_at(scene, earlier.site, f"{seen.name(earlier)} {earlier.verb} it here", race.site.origin),
        )


def _step(run: KernelRun) -> int:
    """How many work-items keep step. What is not known of a target causes no warning."""
    if run.target.keeps_step is False:
        return NO_STEP
    return run.width if run.target.sub_group_sizes else WIDTHS[-1]


def _races(scene: Scene, run: KernelRun) -> Iterator[tuple[Race, Sighting]]:
    """One missing barrier causes many, so between two barriers only the first that no lock step cures counts."""
    if run.uses_lanes and (faults_in(run, Overrun) or _is_explained_by_blank_read(run)):
        return
    intervals: set[int] = set()
    places: set[Origin] = set()
    for race, sighting in sorted(
        faults_in(run, Race), key=lambda each: (each[0].needs, WIDTHS[-1] not in each[0].by_step)
    ):
        if race.crosses_sub_group_barrier and joins_work_group(scene, run):
            continue
        if any(step >= _step(run) or race.may_be_reordered for step in race.by_step):
            if race.interval not in intervals and not places.issuperset(race.places):
                # The witness whose work-items are farthest apart is true on every target that has the race.
                earlier, later, element = race.by_step[max(race.by_step)]
                yield replace(race, participants=(later, earlier), element=element), sighting
            intervals.add(race.interval)
            places.update(race.places)


def _is_explained_by_blank_read(run: KernelRun) -> bool:
    racing = {origin for race, _ in faults_in(run, Race) for origin in race.places}
    return any(read.site.origin not in racing for read, _ in faults_in(run, UninitialisedRead))
