"""Runs one launch of a kernel with each trial and width that is asked for, and keeps the faults that hold."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import starmap
from typing import Any, TypeVar

from sycl_lint.analysis.inputs.trials import Trial, Trials, Variation
from sycl_lint.analysis.kernel import widths
from sycl_lint.analysis.kernel.events import (
    OVER_BUDGET,
    WARP,
    WIDTHS,
    Assumption,
    Budget,
    Divergence,
    Evidence,
    Flaw,
    Race,
    Trace,
    Undefined,
)
from sycl_lint.analysis.kernel.machine import Geometry
from sycl_lint.analysis.kernel.run import run_work_group
from sycl_lint.ir.functions import Function, Link
from sycl_lint.ir.variables import Origin

_OF_SIZES = (Variation.UNEQUAL, Variation.WORK_GROUP)
"""A small sample is left out where a fault needs a loop's second round, or a second sub-group."""

_Event = TypeVar("_Event")
_Runs = Callable[[int], Trace]
"""Those of one trial, by width."""
_Places = tuple[Origin, ...]
_Reader = Callable[[_Runs], dict[_Places, _Event]]
_Sightings = list[tuple[Any, Trace]]


class _Series:
    """A trial, and those that its faults are held against."""

    def __init__(self, study: Study, trial: Trial, varied: Callable[[Variation], Iterator[Trial]]) -> None:
        self._study, self._varied = study, varied
        self._trials: dict[Variation | None, list[Trial]] = {None: [trial]}
        self._traces: dict[tuple[Variation | None, int, int], Trace] = {}

    def run(self, width: int) -> Trace:
        return self._run(None, 0, width)

    def _run(self, variation: Variation | None, number: int, width: int) -> Trace:
        key = variation, number, width
        if key not in self._traces:
            self._traces[key] = self._study.run(self._trials[variation][number], width)
        return self._traces[key]

    def _others(self, variations: tuple[Variation, ...]) -> Iterator[_Runs]:
        for variation in variations:
            if variation not in self._trials:
                self._trials[variation] = list(self._varied(variation))
            yield from (partial(self._run, variation, number) for number in range(len(self._trials[variation])))

    def confirmed(self, events: _Reader[_Event], width: int, variations: tuple[Variation, ...]) -> list[_Event]:
        return [each for each, _ in self.sightings(events, width, variations)]

    def sightings(
        self, events: _Reader[_Event], width: int, variations: tuple[Variation, ...]
    ) -> list[tuple[_Event, _Sightings]]:
        """The events that no other trial refutes, with those trials. What is unchecked in the budget is dropped."""
        found, verdicts = events(self.run), self._study.verdicts
        pending = {at: each for at, each in found.items() if (at, type(each)) not in verdicts}
        verdicts.update({(at, type(each)): [] for at, each in pending.items()})
        for runs in self._others(variations) if pending else ():
            there = None if self._study.budget.is_spent else {} if runs(width).is_rejected else events(runs)
            for at, each in [*pending.items()]:
                if there is None or (
                    at not in there and not runs(width).is_rejected and runs(width).visited >= set(at)
                ):
                    verdicts[at, type(pending.pop(at))] = None
                elif at in there and (seen := verdicts[at, type(each)]) is not None:
                    seen.append((there[at], runs(width)))
            if not pending:
                break
        held = ((each, verdicts[at, type(each)]) for at, each in found.items())
        return [(each, others) for each, others in held if others is not None]


class Study:
    def __init__(
        self,
        kernel: Function,
        trials: Trials,
        uses_lanes: bool,
        takes_branch: Callable[[Link], bool],
        budget: Budget,
        width: int,
    ) -> None:
        """`width` is the first that will be asked for."""
        width = width if uses_lanes else WARP
        self._kernel, self._uses_lanes, self._takes_branch = kernel, uses_lanes, takes_branch
        self._trials, self.budget = trials, budget
        self.verdicts: dict[tuple[_Places, type], _Sightings | None] = {}
        """None for an event that is refuted. Each is tried once, at the first width that shows it."""
        self._is_last_alike: bool | None = None
        candidates = (_Series(self, *each) for each in trials.first_group())
        self._first = next(candidates)
        if self._first.run(width).is_idle:
            self._first = next((each for each in candidates if not each.run(width).is_idle), self._first)
        self._evidence: dict[tuple[int, bool], Evidence] = {}

    def run(self, trial: Trial, width: int) -> Trace:
        geometry = Geometry(trial.local_range, trial.group_range, trial.group_id, width)
        trace = run_work_group(self._kernel, trial.arguments, geometry, self._uses_lanes, self._takes_branch)
        self.budget.spent += trace.steps
        return trace

    @cached_property
    def _last(self) -> _Series | None:
        found = self._trials.last_group()
        return _Series(self, *found) if found else None

    def _series(self, width: int) -> Iterator[_Series]:
        """The last work-group is worth a run only if the first has tested where it is."""
        if not self.budget.is_spent:
            yield self._first
            if self._first.run(width).has_bounds_test and not self.budget.is_spent and self._last:
                if self._is_last_alike is None:
                    first, last = self._first.run(width), self._last.run(width)
                    self._is_last_alike = first.outline == last.outline
                if not self._is_last_alike:
                    yield self._last

    def at(self, width: int, is_required: bool) -> Evidence:
        """A kernel that never asks about its sub-group does the same at every width."""
        key = (width, is_required) if self._uses_lanes else (WARP, False)
        if key not in self._evidence:
            evidence = self._evidence[key] = Evidence(self._uses_lanes, "")
            for series in self._series(key[0]):
                if not series.run(key[0]).is_rejected:
                    self._gather(evidence, series, *key)
            evidence.failure = OVER_BUDGET if self.budget.is_spent else self._first.run(key[0]).failure
        return self._evidence[key]

    def possible_divergences(self, width: int) -> list[Divergence]:
        return [*self.run(self._trials.without_samples(), width).divergences.values()]

    def _gather(self, evidence: Evidence, series: _Series, width: int, is_required: bool) -> None:
        confirmed, everything = series.confirmed, tuple(Variation)
        evidence.races += starmap(_in_all, series.sightings(lambda run: run(width).races, width, _OF_SIZES))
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
            evidence.uncollected += confirmed(
                lambda run: {(each.read.origin,): each for each in run(width).uncollected},
                width,
                (Variation.WORK_GROUP,),
            )
            evidence.assumptions += confirmed(
                lambda run: _assumptions(run, width, is_required), width, (Variation.UNEQUAL,)
            )
            evidence.narrow_masks += _narrow_masks(series.run, width)


def _assumptions(run: _Runs, width: int, is_required: bool) -> dict[tuple[Origin, ...], Assumption]:
    """It is held against a warp's width, which code keeps from its CUDA past, and those that it divides ids by."""
    own = run(width)
    found: list[Assumption] = []
    if unexplained := {each.site.origin for each in own.flaws_in_results(Undefined.MISSING_LANE)}:
        for wider in (each for each in WIDTHS if each > width):
            found += widths.missing_lanes(own, run(wider)) if unexplained - {each.site.origin for each in found} else ()
    elif not own.failure and (own.handovers or own.walks):
        suspected = [*([] if is_required else [min(own.work_items, WARP)]), WARP, *sorted(own.cut_widths, reverse=True)]
        for other in (each for each in dict.fromkeys(suspected) if each != width and each in WIDTHS):
            found = found or ([] if run(other).failure else list(widths.miscounted(own, run(other))))
    by_place: dict[tuple[Origin, ...], Assumption] = {}
    for each in found:
        by_place.setdefault((each.site.origin,), each)
    return by_place


def _narrow_masks(run: _Runs, width: int) -> list[Flaw]:
    kinds = Undefined.SHIFT, Undefined.LOST_BITS
    own = run(width).flaws_by_place(*kinds) if width > WARP else {}
    unless = run(WARP).flaws_by_place(*kinds) if own else {}
    is_in_halves = run(width).reads_upper_lanes
    return [
        each for at, each in own.items() if at not in unless and not (is_in_halves and each.kind is Undefined.LOST_BITS)
    ]


def _in_all(own: dict[int, Race], others: _Sightings) -> dict[int, Race]:
    """Lock step that cures a race in another trial may cure it, unless all of that work-group keeps step."""
    return {
        step: race for step, race in own.items() if all(step in each or step >= run.work_items for each, run in others)
    }
