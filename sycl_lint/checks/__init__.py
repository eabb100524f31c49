"""One module per rule. Each has a function `check` that takes a scene and yields findings."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable

from sycl_lint.program.results import Finding
from sycl_lint.reach.scene import Scene


def all_checks() -> list[Callable[[Scene], Iterable[Finding]]]:
    modules = (module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))
    return [importlib.import_module(f"{__name__}.{name}").check for name in sorted(modules)]
