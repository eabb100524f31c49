"""The rest of the way to a fault, where it runs through files that were not parsed."""

import re
from collections.abc import Callable, Iterator, Sequence

from sycl_lint.diagnostics import Diagnostic, Span
from sycl_lint.discovery.callers import files_calling
from sycl_lint.discovery.walk import cpp_files
from sycl_lint.program.results import UnitResult
from sycl_lint.report.baseline import Baseline
from sycl_lint.report.decide import decide
from sycl_lint.report.routes import Routes
from sycl_lint.report.scope import Scope
from sycl_lint.run.paths import project_root
from sycl_lint.source.files import Sources

_Analyse = Callable[[list[str]], list[UnitResult]]
_FUNCTION_IN_SYMBOL = r"@F@(?!main\b)(\w+)"
_DIRECTIVE = re.compile(rb"sycl-lint:|NOLINT[^)]*sycl-")


def outside_callers(
    scope: Scope, checked_files: Sequence[str], baseline_for: Callable[[str | None], Baseline | None], analyse: _Analyse
) -> list[UnitResult]:
    """A guard may be in a file that a commit does not touch, or lead to its kernel through one with no SYCL."""
    settings = scope.settings
    if not any(result.findings for result in scope.results):
        return []
    if settings.options.from_hook:
        report = decide(scope, baseline_for, (), may_write_baseline=False)
        # Only a commit that would be refused pays for the search.
        if not report.count_with("error"):
            return []
        root = project_root(settings)
        candidates = [path for path in cpp_files(root, root, scope.sources)[0] if not settings.is_excluded(path)]
    else:
        candidates = sorted(set(checked_files).difference(scope.user_files))
        if not (candidates and _may_excuse(scope, candidates)):
            return []
        report = decide(scope, lambda _: None, (), may_write_baseline=False)
    return _callers_among(candidates, scope, report.diagnostics, analyse)


def _may_excuse(scope: Scope, unparsed: Sequence[str]) -> bool:
    """Files with no SYCL hold no guards, so they matter only with a directive, or with a guard on a call into them."""
    if any(_DIRECTIVE.search(scope.sources[path].data) for path in (*unparsed, *scope.user_files)):
        return True
    passing: dict[Span, set[str]] = {}
    for edge in Routes(scope.results).calls_leaving_the_run():
        passing.setdefault(edge.span, set()).update(() if edge.doubt else edge.targets)
    return any(len(targets) < len(scope.targets_in(span.path)) for span, targets in passing.items())


def _callers_among(
    candidates: Sequence[str], scope: Scope, diagnostics: Sequence[Diagnostic], analyse: _Analyse
) -> list[UnitResult]:
    """The results of the files that call, directly or not, a function with one of these diagnostics."""
    results, sources = scope.results, scope.sources
    places = {each.span for each in diagnostics} | {note.span for each in diagnostics for note in each.notes}
    faults = [
        (unit, finding.node)
        for unit, result in enumerate(results)
        for finding in result.findings
        if finding.node is not None and finding.span in places
    ]
    known = list(results)
    searched: set[str] = set()
    while True:
        entries = Routes(known).entries_above(faults)
        names = {name for unit, node in entries for name in _names(known[unit], node, sources)} - searched
        if not (callers := analyse(list(files_calling(names, candidates, sources))) if names else []):
            return known[len(results) :]
        searched |= names
        known += callers


def _names(result: UnitResult, node: int, sources: Sources) -> Iterator[str]:
    """None for a function that no other file can call."""
    for symbol, defined in result.graph.defined:
        if defined == node:
            yield from re.findall(_FUNCTION_IN_SYMBOL, symbol)[:1]
    for place, uncalled in result.graph.uncalled_in_headers:
        path, _, offset = place.partition("\0")[0].rpartition(":")
        if uncalled == node and (name := re.compile(rb"\w+").match(sources[path].data, int(offset))):
            yield name[0].decode()
