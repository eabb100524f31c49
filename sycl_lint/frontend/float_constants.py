"""Whether floats can stand in for the double constants of an expression."""

import math
from collections.abc import Sequence
from ctypes import c_float

_SMALLEST_FLOAT, _LARGEST_FLOAT = 2.0**-126, 3.4028234e38
_ORDINARY_DECADES = 9
_FLOAT_DIGITS, _ROUND_DIGITS = 7, 4


def floats_can_hold(values: Sequence[float]) -> bool:
    """Each of them, and what the very large and very small ones may come to together."""
    if not all(map(_float_holds, values)):
        return False
    decades = (abs(math.log10(abs(value))) for value in values if value)
    return sum(each for each in decades if each > _ORDINARY_DECADES) <= math.log10(_LARGEST_FLOAT)


def _float_holds(value: float) -> bool:
    """Rounding 0.1 or pi does no plain harm. Turning 1.000000001 into 1, or one whole number into another, does."""
    if value and not _SMALLEST_FLOAT <= abs(value) <= _LARGEST_FLOAT:
        return False
    narrow = c_float(value).value
    if narrow == value or math.isclose(_rounded(narrow, _FLOAT_DIGITS), value, rel_tol=1e-15):
        return True
    is_round = c_float(_rounded(narrow, _ROUND_DIGITS)).value == narrow or abs(math.frexp(narrow)[0]) == 0.5
    return not (is_round or (narrow.is_integer() and abs(value) <= 2.0**64))


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")
