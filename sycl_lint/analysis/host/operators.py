"""C++'s operators and conversions on partly known values."""

from dataclasses import replace
from functools import reduce
from operator import or_

from sycl_lint.analysis.doubts import NOT_FOLLOWED, NOT_IN_TABLES, doubted, properties_of
from sycl_lint.analysis.host.lattice import as_interval, lowest_index
from sycl_lint.analysis.host.values import (
    UNKNOWN,
    Beyond,
    Choices,
    Datum,
    Interval,
    Pointer,
    Real,
    Scalar,
    Value,
    combine,
    from_options,
)
from sycl_lint.ir.arithmetic import ARITHMETIC, COMPARISONS, compute, compute_real, rounded
from sycl_lint.ir.types import BOOL, DIFFERENCE, SIZE, FloatType, IntegerType, Type
from sycl_lint.ir.variables import Storage, Variable
from sycl_lint.semantics import properties

_EQUALITIES = ("==", "!=")
_STATUSES = (0, -1)
_FLOORS = range(1 << 14, 1 << 31)
"""A smaller one exhausts no local memory, and a larger one may be a negative number."""


def convert(value: Value, to: Type) -> Value:
    """Between numbers. A value of any other kind passes, unless it is tested for its truth."""
    data = value.data
    if value.doubts and to is BOOL:
        value = _as_status(value)
    if data is None:
        return value
    if type(to) is FloatType:
        number = data.number if type(data) is Real else data if type(data) is int and abs(data) < 1 << 53 else None
        return value.becomes(_real(None if number is None else rounded(number, to)))
    if type(to) is not IntegerType:
        return value
    if type(data) is int:
        return value if to.low <= data <= to.high else value.becomes(to.convert(data))
    if to.bits == 1:
        truth = value.truth
        undecided = Choices(frozenset((0, 1))) if type(data) is Choices else None
        return value.becomes(undecided if truth is None else int(truth))
    if type(data) is Real:
        return value.becomes(int(data.number) if to.low <= int(data.number) <= to.high else None)
    if type(data) is Interval:
        if to.low <= data.low and data.high <= to.high:
            return value
        keeps_peak = data.peak is not None and to.low <= data.peak <= to.high
        if keeps_peak:
            return value.becomes(Interval(to.low, to.high, data.peak))
        return value._replace(data=None, about=0) if _is_left_to_run_time(value) else value.becomes(None)
    return value.becomes(from_options(map(to.convert, value.numbers)))


def _is_left_to_run_time(value: Value) -> bool:
    """The kind of device gave it bounds and no more, as a filter does to the number of devices."""
    return type(value.data) is Interval and value.about == properties.ANY and not value.doubts


def _as_status(value: Value) -> Value:
    """Whether a call has worked does not tell one device from another."""
    return value._replace(doubts=frozenset(doubt for doubt in value.doubts if not doubt.may_be_status))


def _real(number: float | None) -> Real | None:
    return None if number is None else Real(number)


def unary(name: str, operand: Value, result: Type) -> Value:
    if operand.data is None:
        return operand
    if name == "!":
        truth = convert(operand, BOOL)
        return truth.becomes(1 - truth.data) if type(truth.data) is int else truth
    if type(operand.data) is Real:
        return operand.becomes(Real(-operand.data.number))
    if name == "-":
        return binary("-", Value(0), operand, result)
    return binary("^", operand, Value(result.convert(-1)), result) if type(result) is IntegerType else UNKNOWN


def binary(name: str, left: Value, right: Value, operands: Type) -> Value:
    first, second = left.data, right.data
    if (left.doubts or right.doubts) and name in COMPARISONS and (first in _STATUSES or second in _STATUSES):
        left, right = _as_status(left), _as_status(right)
    if type(first) is int and type(second) is int and type(operands) is IntegerType:
        return combine(compute(name, first, second, operands), left, right)
    result = combine(_binary_data(name, left, right, operands), left, right)
    if not result.about and not result.doubts:
        return result
    if name == "*" and any(side.data == 0 and not side.depends_on_device for side in (left, right)):
        return left if left.data == 0 and not left.depends_on_device else right
    if name == "min" and type(result.data) is int:
        for number, other in ((left, right), (right, left)):
            is_bound = type(other.data) is Interval and all(each.reason == NOT_IN_TABLES for each in other.doubts)
            if number.data == result.data and is_bound:
                return number.marked(other.about | properties_of(other.doubts))  # no answer can lower it
    if name in COMPARISONS:
        if result.data is None and not result.doubts:
            about = (0 if _is_left_to_run_time(side) else side.about for side in (left, right))
            return result._replace(about=reduce(or_, about))
        if type(result.data) is not Choices:
            return result
        # The device is compared with something that run time chooses; which choices pass is not tracked.
        asked = (right.about & ~left.about if type(first) is Choices else 0) | (
            left.about & ~right.about if type(second) is Choices else 0
        )
        return result.marked(doubts=doubted(asked, NOT_FOLLOWED))
    if result.data is None and any(side.data is None and not side.depends_on_device for side in (left, right)):
        # A size that is worked out from run-time data and the kind of device no longer tells the kind.
        doubts = frozenset(doubt for doubt in result.doubts if doubt.properties != properties.ANY)
        is_size = name not in "&|^"
        return (
            Value(None, 0 if result.about == properties.ANY else result.about, doubts, result.sources)
            if is_size
            else result
        )
    return result


def _binary_data(name: str, left: Value, right: Value, operands: Type) -> Datum:
    first, second = left.data, right.data
    if type(first) is Real and type(second) is Real and type(operands) is FloatType:
        if name in COMPARISONS:
            return int(COMPARISONS[name](first.number, second.number))
        return _real(compute_real(name, first.number, second.number, operands))
    if type(operands) is not IntegerType:
        return _compare_identities(name, left, right)
    if (lefts := left.numbers) and (rights := right.numbers):
        results = [compute(name, one, other, operands) for one in lefts for other in rights]
        return from_options(result for result in results if result is not None) if None not in results else None
    if name in "&*" and 0 in (first, second):
        return 0
    one, other = as_interval(left), as_interval(right)
    if name in ("+", "max") and operands is SIZE and (floor := _floor(name, left, right)):
        whole = Interval(operands.low, operands.high)
        bounds = _on_intervals(name, one, other, operands) if one and other else None
        return bounds if type(bounds) is int else replace(bounds if type(bounds) is Interval else whole, floor=floor)
    if one is None and other is None:
        return None
    if name == "min" and any(side.data is None and side.depends_on_device for side in (left, right)):
        one, other = (
            side and Interval(side.low, side.high) for side in (one, other)
        )  # the device may give a lower cap
    whole = Interval(operands.low, operands.high)
    if name in COMPARISONS:
        return _compare_intervals(name, one or whole, other or whole)
    return _on_intervals(name, one or whole, other or whole, operands) if (one and other) or name == "min" else None


def _floor(name: str, left: Value, right: Value) -> int | None:
    floors = [
        side.data.floor or 0 if type(side.data) is Interval else 0 if side.doubts else min(side.numbers, default=0)
        for side in (left, right)
    ]
    floor = sum(floors) if name == "+" else max(floors)
    return floor if floor in _FLOORS else None


def _compare_intervals(name: str, one: Interval, other: Interval) -> int | None:
    if name in _EQUALITIES:
        return int(name == "!=") if one.high < other.low or other.high < one.low else None
    outcomes = {COMPARISONS[name](one.low, other.high), COMPARISONS[name](one.high, other.low)}
    return int(outcomes.pop()) if len(outcomes) == 1 else None


def _on_intervals(name: str, one: Interval, other: Interval, operands: IntegerType) -> Datum:
    is_monotonic = name in ("+", "-", "*", "min", "max") or (name == "/" and other.low > 0)
    if not is_monotonic:
        return None
    operation = ARITHMETIC[name]
    corners = [operation(a, b) for a in (one.low, one.high) for b in (other.low, other.high)]
    low, high, peak = min(corners), max(corners), _peak(name, one, other)
    if low == high:
        return low if operands.low <= low <= operands.high else None
    if low < operands.low or high > operands.high:
        is_kept = peak is not None and operands.low <= peak <= operands.high
        return Interval(operands.low, operands.high, peak) if is_kept else None
    return Interval(low, high, peak)


def _peak(name: str, one: Interval, other: Interval) -> int | None:
    """Only a constant is sure to be there when the other operand is at its peak."""
    if name == "min":
        caps = (
            side.peak for side, rest in ((one, other), (other, one)) if side.peak is not None and side.peak <= rest.high
        )
        return min(caps, default=None)
    if one.peak is None or other.peak is None:
        return None
    is_scaled = other.low == other.high > 0 or (name in ("+", "*", "max") and one.low == one.high > 0)
    return ARITHMETIC[name](one.peak, other.peak) if is_scaled else None


def _compare_identities(name: str, left: Value, right: Value) -> Datum:
    """Of pointers, texts and functions."""
    first, second = left.data, right.data
    if type(first) is Pointer and type(second) is Pointer:
        return _compare_pointers(name, first, second)
    if name not in _EQUALITIES:
        return None
    if (lefts := left.options) and (rights := right.options):
        return from_options(int((one == other) == (name == "==")) for one in lefts for other in rights)
    is_against_null = (first == 0 and right.truth) or (second == 0 and left.truth)
    return int(name == "!=") if is_against_null else None


def _compare_pointers(name: str, first: Pointer, second: Pointer) -> int | None:
    if first.cell is not second.cell or first.cell.storage is Storage.MEMBER or first.path[:-1] != second.path[:-1]:
        return None
    if any(type(key) is Beyond for key in first.path[:-1]) or len(first.path) != len(second.path):
        return None
    one, other = (first.path[-1], second.path[-1]) if first.path else (0, 0)
    if isinstance(one, Variable) or isinstance(other, Variable):
        return compute(name, 0, 0, DIFFERENCE) if one is other else None
    if isinstance(one, int) and isinstance(other, int):
        return compute(name, one, other, DIFFERENCE)
    left, right = (Interval(lowest_index(i), i if isinstance(i, int) else DIFFERENCE.high) for i in (one, other))
    return _compare_intervals(name, left, right) if name in COMPARISONS else None


def moved(pointer: Pointer, count: Value) -> Pointer | None:
    """None if it is not known to point into an array."""
    last = pointer.path[-1] if pointer.path else None
    if count.data == 0:
        return pointer
    if not isinstance(last, int | Beyond):
        return None
    steps = as_interval(count)
    if type(last) is int and type(count.data) is int and 0 <= last + count.data <= DIFFERENCE.high:
        return Pointer(pointer.cell, (*pointer.path[:-1], last + count.data))
    is_forward = steps and steps.high <= DIFFERENCE.high
    start = max(0, lowest_index(last) + steps.low) if steps and is_forward else 0
    return Pointer(pointer.cell, (*pointer.path[:-1], Beyond(start)))


def narrowed(value: Value, comparison: str, bound: Value, operands: IntegerType) -> Value:
    """What is left of an integer once `value <comparison> bound` is known to hold."""
    if numbers := value.numbers:
        kept: list[Scalar] = [n for n in numbers if binary(comparison, Value(n), bound, operands).truth is not False]
        return value.becomes(from_options(kept)) if kept else value
    limit = as_interval(bound)
    if limit is None or not (value.data is None or type(value.data) is Interval):
        return value
    # What an answer of the device was mixed into stays in doubt, though its value is now known.
    value = Value(value.data, 0, value.doubts_as_test, value.sources, value.provenance)
    if comparison == "==" and bound.numbers:
        return value.becomes(bound.data).marked(bound.about)
    if comparison == "!=" and operands.bits == 1 and type(bound.data) is int:
        return value.becomes(1 - bound.data)
    own = as_interval(value) or Interval(operands.low, operands.high)
    low, high = own.low, own.high
    if comparison in ("<", "<=", "=="):
        high = min(high, limit.high - (comparison == "<"))
    if comparison in (">", ">=", "==") and value.data is not None:
        low = max(low, limit.low + (comparison == ">"))
    if (low, high) == (own.low, own.high) or low > high:
        return value
    return value.becomes(Interval(low, high, own.peak if own.peak is not None and low <= own.peak <= high else None))
