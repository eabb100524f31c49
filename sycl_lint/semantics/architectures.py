"""Which link of an `if_architecture_is` chain a device takes: by the extension's text, and in DPC++ as it is."""

from functools import cache
from typing import NamedTuple

from sycl_lint.ir.functions import Link
from sycl_lint.targets.targets import Target, all_targets

_CATEGORY_SHIFT = 56  # the top byte of an order id is its category


class Architecture(NamedTuple):
    vendor: str
    order_id: int | None


def matches(link: Link, device: Architecture) -> bool | None:
    """By the extension's text, whatever the earlier links did. None if the tables cannot tell."""
    if link.test == "otherwise":
        return True
    if not link.operands:
        return None
    ids = [operand for operand in link.operands if isinstance(operand, int)]
    if not ids:
        return None if device.vendor == "any" else device.vendor in link.operands
    if device.order_id is None:
        could_be = device.vendor == "any" or any(vendor_of(order_id) == device.vendor for order_id in ids)
        return None if could_be else False
    own = device.order_id
    if link.test == "is":
        return own in ids
    if device.vendor == "cpu" or any(order_id >> _CATEGORY_SHIFT != own >> _CATEGORY_SHIFT for order_id in ids):
        return False
    first, last = ids[0], ids[-1]
    tests = {"lt": own < first, "le": own <= first, "gt": own > first, "ge": own >= first}
    return tests.get(link.test, first <= own <= last)


def is_meant_for(link: Link, device: Architecture) -> bool | None:
    """Whether the extension's text gives the device this link's branch."""
    own = matches(link, device)
    if own is False:
        return False
    earlier = [None] if link.earlier is None else [matches(other, device) for other in link.earlier]
    if any(earlier):
        return False
    return None if None in earlier else own


def is_taken(link: Link, target: Target) -> bool:
    """Whether DPC++ is sure to compile this link's branch for the target."""
    if target.architecture_check in ("never-matches", "static-assert"):
        return link.test == "otherwise" and link.earlier is not None
    return bool(is_meant_for(link, architecture_of(target)))


def architecture_of(target: Target) -> Architecture:
    """NVIDIA's GPUs are one line, so one that has no enumerator yet still has a place: after all that have."""
    order_id = target.order_id
    if order_id is None and target.vendor == "nvidia" and not target.is_generic:
        is_newer = len(target.name.rstrip("af")) > len("nvidia_gpu_sm_99")
        order_id = _future("nvidia").order_id if is_newer else None
    return Architecture(target.vendor, order_id)


@cache
def possible_architectures() -> list[Architecture]:
    """All that have an enumerator, and one of each vendor that is yet to come."""
    known = [Architecture(t.vendor, t.order_id) for t in all_targets() if t.order_id is not None and not t.is_generic]
    return known + [_future(vendor) for vendor in ("intel", "nvidia", "amd")]


@cache
def _future(vendor: str) -> Architecture:
    return Architecture(vendor, 1 + max(target.order_id or 0 for target in all_targets() if target.vendor == vendor))


@cache
def vendor_of(order_id: int) -> str:
    return next((target.vendor for target in all_targets() if target.order_id == order_id), "")
