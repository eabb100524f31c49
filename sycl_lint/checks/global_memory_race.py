"""`global-memory-race`."""

from collections.abc import Iterator
from functools import partial

from sycl_lint.analysis.detectors.bounds import GlobalOverrun, Overrun
from sycl_lint.analysis.detectors.divergence import Divergence
from sycl_lint.analysis.detectors.global_races import GlobalRace
from sycl_lint.analysis.detectors.uninitialised import UndefinedValue
from sycl_lint.analysis.detectors.widths import WrongWidth
from sycl_lint.analysis.launch_runs import Sighting
from sycl_lint.checks._races import lock_step_detail, needs_lock_step, uncured
from sycl_lint.checks._witnesses import Seen, element_name, note_at, seen_once, witnessed
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.kernel_runs import KernelRun
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties


def check(scene: Scene) -> Iterator[Anchored]:
    for seen in seen_once(scene, partial(_races, scene)):
        race, groups = seen.fault, seen.sighting.stage.work_groups
        later, earlier = race.participants
        assert race.element
        is_within = groups.owners[later.work_item] == groups.owners[earlier.work_item]
        one, other = (seen.name(later), seen.name(earlier)) if is_within else _full_names(seen)
        why = "with no barrier between" if is_within else "and no barrier orders two work-groups"
        why = "and neither is atomic" if race.is_lost_update else "and nothing orders them" if groups.size == 1 else why
        why = f"{why} ({race.evidence})" if race.evidence else why
        may_need_width = seen.run.uses_lanes and is_within
        yield witnessed(
            scene,
            seen,
            "global-memory-race",
            f"{seen.with_lanes if is_within else ''}{one} {later.verb} {element_name(race.element)} while "
            f"{other} {earlier.verb} it, {why}, so "
            f"{'updates may be lost' if race.is_lost_update else 'results may be wrong'} on {{targets}}",
            detail=lock_step_detail(seen),
            concern=properties.SUB_GROUP_SIZE if may_need_width or needs_lock_step(race) else 0,
            notes=note_at(scene, earlier.site, f"{other} {earlier.verb} it here", race.site.origin),
        )


def _full_names(seen: Seen[GlobalRace]) -> tuple[str, str]:
    groups, ids = seen.sighting.stage.work_groups, seen.sighting.stage.geometry.groups
    names = []
    for each in seen.fault.participants:
        group = ids[groups.owners[each.work_item]]
        point = str(group[0]) if len(group) == 1 else str(group)
        names.append(
            seen.name(each)
            if groups.size == 1
            else f"work-item {groups.positions[each.work_item]} of work-group {point}"
        )
    return names[0], names[1]


def _races(scene: Scene, run: KernelRun) -> Iterator[tuple[GlobalRace, Sighting]]:
    """Each lost update needs its own atomic. Of the other races, one barrier or one index usually mends all."""
    causes: set[object] = set()
    for race, sighting in sorted(uncured(scene, run, GlobalRace), key=lambda each: not each[0].is_lost_update):
        assert race.element
        allocation = race.element.allocation
        own = {allocation.origin or allocation.name or allocation.token, race.site.origin}
        is_new = causes.isdisjoint(own) and (race.is_lost_update or race.interval not in causes)
        if is_new and not any(_explains(each, race, sighting) for each in run.evidence.sightings):
            yield race, sighting
        causes |= {*own, race.interval}


def _explains(other: Sighting, race: GlobalRace, sighting: Sighting) -> bool:
    """Spare work-items run into the next row before they leave the array. Other faults spoil the values stored."""
    fault = other.fault
    if isinstance(fault, GlobalOverrun):
        assert fault.element
        assert race.element
        outside = range(fault.participants[0].work_item, fault.last_work_item + 1)
        is_spare = not race.is_lost_update and any(each.work_item in outside for each in race.participants)
        is_same_array = fault.element.allocation.token == race.element.allocation.token
        return other.inputs == sighting.inputs and not fault.is_private and (is_spare or is_same_array)
    spoils_values = isinstance(fault, Divergence | UndefinedValue | Overrun)
    return isinstance(fault, WrongWidth) or (spoils_values and not race.is_lost_update)
