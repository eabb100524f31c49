"""The aspects that a kernel needs by using one of DPC++'s extensions."""

from functools import cache
from typing import NamedTuple

from sycl_lint.targets.loading import load_table
from sycl_lint.targets.targets import Target

_PREFIX = "ext_oneapi_"
_MEASURED_CPU_BACKEND = "opencl"


class Extension(NamedTuple):
    aspect: str
    feature: str
    vendors: dict[str, bool]

    def is_on(self, target: Target) -> bool | None:
        is_known = not target.implementation and (target.vendor != "cpu" or _MEASURED_CPU_BACKEND in target.backends)
        return self.vendors.get(target.vendor) if is_known else None


@cache
def extensions_by_class() -> dict[str, Extension]:
    rows = load_table("extensions")["aspects"].items()
    return {name: Extension(aspect, row["feature"], row["vendors"]) for aspect, row in rows for name in row["classes"]}


def has_extension(target: Target, aspect: str) -> bool | None:
    """By the aspect's name, with or without `ext_oneapi_`."""
    found = (
        each for each in extensions_by_class().values() if aspect in (each.aspect, each.aspect.removeprefix(_PREFIX))
    )
    return next((each.is_on(target) for each in found), None)
