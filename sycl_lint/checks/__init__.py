"""One module per rule. Each has a function `check` that reads a scene and yields findings."""

import importlib
import pkgutil
from collections.abc import Callable, Collection, Iterable

from sycl_lint.config.rules import load_rule
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.results import Finding
from sycl_lint.program.scene import Scene

Check = Callable[[Scene], Iterable[Finding | Anchored]]

_CHECKS: dict[str, Check] = {
    module.name.replace("_", "-"): importlib.import_module(f"{__name__}.{module.name}").check
    for module in sorted(pkgutil.iter_modules(__path__), key=lambda module: module.name)
    if not module.name.startswith("_")
}


def checks_within(needs: Collection[str], implementation: str) -> list[Check]:
    """Those whose rules need no other analysis than these, and apply to the implementation."""
    rules = ((load_rule(name), check) for name, check in _CHECKS.items())
    return [check for rule, check in rules if rule.needs in (None, *needs) and rule.only_for in (None, implementation)]
