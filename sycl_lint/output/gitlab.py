"""GitLab's code quality report."""

import os
from typing import Any

from sycl_lint.output.escaping import json_text, printable
from sycl_lint.output.fingerprints import fingerprint, with_fingerprints
from sycl_lint.report.contents import Report
from sycl_lint.source.documents import relative_path

_SEVERITIES = {"remark": "info", "warning": "minor", "error": "major"}


def render(report: Report) -> str:
    issues = []
    for diagnostic, identity in with_fingerprints(report.diagnostics, report.sources):
        path, line = diagnostic.span[:2] if diagnostic.span else (report.anchor or os.curdir, 1)
        issues.append(
            _issue(diagnostic.rule, diagnostic.message, _SEVERITIES[diagnostic.severity], identity, path, line)
        )
    for path, message in report.failures:
        issues.append(_issue("sycl-lint", message, "blocker", fingerprint(relative_path(path) + message), path, 1))
    return json_text(issues)


def _issue(check: str, message: str, severity: str, identity: str, path: str, line: int) -> dict[str, Any]:
    # GitLab wants paths from the top of the repository, wherever the job has changed to.
    top = os.environ.get("CI_PROJECT_DIR") or os.curdir
    return {
        "description": printable(message),
        "check_name": check,
        "fingerprint": identity,
        "severity": severity,
        "location": {"path": printable(relative_path(path, top)), "lines": {"begin": line}},
    }
