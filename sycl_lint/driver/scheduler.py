"""The order of work: the precompiled headers, then the units, largest first."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack

from sycl_lint.config.units import Unit
from sycl_lint.discovery.plans import Failure
from sycl_lint.driver.limits import limits_from_environment
from sycl_lint.driver.pool import Pool
from sycl_lint.driver.precompiled import prepare_headers
from sycl_lint.driver.worker import Analyse
from sycl_lint.program.results import UnitResult

_HEADER_WEIGHT = 0.25
"""Much of a header is never instantiated or even compiled, so a byte of it costs less than one of the main file."""


def analyse_all(
    units: Mapping[int, Unit], jobs: int | None, record: Callable[[int, UnitResult | Failure], None]
) -> None:
    """Calls `record` with each unit's key and outcome, as they come."""
    limits, sizes = limits_from_environment(), _sizes(units.values())
    with ExitStack() as cleanup, Pool(jobs or _processor_count(), limits) as pool:
        prepared = prepare_headers(pool, list(dict.fromkeys(unit.flags.std for unit in units.values())), cleanup)
        keys, tasks = [], []
        for key in _largest_first(units, sizes):
            unit = units[key]
            reply = prepared[unit.flags.std]
            if isinstance(reply.value, str):
                keys.append(key)
                source_bytes = sum(sizes[path] for path in (unit.path, *unit.headers))
                tasks.append(Analyse(unit, reply.value, limits.scaled(len(unit.targets), source_bytes)))
            else:
                record(key, Failure(unit.path, f"the model headers could not be precompiled: {reply.error}"))
        for index, reply in pool.perform(tasks):
            if isinstance(reply.value, UnitResult):
                record(keys[index], reply.value)
            else:
                record(keys[index], Failure(tasks[index].unit.path, reply.error))


def _sizes(units: Iterable[Unit]) -> dict[str, int]:
    sizes = {}
    for path in {path for unit in units for path in (unit.path, *unit.headers)}:
        try:
            sizes[path] = os.path.getsize(path)
        except OSError:
            sizes[path] = 0
    return sizes


def _largest_first(units: Mapping[int, Unit], sizes: Mapping[str, int]) -> list[int]:
    costs = {
        key: sizes[unit.path] + _HEADER_WEIGHT * sum(sizes[h] for h in unit.headers) for key, unit in units.items()
    }
    return sorted(units, key=costs.__getitem__, reverse=True)


def _processor_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
