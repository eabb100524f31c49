"""The order of work: the precompiled headers, then the units, largest first."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress

from sycl_lint.config.units import Unit
from sycl_lint.discovery.plans import Failure
from sycl_lint.driver.batch import Batch
from sycl_lint.driver.limits import limits_from_environment
from sycl_lint.driver.links import Links
from sycl_lint.driver.pool import Pool
from sycl_lint.driver.precompiled import prepare_headers, prepare_in
from sycl_lint.driver.progress import Progress
from sycl_lint.driver.store import Store, identity_of
from sycl_lint.driver.worker import Reply
from sycl_lint.modules.questions import Module
from sycl_lint.program.results import UnitResult
from sycl_lint.source.files import Sources


class Scheduler:
    def __init__(self, cleanup: ExitStack) -> None:
        """`cleanup` ends the workers and removes what they left."""
        self._cleanup = cleanup
        self._limits = limits_from_environment()
        self._pool = Pool(self._limits)
        self._spare: str | None = None
        self._models: dict[str | None, tuple[Reply, tuple[int, int] | None]] = {}
        self._transcripts = Store()
        cleanup.callback(self._pool.close)

    def analyse_all(
        self,
        units: Mapping[int, Unit],
        sources: Sources,
        jobs: int | None,
        record: Callable[[int, UnitResult | Failure], None],
        links: Links,
        progress: Progress,
        *,
        use_cache: bool,
    ) -> None:
        """Calls `record` with each unit's key and outcome, as they come."""

        def settle(key: int, reply: Reply) -> None:
            progress.advance()
            record(key, reply.value if isinstance(reply.value, UnitResult) else Failure(units[key].path, reply.error))

        transcripts = self._transcripts if use_cache else None
        self._perform_all(
            units, Batch(self._pool, self._limits, sources, links, transcripts), jobs, settle, progress, use_cache
        )

    def export_all(
        self,
        units: Sequence[Unit],
        sources: Sources,
        jobs: int | None,
        links: Links,
        progress: Progress,
        *,
        use_cache: bool,
    ) -> None:
        """Gives `links` their modules."""

        def settle(key: int, reply: Reply) -> None:
            progress.advance()
            links.add(units[key], reply.value if isinstance(reply.value, Module) else None)

        batch = Batch(self._pool, self._limits, sources, links, is_export=True)
        self._perform_all(dict(enumerate(units)), batch, jobs, settle, progress, use_cache)

    def _perform_all(
        self,
        units: Mapping[int, Unit],
        batch: Batch,
        jobs: int | None,
        settle: Callable[[int, Reply], None],
        progress: Progress,
        use_cache: bool,
    ) -> None:
        plan = None
        if use_cache and any(unit.flags.system_dirs for unit in units.values()):
            from sycl_lint.driver.preamble_plan import PreamblePlan

            plan = PreamblePlan(batch.sources, batch.size_of)

        standards = list(dict.fromkeys(unit.flags.std for unit in units.values()))
        with self._pool.running(jobs or _processor_count(), progress.show):
            models = self._models_for(standards)
            built = {std: each.value for std, each in models.items() if isinstance(each.value, str)}
            identities = {std: identity_of(path) for std, path in built.items()}
            failed = {}
            for key, reply in batch.attempt(_largest_first(units, batch.size_of), models, plan):
                if reply.value is None:
                    failed[key] = reply
                else:
                    settle(key, reply)
            # The cache may be the cause: Clang gives up if a file of it is gone, and aborts if it cannot write one.
            lost = {std for std, path in built.items() if not identities[std] or identities[std] != identity_of(path)}
            again = {key: units[key] for key in failed if key in batch.on_preamble or units[key].flags.std in lost}
            if needed := [std for std in lost if any(unit.flags.std == std for unit in again.values())]:
                with suppress(OSError):
                    models |= prepare_in(self._pool, needed, self._spare_folder())
            for key, reply in (failed | dict(batch.attempt(again, models, None))).items():
                settle(key, reply)

    def _models_for(self, standards: list[str | None]) -> dict[str | None, Reply]:
        """A header is checked again only if it has changed, since an editor asks at every keystroke."""
        if any(std not in self._models or not _is_unchanged(*self._models[std]) for std in standards):
            prepared = prepare_headers(self._pool, standards, self._spare_folder)
            self._models |= {std: (each, identity_of(str(each.value))) for std, each in prepared.items()}
        return {std: self._models[std][0] for std in standards}

    def _spare_folder(self) -> str:
        """For when the cache cannot hold a precompiled header. It lasts, so that later runs need not build another."""
        if self._spare is None:
            import tempfile

            folder = tempfile.TemporaryDirectory(prefix="sycl-lint-", ignore_cleanup_errors=True)
            self._spare = self._cleanup.enter_context(folder)
        return self._spare


def _is_unchanged(model: Reply, identity: tuple[int, int] | None) -> bool:
    return isinstance(model.value, str) and identity is not None and identity == identity_of(model.value)


def _largest_first(units: Mapping[int, Unit], size_of: Callable[[str], int]) -> dict[int, Unit]:
    """A header that many include is mostly declarations. One that few do holds their kernels."""
    readers = Counter(path for unit in units.values() for path in (unit.path, *unit.headers))

    def cost(unit: Unit) -> float:
        own = (path for path in (unit.path, *unit.headers) if not unit.flags.is_library(path))
        return sum(size_of(path) / readers[path] for path in own)

    return dict(sorted(units.items(), key=lambda item: -cost(item[1])))


def _processor_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
