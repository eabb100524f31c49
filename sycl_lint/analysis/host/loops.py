"""Loops: simply run while their test is known and they are short, and otherwise until their state is stable."""

import itertools
from collections.abc import Callable, Container

from sycl_lint.analysis.doubts import NOT_FOLLOWED, doubted
from sycl_lint.analysis.host import memory, operators
from sycl_lint.analysis.host.branches import split
from sycl_lint.analysis.host.evaluation import assume, evaluate, execute, runs
from sycl_lint.analysis.host.frames import Exits, State
from sycl_lint.analysis.host.host_code import HostCode
from sycl_lint.analysis.host.merging import merge, widen_into
from sycl_lint.analysis.host.outlines import StatementOutline
from sycl_lint.analysis.host.values import UNKNOWN, Beyond, Choices, Interval, Pointer, Real, Sequence, Value, mixture
from sycl_lint.ir import nodes
from sycl_lint.ir.types import ReferenceType
from sycl_lint.ir.variables import Storage, Variable


def repeat(head: State, ignored: Container[Variable], one_round: Callable[[State], None]) -> None:
    """Widens `head` until it covers the state after any number of rounds."""
    frame, epoch = head.frame, head.epoch
    for done in itertools.count():
        tail, reads = head.copy(), frame.escaped_reads
        one_round(tail)
        if tail.condition is False:
            return
        is_carried = not done and frame.observer.carries_over(head, tail)
        # Once a round has written out of sight, the head knows nothing more of what has escaped.
        relies_on_escaped = frame.escaped_reads > reads and head.epoch == epoch
        if not widen_into(head, tail, ignored, relies_on_escaped) and not is_carried:
            return


def _run_body(body: nodes.Statement, state: State, exits: Exits) -> None:
    execute(body, state)
    if exits.continues:
        state.become(merge((state.leave(), *exits.continues)))
        exits.continues.clear()


@runs(nodes.Loop)
def _loop(loop: nodes.Loop, state: State) -> None:
    frame = state.frame
    exits = Exits(len(frame.cleanups))
    frame.loops.append(exits)
    if not loop.tests_first or state.condition is False:
        _finish_round(loop, state, exits)
    left, is_cut = _run_known_rounds(loop, state, exits) if state.condition is not False else (None, False)
    if state.condition is not False:
        unsized = frame.unsized_launches
        left = _run_until_stable(loop, state, exits)
        if is_cut and frame.unsized_launches > unsized and _reads_counter(loop, frame.machine.code):
            frame.machine.over_budget[frame.activation.function] = None
    frame.loops.pop()
    state.become(merge((left, *exits.breaks)))


def _finish_round(loop: nodes.Loop, state: State, exits: Exits) -> None:
    _run_body(loop.body, state, exits)
    if loop.step:
        evaluate(loop.step, state)


def _run_known_rounds(loop: nodes.Loop, state: State, exits: Exits) -> tuple[State | None, bool]:
    """Gives the state that leaves the loop, or keeps `state` alive at its head; and whether a budget cut it short."""
    for done in range(state.frame.machine.code.limits.most_unrolled_rounds if loop.condition else 0):
        assert loop.condition
        holds, fails, _ = split(loop.condition, state.copy(), loop.origin, counts_rounds=True)
        if holds is None:
            state.condition = False
            return fails, False
        if fails or not (done or _is_worth_running(loop, state)) or not _may_unroll(loop, state):
            return None, fails is None
        _finish_round(loop, holds, exits)
        is_unchanged = holds.cells == state.cells
        state.become(holds)
        if state.condition is False or is_unchanged:
            return None, False
    return None, loop.condition is not None


def _reads_counter(loop: nodes.Loop, code: HostCode) -> bool:
    counters = code.outline(loop).assigned & code.outline(loop.condition).named if loop.condition else frozenset()
    return not counters.isdisjoint(code.outline(loop.body).named)


def _may_unroll(loop: nodes.Loop | nodes.ForEach, state: State, rounds: int = 1) -> bool:
    code = state.frame.machine.code
    cost = rounds * code.outline(loop).size
    fits = state.frame.unrolled + cost <= code.limits.most_unrolled_nodes
    state.frame.unrolled += cost if fits else 0
    return fits


def _is_worth_running(loop: nodes.Loop, state: State) -> bool:
    code = state.frame.machine.code
    outline, limits = code.outline(loop), code.limits
    is_small = outline.size <= limits.largest_unrolled_plain_loop
    if not code.matters(outline) and (not is_small or outline.loops > limits.most_loops_in_unrolled_plain_loop):
        return False
    test, step = loop.condition, loop.step
    if type(test) is not nodes.Binary or type(step) is not nodes.Update or step.operator not in "+-":
        return type(test) is not nodes.Constant or is_small
    scratch = state.copy()
    left, right, stride = (evaluate(each, scratch).data for each in (test.left, test.right, step.operand))
    if type(left) is int and type(right) is int and type(stride) is int:
        return abs(right - left) <= limits.most_counted_rounds * abs(stride)
    return True


def _run_until_stable(loop: nodes.Loop, head: State, exits: Exits) -> State | None:
    leaving: list[State | None] = []

    def one_round(state: State) -> None:
        holds, fails = (
            split(loop.condition, state, loop.origin, counts_rounds=True)[:2] if loop.condition else (state, None)
        )
        leaving[:] = [fails.copy() if fails else None]  # the last round's covers the others
        state.become(holds)
        _finish_round(loop, state, exits)

    outline = head.frame.machine.code.outline(loop)
    is_counter = type(loop.step) is nodes.Update and loop.step.operator in "+-"
    _forget_ahead(outline, head, [loop.step.address] if type(loop.step) is nodes.Update and is_counter else [])
    repeat(head, outline.declared, one_round)
    return leaving[0]


def _forget_ahead(outline: StatementOutline, head: State, counters: list[nodes.Expression]) -> None:
    """Most loops are then stable after one round. In one that matters, the values of the very first round count."""
    frame = head.frame
    is_first = frame.machine.code.matters(outline) and outline not in frame.entered_loops
    frame.entered_loops.add(outline)
    for place in counters if is_first else outline.written:
        if type(place) is nodes.Address and place.variable.storage is Storage.AUTOMATIC:
            held = head.cells.get(place.variable)
            if type(held) is Value and isinstance(held.data, int | Choices | Interval | Real):
                head.cells[place.variable] = held if held.depends_on_device else UNKNOWN.traced_to(held.provenance)


@runs(nodes.ForEach)
def _for_each(loop: nodes.ForEach, state: State) -> None:
    run_for_each(loop, evaluate(loop.items, state), state)


def run_for_each(loop: nodes.ForEach, address: Value, state: State) -> None:
    frame = state.frame
    items = memory.load(state, address)
    exits, outline = Exits(len(frame.cleanups)), frame.machine.code.outline(loop)
    frame.loops.append(exits)

    def one_round(path: State, index: int | Beyond) -> None:
        at = address.becomes(address.data.to(index)) if type(address.data) is Pointer else mixture((address,))
        at = at.traced_to(address.provenance)
        is_reference = isinstance(loop.variable.type, ReferenceType)
        memory.declare(
            path, loop.variable, at if is_reference else operators.convert(memory.load(path, at), loop.variable.type)
        )
        _run_body(loop.body, path, exits)

    known = items.data if type(items.data) is Sequence and _may_unroll(loop, state, len(items.data.items)) else None
    count = len(known.items) if known else 0
    for index in range(count):
        if state.condition is not False:
            one_round(state, index)
    if state.condition is not False and (known is None or known.rest is not None):
        tested, frame.activation.tested, passed = frame.activation.tested, 0, []

        def further_round(path: State) -> None:
            assume(path, items.doubts, loop.origin)
            entered = path.condition
            one_round(path, Beyond(count))
            passed.append(path.condition is entered or bool(exits.breaks))

        _forget_ahead(outline, state, [])
        repeat(state, outline.declared, further_round)
        if not count and not passed[-1]:  # a loop over queues that refuses each is taken to have met one
            assume(state, doubted(frame.activation.tested, NOT_FOLLOWED), loop.origin)
        frame.activation.tested |= tested
    frame.loops.pop()
    state.become(merge((state.leave(), *exits.breaks)))
