"""Lower bounds of terms, where nothing wraps."""

from collections.abc import Callable
from math import prod

from sycl_lint.analysis.terms.algebra import TERMS, Input, Operation, Valuation, Value
from sycl_lint.ir.arithmetic import COMPARISONS
from sycl_lint.ir.types import IntegerType

_NARROWEST_SIZE = 32
"""In bits. A narrower type may well be meant to wrap."""
_MONOTONIC: dict[str, Callable[[list[int]], int]] = {"+": sum, "*": prod, "min": min, "pick": min, "convert": min}


def least_size(value: Value) -> int:
    """The least that a size is when it is not 0. It is 0 if the code plans for that, as `fits ? n : 0` does."""
    return _Bounds().of_size(value)


def factors(value: Value, levels: int = 4) -> list[Value]:
    """A deeper product stays whole, since repeated squaring has too many."""
    if levels and type(value) is Operation and value.operator == "*" and _is_wide(value):
        return [factor for each in value.operands for factor in factors(each, levels - 1)]
    return [value]


def _is_wide(term: Input | Operation) -> bool:
    return isinstance(term.type, IntegerType) and term.type.bits >= _NARROWEST_SIZE


def _parts(term: Operation) -> tuple[Value, ...]:
    return term.operands[term.operator == "pick" :]


class _Bounds:
    def __init__(self) -> None:
        self._of_sizes: dict[Value, int] = {}
        self._of_any: dict[Value, int | None] = {}

    def of_size(self, value: Value) -> int:
        if not isinstance(value, TERMS):
            return value if type(value) is int and value > 0 else 0
        if value not in self._of_sizes:
            self._of_sizes[value] = self._of_size(value)
        return self._of_sizes[value]

    def _of_size(self, term: Input | Operation) -> int:
        if not _is_wide(term) or (type(term) is Operation and term.operator in COMPARISONS):
            return 0
        if type(term) is Operation and term.operator in _MONOTONIC and term.operator != "+":
            return _MONOTONIC[term.operator]([*map(self.of_size, _parts(term))])
        # A quotient that rounds down is 0 for small inputs, and may count how many fit.
        smallest = Valuation(dict.fromkeys(term.inputs, 1), {}).integer(term) or 0
        is_count = smallest > 0 and not any(each.is_from_device for each in term.inputs)
        return max(int(is_count), self._whatever_the_inputs(term) or 0)

    def _whatever_the_inputs(self, value: Value) -> int | None:
        """None if it may be negative."""
        if type(value) is Input:
            return None if value.type.low else 0
        if type(value) is not Operation:
            return value if type(value) is int and value >= 0 else None
        if value not in self._of_any:
            bounds = [*map(self._whatever_the_inputs, _parts(value))] if _is_wide(value) else [None]
            sure, divisor, found = [each for each in bounds if each is not None], value.operands[-1], None
            if value.operator == "max":
                found = max(sure, default=None)
            elif len(sure) == len(bounds) and value.operator in _MONOTONIC:
                found = _MONOTONIC[value.operator](sure)
            elif len(sure) == len(bounds) and value.operator == "/":
                found = sure[0] // divisor if type(divisor) is int and divisor else 0
            self._of_any[value] = found
        return self._of_any[value]
