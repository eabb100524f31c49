"""A file that never writes `sycl` may launch its kernels through a header that was not found."""

import os
from collections.abc import Callable
from itertools import islice

from sycl_lint.config.resolved import Settings
from sycl_lint.config.units import Unit
from sycl_lint.discovery import Plan
from sycl_lint.discovery.files import Files
from sycl_lint.discovery.provided import is_provided
from sycl_lint.source.files import Sources

_MOST_SUSPECTS = 8
"""A few are enough to name what is missing, and a project with no SYCL must not be parsed whole."""


def with_suspects(plan: Plan, settings: Settings, sources: Sources, plan_all: Callable[[], Plan]) -> Plan:
    """Where no kernel is in sight, adds files that seem to lack a header. Clang tells whether they do."""
    files = Files(sources)
    planned = (path for unit in plan.units for path in (unit.path, *unit.headers))
    if settings.options.from_hook or any(map(files.holds_kernels, planned)):
        return plan
    paths = {unit.path for unit in plan.units}
    suspects = (
        unit
        for unit in plan_all().units
        if unit.path not in paths and not settings.is_built_without_sycl(unit.path) and _lacks_a_header(unit, files)
    )
    units = (*plan.units, *islice(suspects, _MOST_SUSPECTS))
    return plan._replace(units=tuple(sorted(units, key=lambda unit: unit.path)))


def _lacks_a_header(unit: Unit, files: Files) -> bool:
    found = set(map(os.path.basename, unit.headers))
    names = (include.name for path in (unit.path, *unit.headers) for include in files.outline(path).includes)
    return any(os.path.basename(name) not in found and not is_provided(name) for name in names)
