"""Follows calls and imports out of a commit's files, and tells which faults elsewhere are the commit's doing."""

import os
from collections.abc import Iterable, Iterator, Sequence

from sycl_lint.config.units import Unit
from sycl_lint.diagnostics import Diagnostic, Span
from sycl_lint.program.results import Edge, Finding, UnitResult
from sycl_lint.report.merging import UNVERIFIED_GUARD
from sycl_lint.report.routes import EdgeTest, Node, Routes
from sycl_lint.report.scope import Scope
from sycl_lint.report.suppressions import Suppressions
from sycl_lint.report.verdicts import Judge, Verdict
from sycl_lint.run.commit import Commit
from sycl_lint.run.differences import difference
from sycl_lint.run.outside_callers import at_and_above, callers_among, function_name, named_nodes, open_faults
from sycl_lint.run.reliance import Reliance
from sycl_lint.run.stages import Search
from sycl_lint.source.folder_index import FolderIndex
from sycl_lint.targets.targets import Target


class CommitEffects:
    def __init__(self, commit: Commit, own: Scope, search: Search, reliance: Reliance) -> None:
        """`own` has the units whose compilation the commit changes."""
        self._commit, self._own = commit, own
        self._own_paths = {*commit.plan.checked_files, *(unit.path for unit in own.units)}
        self._units, self._results = list(own.units), list(own.results)
        self._copied: set[Node] = set()
        """The commit's functions in the graphs of other units."""
        self._new_faults: set[tuple[int, Finding, str | None]] = set()
        self._opened: set[tuple[int, Edge, str]] = set()
        self._changed: set[Node] = set()
        """The nodes of those faults, and the callees of those edges."""
        self._add_importers(search, reliance)
        first_callee = len(self._results)
        self._add_callees(search)
        self._compare(self._units_with_other_faults(first_callee))
        self.scope = self._scope_with(())
        """With the files that import from those or are called by them, and the callers of all."""
        if self._exposed([]):
            self.scope = self._scope_with(callers_among(commit.cpp_files, self.scope, self._exposed, search))

    def among(self, diagnostics: Sequence[Diagnostic]) -> tuple[Diagnostic, ...]:
        """Less the faults of other files that the commit neither brings about nor opens a way to."""
        if len(self._results) == len(self._own.results):
            return tuple(diagnostics)
        suppressions = Suppressions(self.scope, self.scope.sources)
        judge, orphans = Judge(self.scope, suppressions), self._orphans()
        routes = judge.routes

        def has_new_way(finding: Finding, target: Target, node: Node) -> bool:
            is_open = _unsilenced(judge.edge_test_for(finding, target), finding.rule, target, suppressions)
            return any(
                routes.reaches(each, is_open) if self._is_own(each) else routes.entries_above([each]) == {each}
                for each in at_and_above([node], routes, is_open)
                if self._is_own(each) or each in orphans
            ) or any(
                (caller[0], edge, target.name) in self._opened and routes.reaches(caller, is_open)
                for caller, edge in routes.above([node], is_open)
            )

        def is_caused(unit: int, finding: Finding, verdict: Verdict) -> bool:
            return (
                unit < len(self._own.results)
                or verdict.finding.span.path in self._own_paths
                or (unit, finding, verdict.target_name) in self._new_faults
                or bool(verdict.target and verdict.origin and has_new_way(finding, verdict.target, verdict.origin))
            )

        caused: dict[tuple[str, Span | None], bool] = {}
        for unit, result in enumerate(self._results):
            for finding in result.findings:
                for verdict in judge.verdicts(finding, unit):
                    key = (verdict.finding.rule, verdict.finding.span)
                    caused[key] = caused.get(key) or is_caused(unit, finding, verdict)
        own_files = set(self._own.user_files)
        new_tests = {edge.guard.span for _, edge, _ in self._opened if edge.guard}
        own_faults = {each.span for result in self._own.results for each in result.findings}
        own_faults.update(each.span for _, each, _ in self._new_faults)

        def is_shown(diagnostic: Diagnostic) -> bool:
            rule, span = diagnostic.rule, diagnostic.span
            if (rule, span) in caused:
                return caused[rule, span]
            if rule == UNVERIFIED_GUARD and (span in new_tests or any(n.span in own_faults for n in diagnostic.notes)):
                return True
            # One that stands at a shared cause has its faults in its notes.
            noted = [caused[rule, note.span] for note in diagnostic.notes if (rule, note.span) in caused]
            return any(noted) if noted else not span or span.path in own_files

        return tuple(filter(is_shown, diagnostics))

    def _add(self, analysed: Iterable[tuple[Unit, UnitResult]]) -> None:
        for unit, result in analysed:
            index, graph = len(self._results), result.graph
            self._units.append(unit)
            self._results.append(result)
            self._copied.update((index, node) for _, node, path in graph.copies if path in self._own_paths)
            self._copied.update((index, edge.caller) for edge in graph.edges if edge.span.path in self._own_paths)

    def _add_importers(self, search: Search, reliance: Reliance) -> None:
        """Only those that did ask for what has changed are compared."""
        paths, names = self._commit.importers
        self._add(search.analyse(paths, is_counted=False))
        self._compare(
            [
                index
                for index, (unit, result) in enumerate(zip(self._units, self._results, strict=True))
                if index >= len(self._own.results) and (result.findings or result.graph.external)
                if not names.isdisjoint(map(os.fsencode, reliance.asked_by[unit.path]))
            ]
        )

    def _units_with_other_faults(self, first: int) -> list[int]:
        """A call may also bring about a fault that it does not lead to, by what it stores."""
        if not any(result.findings for result in self._results[first:]):
            return []
        scope = self._scope_with(())
        judge = Judge(scope, Suppressions(scope, scope.sources))
        routes = judge.routes
        return sorted(
            {
                node[0]
                for is_open, nodes in open_faults(scope, judge).items()
                for node in dict.fromkeys(nodes)
                if node[0] >= first and routes.reaches(node, is_open)
                if not any(map(self._is_own, at_and_above([node], routes, is_open)))
            }
        )

    def _compare(self, indices: Sequence[int]) -> None:
        """With what those units gave before the commit."""
        if not (importers := {index: self._units[index].path for index in indices}):
            return
        stages = self._commit.stages_before()
        units = stages.plan(sorted(set(importers.values())), even_without_sycl=True).units
        before = list(zip(units, stages.run(units), strict=True))
        for index, path in importers.items():
            old = [each for unit, each in before if unit.path == path and isinstance(each, UnitResult)]
            faults, opened = difference(old, self._results[index])
            self._new_faults.update((index, *each) for each in faults)
            self._opened.update((index, *each) for each in opened)
            self._changed.update((index, finding.node) for finding, _ in faults if finding.node is not None)
            self._changed.update((index, edge.callee) for edge, _ in opened)

    def _add_callees(self, search: Search) -> None:
        paths = {path for paths in self._commit.files_no_longer_called.values() for path in paths}
        tried = {unit.path for unit in self._units}
        while paths or (paths := set(self._next_definers(tried))):
            self._add(search.analyse(paths))
            tried |= paths
            paths = set()

    def _next_definers(self, tried: set[str]) -> Iterator[str]:
        """For each call that the commit leads to and no unit answers, the nearest files that may."""
        routes, affected = Routes(self._results), self._orphans() | self._changed
        defined = {symbol for result in self._results for symbol, _ in result.graph.defined}
        calls = {
            (os.path.dirname(self._units[unit].path), name.encode())
            for unit, result in enumerate(self._results)
            for symbol, node in result.graph.external
            if symbol not in defined and (name := function_name(symbol))
            if self._is_own((unit, node))
            or (unit, node) in self._changed
            or any(self._is_own(caller) or caller in affected for caller, _ in routes.above([(unit, node)]))
        }
        definers = self._commit.callees.definers_of({name for _, name in calls})
        for folder, word in calls:
            untried = (path for path in definers.get(word, ()) if path not in tried)
            yield from FolderIndex((os.path.dirname(path), path) for path in untried).nearest(folder)

    def _exposed(self, callers: list[UnitResult]) -> set[Node]:
        """The functions in which a fault of the commit lies open, so that their callers decide."""
        scope = self._scope_with(callers)
        judge, affected = Judge(scope, Suppressions(scope, scope.sources)), self._orphans() | self._changed
        affected.update(
            (unit, each.node)
            for unit, result in enumerate(self._results)
            for each in result.findings
            if each.node is not None and each.span.path in self._own_paths
        )
        exposed: set[Node] = set()
        for is_open, nodes in open_faults(scope, judge).items():
            touched = [n for n in at_and_above(nodes, judge.routes, is_open) if self._is_own(n) or n in affected]
            exposed |= at_and_above(touched, judge.routes, is_open)
        return exposed

    def _orphans(self) -> set[Node]:
        """The functions that lost a call."""
        return {
            (unit, node)
            for unit, result in enumerate(self._results)
            for symbol, node in named_nodes(result)
            if (function_name(symbol) or "").encode() in self._commit.files_no_longer_called
        }

    def _is_own(self, node: Node) -> bool:
        return node[0] < len(self._own.results) or node in self._copied

    def _scope_with(self, callers: Sequence[UnitResult]) -> Scope:
        return Scope(self._own.settings, self._own.sources, self._units, self._results, callers)


def _unsilenced(is_open: EdgeTest, rule: str, target: Target, suppressions: Suppressions) -> EdgeTest:
    def test(edge: Edge) -> bool:
        return is_open(edge) and not suppressions.silences(rule, target, (edge.span, *edge.macro_spans))

    return test
