"""What a run has analysed: which files, whose they are, and for which targets."""

from collections.abc import Collection, Sequence

from sycl_lint.config.resolved import Settings
from sycl_lint.config.target_lists import distinct_targets
from sycl_lint.config.units import Unit
from sycl_lint.diagnostics import Span
from sycl_lint.discovery.files import Files
from sycl_lint.program.results import UnitResult
from sycl_lint.source.files import Sources
from sycl_lint.targets.targets import Target


class Scope:
    def __init__(
        self,
        settings: Settings,
        sources: Sources,
        units: Sequence[Unit],
        results: Sequence[UnitResult],
        callers: Sequence[UnitResult] = (),
    ) -> None:
        """`callers` are not checked themselves: only their guards and directives count."""
        self.settings = settings
        self.sources = sources
        self.units = units
        self.results = results
        self.callers = callers
        used = distinct_targets(target for unit in units for target in unit.targets)
        listed = distinct_targets(target for unit in units for target in settings.named_targets(unit.path))
        rank = {target.name: index for index, target in enumerate(listed)}
        self.targets = {target.name: target for target in sorted(used, key=lambda t: rank.get(t.name, len(rank)))}
        """By canonical name, in the user's order."""
        self._readers: dict[str, list[int]] = {}
        system_files: set[str] = set()
        for index, result in enumerate(results):
            system_files.update(result.system_files)
            for path in {units[index].path, *result.files}.difference(result.system_files):
                self._readers.setdefault(path, []).append(index)
        self._is_foreign = dict.fromkeys(system_files.difference(self._readers), True)
        self.user_files = sorted(path for path in self._readers if not self.is_foreign(path))

    def is_foreign(self, path: str) -> bool:
        """A system or excluded header."""
        if path not in self._is_foreign:
            self._is_foreign[path] = self.settings.is_excluded(path)
        return self._is_foreign[path]

    def unread_kernel_files(self, checked_files: Collection[str]) -> tuple[str, ...]:
        """Those that an `#if` kept from Clang. To check one alone would test it on targets that it is not built for."""
        included = {header for unit in self.units for header in unit.headers}
        unread = included.intersection(checked_files).difference(*(result.files for result in self.results))
        return tuple(sorted(filter(Files(self.sources).holds_kernels, unread)))

    def targets_in(self, path: str) -> tuple[Target, ...]:
        return distinct_targets(t for index in self._readers.get(path, ()) for t in self.units[index].targets)

    def targets_at(self, place: Span) -> tuple[Target, ...]:
        """Those for which the preprocessor kept this place."""
        targets: list[Target] = []
        for index in self._readers.get(place.path, ()):
            skipped = {
                name
                for span, names in self.results[index].inactive
                if span.path == place.path and span.line <= place.line <= span.end_line
                for name in names
            }
            targets += (target for target in self.units[index].targets if target.name not in skipped)
        return distinct_targets(targets)
