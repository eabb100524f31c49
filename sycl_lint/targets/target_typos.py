"""The message for a target name that is wrong."""

import difflib
import re

from sycl_lint.targets.catalogue import all_targets
from sycl_lint.targets.gpu_names import bare_name
from sycl_lint.targets.ocloc_names import device_names

_SEE_THE_LIST = "--list-targets shows every name"


def describe_unknown_target(spelling: str, name: str) -> str:
    """`name` is the spelling, normalised."""
    if name == "spir64_fpga":
        return f"unknown target {spelling!r}: DPC++ has dropped FPGAs; did you mean 'spir64'?"
    suggestion = _closest_name(name)
    if suggestion is None:
        return f"unknown target {spelling!r}; targets look like 'nvidia_gpu_sm_80', and {_SEE_THE_LIST}"
    return f"unknown target {spelling!r}; did you mean '{suggestion}'? ({_SEE_THE_LIST})"


def _closest_name(name: str) -> str | None:
    full_names = {}
    for target in all_targets():
        for full in (target.name, *target.aliases):
            full_names[full] = full_names[bare_name(full).removeprefix("intel_gpu_")] = full
    full_names = {device: device for device in device_names()} | full_names
    name = name.partition(":")[0]
    if found := re.search(r"(?:sm|compute|cc)[_-]?([0-9]+)([af]?)", name):
        digits, suffix = found.groups()
        guesses = [f"sm_{digits}{suffix}", f"sm_{digits}", f"sm_{digits[:-1]}", f"sm_{digits}0"]
    elif found := re.search(r"gfx[_-]?([0-9a-f]+)", name):
        guesses = [f"gfx{found[1]}", f"gfx{found[1][:-1]}", f"gfx{found[1]}0"]
    else:
        short = re.sub(r"^intel_(gpu_)?", "", name.replace("-", "_"))
        guesses = [short, *(known for known in full_names if known.startswith(f"{short}_"))]
    guesses += difflib.get_close_matches(name, full_names, n=1)
    return next((full_names[guess] for guess in guesses if guess in full_names), None)
