"""Gets the outcome of each unit: from the cache first, then from workers."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING

from sycl_lint.config.units import Unit
from sycl_lint.discovery.plans import Failure
from sycl_lint.program.results import UnitResult
from sycl_lint.source.files import Sources

if TYPE_CHECKING:
    from sycl_lint.driver.scheduler import Scheduler
    from sycl_lint.driver.store import Store


class Runner:
    """Keeps its workers and its cache from one run to the next, until it is closed.

    Both are imported late: a commit with no SYCL needs neither, and a cached run needs no workers.
    """

    def __init__(self) -> None:
        self._cleanup = ExitStack()
        self._scheduler: Scheduler | None = None

    def close(self) -> None:
        self._scheduler = None
        self._cleanup.close()

    def run(
        self,
        units: Sequence[Unit],
        sources: Sources,
        *,
        jobs: int | None = None,
        use_cache: bool = True,
        show_progress: bool = False,
    ) -> list[UnitResult | Failure]:
        """The outcome of each unit, in order. `jobs` of None or 0 means one for each processor."""
        if not units:
            return []
        from sycl_lint.driver.cache import ResultCache

        cache = ResultCache(self._store, sources) if use_cache else None
        outcomes: dict[int, UnitResult | Failure] = {
            index: result for index, unit in enumerate(units) if cache and (result := cache.load(unit)) is not None
        }
        if missing := {index: unit for index, unit in enumerate(units) if index not in outcomes}:
            from sycl_lint.driver.progress import Progress
            from sycl_lint.driver.scheduler import Scheduler

            self._scheduler = self._scheduler or Scheduler(self._cleanup)
            with Progress(len(missing), enabled=show_progress) as progress:

                def record(index: int, outcome: UnitResult | Failure) -> None:
                    outcomes[index] = outcome
                    progress.advance()
                    if cache and isinstance(outcome, UnitResult):
                        cache.store(units[index], outcome)

                self._scheduler.analyse_all(missing, sources, jobs, record, use_preambles=use_cache)
        return [outcomes[index] for index in range(len(units))]

    @cached_property
    def _store(self) -> "Store":
        from sycl_lint.driver.store import Store

        return Store()
