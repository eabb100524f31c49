"""C++'s operators on known numbers."""

import math
import operator
import struct
from collections.abc import Callable

from sycl_lint.ir.types import FloatType, IntegerType

COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
NEGATED = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_LARGEST_FLOAT = 3.4028234e38
REAL_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{"ceil": math.ceil, "floor": math.floor, "sqrt": math.sqrt, "log2": math.log2, "pow": math.pow},
    **{"abs": abs, "fabs": abs},
}


def truncated_quotient(left: int, right: int) -> int:
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": truncated_quotient,
    "%": lambda left, right: left - right * truncated_quotient(left, right),
    "<<": operator.lshift,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "min": min,
    "max": max,
}
_REAL_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv},
    **{"min": min, "max": max},
}


def compute(name: str, left: int, right: int, operands: IntegerType) -> int | None:
    """None where the result is undefined: division by zero, a shift past the width, or signed overflow."""
    if name in COMPARISONS:
        return int(COMPARISONS[name](left, right))
    is_undefined = (name in "/%" and right == 0) or (name in ("<<", ">>") and not 0 <= right < operands.bits)
    if is_undefined or name not in ARITHMETIC:
        return None
    exact = ARITHMETIC[name](left, right)
    if operands.low <= exact <= operands.high:
        return exact
    return None if operands.is_signed and name != "<<" else operands.convert(exact)


def compute_real(name: str, left: float, right: float, operands: FloatType) -> float | None:
    if name not in _REAL_ARITHMETIC or (name == "/" and right == 0):
        return None
    return rounded(_REAL_ARITHMETIC[name](left, right), operands)


def rounded(number: float, to: FloatType) -> float | None:
    """None unless it is a finite `float` or `double`."""
    if to.bytes == 4 and abs(number) <= _LARGEST_FLOAT:
        return float(struct.unpack("f", struct.pack("f", number))[0])
    return float(number) if to.bytes == 8 and math.isfinite(number) else None
