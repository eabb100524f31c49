"""C++'s operators and conversions, on numbers that may be unknown."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from sycl_lint.analysis.kernel.numbers import (
    Array,
    Bits,
    Hint,
    Number,
    Sample,
    Scalar,
    as_number,
    derived,
    either,
    mix,
    select,
    token_of,
    wrapped,
)
from sycl_lint.ir.arithmetic import ARITHMETIC, COMPARISONS, compute_real, rounded
from sycl_lint.ir.types import DIFFERENCE, SIZE, FloatType, IntegerType, Type

_ORDER_FREE: dict[str, Callable[[Any, Any], Any]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul},
    **{"&": operator.and_, "|": operator.or_, "^": operator.xor},
}
_SALTS = {name: token_of(name) for name in (*ARITHMETIC, *COMPARISONS)}
_KEEP_MASKS = ("|", "&", "^", "+")


def binary(name: str, left: Scalar, right: Scalar, operands: Type) -> Scalar:
    is_integer = type(operands) is IntegerType
    if not isinstance(left, Number) and not isinstance(right, Number):
        known = _on_constants(name, left, right, operands)
        if known is not None:
            return known
        return Number(_on_tokens(name, as_number(left).bits, as_number(right).bits), True)
    one, other = as_number(left), as_number(right)
    unknown = either(one.unknown, other.unknown)
    kind = operands if isinstance(operands, IntegerType) else SIZE
    if unknown is False:
        return _hinted(name, derived(_on_known(name, one.bits, other.bits, kind), False, one, other), one, other)
    bits = _on_tokens(name, one.bits, other.bits)
    if unknown is not True:
        bits = np.where(unknown, bits, _on_known(name, one.bits, other.bits, kind))
    result = derived(bits, unknown, one, other)
    if name in "*&" and (result.flaws is not None or (is_integer and (left == 0 or right == 0))):
        return _zeroed(result, one, other)
    if name in _KEEP_MASKS and (one.hint is Hint.LANE_MASK or other.hint is Hint.LANE_MASK):
        result.hint = None if name == "&" and isinstance(right, int) else Hint.LANE_MASK
    elif name in ("==", "!=") and not is_integer and not isinstance(operands, FloatType):
        result.hint = Hint.FLAG
    return result


def _hinted(name: str, result: Number, one: Number, other: Number) -> Number:
    hint = one.hint or other.hint
    result.hint = None if hint is Hint.LANE_MASK and name not in _KEEP_MASKS else hint
    return result


def _zeroed(result: Number, one: Number, other: Number) -> Scalar:
    """Multiplying by zero is a way to ignore a value."""
    is_zero = (one.bits == 0) | (other.bits == 0)
    if isinstance(is_zero, bool):
        return 0 if is_zero else result
    return select(is_zero, Number(0, True), result)


def _on_constants(name: str, left: int | float, right: int | float, operands: Type) -> Scalar | None:
    if name in COMPARISONS:
        if name in ("==", "!=") and (type(left) is Sample) != (type(right) is Sample):
            return Number(_on_tokens(name, wrapped(int(left)), wrapped(int(right))), True, hint=Hint.SAMPLED)
        return int(COMPARISONS[name](left, right))
    if isinstance(operands, FloatType):
        return compute_real(name, left, right, operands)
    if isinstance(left, float) or isinstance(right, float) or name not in ARITHMETIC:
        return None
    kind = operands if isinstance(operands, IntegerType) else DIFFERENCE
    if (right == 0 and name in "/%") or (name in ("<<", ">>") and not 0 <= right < kind.bits):
        return None
    return kind.convert(ARITHMETIC[name](left, right))


def _on_tokens(name: str, left: Bits, right: Bits) -> Bits:
    if name in _ORDER_FREE:
        return wrapped(_ORDER_FREE[name](left, right))
    if name in COMPARISONS:  # the lowest bit picks an outcome
        return mix(wrapped(left - right), _SALTS[name]) & -2 | COMPARISONS[name](left, right)
    if name in ("min", "max"):
        is_constant = isinstance(left, int) and isinstance(right, int)
        return ARITHMETIC[name](left, right) if is_constant else _extreme(name, left, right)
    return mix(left, wrapped(right + _SALTS.get(name, 0)))


def _extreme(name: str, left: Bits, right: Bits) -> Array:
    extreme: Array = np.minimum(left, right) if name == "min" else np.maximum(left, right)
    return extreme


def _on_known(name: str, left: Bits, right: Bits, kind: IntegerType) -> Bits:
    if name in _ORDER_FREE:
        exact = wrapped(_ORDER_FREE[name](left, right))
        return exact if kind.is_signed else _narrowed(exact, kind)
    is_unsigned_word = kind.bits == SIZE.bits and not kind.is_signed
    one, other = np.asarray(left, np.int64), np.asarray(right, np.int64)
    if is_unsigned_word:
        one, other = one.view(np.uint64), other.view(np.uint64)
    result: Any
    if name in COMPARISONS:
        result = COMPARISONS[name](one, other)  # type: ignore[arg-type]
    elif name in ("<<", ">>"):
        result = one << (other & (kind.bits - 1)) if name == "<<" else one >> (other & (kind.bits - 1))
    elif name in "/%":
        divisor = other + (other == 0)  # the work-items that are masked off may hold anything
        remainder = np.fmod(one, divisor)
        result = remainder if name == "%" else (one - remainder) // divisor
    else:
        result = _extreme(name, one, other)
    bits = result.astype(np.int64, copy=False) if result.ndim else wrapped(int(result))
    return _narrowed(bits, kind) if name == "<<" else bits


def _narrowed(bits: Bits, to: IntegerType) -> Bits:
    if to.bits == SIZE.bits:
        return bits
    every_bit = (1 << to.bits) - 1
    return wrapped(((bits - to.low) & every_bit) + to.low) if to.is_signed else bits & every_bit


def unary(name: str, operand: Scalar, result: Type) -> Scalar:
    if name == "-":
        return binary("-", 0.0 if isinstance(result, FloatType) else 0, operand, result)
    if name == "~":
        return binary("^", operand, result.convert(-1) if isinstance(result, IntegerType) else -1, result)
    if not isinstance(operand, Number):
        return int(not operand)
    return Number(operand.bits ^ 1, operand.unknown, operand.flaws, operand.sources, operand.hint)


def convert(value: Scalar, source: Type, to: Type) -> Scalar:
    """A token stays as it is."""
    if type(to) is IntegerType:
        if to.bits == 1:
            return value if source is to else _as_truth(value, source)
        if isinstance(value, int):
            return to.convert(value)
        if isinstance(value, float):
            return to.convert(int(value)) if math.isfinite(value) else as_number(value)
        is_widened = type(source) is IntegerType and to.low <= source.low and source.high <= to.high
        if is_widened or value.unknown is True or to.bits == SIZE.bits:
            return value
        bits = _narrowed(value.bits, to)
        bits = bits if value.unknown is False else np.where(value.unknown, value.bits, bits)
        return Number(bits, value.unknown, value.flaws, value.sources, value.hint)
    if type(to) is FloatType:
        if isinstance(value, Number):
            return value if value.unknown is True else value.with_bits(value.bits)
        near = rounded(value, to)
        return float(value) if near is None else near
    return value


def _as_truth(value: Scalar, source: Type) -> Scalar:
    truth = binary("!=", value, 0, source)
    if isinstance(truth, Number) and isinstance(truth.bits, int):
        truth.hint = Hint.SAMPLED if truth.hint is Hint.SAMPLED else Hint.FLAG
    return truth
