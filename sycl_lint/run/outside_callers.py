"""The rest of the way to a fault, where it runs through files that were not parsed."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from sycl_lint.diagnostics import Span
from sycl_lint.modules.questions import function_name
from sycl_lint.program.results import UnitResult
from sycl_lint.report.decide import decide
from sycl_lint.report.routes import EdgeTest, Node, Routes
from sycl_lint.report.scope import Scope
from sycl_lint.report.suppressions import Suppressions
from sycl_lint.report.verdicts import Judge
from sycl_lint.run.stages import Search
from sycl_lint.source.files import Sources

_DIRECTIVE = re.compile(rb"sycl-lint:|NOLINT[^)]*sycl-")


def outside_callers(scope: Scope, checked_files: Sequence[str], search: Search) -> list[UnitResult]:
    """A guard may lead to its kernel through a file with no SYCL."""
    candidates = sorted(set(checked_files).difference(scope.user_files))
    if not (any(result.findings for result in scope.results) and candidates and _may_excuse(scope, candidates)):
        return []
    diagnostics = decide(scope, lambda _: None, (), may_write_baseline=False).diagnostics
    places = {each.span for each in diagnostics} | {note.span for each in diagnostics for note in each.notes}
    faults = [
        (unit, finding.node)
        for unit, result in enumerate(scope.results)
        for finding in result.findings
        if finding.node is not None and finding.span in places
    ]
    return callers_among(
        candidates, scope, lambda callers: Routes([*scope.results, *callers]).entries_above(faults), search
    )


def _may_excuse(scope: Scope, unparsed: Sequence[str]) -> bool:
    """Files with no SYCL hold no guards, so they matter only with a directive, or with a guard on a call into them."""
    if any(_DIRECTIVE.search(scope.sources[path].data) for path in (*unparsed, *scope.user_files)):
        return True
    passing: dict[Span, set[str]] = {}
    for edge in Routes(scope.results).calls_leaving_the_run():
        passing.setdefault(edge.span, set()).update(() if edge.doubt else edge.targets)
    return any(len(targets) < len(scope.targets_in(span.path)) for span, targets in passing.items())


def callers_among(
    candidates: Sequence[str], scope: Scope, wanted: Callable[[list[UnitResult]], set[Node]], search: Search
) -> list[UnitResult]:
    """The results of the files that call the wanted functions, which are asked for again as callers are found."""
    callers: list[UnitResult] = []
    imported: dict[str, set[str]] = {}
    while True:
        known = [*scope.results, *callers]
        before = dict(imported)
        for unit, node in wanted(callers):
            for name, files in _names(known[unit], node, scope.sources):
                imported[name] = imported.get(name, files) & files
        names = {name: files for name, files in imported.items() if files != before.get(name)}
        if not (found := search.callers(names, candidates) if names else []):
            return callers
        callers += found


def open_faults(scope: Scope, judge: Judge) -> dict[EdgeTest, list[Node]]:
    """The nodes of the findings whose rule is on, by the test of the edges that lead to them."""
    faults: dict[EdgeTest, list[Node]] = {}
    for unit, result in enumerate(scope.results):
        for finding in result.findings:
            for target in map(scope.targets.__getitem__, finding.targets):
                if finding.node is not None and scope.settings.severity(finding.rule, finding.span.path, target):
                    faults.setdefault(judge.edge_test_for(finding, target), []).append((unit, finding.node))
    return faults


def at_and_above(nodes: Sequence[Node], routes: Routes, is_open: EdgeTest) -> set[Node]:
    return {*nodes, *(caller for caller, _ in routes.above(nodes, is_open))}


def above_faults(scope: Scope, starts: Callable[[list[Node], Routes, EdgeTest], Iterable[Node]]) -> set[Node]:
    """`starts` picks among the functions on the open ways to some faults. These are they, and all above them."""
    judge, found = Judge(scope, Suppressions(scope, scope.sources)), set[Node]()
    for is_open, faults in open_faults(scope, judge).items():
        found |= at_and_above([*starts(faults, judge.routes, is_open)], judge.routes, is_open)
    return found


def named_nodes(result: UnitResult) -> Iterator[tuple[str, int]]:
    """The functions that other files may call, the imported ones too."""
    yield from result.graph.defined
    yield from ((symbol, node) for symbol, node, _ in result.graph.copies)


def _names(result: UnitResult, node: int, sources: Sources) -> Iterator[tuple[str, set[str]]]:
    """Each with the files whose calls of it the unit has imported. None for a function that no other file can call."""
    for symbol, defined in named_nodes(result):
        if defined == node and (word := function_name(symbol)):
            yield word, {path for called, path in result.graph.imported_calls if called == symbol}
    for place, uncalled in result.graph.uncalled_in_headers:
        path, _, offset = place.partition("\0")[0].rpartition(":")
        if uncalled == node and (name := re.compile(rb"\w+").match(sources[path].data, int(offset))):
            yield name[0].decode(), set()
