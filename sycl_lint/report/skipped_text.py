"""Tells whether a directive lies in a branch that the preprocessor did not take."""

from typing import NamedTuple

from sycl_lint.diagnostics import Span
from sycl_lint.program.host_pass import HOST
from sycl_lint.report.scope import Scope


class _Reading(NamedTuple):
    """Of one file by one unit."""

    passes: frozenset[str]
    branches: list[tuple[Span, tuple[str, ...]]]
    """Each with the passes that skipped it."""

    def around(self, place: Span) -> list[tuple[Span, tuple[str, ...]]]:
        """The `#if` and `#endif` lines themselves are read."""
        return [(branch, names) for branch, names in self.branches if branch.line < place.line < branch.end_line]


class SkippedText:
    def __init__(self, scope: Scope) -> None:
        passes = [frozenset({HOST, *(target.name for target in unit.targets)}) for unit in scope.units]
        passes += [frozenset({HOST, *scope.targets})] * len(scope.callers)
        results = (*scope.results, *scope.callers)
        self._readings: dict[str, list[_Reading]] = {span.path: [] for each in results for span, _ in each.inactive}
        for names, result in zip(passes, results, strict=True):
            for path in self._readings.keys() & result.files:
                branches = [(span, skipping) for span, skipping in result.inactive if span.path == path]
                self._readings[path].append(_Reading(names, branches))

    def is_never_read(self, directive: Span) -> bool:
        readings = self._readings.get(directive.path, ())
        return bool(readings) and all(
            reading.passes <= {name for _, names in reading.around(directive) for name in names} for reading in readings
        )

    def hides(self, directive: Span, place: Span, target: str) -> bool:
        """The target skips the directive. Code in the same branch is the host's, and keeps its directives."""
        readings = [reading for reading in self._readings.get(directive.path, ()) if target in reading.passes]
        return bool(readings) and all(
            any(
                target in names and not branch.line <= place.line <= branch.end_line
                for branch, names in reading.around(directive)
            )
            for reading in readings
        )
