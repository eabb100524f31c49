"""Carries an overflow through the arithmetic of an index, as the difference from what wider types would give.

Sums, products and conversions keep it, and may undo it. Masks, remainders, right shifts and tests end it, since code
that means to wrap goes on with one of those.
"""

import operator
from collections.abc import Callable

import numpy as np

from sycl_lint.analysis.executor.numbers import Bits, Number, Scalar, Wrap, as_number, with_wrap, wrap_of, wrapped
from sycl_lint.ir.types import INT, SIZE, IntegerType

_LARGE = 1 << 24
GROWING: dict[str, Callable[[Bits, Bits], Bits]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul},
    "<<": lambda left, right: left << (right & (SIZE.bits - 1)),
}


def intended(value: Scalar) -> Bits:
    bits, wrap = as_number(value).bits, wrap_of(value)
    return bits if wrap is None else wrapped(bits + wrap.loss)


def computed(name: str, left: Scalar, right: Scalar, result: Scalar, kind: IntegerType) -> Scalar:
    """One of the operands has wrapped."""
    wrap = wrap_of(left) or wrap_of(right)
    assert wrap
    unknowns = [as_number(each).unknown is not False for each in (left, right)]
    if any(unknowns):
        may_be_undone = not kind.is_signed and kind.bits < SIZE.bits
        if may_be_undone or name not in ("+", "-", "*") or (name == "*" and wrap_of(right if unknowns[0] else left)):
            return result
    if name == "-" and not wrap_of(right) and np.max(np.abs(as_number(right).bits)) >= _LARGE:
        return result  # as in `h - h / n * n`
    if name in GROWING:
        exact = wrapped(GROWING[name](intended(left), intended(right)))
    elif name == "/" and kind.is_signed and wrap.type.is_signed:
        dividend, divisor = intended(left), intended(right)
        exact = abs(dividend) // (abs(divisor) + (divisor == 0)) * (1 - 2 * ((dividend < 0) ^ (divisor < 0)))
    else:
        return result
    return differing(result, exact, wrap)


def converted(value: Scalar, result: Scalar, to: IntegerType) -> Scalar:
    """The value has wrapped. A byte or a half word of it is as good as a mask."""
    wrap = wrap_of(value)
    assert wrap
    return differing(result, intended(value), wrap) if to.bits >= INT.bits else with_wrap(result, None)


def differing(result: Scalar, exact: Bits, wrap: Wrap) -> Scalar:
    loss = wrapped(exact - (result.bits if isinstance(result, Number) else int(result)))
    return with_wrap(result, wrap._replace(loss=loss) if np.any(loss) else None)
