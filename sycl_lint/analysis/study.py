"""Runs one launch of a kernel with each trial and width that is asked for, and keeps the faults that hold."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

from sycl_lint.analysis.inputs.trials import Trial, Trials, Variation
from sycl_lint.analysis.kernel import widths
from sycl_lint.analysis.kernel.events import WARP, WIDTHS, Assumption, Divergence, Evidence, Flaw, Trace, Undefined
from sycl_lint.analysis.kernel.machine import Geometry
from sycl_lint.analysis.kernel.run import run_work_group
from sycl_lint.ir.functions import Function, Link
from sycl_lint.ir.variables import Origin

STEPS_PER_LAUNCH = 400_000
_REFERENCE_WIDTHS = (WARP, 64, 16, 8)
_OF_SIZES = (Variation.UNEQUAL, Variation.WORK_GROUP)
"""A small sample is left out where a fault needs a loop's second round, or a second sub-group."""

_Event = TypeVar("_Event")


class _Series:
    """A trial, and those that its faults are held against."""

    def __init__(self, study: Study, trial: Trial, varied: Callable[[Variation], Iterator[Trial]]) -> None:
        self._study, self._varied = study, varied
        self._trials: dict[Variation | None, list[Trial]] = {None: [trial]}
        self._traces: dict[tuple[Variation | None, int, int], Trace] = {}

    def run(self, width: int, variation: Variation | None = None, number: int = 0) -> Trace:
        key = variation, number, width
        if key not in self._traces:
            self._traces[key] = self._study.run(self._trials[variation][number], width)
        return self._traces[key]

    def confirmed(
        self,
        events: Callable[[Callable[[int], Trace]], dict[tuple[Origin, ...], _Event]],
        width: int,
        variations: tuple[Variation, ...],
    ) -> list[_Event]:
        """Events are keyed by their places. What could not be checked within the budget is dropped."""
        standing = events(self.run)
        for variation in variations:
            if standing and variation not in self._trials:
                self._trials[variation] = list(self._varied(variation))
            for number in range(len(self._trials.get(variation, ()))):
                if not standing or self._study.is_spent:
                    return []
                run = self.run(width, variation, number)
                if not run.is_rejected:
                    there = events(lambda each: self.run(each, variation, number))  # noqa: B023  (it is called at once)
                    standing = {at: each for at, each in standing.items() if at in there or not run.visited >= set(at)}
        return list(standing.values())


class Study:
    def __init__(
        self, kernel: Function, trials: Trials, uses_lanes: bool, takes_branch: Callable[[Link], bool]
    ) -> None:
        self._kernel, self._uses_lanes, self._takes_branch = kernel, uses_lanes, takes_branch
        self._trials, self._steps = trials, 0
        self._series = [_Series(self, *each) for each in trials.main()]
        self._evidence: dict[tuple[int, bool], Evidence] = {}

    @property
    def is_spent(self) -> bool:
        return self._steps > STEPS_PER_LAUNCH

    def run(self, trial: Trial, width: int) -> Trace:
        geometry = Geometry(trial.local_range, trial.group_range, trial.group_id, width)
        trace = run_work_group(self._kernel, trial.arguments, geometry, self._uses_lanes, self._takes_branch)
        self._steps += trace.steps
        return trace

    def at(self, width: int, is_required: bool) -> Evidence:
        """A kernel that never asks about its sub-group does the same at every width."""
        key = (width, is_required) if self._uses_lanes else (WARP, False)
        if key not in self._evidence:
            evidence = self._evidence[key] = Evidence(self._uses_lanes, self._series[0].run(key[0]).failure)
            for series in self._series:
                if not series.run(key[0]).is_rejected:
                    self._gather(evidence, series, *key)
            if self.is_spent:
                evidence.failure = evidence.failure or "it takes more steps than its budget"
        return self._evidence[key]

    def possible_divergences(self, width: int) -> list[Divergence]:
        return [*self.run(self._trials.without_samples(), width).divergences.values()]

    def _gather(self, evidence: Evidence, series: _Series, width: int, is_required: bool) -> None:
        confirmed, everything = series.confirmed, tuple(Variation)
        evidence.races += confirmed(lambda run: run(width).races, width, _OF_SIZES)
        evidence.overruns += confirmed(
            lambda run: {(at,): each for at, each in run(width).overruns.items()}, width, everything
        )
        evidence.blank_reads += confirmed(
            lambda run: run(width).flaws_by_place(Undefined.NEVER_STORED), width, everything
        )
        evidence.divergences += confirmed(lambda run: run(width).witnessed_divergences(), width, _OF_SIZES)
        if self._uses_lanes:
            evidence.absent_lanes |= {
                each.site.origin for each in series.run(width).flaws_in_results(Undefined.ABSENT_LANE)
            }
            evidence.uncollected += series.run(width).uncollected
            evidence.assumptions += confirmed(
                lambda run: _assumptions(run, width, is_required), width, (Variation.UNEQUAL,)
            )
            evidence.narrow_masks += _narrow_masks(series.run, width)


def _assumptions(run: Callable[[int], Trace], width: int, is_required: bool) -> dict[tuple[Origin, ...], Assumption]:
    """A kernel that requires its width is held only against a warp's, which code keeps from its CUDA past."""
    own = run(width)
    found: list[Assumption] = []
    if unexplained := {each.site.origin for each in own.flaws_in_results(Undefined.MISSING_LANE)}:
        for wider in (each for each in WIDTHS if each > width):
            found += widths.missing_lanes(own, run(wider)) if unexplained - {each.site.origin for each in found} else ()
    elif not own.failure and (own.handovers or own.walks):
        suspected = own.cut_widths | {WARP} if not is_required else {WARP}
        for other in (each for each in _REFERENCE_WIDTHS if each != width and each in suspected):
            found = found or ([] if run(other).failure else list(widths.miscounted(own, run(other))))
    return {(each.site.origin,): each for each in reversed(found)}


def _narrow_masks(run: Callable[[int], Trace], width: int) -> list[Flaw]:
    kinds = Undefined.SHIFT, Undefined.LOST_BITS
    own = run(width).flaws_by_place(*kinds) if width > WARP else {}
    unless = run(WARP).flaws_by_place(*kinds) if own else {}
    is_in_halves = run(width).reads_upper_lanes
    return [
        each for at, each in own.items() if at not in unless and not (is_in_halves and each.kind is Undefined.LOST_BITS)
    ]
