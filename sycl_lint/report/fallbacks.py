"""Diagnostics with no place: targets that were checked as another, and what the run as a whole had to do without."""

from collections.abc import Iterable, Iterator

from sycl_lint.config.resolved import Settings
from sycl_lint.diagnostics import Diagnostic
from sycl_lint.report.scope import Scope

_RULE = "target-fallback"
_GAP_RULE = "incomplete-analysis"


def gap_diagnostics(messages: Iterable[str], settings: Settings) -> list[Diagnostic]:
    severity = settings.severity(_GAP_RULE, None, None)
    return [Diagnostic(_GAP_RULE, severity, each, None, None, ()) for each in dict.fromkeys(messages) if severity]


def fallback_diagnostics(scope: Scope) -> Iterator[tuple[Diagnostic, str]]:
    """Each with the canonical name of its target."""
    for target in scope.targets.values():
        if not target.fallback:
            continue
        severity = scope.settings.severity(_RULE, None, target)
        if severity and target.fallback != "newer":
            message = f"target '{target.spelling}' is not in the tables; it is checked as {target.checked_as}"
            yield Diagnostic(_RULE, severity, message, None, None, (target.spelling,)), target.name
        elif severity and scope.settings.options.show_remarks:
            message = f"target '{target.spelling}' is newer than the tables; it is checked as {target.checked_as}"
            yield Diagnostic(_RULE, "remark", message, None, None, (target.spelling,)), target.name
