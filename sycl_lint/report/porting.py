"""Joins the porting verdicts of all the instantiations, files and targets that share a required size."""

from collections.abc import Sequence

from sycl_lint.diagnostics import Diagnostic, Note
from sycl_lint.program.results import PortingVerdict
from sycl_lint.wording import join_with_and


def with_porting_verdict(diagnostic: Diagnostic, every: Sequence[PortingVerdict]) -> Diagnostic:
    """One dependence decides it. "The same results" must hold for them all."""
    if dependent := next((each for each in every if each.dependence), None):
        return diagnostic._replace(notes=(*dependent.dependence, *diagnostic.notes), witness=dependent.witness)
    if not every or not all(each.same_at for each in every):
        return diagnostic
    widths = join_with_and([*map(str, sorted({width for each in every for width in each.same_at}))])
    deletion = every[0].deletion if all(each.deletion for each in every) else None
    message = f"the kernel gives the same results with {widths} lanes" + ", so the attribute can go" * bool(deletion)
    return diagnostic._replace(
        notes=(Note(diagnostic.span, message), *diagnostic.notes), fixits=(deletion,) if deletion else ()
    )
