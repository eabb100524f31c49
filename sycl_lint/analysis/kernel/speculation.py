"""Branches. Work-items for which a test is unknown take both ways, and what either way stores is then unknown."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from sycl_lint.analysis.kernel import arithmetic, merging
from sycl_lint.analysis.kernel.machine import Active, Exit, Machine, rejoined, some
from sycl_lint.analysis.kernel.numbers import Cut, Hint, Mask, Number, all_flaws, mixture
from sycl_lint.analysis.kernel.objects import NUMBERS, Cell, Datum
from sycl_lint.ir.types import BOOL
from sycl_lint.ir.variables import Origin

Arm = Callable[[], Datum | None] | None


class Spread(IntEnum):
    """Among whom an unknown test may come out differently."""

    NOBODY = 0
    SUB_GROUPS = 1
    WORK_ITEMS = 2


@dataclass(eq=False, slots=True)
class Speculation:
    test: Number
    """Unknown for just the work-items that are here on the supposition that it holds."""
    spread: Spread
    origin: Origin
    outcomes: tuple[int, ...]
    """Serial numbers. No two arms have the same."""
    journal_start: int
    first_step: int
    until: Exit | None = None
    """Set once some work-items may have jumped there."""


def fork(machine: Machine, condition: Datum, origin: Origin, if_true: Arm, if_false: Arm) -> Datum | None:
    """Runs each arm with the work-items that may take it, and joins their values."""
    entered = machine.here
    if not isinstance(condition, Number):
        return _take(machine, bool(condition) if isinstance(condition, NUMBERS) else True, if_true, if_false)
    if (supposed := machine.suppose(condition)) is not None:
        value = _take(machine, supposed, if_true, if_false)
        if machine.active or condition.unknown is False:
            return value
        machine.active = entered
        return _take(machine, not supposed, if_true, if_false)
    unknown = condition.unknown
    undecided = entered if unknown is True else None if unknown is False else some(unknown, entered)
    holds, cut = np.asarray(condition.bits != 0), condition.hint if isinstance(condition.hint, Cut) else None
    if undecided:
        return _speculate(machine, condition, holds, undecided, origin, (if_true, if_false))
    taking = some(holds, entered, origin, cut)
    if taking is None or taking is entered:
        return _take(machine, taking is entered, if_true, if_false)
    machine.active = taking
    first, after_first = if_true() if if_true else None, machine.active
    machine.active = Active(entered.mask & ~holds, entered.count - taking.count, origin, cut or entered.cut)
    second = if_false() if if_false else None
    machine.active = rejoined((after_first, machine.active), entered)
    if first is None or second is None:
        return second if first is None else first
    value = merging.select(machine, taking.mask, first, second)
    if cut and isinstance(value, Number) and value is not first and value is not second:
        value.hint = value.hint or cut
    return value


def _take(machine: Machine, holds: bool, if_true: Arm, if_false: Arm) -> Datum | None:
    taken, skipped = (if_true, if_false) if holds else (if_false, if_true)
    machine.skipped_arms += skipped is not None
    return taken() if taken else None


def _speculate(
    machine: Machine, condition: Number, holds: Mask, undecided: Active, origin: Origin, arms: tuple[Arm, Arm]
) -> Datum | None:
    entered, first_jump = machine.here, len(machine.jumps)
    where = True if undecided is entered else undecided.mask
    test = Number(condition.bits, where, condition.flaws, condition.sources, condition.hint)
    spread, cut = _spread(machine, test, undecided), test.hint if isinstance(test.hint, Cut) else None
    negated = arithmetic.unary("!", test, BOOL)
    assert isinstance(negated, Number)
    values, ends = [], []
    for arm, supposed, decided in zip(arms, (test, negated), (holds, ~holds), strict=True):
        machine.active = entered if where is True else some(where | decided, entered, origin, cut)
        if arm:
            speculation = _begin(machine, supposed, spread, origin)
            values.append(arm())
            _end(machine, speculation, entered)
        ends.append(machine.active)
    machine.active = rejoined(ends, entered)
    if left_for := [each for each in machine.jumps[first_jump:] if each.is_open]:
        may_have_left(machine, negated, spread, origin, min(left_for, key=lambda each: each.depth))
    known = [value for value in values if value is not None]
    if len(known) < 2 or not all(ends):
        return None if not known else known[0] if ends[0] else known[-1]
    blended = merging.blend(machine, test, *known)
    return blended if where is True else merging.select(machine, where | holds, blended, known[1])


def _spread(machine: Machine, test: Number, undecided: Active) -> Spread:
    if isinstance(test.bits, int):
        return Spread.NOBODY
    tokens = test.bits[undecided.indices]
    differs = tokens[1:] != tokens[:-1]
    if not differs.any():
        return Spread.NOBODY
    sub_groups = undecided.indices // machine.width
    return Spread.WORK_ITEMS if (differs & (sub_groups[1:] == sub_groups[:-1])).any() else Spread.SUB_GROUPS


def _begin(machine: Machine, test: Number, spread: Spread, origin: Origin) -> Speculation:
    speculation = Speculation(test, spread, origin, (next(machine.serials),), len(machine.journal), machine.steps)
    machine.speculations.append(speculation)
    _take_stock(machine)
    return speculation


def may_have_left(machine: Machine, test: Number, spread: Spread, origin: Origin, until: Exit) -> None:
    """Those that go on are here only by supposition, up to where the others have jumped."""
    if test.unknown is True and machine.active is not machine.everyone and machine.active:
        test = Number(test.bits, machine.active.mask, test.flaws, test.sources, test.hint)
    earlier = next((each for each in machine.speculations if each.until is until), None)
    if earlier is None:
        _begin(machine, test, spread, origin).until = until
        return
    joined = mixture(earlier.test.bits, [test])
    joined.unknown = (
        True if True in (test.unknown is True, earlier.test.unknown is True) else (test.unknown | earlier.test.unknown)
    )
    joined.flaws = all_flaws(earlier.test.flaws, test.flaws)
    joined.hint = test.hint if test.hint is earlier.test.hint else None
    earlier.test, earlier.outcomes = joined, (*earlier.outcomes, next(machine.serials))
    earlier.spread, earlier.origin = max((earlier.spread, earlier.origin), (spread, origin), key=lambda each: each[0])
    _take_stock(machine)


def _end(machine: Machine, speculation: Speculation, entered: Active) -> None:
    machine.speculations.remove(speculation)
    _take_stock(machine)
    test = speculation.test
    for (cell, offset), old in stores_since(machine, speculation.journal_start, speculation.first_step).items():
        if (new := cell.slots.get(offset)) is not None:
            machine.steps += 1
            is_first = old is None and isinstance(new, NUMBERS)
            blended = merging.blend(machine, test, new, Number(0, True) if is_first else new if old is None else old)
            is_whole = test.unknown is not True or entered is machine.everyone or cell.owners is entered
            cell.slots[offset] = blended if is_whole else merging.select(machine, entered.mask, blended, new)


def stores_since(machine: Machine, journal_start: int, first_step: int) -> dict[tuple[Cell, int], Datum | None]:
    """To objects that are older than a step, each with the value that it had then."""
    entries = reversed(machine.journal[journal_start:])
    return {(cell, offset): old for cell, offset, old in entries if cell.born < first_step}


def _take_stock(machine: Machine) -> None:
    doubt = None
    for each in machine.speculations:
        if each.spread:
            where = machine.everyone.mask if isinstance(each.test.unknown, bool) else each.test.unknown
            doubt = where if doubt is None else doubt | where
    machine.doubt = doubt
    machine.context = tuple(outcome for each in machine.speculations for outcome in each.outcomes)


def jump(machine: Machine, to: Exit) -> None:
    if machine.active:
        to.arrivals.append(machine.active)
        machine.jumps.append(to)
        machine.active = None


def arrive(machine: Machine, at: Exit, entered: Active) -> None:
    at.is_open = False
    if at.arrivals:
        machine.active = rejoined((*at.arrivals, machine.active), entered)
        for speculation in [each for each in machine.speculations if each.until is at]:
            _end(machine, speculation, entered)


def surely_here(machine: Machine) -> Active | None:
    """Those that are here whenever this code runs."""
    return machine.active if machine.doubt is None or not machine.active else some(~machine.doubt, machine.active)


def is_unbounded(machine: Machine) -> bool:
    """No unknown test on the way could be what keeps an index within the data."""
    return all(each.test.hint in (Hint.FLAG, Hint.SAMPLED) for each in machine.speculations)
