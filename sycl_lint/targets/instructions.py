"""Whether a target has an instruction of inline assembly, or a vendor's builtin function."""

import re
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from sycl_lint.targets.gpu_sets import describe_need, includes
from sycl_lint.targets.loading import Table, load_table
from sycl_lint.targets.ptx_patterns import fits
from sycl_lint.targets.ptx_text import Instruction, parse_ptx
from sycl_lint.targets.targets import Target, all_targets

VENDOR_BUILTIN = r"\b(?:__builtin_amdgcn_|__nvvm_|__[hibd]mma_m[0-9]|__mma_(?:bf16|tf32)_m[0-9])\w+"

_AMD_INSTRUCTION = re.compile(
    r"^[ \t]*(?:[\w.$%=]+:[ \t]*)?((?:[vs]|ds|t?buffer|global|flat|scratch|image)_[a-z0-9_]+)(?![ \t]*[:,=]|[\w.])",
    re.MULTILINE,
)
_PTX_REGISTER_CONSTRAINTS = frozenset("fdlh")


class Unsupported(NamedTuple):
    instruction: str
    reason: str
    """Follows the instruction's name in a sentence: "needs sm_80 or newer"."""


def assembly_faults(text: str, constraints: tuple[str, ...], target: Target) -> list[Unsupported]:
    """Each distinct PTX instruction that an NVIDIA target lacks, or the first that shows the text to be foreign."""
    amd = _AMD_INSTRUCTION.search(text)
    # In AMD's assembly `;` starts a comment, which must not be taken for PTX.
    instructions = parse_ptx(text[: amd.start()] if amd else text)
    ptx = next((instruction for instruction in instructions if _is_plainly_ptx(instruction, constraints)), None)
    if ptx is None and amd:
        return [] if target.vendor == "amd" else [Unsupported(amd[1], "is AMD GPU assembly")]
    if target.vendor != "nvidia":
        return [Unsupported(ptx.name, "is NVIDIA PTX")] if ptx else []
    faults = (_ptx_fault(instruction, target) for instruction in parse_ptx(text) if not _is_visa(instruction))
    return list(dict.fromkeys(filter(None, faults)))


def builtin_vendor(name: str) -> str | None:
    """As in `Target.vendor`; None for a name that is no GPU vendor's builtin."""
    if not re.fullmatch(VENDOR_BUILTIN, name):
        return None
    return "amd" if name.startswith("__builtin_amdgcn_") else "nvidia"


def builtins_behind(name: str) -> list[str]:
    """The builtin that a name is. For a stem that a macro completes with `##`, those that the table has for it."""
    if not name.endswith("_"):
        return [name] if builtin_vendor(name) else []
    tables = [table for table in load_table("builtins").values() if name.startswith(table["prefix"])]
    listed = (table["prefix"] + short for table in tables for group in table["groups"] for short in group["names"])
    return [each for each in listed if each.startswith(name) and "*" not in each]


def builtin_fault(name: str, target: Target) -> Unsupported | None:
    """On its own vendor's GPU, a builtin that the table does not know is no fault."""
    vendor = builtin_vendor(name)
    if vendor is None:
        return None
    if vendor != target.vendor:
        return Unsupported(name, f"is an {vendor.upper()} builtin")
    group = _builtin_group(name)
    if group is None or includes(group["on"], target) is not False:
        return None
    return Unsupported(name, group.get("reason") or describe_need(group["on"]))


def has_builtin(name: str, target: Target) -> bool | None:
    """What `__has_builtin` says in the target's device pass, which is more than the back end can always compile."""
    vendor = builtin_vendor(name)
    if vendor is None:
        return None
    if vendor != target.vendor:
        return False
    group = _builtin_group(name)
    if group is None:
        return None
    answer = includes(group.get("front_end") or group["on"], target)
    # A wildcard also fits names that do not exist.
    return None if answer and name.removeprefix(group["prefix"]) not in group["names"] else answer


def _is_plainly_ptx(instruction: Instruction, constraints: tuple[str, ...]) -> bool:
    if _is_visa(instruction):
        return False
    signs = load_table("ptx")["recognition"]
    if any(fits(instruction, pattern) for pattern in signs["untyped"]):
        return True
    if set(signs["types"].split()).isdisjoint(instruction.modifiers):
        return False
    uses_ptx_registers = any(constraint.lstrip("=+&") in _PTX_REGISTER_CONSTRAINTS for constraint in constraints)
    return uses_ptx_registers or instruction.opcode in signs["opcodes"].split()


def _is_visa(instruction: Instruction) -> bool:
    """Intel's assembly shares some opcodes with PTX, but follows them with an execution size: `(M1, 16)`."""
    return bool(instruction.operands) and instruction.operands[0].startswith("(")


def _ptx_fault(instruction: Instruction, target: Target) -> Unsupported | None:
    unmet = [gpu_set for gpu_set in _ptx_needs(instruction) if includes(gpu_set, target) is False]
    return Unsupported(instruction.name, describe_need(min(unmet, key=_nvidia_gpu_count))) if unmet else None


@cache
def _ptx_needs(instruction: Instruction) -> list[str]:
    needs = load_table("ptx")["needs"]
    return [gpu_set for gpu_set, patterns in needs.items() if any(fits(instruction, pattern) for pattern in patterns)]


@cache
def _nvidia_gpu_count(gpu_set: str) -> int:
    return sum(bool(includes(gpu_set, target)) for target in all_targets() if target.vendor == "nvidia")


@cache
def _builtin_group(name: str) -> Table | None:
    """The group that lists the name, or else the first with a wildcard that fits it."""
    table = load_table("builtins")[builtin_vendor(name) or ""]
    groups = [{"prefix": table["prefix"], **group} for group in table["groups"]]
    short = name.removeprefix(table["prefix"])
    listing = (group for group in groups if short in group["names"])
    fitting = (group for group in groups if any(fnmatchcase(short, pattern) for pattern in group["names"]))
    return next(listing, None) or next(fitting, None)
