"""A linter that finds the SYCL kernels that will fail on a given GPU."""

from sycl_lint.api import AnalysisError, lint
from sycl_lint.diagnostics import Diagnostic, FixIt, Note, Span, Witness, WorkItem
from sycl_lint.errors import UsageError
from sycl_lint.version import VERSION as __version__

__all__ = [
    "AnalysisError",
    "Diagnostic",
    "FixIt",
    "Note",
    "Span",
    "UsageError",
    "Witness",
    "WorkItem",
    "__version__",
    "lint",
]
