"""A function's use of an optional feature of a device."""

from typing import NamedTuple

from sycl_lint.ir.variables import Origin


class AspectUse(NamedTuple):
    aspect: str
    origin: Origin
    reason: str
