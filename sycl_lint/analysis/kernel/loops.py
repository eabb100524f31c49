"""Loops. A long one is cut short, and whatever its other rounds may store becomes unknown."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from sycl_lint.analysis.kernel import memory, merging, races
from sycl_lint.analysis.kernel.events import CannotRun, LoopRun
from sycl_lint.analysis.kernel.layout import size_of
from sycl_lint.analysis.kernel.machine import Exit, Machine, evaluate, execute, runs
from sycl_lint.analysis.kernel.numbers import Number, mix
from sycl_lint.analysis.kernel.objects import NUMBERS
from sycl_lint.analysis.kernel.speculation import Spread, arrive, fork, jump, may_have_left, stores_since
from sycl_lint.ir import nodes
from sycl_lint.ir.types import ArrayType, Home, RecordType, ReferenceType
from sycl_lint.ir.walk import changed_variables, walk
from sycl_lint.semantics.device_library import components_of
from sycl_lint.semantics.groups import is_collective

_FEWEST_ROUNDS = 2
_SHARE_OF_BUDGET = 16
"""A loop may go on for this part of the steps that are left."""
_STEPS_OF_A_READING_LOOP = 400
_ROUNDS_OF_A_TREE = 11
"""A loop with a collective gets as many, if they are short, since a reduction over 1,024 work-items needs them."""


class _Start(NamedTuple):
    steps: int
    journal: int
    skipped_arms: int
    barriers: int
    atomic_reads: int
    global_loads: int
    local_accesses: int
    stores: dict[object, int]


@runs(nodes.Loop)
def _loop(loop: nodes.Loop, machine: Machine) -> None:
    entered, frame = machine.here, machine.frame
    done = Exit(next(machine.serials))
    stores: dict[object, int] = {block: block.stores for block in machine.blocks.values()}
    start = _Start(
        machine.steps,
        len(machine.journal),
        machine.skipped_arms,
        machine.barriers,
        machine.atomic_reads,
        machine.global_loads,
        machine.local_accesses,
        stores,
    )
    allowance, epochs = (machine.budget - machine.steps) // _SHARE_OF_BUDGET, machine.sub_group_epochs
    frame.breaks.append(done)
    machine.loops.append(LoopRun(loop.origin))
    rounds, is_open_ended = 0, False
    footprints: list[int] = []
    while machine.active:
        machine.spend()
        is_open_ended = True
        if loop.condition and (rounds or loop.tests_first):
            test, skipped = evaluate(loop.condition, machine), machine.skipped_arms
            is_open_ended = type(loop.condition) is nodes.Constant or _is_unknown(machine, test)
            fork(machine, test, loop.origin, None, partial(jump, machine, done))
            machine.skipped_arms = skipped
        if not machine.active:
            break
        spent = machine.steps - start.steps
        is_tree = (
            machine.barriers > start.barriers or machine.sub_group_epochs is not epochs
        ) and spent < 3 * allowance
        is_long = spent > allowance and not (is_tree and rounds < _ROUNDS_OF_A_TREE)
        is_long = is_long or (spent > _STEPS_OF_A_READING_LOOP and not is_tree and _only_reads(machine, start))
        is_endless = is_open_ended and any(each.until is done for each in machine.speculations)
        is_repeating = machine.barriers > start.barriers and _repeats(footprints)
        if rounds >= _FEWEST_ROUNDS and (is_long or is_endless or is_repeating):
            _cut_short(machine, loop, start, is_endless)
            break
        before = machine.trace.footprint
        _round(machine, loop.body)
        footprints.append(machine.trace.footprint - before)
        if loop.step and machine.active:
            evaluate(loop.step, machine)
        rounds += 1
    machine.loops.pop()
    frame.breaks.pop()
    arrive(machine, done, entered)


def _repeats(footprints: list[int]) -> bool:
    """The last round used local memory just as an earlier one did, so the next would show nothing new."""
    return bool(footprints) and footprints[-1] != 0 and footprints[-1] in footprints[:-1]


def _only_reads(machine: Machine, start: _Start) -> bool:
    """It takes in global data, so what it works out is unknown anyway, and it shares nothing."""
    return machine.global_loads > start.global_loads and machine.local_accesses == start.local_accesses


def _is_unknown(machine: Machine, test: object) -> bool:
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


def _may_meet(loop: nodes.Loop) -> bool:
    callees = (node.callee for node in walk(loop) if type(node) is nodes.Call)
    return any(callee.home is not Home.BUILTIN or is_collective(callee) for callee in callees)


def _cut_short(machine: Machine, loop: nodes.Loop, start: _Start, is_endless: bool) -> None:
    """The rounds that have run show what the others do, but for the branches that nobody has taken yet."""
    has_unseen_code = machine.skipped_arms > start.skipped_arms
    cause = Number(mix(next(machine.serials), 0), True)
    stored = stores_since(machine, start.journal, start.steps)
    counts = Counter(cell for cell, _ in stored)
    wholly = {cell for cell, count in counts.items() if count > 1}
    if has_unseen_code:
        variables = machine.frame.variables
        wholly.update(variables[each] for each in changed_variables(loop) if each in variables)
    for cell, offset in {*stored, *((each, at) for each in wholly for at in each.slots)}:
        old = cell.slots.get(offset)
        if old is not None and ((cell, offset) in stored or len(cell.slots) == 1 or isinstance(old, NUMBERS)):
            memory.assign(machine, cell, offset, merging.obscured(old, cause), cell.sizes[offset])
    for block in machine.blocks.values():
        block.partials = None
        if block.stores > start.stores.get(block, 0) or has_unseen_code:
            block.blur()
    machine.may_have_stored_anywhere |= has_unseen_code
    if is_endless and machine.atomic_reads > start.atomic_reads:
        races.forget_accesses(machine)
    elif machine.barriers > start.barriers or (has_unseen_code and _may_meet(loop)):
        races.meet(machine)
    if has_unseen_code and any(type(node) in (nodes.Return, nodes.Goto) for node in walk(loop)):
        may_have_left(machine, cause, Spread.NOBODY, loop.origin, machine.frame.returned)


@runs(nodes.ForEach)
def _for_each(loop: nodes.ForEach, machine: Machine) -> None:
    whole = loop.items_type
    components = components_of(whole) if isinstance(whole, RecordType) else None
    element, length = (whole.element, whole.length) if isinstance(whole, ArrayType) else components or (whole, None)
    if length is None:
        raise CannotRun("it has a range-based loop over a class")
    items, entered, done = evaluate(loop.items, machine), machine.here, Exit(next(machine.serials))
    machine.frame.breaks.append(done)
    for index in range(length):
        if machine.active:
            machine.spend()
            item = memory.moved(machine, items, index, size_of(element))
            is_reference = type(loop.variable.type) is ReferenceType
            value = item if is_reference else memory.load(machine, item, element, loop.origin)
            machine.frame.variables[loop.variable] = memory.new_cell(machine, value, loop.variable.type)
            _round(machine, loop.body)
    machine.frame.breaks.pop()
    arrive(machine, done, entered)
