"""What DPC++ does whatever the GPU: its macros, its architecture enumerators and its known faults."""

from functools import cache
from typing import NamedTuple

from sycl_lint.targets.catalogue import VENDOR_TABLES, rows
from sycl_lint.targets.gpu_names import gpu_number
from sycl_lint.targets.loading import load_table, split_macro
from sycl_lint.targets.targets import Target, all_targets, matches_glob


class ArchitectureFault(NamedTuple):
    kind: str
    """The target's `architecture_check`."""
    cause: str
    """A clause in lower case, with no full stop."""
    versions: tuple[str, ...]
    """The DPC++ versions that it was seen in."""


class VendorWords(NamedTuple):
    vendor: tuple[str, ...]
    products: tuple[str, ...]
    """Each names only some of the vendor's devices."""


def common_macros() -> tuple[tuple[str, str], ...]:
    """Predefined in the host pass and in every device pass."""
    return tuple(map(split_macro, load_table("compiler")["macros"]["common"]))


def device_macros() -> tuple[tuple[str, str], ...]:
    """Predefined in every device pass, besides `Target.macros`."""
    return tuple(map(split_macro, load_table("compiler")["macros"]["device"]))


@cache
def header_target_macros() -> tuple[str, ...]:
    """The `__SYCL_TARGET_*__` macros that `<sycl/sycl.hpp>` defines to 0 where the compiler has not set them."""
    left_out = load_table("compiler")["macros"]["not_in_header"]
    return tuple(
        target.target_macro
        for target in all_targets()
        if target.name in architecture_enumerators() and target.target_macro and target.target_macro not in left_out
    )


@cache
def architecture_enumerators() -> dict[str, int]:
    """The `architecture` enumeration of DPC++ 2025.3, aliases included."""
    return {"unknown": load_table("compiler")["unknown_architecture"], **_enumerators(newer=False)}


@cache
def newer_enumerators() -> dict[str, int]:
    """Those that later versions of DPC++ add."""
    return _enumerators(newer=True)


@cache
def retired_architectures() -> dict[str, str | None]:
    """Former enumerators, each with its present name, or None if DPC++ has dropped the GPU."""
    retired = load_table("compiler")["retired"]
    names: dict[str, str | None] = {
        f"nvidia_gpu_sm{separator}{number}": None for number in retired["nvidia"] for separator in ("", "_")
    }
    for name in rows("nvidia"):
        place = gpu_number(name)
        if (
            place
            and not place.suffix
            and place.number <= retired["renamed_up_to"]
            and name in architecture_enumerators()
        ):
            names[name.replace("sm_", "sm")] = name
    return names


def architecture_faults(target: Target) -> ArchitectureFault | None:
    """Why `if_architecture_is` fails on the target, if it does."""
    for fault in load_table("compiler")["faults"]:
        if fault["kind"] == target.architecture_check and any(matches_glob(target, glob) for glob in fault["targets"]):
            return ArchitectureFault(fault["kind"], fault["cause"], tuple(fault["versions"]))
    return None


@cache
def vendor_words() -> dict[str, VendorWords]:
    """By `Target.vendor`, the lower-case words that code looks for in vendor and device names."""
    return {
        vendor: VendorWords(tuple(words["vendor"]), tuple(words["products"]))
        for vendor, words in load_table("compiler")["words"].items()
    }


def _enumerators(*, newer: bool) -> dict[str, int]:
    return {
        spelling: row["order_id"]
        for table_name in VENDOR_TABLES
        for name, row in rows(table_name).items()
        if "order_id" in row and row.get("family") != "generic" and ("since" in row) == newer
        for spelling in (name, *row["aliases"])
    }
