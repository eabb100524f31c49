"""`local-memory-race`."""

from collections.abc import Iterator

from sycl_lint.analysis.kernel.events import NO_STEP, Race
from sycl_lint.checks._findings import finding
from sycl_lint.checks._witnesses import element_name, has_memory_fault, sightings, widths_detail, with_lanes
from sycl_lint.ir.variables import Origin
from sycl_lint.program.anchors import Anchored, InKernel
from sycl_lint.program.scene import Scene
from sycl_lint.program.work_groups import Run
from sycl_lint.semantics import properties

_WIDEST_WAVE = 64


def check(scene: Scene) -> Iterator[Anchored]:
    for run, witnesses, widths in sightings(scene, _races):
        # The witness whose work-items are farthest apart is true on every target that has the race.
        earlier, later, element, _ = witnesses[max(witnesses)]
        needs_lock_step = _WIDEST_WAVE not in witnesses
        detail = (
            "" if not needs_lock_step else widths_detail(run, widths) if _step(run) > NO_STEP else "has no lock step"
        )
        yield finding(
            scene,
            "local-memory-race",
            later.site.origin,
            f"{with_lanes(run)}work-item {later.work_item} {later.verb} {element_name(element)} while work-item "
            f"{earlier.work_item} {earlier.verb} it, with no barrier between, so results may be wrong on {{targets}}",
            [run.target],
            detail=detail,
            anchor=InKernel(run.kernel, later.site.function),
            concern=properties.SUB_GROUP_SIZE if needs_lock_step else 0,
            notes=[scene.program.note_at(earlier.site.origin, f"work-item {earlier.work_item} {earlier.verb} it here")]
            if earlier.site.origin != later.site.origin
            else [],
        )


def _step(run: Run) -> int:
    """How many work-items keep step. What is not known of a target causes no warning."""
    if run.target.keeps_step is False:
        return NO_STEP
    return run.width if run.target.sub_group_sizes else _WIDEST_WAVE


def _races(run: Run) -> Iterator[tuple[Origin, dict[int, Race]]]:
    """One missing barrier causes many, so between two barriers only the first that no lock step cures counts."""
    intervals: set[int] = set()
    places: set[Origin] = set()
    is_explained = run.evidence.uses_lanes and has_memory_fault(run.evidence)
    for witnesses in () if is_explained else sorted(run.evidence.races, key=lambda each: _WIDEST_WAVE not in each):
        if race := next((witnesses[step] for step in sorted(witnesses) if step >= _step(run)), None):
            origins = {race.earlier.site.origin, race.later.site.origin}
            if race.interval not in intervals and not origins <= places:
                yield race.later.site.origin, witnesses
            intervals.add(race.interval)
            places |= origins
