"""The order of work: the precompiled headers, then the units, largest first."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress

from sycl_lint.config.units import Unit
from sycl_lint.discovery.plans import Failure
from sycl_lint.driver.limits import limits_from_environment
from sycl_lint.driver.pool import Pool
from sycl_lint.driver.precompiled import identity_of, prepare_headers, prepare_in
from sycl_lint.driver.worker import Analyse, Reply
from sycl_lint.frontend.preambles import PreamblePart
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
        preambles: dict[int, tuple[PreamblePart, ...]] = {}
        if use_preambles and any(unit.flags.system_dirs for unit in units.values()):
            from sycl_lint.driver.preamble_plan import plan_preambles

            preambles = plan_preambles(units, sources, sizes)

        def attempt(keys: Iterable[int], models: Mapping[str | None, Reply]) -> Iterator[tuple[int, Reply]]:
            tasks = {}
            for key in keys:
                unit = units[key]
                model = models[unit.flags.std]
                if isinstance(model.value, str):
                    limits = self._limits.scaled(len(unit.targets), sum(sizes[p] for p in (unit.path, *unit.headers)))
                    tasks[key] = Analyse(unit, model.value, limits, sources.buffers, preambles.get(key, ()))
                else:
                    yield key, Reply(None, f"the model headers could not be precompiled: {model.error}")
            started = list(tasks)
            yield from ((started[index], reply) for index, reply in self._pool.perform(list(tasks.values())))

        def settle(key: int, reply: Reply) -> None:
            record(key, reply.value if isinstance(reply.value, UnitResult) else Failure(units[key].path, reply.error))

        standards = list(dict.fromkeys(unit.flags.std for unit in units.values()))
        with self._pool.running(jobs or _processor_count()):
            models = prepare_headers(self._pool, standards, self._spare_folder)
            built = {std: each.value for std, each in models.items() if isinstance(each.value, str)}
            identities = {std: identity_of(path) for std, path in built.items()}
            failed = {}
            for key, reply in attempt(_largest_first(units, sizes), models):
                if isinstance(reply.value, UnitResult):
                    settle(key, reply)
                else:
                    failed[key] = reply
            # The cache may be the cause: Clang gives up if a file of it is gone, and aborts if it cannot write one.
            lost = {std for std, path in built.items() if not identities[std] or identities[std] != identity_of(path)}
            again = [key for key in failed if preambles.get(key) or units[key].flags.std in lost]
            if needed := [std for std in lost if any(units[key].flags.std == std for key in again)]:
                with suppress(OSError):
                    models |= prepare_in(self._pool, needed, self._spare_folder())
            preambles.clear()
            for key, reply in (failed | dict(attempt(again, models))).items():
                settle(key, reply)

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
