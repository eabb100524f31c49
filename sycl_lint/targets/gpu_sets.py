"""Sets of one vendor's GPUs, as the instruction tables write them.

A set is `all`, `none`, or names and ranges: `sm_90a`, `sm_80..`, `..sm_62`, `gfx908 gfx940..gfx950`.
A range takes in the `a` and `f` variants of its members; a name stands for itself alone.
"""

from functools import cache

from sycl_lint.targets.catalogue import rows
from sycl_lint.targets.gpu_names import GpuNumber, gpu_number
from sycl_lint.targets.targets import Target, resolve_target

_DEFAULT_GPU_OF_TRIPLE = {"nvptx64-nvidia-cuda": "nvidia_gpu_sm_50"}


def includes(gpu_set: str, target: Target) -> bool | None:
    """None if the answer depends on a GPU that the target does not name."""
    if gpu_set in ("all", "none"):
        return gpu_set == "all"
    place = gpu_number(_DEFAULT_GPU_OF_TRIPLE.get(target.name, target.checked_as))
    if place is None:
        answers = {includes(gpu_set, gpu) for gpu in _covered_gpus(target.name)}
        return answers.pop() if len(answers) == 1 else None
    exact = place._replace(suffix=(gpu_number(target.name) or place).suffix)
    for member in gpu_set.split():
        first, is_range, last = member.partition("..")
        if not is_range and exact == _number(member):
            return True
        if is_range and (not first or _number(first) <= place) and (not last or place[:2] <= _number(last)[:2]):
            return True
    return False


def describe_need(gpu_set: str) -> str:
    """Why a GPU outside the set lacks an instruction, to follow the instruction's name."""
    if gpu_set == "none":
        return "is valid on no GPU"
    if gpu_set.startswith("..") and " " not in gpu_set:
        return f"ends at {gpu_set[2:]}"
    *others, last = map(_describe_member, gpu_set.split())
    return f"needs {', '.join(others)} or {last}" if others else f"needs {last}"


def _describe_member(member: str) -> str:
    if member.endswith(".."):
        return f"{member[:-2]} or newer"
    return f"{member[2:]} or older" if member.startswith("..") else member.replace("..", " to ")


@cache
def _covered_gpus(name: str) -> list[Target]:
    """Those that one of AMD's generic processors runs on. Empty for any other target."""
    covered = rows("amd").get(name, {}).get("covers", "")
    gpus = (resolve_target(gpu) for gpu in rows("amd") if covered and gpu_number(gpu))
    return [gpu for gpu in gpus if includes(covered, gpu)]


@cache
def _number(name: str) -> GpuNumber:
    place = gpu_number(f"nvidia_gpu_{name}") or gpu_number(f"amd_gpu_{name}")
    if place is None:
        raise ValueError(f"{name!r} in an instruction table is not the name of a GPU")
    return place
