"""Where paths meet: after a branch, and at the head of a loop."""

from collections.abc import Container, Iterable

from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.lattice import join, widen
from sycl_lint.analysis.host.memory import content, escape, invalidate_escaped, peek
from sycl_lint.analysis.host.routes import deciding_doubts, either
from sycl_lint.analysis.host.state import STALE, Escaped
from sycl_lint.analysis.host.values import Pointer, Record, Sequence, Value, callable_in, parts
from sycl_lint.ir.functions import Function
from sycl_lint.ir.variables import Storage, Variable

_MAY_BE_LOST = (Pointer, Record, Sequence, Function)


def merge(states: Iterable[State | None]) -> State | None:
    """Uses the states up."""
    merged = None
    for state in states:
        if state is not None and state.condition is not False:
            if merged is None:
                merged = state
            else:
                _merge_into(merged, state)
    return merged


def _merge_into(state: State, other: State) -> None:
    condition = either(state.condition, other.condition)
    doubts = deciding_doubts(state.condition, other.condition, condition)
    cells, others = state.cells, other.cells
    differing = [cell for cell, held in others.items() if cells.get(cell) is not held]
    differing += [cell for cell in cells if cell not in others]
    epoch = state.epoch if state.epoch == other.epoch else next(state.frame.machine.epochs)
    lost: list[Value] = []
    for cell in differing:
        one, another = peek(state, cell), peek(other, cell)
        if (one is None or another is None) and cell.storage is not Storage.STATIC:
            # It exists on one path alone.
            side = other if one is None else state
            held = side.cells[cell]
            is_live = type(held) is Escaped and held.epoch == side.epoch
            cells[cell] = Escaped(held.value, epoch) if type(held) is Escaped and is_live else held
            continue
        first, second = content(state, cell), content(other, cell)
        joined = join(first, second, doubts)
        if joined is not first:
            lost += _lost(joined, first, second)
        if type(one) is Value and type(another) is Value:
            cells[cell] = joined
        else:
            cells[cell] = Escaped(joined, epoch)
            lost.append(joined)
    state.condition, state.epoch = condition, epoch
    for value in lost:
        escape(state, value)


def _lost(joined: Value, *sides: Value) -> list[Value]:
    """The addresses and callables that a join has given up."""
    held = [part for side in sides if isinstance(side.data, _MAY_BE_LOST) for part in parts(side)]
    if not held:
        return []
    kept = [_target(part) for part in parts(joined)]
    return [part for part in held if (target := _target(part)) and target not in kept]


def _target(value: Value) -> Variable | Function | None:
    return value.data.cell if type(value.data) is Pointer else callable_in(value)


def widen_into(head: State, tail: State, ignored: Container[Variable], has_read_escaped: bool) -> bool:
    """Makes the state at the head of a loop cover that at its end. False if it did already."""
    lost: list[Value] = []
    has_changed = False
    is_overwritten = tail.epoch != head.epoch
    for cell, held in list(tail.cells.items()):
        if cell in ignored or head.cells.get(cell) is held:
            continue
        before = peek(head, cell)
        if before is None and cell.storage is not Storage.STATIC:
            if cell.storage is Storage.DYNAMIC:
                head.cells[cell] = Escaped(content(tail, cell), STALE)
            continue
        old, new = content(head, cell), content(tail, cell)
        widened = widen(old, new)
        lost += _lost(widened, old, new)
        if type(before) is Value and type(held) is Value:
            head.cells[cell] = widened
            has_changed |= widened != old
        else:
            head.cells[cell] = Escaped(widened, head.epoch if type(before) is not Value else STALE)
            has_changed |= type(before) is Value and _is_known(old)
            lost += [widened] if type(before) is Value else []
            is_overwritten = True
    for value in lost:
        escape(head, value)
    if is_overwritten:
        invalidate_escaped(head)
    return has_changed or (is_overwritten and has_read_escaped)


def _is_known(value: Value) -> bool:
    return any(part.data is not None and type(part.data) is not Record for part in parts(value))
