"""The rest of the way to a fault, where it runs through files that were not parsed."""

import re
from collections.abc import Callable, Iterator, Sequence

from sycl_lint.diagnostics import Span
from sycl_lint.discovery.callers import files_calling
from sycl_lint.program.results import UnitResult
from sycl_lint.report.decide import decide
from sycl_lint.report.routes import Node, Routes
from sycl_lint.report.scope import Scope
from sycl_lint.source.files import Sources

_Analyse = Callable[[list[str]], list[UnitResult]]
_FUNCTION_IN_SYMBOL = r"(\w+)(?:>[^@]*)?@F@(?:operator\b|~)|@F@(?!main\b)(\w+)"
"""An operator or a destructor goes by its class."""
_DIRECTIVE = re.compile(rb"sycl-lint:|NOLINT[^)]*sycl-")


def outside_callers(scope: Scope, checked_files: Sequence[str], analyse: _Analyse) -> list[UnitResult]:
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
        candidates, scope, lambda callers: Routes([*scope.results, *callers]).entries_above(faults), analyse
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
    candidates: Sequence[str], scope: Scope, wanted: Callable[[list[UnitResult]], set[Node]], analyse: _Analyse
) -> list[UnitResult]:
    """The results of the files that call the wanted functions, which are asked for again as callers are found."""
    callers: list[UnitResult] = []
    searched: set[str] = set()
    while True:
        known = [*scope.results, *callers]
        names = {name for unit, node in wanted(callers) for name in _names(known[unit], node, scope.sources)} - searched
        if not (found := analyse(list(files_calling(names, candidates, scope.sources))) if names else []):
            return callers
        searched |= names
        callers += found


def function_name(symbol: str) -> str | None:
    """The word by which a linker name is written in code."""
    found = re.search(_FUNCTION_IN_SYMBOL, symbol)
    return found and (found[1] or found[2])


def _names(result: UnitResult, node: int, sources: Sources) -> Iterator[str]:
    """None for a function that no other file can call."""
    for symbol, defined in result.graph.defined:
        if defined == node:
            yield from filter(None, [function_name(symbol)])
    for place, uncalled in result.graph.uncalled_in_headers:
        path, _, offset = place.partition("\0")[0].rpartition(":")
        if uncalled == node and (name := re.compile(rb"\w+").match(sources[path].data, int(offset))):
            yield name[0].decode()
