"""`--fix`: one fix may uncover another, so it checks and fixes until nothing changes."""

import time
from collections.abc import Callable

from sycl_lint.diagnostics import Diagnostic
from sycl_lint.report.contents import Report
from sycl_lint.report.fixes import apply_fixes
from sycl_lint.source.documents import was_written_since
from sycl_lint.source.files import Sources

_MAX_ROUNDS = 10


def check_and_fix(check: Callable[[], Report]) -> Report:
    """Reports what is left."""
    total = 0
    for _ in range(_MAX_ROUNDS):
        started = time.time_ns()
        report = check()
        fixable = [each for each in report.diagnostics if _is_fixable(each, report.sources)]
        if not fixable:
            break
        # A file that was saved meanwhile has other places by now, and waits for the next round.
        current = [each for each in fixable if not any(was_written_since(f.span.path, started) for f in each.fixits)]
        fixed = apply_fixes(current)
        if not fixed and current == fixable:
            break
        total += fixed
    else:
        report = check()
    return report.with_counts(fixed=total)


def _is_fixable(diagnostic: Diagnostic, sources: Sources) -> bool:
    """Places in an unsaved buffer say nothing about the file on disk."""
    fixits = diagnostic.fixits
    return any(each.certain for each in fixits) and not any(sources.is_unsaved(each.span.path) for each in fixits)
