"""`target-fallback`: says which targets were checked as another."""

from collections.abc import Iterator

from sycl_lint.diagnostics import Diagnostic
from sycl_lint.report.scope import Scope

_RULE = "target-fallback"


def fallback_diagnostics(scope: Scope) -> Iterator[tuple[Diagnostic, str]]:
    """Each with the canonical name of its target."""
    for target in scope.targets.values():
        if not target.fallback:
            continue
        severity = scope.settings.severity(_RULE, None, target)
        if severity and target.fallback == "older":
            message = f"target '{target.spelling}' is not in the tables; it is checked as {target.checked_as}"
            yield Diagnostic(_RULE, severity, message, None, None, (target.spelling,)), target.name
        elif severity and scope.settings.options.show_remarks:
            message = f"target '{target.spelling}' is newer than the tables; it is checked as {target.checked_as}"
            yield Diagnostic(_RULE, "remark", message, None, None, (target.spelling,)), target.name
