"""Follows a commit into the files that it can affect, and tells which faults there are its doing."""

import os
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from sycl_lint.config.units import Unit
from sycl_lint.modules.questions import function_name
from sycl_lint.program.results import Edge, Finding, UnitResult
from sycl_lint.program.shared_causes import shared_cause
from sycl_lint.report.merging import UNVERIFIED_GUARD
from sycl_lint.report.routes import EdgeTest, Node, Routes
from sycl_lint.report.scope import Scope
from sycl_lint.report.suppressions import Suppressions
from sycl_lint.report.verdicts import Judge, Verdict
from sycl_lint.run.before_commit import BeforeCommit, fault_of
from sycl_lint.run.commit_changes import CommitChanges
from sycl_lint.run.open_calls import OpenCalls
from sycl_lint.run.outside_callers import (
    above_faults,
    at_and_above,
    callers_among,
    named_nodes,
)
from sycl_lint.run.reliance import Reliance
from sycl_lint.run.stages import Search
from sycl_lint.source.folder_index import FolderIndex


class _Call(NamedTuple):
    """Of a function in another file."""

    node: Node
    symbol: str
    name: bytes


class CommitEffects:
    def __init__(self, changes: CommitChanges, own: Scope, search: Search, reliance: Reliance) -> None:
        """`own` has the units whose compilation the commit changes."""
        self._commit, self._changes, self._own, self._search = changes.commit, changes, own, search
        self._units, self._results = list(own.units), list(own.results)
        self._opened_in = cache(self._find_opened_in)
        if self._changes.changes_code:
            paths, names = self._changes.importers
            self._add(search.analyse(paths, is_counted=False))
            asking = {path for path in paths if not names.isdisjoint(map(os.fsencode, reliance.asked_by[path]))}
            self._add_callees(asking.union(unit.path for unit in own.units))
        self.scope = self._scope_with(())
        """With the files that import from those or are called by them, and the callers of all."""
        if self._exposed([]):
            self.scope = self._scope_with(callers_among(self._commit.cpp_files, self.scope, self._exposed, search))

    def is_shown(self, verdict: Verdict) -> bool:
        """It is in a file of the commit, or the commit brings it about or opens a way to it."""
        if self._is_in_commit(verdict.finding):
            return True
        return self._changes.changes_code and (fault_of(verdict) not in self._old_faults or self._has_new_way(verdict))

    def _is_in_commit(self, finding: Finding) -> bool:
        causes = finding.notes if finding.rule == UNVERIFIED_GUARD else filter(None, [shared_cause(finding)])
        return any(span and self._commit.holds(span.path) for span in (finding.span, *(each.span for each in causes)))

    # Which files to analyse

    def _add(self, analysed: Iterable[tuple[Unit, UnitResult]]) -> None:
        for unit, result in analysed:
            self._units.append(unit)
            self._results.append(result)

    def _add_callees(self, changed: set[str]) -> None:
        """`changed` has the files whose own code, or what they import, is no longer the same."""
        affected = set(self._changes.files_no_longer_called)
        paths = {path for paths in self._changes.files_no_longer_called.values() for path in paths}
        tried = {unit.path for unit in self._units}
        while True:
            self._add(self._search.analyse(paths))
            tried |= paths
            if not any(self._definers(set(self._calls_to_sycl()), tried)):
                return
            calls = set(self._affected_calls(changed, affected))
            paths, names = set(self._definers(calls, tried)), {call.name for call in calls}
            if not paths and names <= affected:
                return
            affected |= names

    def _calls_to_sycl(self) -> Iterator[_Call]:
        for unit, result in enumerate(self._results):
            calls = [_Call((unit, node), symbol, _word(symbol)) for symbol, node in result.graph.external]
            leading_to_sycl = self._commit.callees.definers_of({call.name for call in calls})
            yield from (call for call in calls if call.name in leading_to_sycl)

    def _affected_calls(self, changed: set[str], affected: set[bytes]) -> Iterator[_Call]:
        """Those that are below an affected function, may pass other values, or have a new way to them."""
        routes, starts = Routes(self._results), _nodes_named(self._results, affected)
        for call in self._calls_to_sycl():
            index, above = call.node[0], [*routes.above([call.node])]
            unit = self._units[index]
            if (
                any(caller in starts for caller, _ in above)
                or (index < len(self._own.units) and self._changes.may_call_otherwise(unit, call.symbol))
                or (unit.path in changed and any(edge in self._opened_in(index) for _, edge in above))
            ):
                yield call

    def _find_opened_in(self, index: int) -> set[Edge]:
        result = self._results[index]
        now, before = self._open_calls([result]), self._before.open_calls([self._units[index].path])
        return {edge for edge in result.graph.edges if any(now.is_new(edge, each, before) for each in edge.targets)}

    def _definers(self, calls: set[_Call], tried: set[str]) -> Iterator[str]:
        """For each call that no unit answers, the nearest files that may."""
        defined = {symbol for result in self._results for symbol, _ in result.graph.defined}
        definers = self._commit.callees.definers_of({call.name for call in calls})
        unanswered = (call for call in calls if call.symbol not in defined)
        for folder, name in {(os.path.dirname(self._units[call.node[0]].path), call.name) for call in unanswered}:
            untried = (path for path in definers.get(name, ()) if path not in tried)
            yield from FolderIndex((os.path.dirname(path), path) for path in untried).nearest(folder)

    def _exposed(self, callers: list[UnitResult]) -> set[Node]:
        """The functions in which a fault of the commit may lie open, so that their callers decide."""
        scope = self._scope_with(callers)
        placed = [((unit, each.node), each) for unit, result in enumerate(self._results) for each in result.findings]
        in_commit = {node for node, finding in placed if self._is_in_commit(finding)}
        at_calls = {node for node, finding in placed if finding.is_callers or scope.is_foreign(finding.span.path)}
        elsewhere = [(node, finding) for node, finding in placed if node not in in_commit and _is_on(finding, scope)]
        is_compared = bool(elsewhere) and self._changes.changes_code
        new = {node for node, finding in elsewhere if is_compared and not _faults_in(finding) <= self._old_findings}
        orphans = _nodes_named(self._results, set(self._changes.files_no_longer_called))

        def touched(faults: list[Node], routes: Routes, is_open: EdgeTest) -> Iterator[Node]:
            yield from (node for node in faults if node in in_commit or node in new)
            yield from orphans & at_and_above(faults, routes, is_open)
            for caller, edge in routes.above([node for node in faults if node in at_calls], is_open):
                if self._commit.holds(edge.span.path):
                    yield caller
            for caller, edge in routes.above(faults, is_open) if is_compared else ():
                if any(self._is_new(edge, target) for target in edge.targets):
                    yield caller

        return above_faults(scope, touched)

    def _scope_with(self, callers: Sequence[UnitResult]) -> Scope:
        return Scope(self._own.settings, self._own.sources, self._units, self._results, callers)

    # What is new

    @cached_property
    def _before(self) -> BeforeCommit:
        return BeforeCommit(self._changes, self._search.limit)

    @cached_property
    def _old_findings(self) -> set[Hashable]:
        results = self._before.results_of(unit.path for unit in self._units)
        return {fault for result in results for finding in result.findings for fault in _faults_in(finding)}

    @cached_property
    def _old_faults(self) -> set[Hashable]:
        """A function that has lost a call had callers that the present files do not lead to."""
        names = set(self._changes.files_no_longer_called)

        def above_orphans(scope: Scope) -> set[Node]:
            orphans = _nodes_named(scope.results, names)
            return above_faults(scope, lambda *way: orphans & at_and_above(*way))

        faults = self._before.faults(self.scope, above_orphans)
        self._search.gave_up |= self._before.search.gave_up
        return faults

    def _open_calls(self, results: Iterable[UnitResult]) -> OpenCalls:
        return OpenCalls(results, self._own.sources, self._changes.edits)

    @cached_property
    def _calls_now_and_before(self) -> tuple[OpenCalls, OpenCalls]:
        return self._open_calls(self._results), self._before.open_calls(unit.path for unit in self._units)

    def _is_new(self, edge: Edge, target: str) -> bool:
        now, before = self._calls_now_and_before
        return now.is_new(edge, target, before)

    @cached_property
    def _judge(self) -> tuple[Judge, Suppressions]:
        suppressions = Suppressions(self.scope, self.scope.sources)
        return Judge(self.scope, suppressions), suppressions

    def _has_new_way(self, verdict: Verdict) -> bool:
        (judge, suppressions), (finding, target) = self._judge, verdict[:2]
        if not target or not verdict.origin:
            return False
        passes = judge.edge_test_for(finding, target)

        def is_open(edge: Edge) -> bool:
            return passes(edge) and not suppressions.silences(finding.rule, target, (edge.span, *edge.macro_spans))

        calls = judge.routes.above([verdict.origin], is_open)
        return any(self._is_new(edge, target.name) and judge.routes.reaches(caller, is_open) for caller, edge in calls)


def _is_on(finding: Finding, scope: Scope) -> bool:
    targets = map(scope.targets.__getitem__, finding.targets)
    return finding.node is not None and any(
        scope.settings.severity(finding.rule, finding.span.path, t) for t in targets
    )


def _faults_in(finding: Finding) -> set[Hashable]:
    return {(finding.rule, finding.span, finding.value, target) for target in finding.targets}


def _word(symbol: str) -> bytes:
    return (function_name(symbol) or "").encode()


def _nodes_named(results: Sequence[UnitResult], names: set[bytes]) -> set[Node]:
    return {
        (unit, node)
        for unit, result in enumerate(results if names else ())
        for symbol, node in named_nodes(result)
        if _word(symbol) in names
    }
