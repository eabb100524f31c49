"""The Intel GPUs whose compiler runs during a DPC++ build, and which kernels it is given."""

from collections.abc import Sequence
from typing import NamedTuple

from sycl_lint.config.database_targets import targets_of_command
from sycl_lint.errors import UsageError

_TARGET_LISTS = ("-fsycl-targets=", "--offload-targets=")
_GENERIC_TRIPLE = "spir64_gen"


class AheadOfTime(NamedTuple):
    """Targets are named by `Target.name`."""

    targets: tuple[str, ...] = ()
    unfiltered: tuple[str, ...] = ()
    """Those that are built through `spir64_gen`. DPC++ then keeps the kernels that the GPU cannot run."""
    tolerates_fp64: bool = False
    """The GPU's compiler is told to leave a kernel that needs it to fail at its launch."""


def ahead_of_time(arguments: Sequence[str]) -> AheadOfTime:
    lists = [word.partition("=")[2] for word in arguments if word.startswith(_TARGET_LISTS)]
    unfiltered: tuple[str, ...] = ()
    if lists and any(name.startswith(_GENERIC_TRIPLE) for name in lists[-1].split(",")):
        others = (word for word in arguments if not word.startswith((*_TARGET_LISTS, "--offload-arch")))
        unfiltered = _intel_gpus([*others, f"-fsycl-targets={_GENERIC_TRIPLE}"])
    # Beside `spir64` alone, `-device` is an option for the compiler that runs with the program.
    naming = [word for word in arguments if "-device" not in word or word.startswith(_TARGET_LISTS)]
    named = (name for name in _intel_gpus(naming) if name != _GENERIC_TRIPLE)
    tolerates_fp64 = bool(unfiltered) and any("-poison-unsupported-fp64-kernels" in word for word in arguments)
    return AheadOfTime(tuple(sorted({*named, *unfiltered})), unfiltered, tolerates_fp64)


def _intel_gpus(arguments: Sequence[str]) -> tuple[str, ...]:
    try:
        return tuple(sorted(target.name for target in targets_of_command(arguments) if target.vendor == "intel"))
    except UsageError:  # It is reported where the targets are taken from the database.
        return ()
