"""Which Intel GPUs a device name of ocloc, Intel's offline compiler, stands for."""

import re
from functools import cache

from sycl_lint.targets.loading import load_table

_PREFIX = "intel_gpu_"
# The fields of an IP version that is written as one number.
_MAJOR_SHIFT, _MINOR_SHIFT, _MINOR_MASK = 22, 14, 0xFF


def gpus_of_device(device: str) -> tuple[str, ...]:
    """Canonical names, oldest first; none if it is unknown.

    It may be a product, a stepping, a family, an IP version, a PCI id, or a range of those with an end left open.
    """
    first, is_range, last = device.lower().partition(":")
    if not is_range:
        return _gpus_by_key().get(_key(first), ())
    gpus = all_gpus()
    lower = _gpus_by_key().get(_key(first)) if first else gpus[:1]
    upper = _gpus_by_key().get(_key(last)) if last else gpus[-1:]
    if not lower or not upper or not (first or last):
        return ()
    places = [gpus.index(gpu) for gpu in (*lower, *upper)]  # ocloc takes the ends in either order
    devices = load_table("ocloc")["devices"]
    spanned = gpus[min(places) : max(places) + 1]
    return tuple(gpu for gpu in spanned if devices[gpu.removeprefix(_PREFIX)].get("in_ranges", True))


def all_gpus() -> tuple[str, ...]:
    return tuple(_PREFIX + gpu for gpu in load_table("ocloc")["devices"])


def device_names() -> list[str]:
    """Those that are words."""
    table = load_table("ocloc")
    return [*(name for device in table["devices"].values() for name in device["names"].split()), *table["groups"]]


def _key(name: str) -> str:
    """The same for all the spellings of one name, and for all the revisions of one version."""
    if version := re.fullmatch(r"([0-9]{1,3})[._]([0-9]{1,3})[._][0-9]+", name):
        return f"{int(version[1])}.{int(version[2])}"
    if re.fullmatch(r"[0-9]{1,10}", name):
        return f"{int(name) >> _MAJOR_SHIFT}.{int(name) >> _MINOR_SHIFT & _MINOR_MASK}"
    if re.fullmatch(r"0x[0-9a-f]+", name):
        return hex(int(name, 16))
    return re.sub(r"[-_]", "", name.removesuffix("_core"))


@cache
def _gpus_by_key() -> dict[str, tuple[str, ...]]:
    table = load_table("ocloc")
    found = {_key(name): tuple(_PREFIX + gpu for gpu in gpus.split()) for name, gpus in table["groups"].items()}
    for gpu, device in table["devices"].items():
        pci_ids = (f"0x{digits}" for digits in device.get("pci_ids", "").split())
        for name in (*device["names"].split(), f"{device['version']}.0", *pci_ids):
            found[_key(name)] = (_PREFIX + gpu,)
    return found
