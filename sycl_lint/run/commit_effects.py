"""Follows calls out of a commit's files in both directions, and tells which faults there are the commit's doing."""

import os
from collections.abc import Iterator, Sequence

from sycl_lint.diagnostics import Diagnostic, Span
from sycl_lint.program.results import Edge, Finding, UnitResult
from sycl_lint.report.routes import EdgeTest, Node, Routes
from sycl_lint.report.scope import Scope
from sycl_lint.report.suppressions import Suppressions
from sycl_lint.report.verdicts import Judge
from sycl_lint.run.commit import Commit
from sycl_lint.run.outside_callers import callers_among, function_name
from sycl_lint.run.stages import Search
from sycl_lint.source.folder_index import FolderIndex
from sycl_lint.targets.targets import Target


class CommitEffects:
    def __init__(self, commit: Commit, own: Scope, search: Search) -> None:
        """`own` has the units whose compilation the commit changes."""
        self._commit, self._own = commit, own
        self._units, self._results = list(own.units), list(own.results)
        self._add_callees(search)
        self.scope = self._scope_with(())
        """With the files that those call, and the callers of both."""
        if self._exposed([]):
            self.scope = self._scope_with(callers_among(commit.cpp_files, self.scope, self._exposed, search.results_of))

    def among(self, diagnostics: Sequence[Diagnostic]) -> tuple[Diagnostic, ...]:
        """Less the faults of other files to which the commit opens no way."""
        if len(self._results) == len(self._own.results):
            return tuple(diagnostics)
        suppressions = Suppressions(self.scope, self.scope.sources)
        judge, orphans = Judge(self.scope, suppressions), self._orphans()

        def is_caused(finding: Finding, target: Target, node: Node) -> bool:
            is_open = _unsilenced(judge.edge_test_for(finding, target), finding.rule, target, suppressions)
            return any(
                judge.routes.reaches(each, is_open)
                if self._is_own(each)
                else judge.routes.entries_above([each]) == {each}
                for each in _at_and_above([node], judge.routes, is_open)
                if self._is_own(each) or each in orphans
            )

        caused: dict[tuple[str, Span | None], bool] = {}
        for unit, result in enumerate(self._results):
            for finding in result.findings:
                for verdict in judge.verdicts(finding, unit):
                    key, target, node = (verdict.finding.rule, verdict.finding.span), verdict.target, verdict.origin
                    if not caused.get(key):
                        is_own = unit < len(self._own.results)
                        caused[key] = is_own or bool(target and node and is_caused(finding, target, node))
        own_files = set(self._own.user_files)

        def is_shown(diagnostic: Diagnostic) -> bool:
            rule, span = diagnostic.rule, diagnostic.span
            if (rule, span) in caused:
                return caused[rule, span]
            # One that stands at a shared cause has its faults in its notes.
            noted = [caused[rule, note.span] for note in diagnostic.notes if (rule, note.span) in caused]
            return any(noted) if noted else not span or span.path in own_files

        return tuple(filter(is_shown, diagnostics))

    def _add_callees(self, search: Search) -> None:
        paths = {path for paths in self._commit.files_no_longer_called.values() for path in paths}
        tried = {unit.path for unit in self._units}
        while paths or (paths := set(self._next_definers(tried))):
            for unit, result in search.analyse(paths):
                self._units.append(unit)
                self._results.append(result)
            tried |= paths
            paths = set()

    def _next_definers(self, tried: set[str]) -> Iterator[str]:
        """For each call that the commit leads to and no unit answers, the nearest files that may."""
        routes, orphans = Routes(self._results), self._orphans()
        defined = {symbol for result in self._results for symbol, _ in result.graph.defined}
        calls = {
            (os.path.dirname(self._units[unit].path), name.encode())
            for unit, result in enumerate(self._results)
            for symbol, node in result.graph.external
            if symbol not in defined and (name := function_name(symbol))
            if self._is_own((unit, node))
            or any(self._is_own(caller) or caller in orphans for caller, _ in routes.above([(unit, node)]))
        }
        definers = self._commit.callees.definers_of({name for _, name in calls})
        for folder, word in calls:
            untried = (path for path in definers.get(word, ()) if path not in tried)
            yield from FolderIndex((os.path.dirname(path), path) for path in untried).nearest(folder)

    def _exposed(self, callers: list[UnitResult]) -> set[Node]:
        """The functions in which a fault of the commit lies open, so that their callers decide."""
        scope = self._scope_with(callers)
        judge, orphans = Judge(scope, Suppressions(scope, scope.sources)), self._orphans()
        faults: dict[EdgeTest, list[Node]] = {}
        for unit, result in enumerate(self._results):
            for finding in result.findings:
                for target in map(scope.targets.__getitem__, finding.targets):
                    if finding.node is not None and scope.settings.severity(finding.rule, finding.span.path, target):
                        faults.setdefault(judge.edge_test_for(finding, target), []).append((unit, finding.node))
        exposed: set[Node] = set()
        for is_open, nodes in faults.items():
            touched = [n for n in _at_and_above(nodes, judge.routes, is_open) if self._is_own(n) or n in orphans]
            exposed |= _at_and_above(touched, judge.routes, is_open)
        return exposed

    def _orphans(self) -> set[Node]:
        """The functions that lost a call."""
        return {
            (unit, node)
            for unit, result in enumerate(self._results)
            for symbol, node in result.graph.defined
            if (function_name(symbol) or "").encode() in self._commit.files_no_longer_called
        }

    def _is_own(self, node: Node) -> bool:
        return node[0] < len(self._own.results)

    def _scope_with(self, callers: Sequence[UnitResult]) -> Scope:
        return Scope(self._own.settings, self._own.sources, self._units, self._results, callers)


def _at_and_above(nodes: Sequence[Node], routes: Routes, is_open: EdgeTest) -> set[Node]:
    return {*nodes, *(caller for caller, _ in routes.above(nodes, is_open))}


def _unsilenced(is_open: EdgeTest, rule: str, target: Target, suppressions: Suppressions) -> EdgeTest:
    def test(edge: Edge) -> bool:
        return is_open(edge) and not suppressions.silences(rule, target, (edge.span, *edge.macro_spans))

    return test
