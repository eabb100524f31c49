"""Picks the widths that a kernel may have been written for, and holds a run against runs at those."""

from collections.abc import Iterator
from dataclasses import replace

from sycl_lint.analysis import assumptions
from sycl_lint.analysis.detectors import lane_faults
from sycl_lint.analysis.detectors.bounds import Bounds
from sycl_lint.analysis.detectors.data_flow import DataFlow
from sycl_lint.analysis.detectors.faults import Fault
from sycl_lint.analysis.detectors.local_races import LocalRaces
from sycl_lint.analysis.detectors.uninitialised import Uninitialised
from sycl_lint.analysis.detectors.widths import Comparison, Effect, WrongWidth, have_same_results, is_prefix
from sycl_lint.analysis.executor.events import Undefined
from sycl_lint.analysis.limits import MOST_SUBSTITUTIONS, STEPS_FOR_SUBSTITUTIONS
from sycl_lint.analysis.runs import Run, Runner
from sycl_lint.semantics.groups import WARP, WIDTHS

_MAY_BE_MEANT = (Effect.OTHER_INPUTS, Effect.OVERWRITTEN)
"""They show that two widths differ, and not which of them is right."""
_OTHER_HABITS = (64, 16)
"""The widths besides a warp's that code is written for: AMD's and Intel's."""


def width_faults(runner: Runner, own: Run, required: int | None) -> Iterator[Fault]:
    """`required` is the size that the kernel requires. A run at another tells what it would do without."""
    undefined = own[Uninitialised]
    if own.width > WARP and undefined.of_kind(Undefined.SHIFT, Undefined.LOST_BITS):
        yield from lane_faults.narrow_masks(undefined, runner.run(own.choice, WARP)[Uninitialised])
    if lacking := [*lane_faults.lacking_lanes(undefined)]:
        yield from lacking
    elif undefined.of_kind(Undefined.MISSING_LANE) and (missing := [*_missing_lanes(runner, own)]):
        yield from missing
    elif not own.ending.stop and (found := _judged(runner, own, required)):
        yield found


def shows_again(runner: Runner, other: Run, fault: WrongWidth, required: int | None) -> WrongWidth | None:
    """In a run with other inputs. Which width was meant is settled."""
    if fault.effect is Effect.LACKING_LANE:
        found = [*lane_faults.lacking_lanes(other[Uninitialised])]
    elif fault.effect is Effect.MISSING_LANE:
        values = other[Uninitialised].of_kind(Undefined.MISSING_LANE)
        return fault if any(each.site.origin == fault.site.origin for each in values) else None
    else:
        reference = runner.run(other.choice, fault.width)
        judges_shares = required != other.width and not runner.subject.host_asks_width
        return compared(other, reference, judges_shares) or Comparison(other.side, reference.side).difference()
    return next((each for each in found if each.key == fault.key), None)


def _missing_lanes(runner: Runner, own: Run) -> Iterator[WrongWidth]:
    unexplained = {each.site.origin for each in own[Uninitialised].of_kind(Undefined.MISSING_LANE)}
    for wider in (each for each in WIDTHS if each > own.width and unexplained):
        for fault in lane_faults.missing_lanes(own[Uninitialised], runner.run(own.choice, wider)[Uninitialised]):
            unexplained.discard(fault.site.origin)
            yield fault


def compared(own: Run, reference: Run, judges_shares: bool) -> WrongWidth | None:
    """`judges_shares`: the launch was not sized for the width of `own`."""
    is_sound = not reference.ending.stop and not reference[Bounds].faults
    return Comparison(own.side, reference.side).fault(judges_shares) if is_sound else None


def _judged(runner: Runner, own: Run, required: int | None) -> WrongWidth | None:
    if required is None or required == own.width:
        return _wrong_results(runner, own, required is not None)
    reference, judges_shares = runner.run(own.choice, required), not runner.subject.host_asks_width
    if (found := compared(own, reference, judges_shares)) or reference.ending.stop or not judges_shares:
        return found
    return Comparison(own.side, reference.side).difference()


def _wrong_results(runner: Runner, own: Run, is_required: bool) -> WrongWidth | None:
    """Code keeps a warp's width from its CUDA past. Any other width must show in the code that it was meant."""
    size, judges_shares = own.stage.work_groups.size, not (is_required or runner.subject.host_asks_width)
    usual = (WARP,) if is_required else (min(size, WARP), WARP)
    own_faults = own.faults
    teams, found = sorted(own[DataFlow].team_sizes, reverse=True), None
    is_vague = not own.side.is_exact and own.ending.steps > runner.budget.limits.steps_per_run // 4
    for width in dict.fromkeys((*usual, *teams, *(() if is_required or is_vague else _OTHER_HABITS))):
        if width == own.width or width not in WIDTHS or (width not in usual and width > size):
            continue
        reference = runner.run(own.choice, width)
        if any(not fault.needs and key not in own_faults for key, fault in reference[LocalRaces].faults.items()):
            continue  # it does not work there
        if not found and max(width, own.width) <= size and have_same_results(own[DataFlow], reference[DataFlow]):
            if not set(teams) - {width, own.width}:
                return None
        elif (fault := compared(own, reference, judges_shares)) and (
            (width in usual and not (is_required and own.width < width and fault.effect in _MAY_BE_MEANT))
            or _was_meant(runner, own, reference, fault, judges_shares)
        ):
            if not found or compared(runner.run(own.choice, found.width), reference, judges_shares):
                found = fault
            if found.team:
                break
    return found or (
        None if is_required or own.width == WARP or runner.budget.is_half_spent else _curable_difference(runner, own)
    )


def _curable_difference(runner: Runner, own: Run) -> WrongWidth | None:
    """Results that only a constant keeps from being those of a warp were meant to be."""
    reference = runner.run(own.choice, WARP)
    comparison = Comparison(own.side, reference.side)
    fault = comparison.difference() if comparison.stores_the_same and not reference.ending.stop else None
    return fault if fault and _assumed_in_kernel(runner, own, reference, needs_same_results=True) else None


def _was_meant(runner: Runner, own: Run, reference: Run, fault: WrongWidth, judges_shares: bool) -> bool:
    backwards = compared(reference, own, judges_shares)
    if (
        backwards
        and backwards.effect in (Effect.COUNTED_TWICE, Effect.LEFT_OUT)
        and fault.effect is Effect.OTHER_INPUTS
    ):
        return False
    if fault.team:
        return True
    if fault.effect in _MAY_BE_MEANT or (backwards and reference.width < own.width):
        return False
    if fault.effect is Effect.NEVER_STORED and reference.width < own.width:
        # With more sub-groups, only a test of its own keeps a kernel from storing ever more.
        narrower = runner.run(own.choice, reference.width // 2)[DataFlow]
        if len(narrower.results.elements) == len(reference[DataFlow].results.elements):
            return True
    if fault.effect is Effect.COUNTED_TWICE and reference.width < own.width:
        return True
    return any(each.value not in (own.width, own.width - 1) for each in _assumed_in_kernel(runner, own, reference))


def _assumed_in_kernel(
    runner: Runner, own: Run, reference: Run, *, needs_same_results: bool = False
) -> list[assumptions.Assumption]:
    may_need_other_grid = not _is_right_as_far_as_it_goes(own, reference)

    def cures(substitutes: assumptions.Substitutes) -> bool:
        changed = runner.execute(own.choice, own.width, substitutes=substitutes)
        if changed.ending.stop or changed[Bounds].faults:
            return False
        if (is_same := have_same_results(changed[DataFlow], reference[DataFlow])) or needs_same_results:
            return is_same
        if may_need_other_grid and _is_right_as_far_as_it_goes(changed, reference):
            return True
        lost, kept = (len(each[Uninitialised].in_results) for each in (changed, reference))
        is_alike = len(changed[DataFlow].results.elements) == len(reference[DataFlow].results.elements)
        is_whole = changed.stage.geometry.is_whole and changed.side.is_exact
        return (is_alike or not is_whole) and lost <= kept and not _differs(changed, reference)

    kinds = assumptions.suspects(runner.subject.functions, reference.width, own.width, own.stage.work_groups.size)
    most_runs = min(MOST_SUBSTITUTIONS, STEPS_FOR_SUBSTITUTIONS // max(1, own.ending.steps))
    return [] if runner.budget.is_overdrawn else assumptions.in_kernel(kinds, cures, most_runs)


def _is_right_as_far_as_it_goes(own: Run, reference: Run) -> bool:
    """More or fewer work-groups would give the reference's results."""
    is_whole = own.stage.geometry.is_whole and own.side.is_exact
    return is_whole and is_prefix(own[DataFlow], reference[DataFlow])


def _differs(own: Run, reference: Run) -> bool:
    return bool(compared(own, reference, True) or Comparison(own.side, reference.side).difference())


def with_assumptions(runner: Runner, own: Run, fault: WrongWidth) -> WrongWidth:
    if fault.effect is Effect.LACKING_LANE:
        return fault
    found = _assumed_in_kernel(runner, own, runner.run(own.choice, fault.width))
    if not found and fault.effect in (Effect.NEVER_STORED, Effect.DONE_TWICE):
        ranges = [*runner.blueprint.global_range, *(runner.blueprint.local_range or ())]
        found = assumptions.on_host(ranges, fault.width, own.width, own.stage.work_groups.size)
    return replace(fault, assumptions=tuple(found))
