"""The algorithms with which programs search the device's answers and filter its lists."""

from functools import reduce
from typing import NamedTuple

from sycl_lint.analysis.host import memory, operators
from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.lattice import join
from sycl_lint.analysis.host.library.containers import end_of, extended, inside
from sycl_lint.analysis.host.library.invocation import Invocation, models
from sycl_lint.analysis.host.loops import repeat
from sycl_lint.analysis.host.values import (
    UNKNOWN,
    Beyond,
    Pointer,
    Record,
    Sequence,
    Value,
    callable_in,
    combine,
    lists_target,
    mixture,
)
from sycl_lint.ir.types import BOOL, DIFFERENCE, UNKNOWN_TYPE, IntegerType, RecordType, ReferenceType, class_name
from sycl_lint.semantics.standard import Standard, algorithm_name, standard_meaning


class _Items(NamedTuple):
    """A whole known container, given as itself or by its two ends."""

    address: Value
    whole: Value
    sequence: Sequence
    following: int
    """The position of the first operand after it."""

    def at(self, index: int | Beyond) -> Value:
        return inside(self.address, index)


def _items(invocation: Invocation) -> _Items | None:
    first, last = (*(operand.data for operand in invocation.operands[:2]), None, None)[:2]
    if type(first) is Sequence and type(invocation.declared[0]) is ReferenceType:
        return _Items(invocation.given[0], invocation.operands[0], first, 1)
    if type(first) is Pointer and type(last) is Pointer and first.cell is last.cell and first.path[-1:] == (0,):
        address = Value(Pointer(first.cell, first.path[:-1]))
        whole = memory.load(invocation.state, address)
        if type(whole.data) is Sequence and last.path == (*first.path[:-1], end_of(whole.data)):
            return _Items(address, whole, whole.data, 2)
    return None


def _has_projection(invocation: Invocation, position: int) -> bool:
    return any(class_name(each) not in ("identity", "less") for each in invocation.types[position:])


def _tests(invocation: Invocation, items: _Items, position: int) -> list[Value]:
    """The criterion on each element, and last on the rest if there is one."""
    criterion, declared = invocation.operands[position], invocation.types[position]
    is_predicate = "_if" in algorithm_name(invocation.callee) or algorithm_name(invocation.callee).endswith("_of")
    count = len(items.sequence.items)
    indices: list[int | Beyond] = [*range(count), *([] if items.sequence.rest is None else [Beyond(count)])]
    if is_predicate:
        return [operators.convert(invocation.call_back(criterion, [items.at(index)]), BOOL) for index in indices]
    compared = DIFFERENCE if isinstance(declared, IntegerType) else UNKNOWN_TYPE
    values = (operators.convert(memory.load(invocation.state, items.at(index)), compared) for index in indices)
    return [operators.binary("==", value, operators.convert(criterion, compared), compared) for value in values]


@models(Standard.FIND, Standard.COUNT, Standard.ANY_OF, Standard.ALL_OF, Standard.NONE_OF)
def _search(invocation: Invocation) -> Value | None:
    items = _items(invocation)
    if not items or len(invocation.operands) <= items.following or _has_projection(invocation, items.following + 1):
        return None
    meaning, tests = standard_meaning(invocation.callee), _tests(invocation, items, items.following)
    is_negated = meaning is Standard.ALL_OF or algorithm_name(invocation.callee).endswith("_not")
    hits = [None if test.truth is None else test.truth != is_negated for test in tests]
    hits[len(items.sequence.items) :] = [hit and None for hit in hits[len(items.sequence.items) :]]
    first = next((index for index, hit in enumerate(hits) if hit is not False), len(hits))
    is_found = first < len(hits) and hits[first]
    bounds = UNKNOWN if lists_target(items.whole) else items.whole.becomes(None)
    basis = mixture((bounds, *(tests[: first + 1] if is_found and meaning is not Standard.COUNT else tests)))
    if meaning is Standard.FIND:
        return inside(
            items.address, first if is_found else end_of(items.sequence) if first == len(hits) else Beyond(first), basis
        )
    if meaning is Standard.COUNT:
        return basis.becomes(None if None in hits else hits.count(True))
    has_any = True if True in hits else None if None in hits else False
    return basis.becomes(None if has_any is None else int(has_any == (meaning is Standard.ANY_OF)))


def _numbers(items: _Items) -> list[int]:
    numbers = [item.data for item in items.sequence.items if type(item.data) is int]
    return numbers if len(numbers) == len(items.sequence.items) and items.sequence.rest is None else []


@models(Standard.EXTREME_ELEMENT)
def _extreme_element(invocation: Invocation) -> Value | None:
    items = _items(invocation)
    if not items or not (numbers := _numbers(items)) or _has_projection(invocation, items.following):
        return None
    extreme = max(numbers) if algorithm_name(invocation.callee).startswith("max") else min(numbers)
    return inside(items.address, numbers.index(extreme), items.whole)


@models(Standard.SORT)
def _sort(invocation: Invocation) -> Value | None:
    items = _items(invocation)
    order = [class_name(each) for each in invocation.types[items.following :]] if items else []
    if not items or not _numbers(items) or not set(order) <= {"less", "greater", "identity"}:
        return None
    ranked = sorted(zip(_numbers(items), range(len(items.sequence.items)), strict=True), reverse="greater" in order)
    ordered = Sequence(tuple(items.sequence.items[index] for _, index in ranked))
    memory.store(invocation.state, items.address, items.whole.becomes(ordered))
    return UNKNOWN


def _filtered(invocation: Invocation, items: _Items, position: int, keeps: bool) -> Value:
    tests = _tests(invocation, items, position)
    sure: list[Value] = []
    perhaps: list[Value] = []
    for index, test in enumerate(tests):
        is_listed = index < len(items.sequence.items)
        item = items.sequence.items[index] if is_listed else items.sequence.rest or UNKNOWN
        if test.truth is keeps and is_listed and not perhaps:
            sure.append(item)
        elif test.truth is not (not keeps):
            perhaps.append(item.marked(doubts=test.doubts_as_test if test.truth is None else test.doubts))
    return combine(Sequence(tuple(sure), reduce(join, perhaps) if perhaps else None), items.whole, mixture(tests))


@models(Standard.COPY_IF)
def _copy_if(invocation: Invocation) -> Value | None:
    items = _items(invocation)
    if not items or class_name(invocation.types[items.following]) != "back_insert_iterator":
        return None
    state, target = invocation.state, invocation.operands[items.following]
    kept, iterator = _filtered(invocation, items, items.following + 1, True), invocation.types[items.following]
    container = iterator.arguments[0] if isinstance(iterator, RecordType) else None
    assert type(kept.data) is Sequence
    longer = extended(
        memory.load(state, target), kept.data, container if isinstance(container, RecordType) else UNKNOWN_TYPE
    )
    memory.store(state, target, longer.marked(kept.about, kept.doubts))
    return target


@models(Standard.REMOVE_IF, Standard.ERASE_IF)
def _remove_if(invocation: Invocation) -> Value | None:
    """What `remove_if` leaves behind its result is there only to be erased."""
    items = _items(invocation)
    if not items or _has_projection(invocation, items.following + 1):
        return None
    kept = _filtered(invocation, items, items.following, False)
    assert type(kept.data) is Sequence
    memory.store(invocation.state, items.address, kept)
    is_erasing = standard_meaning(invocation.callee) is Standard.ERASE_IF or items.following == 1
    return mixture((kept,)) if is_erasing else inside(items.address, end_of(kept.data))


@models(Standard.FOR_EACH)
def _for_each(invocation: Invocation) -> Value | None:
    items = _items(invocation)
    action = invocation.operands[items.following] if items else UNKNOWN
    if not items or _has_projection(invocation, items.following + 1) or not _is_stateless(action):
        return None
    for index in range(len(items.sequence.items)):
        invocation.call_back(action, [items.at(index)])
    if items.sequence.rest is not None and invocation.state.condition is not False:
        state = invocation.state

        def one_round(path: State) -> None:
            invocation.state = path
            invocation.call_back(action, [items.at(Beyond(len(items.sequence.items)))])

        repeat(state, (), one_round)
        invocation.state = state
    return UNKNOWN


def _is_stateless(action: Value) -> bool:
    """Each call gets a fresh copy of it."""
    function = callable_in(action)
    return (
        type(action.data) is not Record
        or (function is None and bool(action.data.closure))
        or bool(function and function.is_const)
    )


@models(Standard.CALL_ONCE)
def _call_once(invocation: Invocation) -> Value | None:
    """This call or an earlier one has run it."""
    if len(invocation.operands) != 2:
        return None
    invocation.call_back(invocation.operands[1], [])
    return UNKNOWN
