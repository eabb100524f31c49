"""The standard algorithms, over ranges of pointers. Each work-item goes over its own range."""

from functools import partial

from sycl_lint.analysis.executor import arithmetic, merging
from sycl_lint.analysis.executor.branches import fork
from sycl_lint.analysis.executor.library.invocation import Invocation, models
from sycl_lint.analysis.executor.library.operations import Operation, assign, operation, operator, read, write
from sycl_lint.analysis.executor.library.stretches import (
    Place,
    Rounds,
    Stretch,
    between,
    elements_in,
    place_of,
    pointee,
    temporary,
)
from sycl_lint.analysis.executor.numbers import Scalar
from sycl_lint.analysis.executor.objects import Datum
from sycl_lint.ir.types import BOOL, DIFFERENCE
from sycl_lint.semantics.device_library import Algorithm


def _first_range(invocation: Invocation) -> Stretch | None:
    """The forms that end in `_n` have a count in place of an end."""
    if invocation.callee.owner:
        return elements_in(invocation.machine, place_of(invocation, 0))
    if not invocation.callee.name.endswith("_n"):
        return between(invocation, 0)
    first = pointee(invocation, 0)
    return first and Stretch(first, invocation.number(1))


@models(Algorithm.FILL)
def _fill(invocation: Invocation) -> Datum | None:
    machine, whole = invocation.machine, _first_range(invocation)
    if whole is None:
        return None
    value = read(invocation, place_of(invocation, len(invocation.given) - 1), whole.first.type)
    for index in Rounds(invocation, whole.length, whole.first):
        write(invocation, whole.first.after(machine, index), value)
    return whole.first.after(machine, whole.length).address


@models(Algorithm.IOTA)
def _iota(invocation: Invocation) -> Datum | None:
    machine, whole, add = invocation.machine, between(invocation, 0), operator(invocation, "+", invocation.type(2))
    if whole is None or add is None:
        return None
    start = place_of(invocation, 2)
    for index in Rounds(invocation, whole.length, whole.first):
        assign(invocation, whole.first.after(machine, index), add(start, temporary(machine, index, DIFFERENCE)))
    return 0


@models(Algorithm.COPY)
def _copy(invocation: Invocation) -> Datum | None:
    machine, source, to = invocation.machine, _first_range(invocation), pointee(invocation, 2)
    if source is None or to is None:
        return None
    for index in Rounds(invocation, source.length, to):
        assign(invocation, to.after(machine, index), source.first.after(machine, index))
    return to.after(machine, source.length).address


@models(Algorithm.TRANSFORM)
def _transform(invocation: Invocation) -> Datum | None:
    machine, source, last = invocation.machine, between(invocation, 0), len(invocation.given) - 1
    *others, to = [pointee(invocation, at) for at in range(2, last)]
    change = source and operation(invocation, last, source.first.type)
    if source is None or change is None or to is None or None in others:
        return None
    for index in Rounds(invocation, source.length, to):
        given = (each.after(machine, index) for each in (source.first, *others) if each)
        assign(invocation, to.after(machine, index), change(*given))
    return to.after(machine, source.length).address


@models(Algorithm.FOR_EACH)
def _for_each(invocation: Invocation) -> Datum | None:
    machine, whole = invocation.machine, _first_range(invocation)
    visit = whole and operation(invocation, 2, whole.first.type)
    if whole is None or visit is None:
        return None
    for index in Rounds(invocation, whole.length, whole.first):
        visit(whole.first.after(machine, index))
    is_counted = invocation.callee.name.endswith("_n")
    return whole.first.after(machine, whole.length).address if is_counted else invocation.operand(2)


@models(Algorithm.REVERSE)
def _reverse(invocation: Invocation) -> Datum | None:
    machine, whole = invocation.machine, between(invocation, 0)
    if whole is None:
        return None
    last = whole.first.after(machine, whole.length).after(machine, -1)
    for index in Rounds(invocation, arithmetic.binary("/", whole.length, 2, DIFFERENCE), whole.first):
        low, high = whole.first.after(machine, index), last.after(machine, arithmetic.unary("-", index, DIFFERENCE))
        kept = read(invocation, low)
        assign(invocation, low, high)
        write(invocation, high, kept)
    return 0


@models(Algorithm.ACCUMULATE)
def _accumulate(invocation: Invocation) -> Datum | None:
    machine, whole, result = invocation.machine, between(invocation, 0), invocation.result_type
    add = operation(invocation, 3, result, "+")
    if whole is None or add is None:
        return None
    total = temporary(machine, invocation.operand(2) if len(invocation.given) > 2 else 0, result)
    for index in Rounds(invocation, whole.length, total):
        assign(invocation, total, add(total, whole.first.after(machine, index)))
    return read(invocation, total)


@models(Algorithm.INNER_PRODUCT)
def _inner_product(invocation: Invocation) -> Datum | None:
    machine, result = invocation.machine, invocation.result_type
    left, right = between(invocation, 0), pointee(invocation, 2)
    add, multiply = operation(invocation, 4, result, "+"), operation(invocation, 5, result, "*")
    if left is None or right is None or add is None or multiply is None:
        return None
    total = place_of(invocation, 3)
    for index in Rounds(invocation, left.length, total):
        assign(invocation, total, add(total, multiply(left.first.after(machine, index), right.after(machine, index))))
    return read(invocation, total)


@models(Algorithm.EXTREME_ELEMENT)
def _extreme_element(invocation: Invocation) -> Datum | None:
    """It keeps a copy of the best so far, since data decides where that is."""
    machine, whole = invocation.machine, between(invocation, 0)
    is_less = whole and operation(invocation, 2, whole.first.type, "<")
    if whole is None or is_less is None:
        return None
    best, position = temporary(machine, None, whole.first.type), temporary(machine, 0, DIFFERENCE)

    def keep(element: Place, index: Scalar) -> None:
        assign(invocation, best, element)
        write(invocation, position, index)

    for index in Rounds(invocation, whole.length, position):
        element = temporary(machine, read(invocation, whole.first.after(machine, index)), best.type)
        pair = (element, best) if invocation.callee.name.startswith("min") else (best, element)
        is_better = read(invocation, is_less(*pair), BOOL) if index else 1
        fork(machine, is_better, invocation.origin, partial(keep, element, index), None)
    return whole.first.after(machine, merging.as_scalar(machine, read(invocation, position))).address


def _test_of(invocation: Invocation, whole: Stretch | None) -> Operation | None:
    if whole is None or invocation.callee.name not in ("find", "count"):
        return whole and operation(invocation, 2, whole.first.type)
    is_equal = operator(invocation, "==", whole.first.type)
    return is_equal and partial(is_equal, place_of(invocation, 2))


@models(Algorithm.COUNT)
def _count(invocation: Invocation) -> Datum | None:
    machine, whole, add = invocation.machine, between(invocation, 0), operator(invocation, "+", DIFFERENCE)
    test = _test_of(invocation, whole)
    if whole is None or test is None or add is None:
        return None
    total = temporary(machine, 0, DIFFERENCE)
    for index in Rounds(invocation, whole.length, total):
        passes = temporary(machine, read(invocation, test(whole.first.after(machine, index)), BOOL), BOOL)
        assign(invocation, total, add(total, passes))
    return read(invocation, total)


@models(Algorithm.FIND)
def _find(invocation: Invocation) -> Datum | None:
    """It reads no further than the first element that decides."""
    machine, whole, name = invocation.machine, between(invocation, 0), invocation.callee.name
    test = _test_of(invocation, whole)
    if whole is None or test is None:
        return None
    position = temporary(machine, whole.length, DIFFERENCE)

    def is_missing() -> Scalar:
        return arithmetic.binary("==", merging.as_scalar(machine, read(invocation, position)), whole.length, DIFFERENCE)

    def look_at(index: Scalar) -> None:
        passes, found = (
            read(invocation, test(whole.first.after(machine, index)), BOOL),
            partial(write, invocation, position, index),
        )
        fork(
            machine, passes, invocation.origin, *((None, found) if name in ("all_of", "find_if_not") else (found, None))
        )

    for index in Rounds(invocation, whole.length, position):
        fork(machine, is_missing(), invocation.origin, partial(look_at, index), None)
    if name.startswith("find"):
        return whole.first.after(machine, merging.as_scalar(machine, read(invocation, position))).address
    return arithmetic.unary("!", is_missing(), BOOL) if name == "any_of" else is_missing()
