"""Loops. Of a long one, the first rounds are run, and the last if they can be counted."""

from functools import partial

import numpy as np

from sycl_lint.analysis.executor import counting, memory
from sycl_lint.analysis.executor.branches import arrive, fork, jump
from sycl_lint.analysis.executor.flow import Array
from sycl_lint.analysis.executor.library.ranges import elements_of
from sycl_lint.analysis.executor.machine import MORE_EFFORT, Exit, Machine, Speculation, evaluate, execute, runs
from sycl_lint.analysis.executor.numbers import Number, inputs_of
from sycl_lint.analysis.executor.objects import Datum
from sycl_lint.analysis.executor.skipping import LoopStart, cut_short, forget_rounds
from sycl_lint.analysis.gaps import GapKind
from sycl_lint.analysis.limits import FEWEST_ROUNDS, ROUNDS_OF_A_TREE, SHARE_FOR_A_LOOP, STEPS_BEFORE_COUNTING
from sycl_lint.ir import nodes
from sycl_lint.ir.walk import walk


class _Rounds:
    """One run of a loop, and how long it may go on."""

    def __init__(self, machine: Machine, loop: nodes.Loop) -> None:
        self._machine, self._loop, self._start = machine, loop, LoopStart.of(machine)
        share = SHARE_FOR_A_LOOP // 2 if machine.settings.watches_lanes else SHARE_FOR_A_LOOP
        self._allowance = (machine.settings.steps - machine.steps) // share
        self._is_counted = False
        self.done = 0

    def goes_on(self, test: Datum, is_endless: bool) -> bool:
        machine, spent = self._machine, self._machine.steps - self._start.steps
        if self.done < FEWEST_ROUNDS or not (is_endless or spent > STEPS_BEFORE_COUNTING):
            return True
        if not (is_endless or self._is_counted):
            self._is_counted = True
            if self._skips_to_the_end(test, spent):
                return True
        synchronises = machine.tally.collectives > self._start.tally.collectives
        is_tree = synchronises and self.done < ROUNDS_OF_A_TREE and spent < 3 * self._allowance
        if not is_endless and (spent <= self._allowance or is_tree):
            return True
        if not is_endless:
            machine.ask_for_smaller_inputs(test, ROUNDS_OF_A_TREE)
        cut_short(machine, self._loop, self._loop.origin, self._start, is_endless)
        return False

    def _skips_to_the_end(self, test: Datum, spent: int) -> bool:
        machine, counted = self._machine, counting.as_counted(self._loop)
        left = counting.rounds_left(machine, counted) if counted else None
        if counted is None or left is None:
            return False
        most = int(left.max())
        needed = spent + most * spent // self.done
        if most > FEWEST_ROUNDS and needed > self._allowance:
            machine.ask_for_smaller_inputs(test, needed // max(1, self._allowance) + 1)
            skipped = np.maximum(self._together(left) - 1, 0)
            if not skipped.any():
                return False
            message = "only the first and the last rounds of this long loop were run"
            machine.gap(GapKind.LOOP_CUT, self._loop.origin, message, MORE_EFFORT)
            forget_rounds(machine, self._loop, self._start, counted.counters)
            same = np.unique(skipped[machine.here.indices]).tolist()
            counting.advance(machine, counted, same[0] if len(same) == 1 else Number(skipped))
            needed = spent + int((left - skipped).max()) * spent // self.done
        self._allowance = max(self._allowance, min(2 * needed, 4 * max(spent, self._allowance)))
        return True

    def _together(self, left: Array) -> Array:
        """Work-items that meet in the loop must stay in one round."""
        machine = self._machine
        if machine.tally.collectives == self._start.tally.collectives:
            return left
        groups = machine.stage.work_groups
        fewest: Array = np.minimum.reduceat(np.where(machine.here.mask, left, left.max()), groups.starts)
        return fewest[groups.owners] * machine.here.mask


@runs(nodes.Loop)
def _loop(loop: nodes.Loop, machine: Machine) -> None:
    entered, frame = machine.here, machine.frame
    end, rounds = Exit(next(machine.serials)), _Rounds(machine, loop)
    first_step = machine.steps
    frame.breaks.append(end)
    machine.loops.append((loop.origin, end.depth))
    while machine.active:
        machine.check_budget(loop.origin)
        test: Datum = 1
        is_open_ended = True
        if loop.condition and (rounds.done or loop.tests_first):
            test, skipped = evaluate(loop.condition, machine), machine.tally.skipped_arms
            is_open_ended = type(loop.condition) is nodes.Constant or _is_unknown(machine, test)
            fork(machine, test, loop.origin, None, partial(jump, machine, end))
            machine.tally.skipped_arms = skipped
            if not rounds.done:
                machine.emit("on_arm", loop.body, loop.origin, bool(machine.active), inputs_of(test))
        is_endless = is_open_ended and any(_may_end(each, end, first_step) for each in machine.speculations)
        if not (machine.active and rounds.goes_on(test, is_endless)):
            break
        _round(machine, loop.body)
        if loop.step and machine.active:
            evaluate(loop.step, machine)
        rounds.done += 1
    machine.loops.pop()
    frame.breaks.pop()
    arrive(machine, end, entered)


def _may_end(speculation: Speculation, end: Exit, first_step: int) -> bool:
    """An unknown test in the loop leads out of it."""
    return bool(speculation.until and speculation.until.depth <= end.depth and speculation.first_step >= first_step)


def _is_unknown(machine: Machine, test: Datum) -> bool:
    if not isinstance(test, Number):
        return False
    return test.unknown if isinstance(test.unknown, bool) else bool((test.unknown & machine.here.mask).any())


def _round(machine: Machine, body: nodes.Statement) -> None:
    entered, end = machine.here, Exit(next(machine.serials))
    machine.frame.continues.append(end)
    if machine.frame.passed_labels:
        machine.frame.passed_labels -= {node.name for node in walk(body) if type(node) is nodes.Label}
    execute(body, machine)
    machine.frame.continues.pop()
    arrive(machine, end, entered)


@runs(nodes.ForEach)
def _for_each(loop: nodes.ForEach, machine: Machine) -> None:
    entered, end, start = machine.here, Exit(next(machine.serials)), LoopStart.of(machine)
    allowance = (machine.settings.steps - machine.steps) // SHARE_FOR_A_LOOP
    machine.frame.breaks.append(end)
    machine.loops.append((loop.origin, end.depth))
    elements = elements_of(machine, loop)
    for done, (has_more, element) in enumerate(elements):
        is_endless = _is_unknown(machine, has_more)
        fork(machine, has_more, loop.origin, None, partial(jump, machine, end))
        if not machine.active:
            break
        if done >= FEWEST_ROUNDS and (is_endless or machine.steps - start.steps > allowance):
            cut_short(machine, loop, loop.origin, start, is_endless)
            break
        machine.check_budget(loop.origin)
        machine.frame.variables[loop.variable] = memory.new_cell(machine, element(), loop.variable.type)
        _round(machine, loop.body)
        if not machine.active:
            break
    machine.loops.pop()
    machine.frame.breaks.pop()
    arrive(machine, end, entered)
