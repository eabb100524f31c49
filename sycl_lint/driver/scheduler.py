"""The order of work: the precompiled headers, then the units, largest first."""

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack

from sycl_lint.config.units import Unit
from sycl_lint.discovery.plans import Failure
from sycl_lint.driver.limits import limits_from_environment
from sycl_lint.driver.pool import Pool
from sycl_lint.driver.precompiled import prepare_headers
from sycl_lint.driver.worker import Analyse
from sycl_lint.program.results import UnitResult
from sycl_lint.source.files import Sources

_HEADER_WEIGHT = 0.25
"""Much of a header is never instantiated or even compiled, so a byte of it costs less than one of the main file."""


class Scheduler:
    def __init__(self, cleanup: ExitStack) -> None:
        """`cleanup` ends the workers and removes what they left."""
        self._cleanup = cleanup
        self._limits = limits_from_environment()
        self._pool = Pool(self._limits)
        self._spare: str | None = None
        cleanup.callback(self._pool.close)

    def analyse_all(
        self,
        units: Mapping[int, Unit],
        sources: Sources,
        jobs: int | None,
        record: Callable[[int, UnitResult | Failure], None],
        *,
        use_preambles: bool,
    ) -> None:
        """Calls `record` with each unit's key and outcome, as they come."""
        paths = {path for unit in units.values() for path in (unit.path, *unit.headers)}
        sizes = {path: sources.size(path) for path in paths}
        if use_preambles and any(unit.flags.system_dirs for unit in units.values()):
            from sycl_lint.driver.preamble_plan import with_preambles

            units = with_preambles(units, sources, sizes)
        standards = list(dict.fromkeys(unit.flags.std for unit in units.values()))
        with self._pool.running(jobs or _processor_count()):
            prepared = prepare_headers(self._pool, standards, self._spare_folder)
            keys, tasks = [], []
            for key in _largest_first(units, sizes):
                unit = units[key]
                reply = prepared[unit.flags.std]
                if isinstance(reply.value, str):
                    source_bytes = sum(sizes[path] for path in (unit.path, *unit.headers))
                    limits = self._limits.scaled(len(unit.targets), source_bytes)
                    keys.append(key)
                    tasks.append(Analyse(unit, reply.value, limits, sources.buffers))
                else:
                    record(key, Failure(unit.path, f"the model headers could not be precompiled: {reply.error}"))
            for index, reply in self._pool.perform(tasks):
                if isinstance(reply.value, UnitResult):
                    record(keys[index], reply.value)
                else:
                    record(keys[index], Failure(tasks[index].unit.path, reply.error))

    def _spare_folder(self) -> str:
        """For when the cache cannot hold a precompiled header. It lasts, so that later runs need not build another."""
        if self._spare is None:
            import tempfile

            folder = tempfile.TemporaryDirectory(prefix="sycl-lint-", ignore_cleanup_errors=True)
            self._spare = self._cleanup.enter_context(folder)
        return self._spare


def _largest_first(units: Mapping[int, Unit], sizes: Mapping[str, int]) -> list[int]:
    costs = {
        key: sizes[unit.path] + _HEADER_WEIGHT * sum(sizes[h] for h in unit.headers) for key, unit in units.items()
    }
    return sorted(units, key=costs.__getitem__, reverse=True)


def _processor_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
