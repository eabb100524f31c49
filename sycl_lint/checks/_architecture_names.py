"""What is wrong with the name of an architecture or of its macro, and what was meant."""

import re
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from sycl_lint.targets.compiler import architecture_enumerators, newer_enumerators, retired_architectures
from sycl_lint.targets.gpu_names import gpu_number
from sycl_lint.targets.targets import all_targets

MACRO_PREFIX = "__SYCL_TARGET_"
_LINK_WITHOUT_IS = re.compile(r"((?:else_)?if_architecture)(_(?:lt|le|gt|ge|between)|)")
_CATEGORIES = ("intel_gpu", "nvidia_gpu", "amd_gpu")
_VENDOR = re.compile(r"\A(?:intel|nvidia|amd|cuda|hip)?(?:gpu)?")
_LEAST_LIKENESS = 0.6


class Misnomer(NamedTuple):
    problem: str
    right: str = ""
    is_certain: bool = False

    @property
    def message(self) -> str:
        return f"{self.problem}; did you mean '{self.right}'?" if self.right else self.problem


def enumerator_misnomer(name: str, scope: str) -> Misnomer | None:
    """For a name that a scope of SYCL's does not have."""
    if link := _LINK_WITHOUT_IS.fullmatch(name):
        return Misnomer(f"there is no '{name}'", f"{link[1]}_is{link[2]}", is_certain=True)
    if "ext::intel" in scope and (name == "architecture" or "if_architecture_is" in name):
        return Misnomer(f"'{name}' has moved to 'sycl::ext::oneapi::experimental'")
    if scope.endswith("::arch_category"):
        problem = f"'{name}' is not an architecture category"
        right = next((each for each in _CATEGORIES if _folded(each)[:3] == _folded(name)[:3]), "")
        return Misnomer(problem, right, is_certain=_folded(name) == _folded(right))
    if not scope.endswith("::architecture") or name in newer_enumerators():
        return None
    if name in _CATEGORIES:
        return Misnomer(f"'{name}' is not an architecture but a category; write 'arch_category::{name}'")
    if _is_dropped(name):
        return Misnomer(f"DPC++ has dropped the architecture '{name}'")
    spellings = {_folded(known): known for known in architecture_enumerators()}
    if _folded(name) not in spellings and any(target.name == name for target in all_targets()):
        return Misnomer(f"DPC++ 2025.3 has no enumerator for '{name}'; test the compiler's macros instead")
    return _nearest(f"'{name}' is not an architecture", name, spellings)


@cache
def macro_misnomer(name: str) -> Misnomer | None:
    if not name.startswith(MACRO_PREFIX):
        return None
    gpu = name.removeprefix(MACRO_PREFIX).strip("_").lower()
    right = _macro_spellings().get(_folded(gpu))
    if right == name or (not right and name.isupper() and name.endswith("__") and _may_be_newer(gpu)):
        return None
    problem = f"DPC++ never defines '{name}'"
    if _is_dropped(gpu):
        return Misnomer(f"{problem}: it has dropped that GPU")
    if gpu in _CATEGORIES:
        return Misnomer(f"{problem}; for a whole vendor, test '__NVPTX__', '__AMDGCN__' or '__SPIR__'")
    return _nearest(problem, gpu, _macro_spellings())


def _folded(name: str) -> str:
    """Without the letter case and underscores that the misspellings differ in."""
    return name.lower().replace("_", "")


def _is_dropped(gpu: str) -> bool:
    return retired_architectures().get(gpu, gpu) is None


def _may_be_newer(gpu: str) -> bool:
    """A later DPC++ may define the macro of a GPU that the tables know, or of one past the end of its line."""
    if gpu in newer_enumerators() or any(target.name == gpu for target in all_targets()):
        return True
    place = gpu_number(gpu)
    line = [
        known for target in all_targets() if place and (known := gpu_number(target.name)) and known.line == place.line
    ]
    return place is not None and (not line or max(line) < place) and place.number < 2 * max(line or [place]).number


@cache
def _macro_spellings() -> dict[str, str]:
    """By what follows the prefix. An alias has no macro of its own."""
    return {
        _folded(spelling): target.target_macro
        for target in all_targets()
        if target.target_macro and (not target.is_generic or target.vendor == "cpu")
        for spelling in (target.target_macro.removeprefix(MACRO_PREFIX), target.name, *target.aliases)
    }


def _nearest(problem: str, name: str, spellings: dict[str, str]) -> Misnomer:
    """Names are compared without their vendor, which would make any two of them look alike."""
    if right := spellings.get(_folded(name)):
        return Misnomer(problem, right, is_certain=True)
    models = {_VENDOR.sub("", folded): right for folded, right in spellings.items()}
    model = _VENDOR.sub("", _folded(name))
    guesses = [
        *(known for known in models if known == model),
        *(known for known in models if len(model) > 2 and known.startswith(model)),
        *(known for known in models if sorted(known) == sorted(model)),
        *get_close_matches(model, models, n=1, cutoff=_LEAST_LIKENESS),
    ]
    return Misnomer(problem, models[guesses[0]] if guesses else "")
