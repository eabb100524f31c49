"""Tells a cap that only keeps a type from overflowing from a size that the code asks for."""

_LARGEST_VALUES = tuple((1 << bits) - 1 for bits in (31, 32, 63, 64))
_LARGEST_SHARE = 4096
"""Of the elements that one work-group takes, by which a cap is divided, or to which it is rounded down."""


def is_overflow_cap(number: int) -> bool:
    """Such as `INT_MAX`, `UINT_MAX / 256` or `INT_MAX / 256 * 256`. Clang folds those, so only the value tells."""
    return number > _LARGEST_SHARE and any(
        0 < largest // number <= _LARGEST_SHARE and largest % number <= _LARGEST_SHARE for largest in _LARGEST_VALUES
    )
