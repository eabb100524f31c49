"""Says whether a kernel needs the sub-group size that it requires, by running it without."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from sycl_lint.analysis.detectors.coverage import unreached_code
from sycl_lint.analysis.detectors.races import Race
from sycl_lint.analysis.detectors.widths import WrongWidth
from sycl_lint.analysis.gaps import Gap
from sycl_lint.analysis.launch_runs import LaunchRuns, Sighting


class Port(NamedTuple):
    """What a kernel does at one width in place of its own. With neither field set, that is undecided."""

    width: int
    is_same: bool = False
    dependence: Sighting | None = None
    """A fault that it has only at this width."""
    gaps: tuple[Gap, ...] = ()


def port(launches: list[LaunchRuns], gaps: list[Gap], required: int, width: int) -> Port:
    """`gaps` are those of the host's side."""
    pairs = [(each.at(required, is_required=True), each.without_requirement(required, width)) for each in launches]
    new = (sighting for before, after in pairs for sighting in _new(before.sightings, after.sightings, required, width))
    if dependence := min(new, key=lambda each: not isinstance(each.fault, WrongWidth), default=None):
        return Port(width, dependence=dependence)
    found = [*gaps, *(gap for pair in pairs for each in pair for gap in each.gaps)]
    for side in zip(*pairs, strict=True):
        found += unreached_code(run for each in side for run in each.coverage)
    is_clean = all(after.is_run and not (after.sightings or after.has_other_results) for _, after in pairs)
    return Port(width, bool(pairs) and is_clean and not found, None, tuple(dict.fromkeys(found)))


def _new(before: list[Sighting], after: list[Sighting], required: int, width: int) -> Iterator[Sighting]:
    """A race that lock step cures at the required size is no fault there."""
    faults = (each.fault for each in before)
    known = {each.key for each in faults if not isinstance(each, Race) or _is_felt(each, required)}
    for sighting in after:
        fault = sighting.fault
        if fault.key not in known and (not isinstance(fault, Race) or _is_felt(fault, width)):
            yield sighting


def _is_felt(race: Race, width: int) -> bool:
    return any(step >= width for step in race.by_step)
