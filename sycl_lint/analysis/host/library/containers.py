"""Vectors, arrays, sets and optionals, as sequences. An iterator is a pointer into one."""

from functools import reduce

from sycl_lint.analysis.host import memory, operators
from sycl_lint.analysis.host.callables import bound
from sycl_lint.analysis.host.calls import construct_with
from sycl_lint.analysis.host.lattice import join, lowest_index
from sycl_lint.analysis.host.library.invocation import Invocation, models
from sycl_lint.analysis.host.routes import either
from sycl_lint.analysis.host.values import (
    ANY_INDEX,
    UNKNOWN,
    Beyond,
    Handle,
    Interval,
    Key,
    Pointer,
    Record,
    Sequence,
    Value,
    combine,
    elements,
    lists_target,
    mixture,
)
from sycl_lint.analysis.limits import LONGEST_SEQUENCE
from sycl_lint.ir.types import SIZE, IntegerType, RecordType, Type, class_name
from sycl_lint.semantics import standard
from sycl_lint.semantics.runtime import holds_device
from sycl_lint.semantics.standard import Standard


def inside(address: Value, key: Key, *causes: Value) -> Value:
    """The address of an element."""
    marks = mixture((address, *causes))
    return Value(address.data.to(key) if type(address.data) is Pointer else None, marks.about, marks.doubts)


def end_of(sequence: Sequence) -> int | Beyond:
    return len(sequence.items) if sequence.rest is None else Beyond(len(sequence.items))


def as_element(value: Value, container: Type) -> Value:
    element = standard.element_type(container)
    return operators.convert(value, element) if isinstance(element, Type) else value


def extended(whole: Value, more: Sequence, container: Type) -> Value:
    held = whole.data
    if type(held) is not Sequence:
        return mixture((whole, Value(more)))
    if held.rest is not None or len(held.items) >= LONGEST_SEQUENCE:
        others = (*elements(held)[len(held.items) :], *elements(more))
        return whole.becomes(Sequence(held.items, reduce(join, others) if others else None))
    items = (*held.items, *more.items)
    if standard.is_set(container):
        numbers = {item.data: item for item in items if type(item.data) is int}
        if more.rest is not None or not all(type(item.data) is int for item in items):
            return whole.becomes(Sequence((), reduce(join, (*items, *elements(more)))))
        items = tuple(numbers[number] for number in sorted(numbers))
    return whole.becomes(Sequence(items, more.rest))


def _sequence(invocation: Invocation) -> Sequence | None:
    data = invocation.operands[0].data if invocation.operands else None
    return data if type(data) is Sequence else None


def _is_array(invocation: Invocation) -> bool:
    """It is no object of the user's that has a standard container as its base."""
    return bool(invocation.operands) and type(invocation.operands[0].data) is not Record


@models(Standard.MAKE_SEQUENCE)
def _make(invocation: Invocation) -> Value | None:
    built, operands, empty = invocation.result_type, invocation.operands, Value(Sequence(()))
    if not operands:
        return empty
    first, last = operands[0].data, operands[1].data if len(operands) > 1 else None
    if type(first) is Sequence:
        items = tuple(as_element(item, built) for item in first.items)
        return extended(operands[0].becomes(Sequence(())), Sequence(items, first.rest), built)
    if type(first) is Pointer and type(last) is Pointer and first.path[-1:] == (0,) and first.cell is last.cell:
        source = memory.load(invocation.state, Value(Pointer(first.cell, first.path[:-1])))
        if type(source.data) is Sequence and last.path == (*first.path[:-1], end_of(source.data)):
            items = tuple(as_element(item, built) for item in source.data.items)
            return extended(source.becomes(Sequence(())), Sequence(items, source.data.rest), built)
    return None


@models(Standard.MAKE_OPTIONAL)
def _make_optional(invocation: Invocation) -> Value | None:
    classes = [class_name(each) for each in invocation.types]
    if classes in ([], ["nullopt_t"]):
        return Value(Sequence(()))
    if len(classes) != 1 or classes[0] in ("optional", "in_place_t"):
        return None
    return Value(Sequence((as_element(invocation.operands[0], invocation.result_type),)))


@models(Standard.BEGIN, Standard.FRONT)
def _begin(invocation: Invocation) -> Value | None:
    return inside(invocation.given[0], 0) if _is_array(invocation) else None


@models(Standard.END, Standard.BACK)
def _end(invocation: Invocation) -> Value | None:
    if not _is_array(invocation):
        return None
    sequence, whole = _sequence(invocation), invocation.operands[0]
    if sequence is None:
        return inside(invocation.given[0], ANY_INDEX)
    if standard.standard_meaning(invocation.callee) is Standard.END:
        return inside(invocation.given[0], end_of(sequence), UNKNOWN if lists_target(whole) else whole.becomes(None))
    last = max(len(sequence.items) - 1, 0)
    return inside(invocation.given[0], last if sequence.rest is None else Beyond(last))


@models(Standard.AT)
def _at(invocation: Invocation) -> Value | None:
    if not _is_array(invocation):
        return None
    sequence, index, state = _sequence(invocation), invocation.operands[1], invocation.state
    is_past_end = sequence and sequence.rest is None and type(index.data) is int and index.data >= len(sequence.items)
    if is_past_end and invocation.callee.name == "at" and not invocation.operands[0].doubts:
        state.frame.thrown, state.condition = either(state.frame.thrown, state.condition), False
    # The order of a machine's devices is not known, so any of them may be the target.
    is_listing = sequence is not None and sequence.rest is not None and type(sequence.rest.data) is Handle
    return inside(invocation.given[0], index.data if type(index.data) is int and not is_listing else ANY_INDEX, index)


@models(Standard.LOOK_UP)
def _look_up(invocation: Invocation) -> Value:
    if isinstance(invocation.result_type, IntegerType) and invocation.result_type is invocation.node.type:
        return mixture(invocation.operands)
    return inside(invocation.given[0], ANY_INDEX, *invocation.operands)


def length(whole: Value) -> Value:
    held = whole.data
    if type(held) is not Sequence:
        return mixture((whole,))
    return whole.becomes(len(held.items) if held.rest is None else Interval(len(held.items), SIZE.high))


@models(Standard.SIZE)
def _size(invocation: Invocation) -> Value | None:
    return length(invocation.operands[0]) if _is_array(invocation) else None


@models(Standard.EMPTY, Standard.HAS_VALUE)
def _empty(invocation: Invocation) -> Value | None:
    comparison = "==" if standard.standard_meaning(invocation.callee) is Standard.EMPTY else "!="
    return (
        operators.binary(comparison, length(invocation.operands[0]), Value(0), SIZE) if _is_array(invocation) else None
    )


@models(Standard.VALUE_OR)
def _value_or(invocation: Invocation) -> Value | None:
    sequence, (whole, other) = _sequence(invocation), invocation.operands
    if sequence is None:
        return None
    fallback = operators.convert(other, invocation.result_type)
    chosen = sequence.items[0] if sequence.items else reduce(join, elements(sequence), fallback)
    return chosen.marked(whole.about, whole.doubts)


def _emplaced(invocation: Invocation) -> Value | None:
    """The object that a constructor of the user's makes from a device. Any other is not worth following."""
    state, built = invocation.state, standard.element_type(invocation.types[0])
    constructor = next((each for each in invocation.callee.callbacks if each.record is built), None)
    if not isinstance(built, RecordType) or not constructor or not any(map(holds_device, invocation.types[1:])):
        return None
    address = memory.declare(state, state.frame.machine.cell((invocation.node, "element"), built), UNKNOWN)
    addresses = list(map(invocation.address_of, range(1, len(invocation.given))))
    construct_with(state, constructor, address, bound(state, constructor, addresses), invocation.origin)
    return memory.load(state, address)


@models(Standard.APPEND)
def _append(invocation: Invocation) -> Value | None:
    container, address, item = invocation.types[0], invocation.given[0], _emplaced(invocation)
    if item is None:
        if len(invocation.operands) != 2 or invocation.callee.callbacks or _sequence(invocation) is None:
            return None
        item = invocation.operands[1]
    if invocation.state.condition is False:
        return UNKNOWN
    whole = memory.load(invocation.state, address)
    memory.escape(invocation.state, item)
    memory.store(invocation.state, address, extended(whole, Sequence((as_element(item, container),)), container))
    return inside(address, ANY_INDEX)


@models(Standard.CLEAR)
def _clear(invocation: Invocation) -> Value | None:
    if not _is_array(invocation):
        return None
    memory.store(invocation.state, invocation.given[0], Value(Sequence(())))
    return UNKNOWN


@models(Standard.ERASE)
def _erase(invocation: Invocation) -> Value | None:
    sequence, (whole, *positions) = _sequence(invocation), invocation.operands
    keys = [each.data.path[-1] for each in positions if type(each.data) is Pointer and each.data.path]
    if sequence is None or len(keys) != len(positions) or not isinstance(keys[0], int | Beyond):
        return None
    start, stop = lowest_index(keys[0]), keys[0] + 1 if len(keys) == 1 and type(keys[0]) is int else keys[-1]
    if type(keys[0]) is int and type(stop) is int:
        kept = Sequence(sequence.items[:start] + sequence.items[stop:], sequence.rest)
    else:
        others = elements(sequence)[min(start, len(sequence.items)) :]
        kept = Sequence(sequence.items[:start], reduce(join, others) if others else None)
    memory.store(invocation.state, invocation.given[0], combine(kept, whole, mixture(positions)))
    return positions[0]


@models(Standard.BACK_INSERTER)
def _back_inserter(invocation: Invocation) -> Value:
    return invocation.given[0]
