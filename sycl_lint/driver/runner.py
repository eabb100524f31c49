"""One run: the cache first, then workers for the rest."""

from collections.abc import Sequence

from sycl_lint.config.units import Unit
from sycl_lint.discovery.plans import Failure
from sycl_lint.program.results import UnitResult


def run(
    units: Sequence[Unit], *, jobs: int | None = None, use_cache: bool = True, show_progress: bool = False
) -> list[UnitResult | Failure]:
    """The outcome of each unit, in order. `jobs` of None or 0 means one for each processor."""
    if not units:
        return []
    # Imported late, and in two steps: a commit with no SYCL needs neither, and a cached run needs no workers.
    from sycl_lint.driver.cache import ResultCache

    cache = ResultCache() if use_cache else None
    outcomes: dict[int, UnitResult | Failure] = {
        index: result for index, unit in enumerate(units) if cache and (result := cache.load(unit)) is not None
    }
    if missing := {index: unit for index, unit in enumerate(units) if index not in outcomes}:
        from sycl_lint.driver.progress import Progress
        from sycl_lint.driver.scheduler import analyse_all

        with Progress(len(missing), enabled=show_progress) as progress:

            def record(index: int, outcome: UnitResult | Failure) -> None:
                outcomes[index] = outcome
                progress.advance()
                if cache and isinstance(outcome, UnitResult):
                    cache.store(units[index], outcome)

            analyse_all(missing, jobs, record)
    return [outcomes[index] for index in range(len(units))]
