"""Decides, for one finding and one target, whether it is reached, where it is shown and whether it is silenced."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sycl_lint.config.rules import load_rule
from sycl_lint.diagnostics import Note, Span
from sycl_lint.program.results import Edge, Finding
from sycl_lint.report.both_branches import unavoidable_edges
from sycl_lint.report.routes import EdgeTest, Node, Routes, any_edge, lets_through
from sycl_lint.report.scope import Scope
from sycl_lint.report.suppressions import Suppressions
from sycl_lint.targets.targets import Target

_INNER_STEPS = 3

Position = tuple[str, int, int]
Fault = tuple[Position, str, int | None]
"""The place, rule and value that one diagnostic stands for."""


class Verdict(NamedTuple):
    finding: Finding
    """With the rule, place and message under which it is shown."""
    target: Target | None
    route: tuple[Edge, ...] = ()
    is_suppressed: bool = False
    instead_of: str | None = None
    """The rule that would have reported it if the target could get there."""
    origin: Node | None = None

    @property
    def fault(self) -> Fault:
        span = self.finding.span
        return (span.path, span.line, span.column), self.finding.rule, self.finding.value

    @property
    def target_name(self) -> str | None:
        return self.target and self.target.name


class Judge:
    def __init__(self, scope: Scope, suppressions: Suppressions) -> None:
        self._scope = scope
        self._suppressions = suppressions
        self.routes = Routes([*scope.results, *scope.callers])
        self._edge_tests: dict[tuple[str, int, bool, frozenset[Edge]], EdgeTest] = {}
        self._unavoidable: dict[tuple[str, int | None, str, int], frozenset[Edge]] = {}
        self._explained: set[tuple[object, ...]] = set()

    def verdicts(self, finding: Finding, unit: int = 0) -> Iterator[Verdict]:
        if not finding.targets:
            yield from self._verdicts(unit, finding, None, any_edge)
        for name in finding.targets:
            target = self._scope.targets[name]
            if not self._scope.settings.is_built_for(finding.span.path, target):
                continue
            reached = []
            if self._suppressions.admits(target, (finding.span, *finding.macro_spans)):
                is_open = self.edge_test_for(finding, target)
                reached = list(self._verdicts(unit, finding, target, is_open))
            yield from reached
            if finding.unreached_rule and not reached:
                message = finding.unreached_message or finding.message
                unreached = finding._replace(rule=finding.unreached_rule, message=message)
                for verdict in self._verdicts(unit, unreached, target, any_edge):
                    yield verdict._replace(route=(), instead_of=finding.rule)

    def edge_test(
        self, target: Target, concern: int, at_build_time: bool = False, unavoidable: frozenset[Edge] = frozenset()
    ) -> EdgeTest:
        """Whether the guards in the code and the `targets[...]` directives let the target along an edge."""

        def is_open(edge: Edge) -> bool:
            passes = at_build_time or lets_through(edge, target.name, concern) or (edge.doubt and edge in unavoidable)
            return bool(passes) and self._suppressions.admits(target, (edge.span, *edge.macro_spans))

        return self._edge_tests.setdefault((target.name, concern, at_build_time, unavoidable), is_open)

    def edge_test_for(self, finding: Finding, target: Target) -> EdgeTest:
        concern, key = finding.concern, (finding.rule, finding.value, target.name, finding.concern)
        if concern & self.routes.doubted and key not in self._unavoidable:
            alike = [node for each, node in self._by_kind.get(key[:2], ()) if target.name in each.targets]
            self._unavoidable[key] = unavoidable_edges(self.routes, alike, self.edge_test(target, 0), concern)
        return self.edge_test(target, concern, finding.at_build_time, self._unavoidable.get(key, frozenset()))

    @cached_property
    def _by_kind(self) -> dict[tuple[str, int | None], list[tuple[Finding, Node]]]:
        found: dict[tuple[str, int | None], list[tuple[Finding, Node]]] = {}
        for unit, result in enumerate(self._scope.results):
            for finding in result.findings:
                if finding.node is not None:
                    found.setdefault((finding.rule, finding.value), []).append((finding, (unit, finding.node)))
        return found

    def _verdicts(self, unit: int, finding: Finding, target: Target | None, is_open: EdgeTest) -> Iterator[Verdict]:
        named = (finding.rule, load_rule(finding.rule).split_from, *(alias.rule for alias in finding.aliases))
        rules = dict.fromkeys(filter(None, named))

        def is_silenced(*places: Span) -> bool:
            # Each rule is asked, so that every directive that fits counts as used.
            return sum(self._suppressions.silences(rule, target, places) for rule in rules) > 0

        origin = None if finding.node is None else (unit, finding.node)
        for shown, node in self._places(finding, origin, is_open):
            if node and not self.routes.reaches(node, is_open):
                continue
            still_open = is_open
            if node and any(self._suppressions.may_silence(rule, target) for rule in rules):
                # A comment on any call that leads here is in use, even if another call still gets the fault reported.
                calls = (edge for _, edge in self.routes.above([node], is_open))
                if silenced := {edge for edge in calls if is_silenced(edge.span, *edge.macro_spans)}:
                    still_open = _without(silenced, is_open)
            # One route is shown for a fault, however many instantiations have it.
            key = (shown.span, shown.rule, shown.value, shown.message, target and target.name, is_open)
            route: tuple[Edge, ...] | None = ()
            by_alias = [self._suppressions.silences(rule, target, (span,)) for rule, span in shown.aliases]
            if is_silenced(shown.span, finding.span, *shown.macro_spans) or any(by_alias) or finding.muted_by_pragma:
                route = None
            elif node and (
                still_open is not is_open or (key not in self._explained and self._needs_route(shown, target))
            ):
                route = self._route(shown, node, still_open)
            if route is not None:
                self._explained.add(key)
            yield Verdict(shown, target, route or (), is_suppressed=route is None, origin=origin)

    def _needs_route(self, finding: Finding, target: Target | None) -> bool:
        """Most findings are gaps, whose rule is off."""
        return not finding.gap_kind or bool(self._scope.settings.severity(finding.rule, finding.span.path, target))

    def _route(self, finding: Finding, node: Node, is_open: EdgeTest) -> tuple[Edge, ...] | None:
        """The steps worth a note: the innermost few, and any careless call among careful ones.

        A layer's own steps say nothing to its user, who gets all the others, up to the entry point.
        """
        route = self.routes.calls_to(*node, is_open)
        if route is None:
            return None
        calls = [(caller, edge) for caller, edge in route if edge.message]
        steps = [edge for _, edge in calls]
        if headers := [part for part in finding.layer if part.path != finding.span.path]:
            own = [edge for edge in steps if not any(_holds(part, edge.span) for part in headers)]
            return (*own[:_INNER_STEPS], *own[_INNER_STEPS:][-_INNER_STEPS:])
        outer = calls[_INNER_STEPS:]
        careless = (edge for caller, edge in outer if self.routes.is_guarded_elsewhere(caller, edge, is_open))
        return (*steps[:_INNER_STEPS], *careless)

    def _places(self, finding: Finding, node: Node | None, is_open: EdgeTest) -> Iterator[tuple[Finding, Node | None]]:
        """The finding itself or, if it is in a layer or a system or excluded header, a copy at each call into that."""

        def is_inside(edge: Edge) -> bool:
            return self._scope.is_foreign(edge.span.path) or any(_holds(part, edge.span) for part in finding.layer)

        is_foreign = self._scope.is_foreign(finding.span.path)
        if not is_foreign and not (finding.is_callers and node):
            yield finding, node
        elif node:
            notes = (Note(finding.span, "the call leads to this place"), *finding.notes)
            moved = finding._replace(notes=notes, fixits=())
            for caller, edge in self.routes.above([node], is_open, goes_on=is_inside):
                if not is_inside(edge):
                    yield moved._replace(span=edge.span, macro_spans=(*finding.macro_spans, *edge.macro_spans)), caller
                elif not is_foreign and self.routes.is_entry(caller):
                    yield finding, caller  # no call into the layer is in sight


def _holds(part: Span, place: Span) -> bool:
    return part.path == place.path and part[1:3] <= place[1:3] <= part[3:]


def _without(closed: set[Edge], is_open: EdgeTest) -> EdgeTest:
    return lambda edge: edge not in closed and is_open(edge)


def without_contradictions(verdicts: list[Verdict]) -> list[Verdict]:
    """A fault that one instantiation or file reaches is not also reported as out of reach."""
    reached = {(verdict.fault, verdict.target_name) for verdict in verdicts if not verdict.instead_of}
    return [
        verdict
        for verdict in verdicts
        if ((verdict.fault[0], verdict.instead_of, verdict.finding.value), verdict.target_name) not in reached
    ]
