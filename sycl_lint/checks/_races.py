"""What the rules on races share: which of them a target's lock step cures."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from sycl_lint.analysis.detectors.races import NO_STEP, Race
from sycl_lint.analysis.launch_runs import Sighting
from sycl_lint.checks._divergences import joins_work_group
from sycl_lint.checks._witnesses import Seen, faults_in
from sycl_lint.program.kernel_runs import KernelRun
from sycl_lint.program.scene import Scene
from sycl_lint.semantics.groups import WIDTHS

_Race = TypeVar("_Race", bound=Race)


def lock_step(run: KernelRun) -> int:
    """How many work-items keep step. What is not known of a target causes no warning."""
    if run.target.keeps_step is False:
        return NO_STEP
    return run.width if run.target.sub_group_sizes else WIDTHS[-1]


def uncured(scene: Scene, run: KernelRun, kind: type[_Race]) -> Iterator[tuple[_Race, Sighting]]:
    """The surest first, each with its witness: the later work-item, then the earlier."""
    for race, sighting in sorted(
        faults_in(run, kind), key=lambda each: (each[0].needs, WIDTHS[-1] not in each[0].by_step)
    ):
        if race.crosses_sub_group_barrier and joins_work_group(scene, run):
            continue
        if any(step >= lock_step(run) or race.may_be_reordered for step in race.by_step):
            # The witness whose work-items are farthest apart is true on every target that has the race.
            earlier, later, element = race.by_step[max(race.by_step)]
            yield replace(race, participants=(later, earlier), element=element), sighting


def needs_lock_step(race: Race) -> bool:
    return WIDTHS[-1] not in race.by_step and not race.may_be_reordered


def lock_step_detail(seen: Seen[_Race]) -> str:
    """Why the target's lock step is no cure, where another's may be."""
    step = lock_step(seen.run)
    if not any(each >= step for each in seen.fault.by_step):
        return "keeps step, but the optimiser may reorder what is not volatile"
    return "" if not needs_lock_step(seen.fault) else seen.widths_detail if step > NO_STEP else "has no lock step"
