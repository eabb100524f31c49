"""C++'s operators on partly known values."""

import operator
from collections.abc import Callable

from sycl_lint.semantics import properties
from sycl_lint.reach.values import (
    AtMost,
    Choices,
    Items,
    Position,
    Scalar,
    Value,
    combine,
    from_options,
    integer_options,
)

_WIDEST_SHIFT = 64


def _divide(left: int, right: int) -> int:
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
NEGATED = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda left, right: left - right * _divide(left, right),
    "<<": lambda left, right: left << min(right, _WIDEST_SHIFT),
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "min": min,
    "max": max,
}


def compute(name: str, left: Scalar, right: Scalar) -> int | None:
    if isinstance(left, str) or isinstance(right, str):
        is_decidable = name in ("==", "!=") and type(left) is type(right)
        return int((left == right) == (name == "==")) if is_decidable else None
    function = COMPARISONS.get(name) or ARITHMETIC.get(name)
    try:
        result = int(function(left, right)) if function else None
    except (ZeroDivisionError, ValueError):
        return None
    return result if result is not None and result.bit_length() <= _WIDEST_SHIFT else None


def binary(name: str, left: Value, right: Value) -> Value:
    first, second = left.data, right.data
    if isinstance(first, int) and isinstance(second, int):
        return combine(compute(name, first, second), left, right)
    result = combine(_binary_data(name, left, right), left, right)
    if result.data is None and name not in COMPARISONS and concerns.ANY in (result.about, result.doubt):
        # A size that is worked out from run-time data and the kind of device no longer tells the kind.
        return result._replace(about=0, doubt=0) if _is_plain_input(left) or _is_plain_input(right) else result
    if isinstance(result.data, Choices) and name in COMPARISONS:
        # The device is compared with something that run time chooses; which choices pass is not tracked.
        pairs = ((left, right), (right, left))
        return result.marked(doubt=sum(b.about & ~a.about for a, b in pairs if isinstance(a.data, Choices)))
    return result


def _is_plain_input(value: Value) -> bool:
    return value.data is None and not value.about | value.doubt


def _binary_data(name: str, left: Value, right: Value) -> object:
    first, second = left.data, right.data
    if isinstance(first, Position):
        if isinstance(second, Position):
            return compute(name, first.index, second.index)
        moved = compute(name, first.index, second) if isinstance(second, int) and name in "+-" else None
        if moved is not None:
            return Position(first.items, moved, first.variable)
        return int(name == "!=") if second == 0 and name in ("==", "!=") else None
    if isinstance(first, Items) or isinstance(second, Items):
        return _elementwise(name, left, right)
    if (lefts := left.options) and (rights := right.options):
        results = [compute(name, one, other) for one in lefts for other in rights]
        return from_options(result for result in results if result is not None) if None not in results else None
    if name == "min":
        return _smaller(left, right)
    if isinstance(first, AtMost) and isinstance(second, int) and first.limit <= second - (name in ("<", ">=")):
        return {"<": 1, "<=": 1, ">": 0, ">=": 0, "max": second}.get(name)
    if name == "max" and isinstance(first, AtMost) != isinstance(second, AtMost) and (left.options or right.options):
        bound, floor = (first, second) if isinstance(first, AtMost) else (second, first)
        return bound if isinstance(bound, AtMost) and isinstance(floor, int) and floor <= bound.limit else None
    return (first if second == 1 else second if first == 1 else None) if name == "*" else None


def _elementwise(name: str, left: Value, right: Value) -> object:
    first, second = left.data, right.data
    if isinstance(first, Items) and isinstance(second, Items):
        if name in ("==", "!="):
            sides = [[value.data for value in items.values] for items in (first, second)]
            is_known = all(isinstance(item, int | str) for side in sides for item in side)
            return int((sides[0] == sides[1]) == (name == "==")) if is_known else None
        if len(first.values) != len(second.values):
            return None
    count = max(len(side.values) for side in (first, second) if isinstance(side, Items))
    lefts, rights = (side.data.values if isinstance(side.data, Items) else (side,) * count for side in (left, right))
    if name in COMPARISONS:
        return binary(name, lefts[0], rights[0]).data if count == 1 else None
    return Items(tuple(binary(name, one, other) for one, other in zip(lefts, rights, strict=True)))


def _smaller(left: Value, right: Value) -> object:
    bounds = []
    for value in (left, right):
        if isinstance(value.data, AtMost):
            bounds.append(value.data)
        elif numbers := integer_options(value):
            bounds.append(AtMost(max(numbers), True))
        elif value.about | value.doubt:
            return None  # the device may supply a lower cap
    return min(bounds, key=lambda bound: (bound.limit, bound.is_cap), default=None)


def unary(name: str, operand: Value) -> Value:
    held = operand.data
    if name == "*" and isinstance(held, Position):
        return element(operand.becomes(held.items), Value(held.index))
    if name in ("*", "&", "+"):
        return operand  # a pointer stands for what it points to
    if name == "!":
        truth = operand.truth
        undecided = Choices(frozenset((0, 1))) if isinstance(held, Choices) else None
        return operand.becomes(undecided if truth is None else int(not truth))
    numbers = integer_options(operand) if name in "-~" else []
    return operand.becomes(from_options(-number if name == "-" else ~number for number in numbers))


def element(container: Value, index: Value) -> Value:
    held = container.data
    if isinstance(held, Items) and isinstance(index.data, int) and 0 <= index.data < len(held.values):
        chosen = held.values[index.data]
        return chosen.marked(container.about | index.about, container.doubt | index.doubt, container.varies)
    return combine(None, container, index)


def narrowed(value: Value, comparison: str, other: Scalar) -> Value:
    """What is left of a value once `value <comparison> other` is known to hold."""
    if options := value.options:
        return value.becomes(from_options(option for option in options if compute(comparison, option, other) != 0))
    if value.data is not None and not isinstance(value.data, AtMost):
        return value
    if comparison == "==":
        return value.becomes(other)
    if comparison in ("<", "<=") and isinstance(other, int):
        return value.becomes(AtMost(other - (comparison == "<"), False))
    return value
