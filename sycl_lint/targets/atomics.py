"""The memory orders and the kinds of memory with which an atomic fails on a target."""

from sycl_lint.targets.gpu_sets import includes
from sycl_lint.targets.loading import load_table
from sycl_lint.targets.targets import Target


def refused_default_orders(target: Target) -> list[str]:
    return _orders("refused_defaults", target)


def trapping_orders(target: Target) -> list[str]:
    return _orders("trapping", target)


def lacks_host_atomics(target: Target) -> bool:
    """Its driver offers no atomics on host USM, whatever the implementation."""
    return target.name in load_table("atomics")["without_host_atomics"]["gpus"]


def _orders(kind: str, target: Target) -> list[str]:
    """The table describes DPC++."""
    rows = () if target.implementation else load_table("atomics")[kind]
    return [row["order"] for row in rows if row["vendor"] == target.vendor and includes(row.get("gpus", "all"), target)]
