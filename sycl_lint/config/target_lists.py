"""Lists of target names and globs, as users write them."""

import re
from collections.abc import Iterable

from sycl_lint.errors import UsageError
from sycl_lint.targets.targets import Target, all_targets, matches_glob, resolve_target, resolve_targets
from sycl_lint.wording import did_you_mean


def parse_targets(lists: Iterable[str]) -> tuple[Target, ...]:
    spellings = (name for names in lists for name in re.findall(r"[^,\s]+", names))
    return distinct_targets(target for spelling in spellings for target in resolve_targets(spelling))


def distinct_targets(targets: Iterable[Target]) -> tuple[Target, ...]:
    """The first spelling of each."""
    by_name: dict[str, Target] = {}
    for target in targets:
        by_name.setdefault(target.name, target)
    return tuple(by_name.values())


def matches_any(target: Target, globs: Iterable[str]) -> bool:
    return any(matches_glob(target, glob) for glob in globs)


def glob_problem(glob: str, in_use: Iterable[Target]) -> str | None:
    """Why a glob fits no target, whether in use, in the tables or newer than they are."""
    if any(matches_glob(target, glob) for target in in_use) or any(matches_glob(t, glob) for t in all_targets()):
        return None
    try:
        resolve_target(glob)
    except UsageError:
        known = ("amd_gpu_*", "nvidia_gpu_*", "intel_gpu_*", *(target.name for target in all_targets()))
        return f"'{glob}' matches no target{did_you_mean(glob, known) or '; see --list-targets'}"
    return None
