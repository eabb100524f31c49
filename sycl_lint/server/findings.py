"""The latest check of each open file, and what they say together about any one file."""

from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from sycl_lint.diagnostics import Diagnostic, Span
from sycl_lint.output.escaping import printable
from sycl_lint.report.contents import KernelRow
from sycl_lint.server.exchange import Outcome
from sycl_lint.server.places import Places

SOURCE = "sycl-lint"
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "remark": types.DiagnosticSeverity.Information,
}


class Check(NamedTuple):
    outcome: Outcome
    places: Places


class Finding(NamedTuple):
    diagnostic: Diagnostic
    span: Span
    places: Places

    def for_editor(self) -> types.Diagnostic:
        """A note with no place goes under the message."""
        notes = self.diagnostic.notes
        lines = (self.diagnostic.message, *(f"note: {note.message}" for note in notes if not note.span))
        related = [
            types.DiagnosticRelatedInformation(self.places.location(note.span), printable(note.message))
            for note in notes
            if note.span
        ]
        return types.Diagnostic(
            range=self.places.range(self.span),
            message="\n".join(map(printable, lines)),
            severity=_SEVERITIES[self.diagnostic.severity],
            code=self.diagnostic.rule,
            source=SOURCE,
            related_information=related or None,
        )


class Findings:
    """Files go by their real paths. What was found in a text that has since been edited is never given out."""

    def __init__(self) -> None:
        self.checks: dict[str, Check] = {}

    def files(self) -> dict[str, str]:
        """Those with a diagnostic, each with the name that it has there."""
        return {
            places.keys[each.span.path]: each.span.path
            for outcome, places in self.checks.values()
            for each in outcome.diagnostics
            if each.span
        }

    def in_file(self, key: str) -> list[Finding]:
        """A fault that several checks found is given once."""
        found: dict[tuple[object, ...], Finding] = {}
        for (outcome, places), paths in self._checks_that_saw(key):
            for each in outcome.diagnostics:
                if each.span and each.span.path in paths:
                    found.setdefault((each.rule, each.span[1:], each.value), Finding(each, each.span, places))
        return list(found.values())

    def kernels_in(self, key: str) -> Iterator[tuple[KernelRow, Places]]:
        for (outcome, places), paths in self._checks_that_saw(key):
            yield from ((row, places) for row in outcome.kernels if row.span.path in paths)

    def _checks_that_saw(self, key: str) -> Iterator[tuple[Check, set[str]]]:
        """The file's own comes first, since that of a header has seen all its includers."""
        for _, check in sorted(self.checks.items(), key=lambda item: item[0] != key):
            places = check.places
            if paths := {path for path, real in places.keys.items() if real == key and places.is_current(path)}:
                yield check, paths
