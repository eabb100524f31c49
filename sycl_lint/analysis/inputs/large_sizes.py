"""Chooses the largest inputs that a launch allows, to see what overflows with them.

An input stays a quarter below the top of its type, so that adding a little to it is no overflow.
"""

from collections.abc import Callable, Iterator

from sycl_lint.analysis.inputs.choosing import Choice, Chooser
from sycl_lint.analysis.limits import LARGEST_SIZE, MOST_LARGE_INPUTS
from sycl_lint.analysis.terms.algebra import Input

_LEVELS = (1 << 11, 1 << 17)
"""A product of three such sizes, or of two, needs more than 32 bits."""


def large_choices(chooser: Chooser, first: Choice, is_allowed: Callable[[Choice], bool]) -> Iterator[Choice]:
    """All the sizes grow together, and then each alone."""
    work_group, seen = chooser.work_group(first), [first.values]
    sizes = [each for each in chooser.free if each.type.bits >= 16 and not each.is_from_device]

    def grown(growing: list[Input], level: int) -> dict[Input, int]:
        values = first.values
        while growing:
            size, *growing = growing
            top = min(level, size.type.high // 4 * 3 + 3)
            tried = Choice({**values, size: min(top, 2 * values[size])})
            if tried.values[size] > values[size] and is_allowed(tried) and chooser.work_group(tried) == work_group:
                values, growing = tried.values, [*growing, size]
        return values

    plans = [*((sizes, level) for level in _LEVELS), *(([each], LARGEST_SIZE) for each in sizes[:MOST_LARGE_INPUTS])]
    for growing, level in plans:
        if (values := grown(growing, level)) not in seen:
            seen.append(values)
            yield Choice(values)
