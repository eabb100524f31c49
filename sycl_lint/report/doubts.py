"""The possible faults that are not reported only because a guard on the way to them was not understood."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sycl_lint.diagnostics import Note, Span
from sycl_lint.program.results import Edge, Finding, Guard
from sycl_lint.report.contents import UnreportedFault
from sycl_lint.report.merging import UNVERIFIED_GUARD, merge
from sycl_lint.report.routes import Node
from sycl_lint.report.scope import Scope
from sycl_lint.report.verdicts import Fault, Judge, Verdict
from sycl_lint.semantics.properties import ANY, UNVERIFIED_SHIFT
from sycl_lint.targets.targets import Target

_MESSAGE = (
    "cannot tell whether this test keeps {{targets}} from a fault: {reason}; test the property that the kernel needs, "
    "or name the targets that pass with '// sycl-lint: targets[...]' at the launch"
)


class _Hidden(NamedTuple):
    verdict: Verdict
    """As it would be if the guards let the target through."""
    target: Target
    guarded: Edge
    unverified: dict[Span, Edge]
    """By the place of the test."""


class HiddenFaults:
    """A fault that another route gets reported, that is suppressed or whose rule is off, is not among them."""

    def __init__(self, scope: Scope, judge: Judge, verdicts: Iterable[Verdict]) -> None:
        self._scope, self._judge = scope, judge
        self._hidden: list[_Hidden] = []
        decided = {(verdict.fault, verdict.target_name) for verdict in verdicts}
        for verdict, concern in self._if_doubted_guards_pass(decided):
            finding, target, origin = verdict.finding, verdict.target, verdict.origin
            if not target or not origin or verdict.is_suppressed or (verdict.fault, target.name) in decided:
                continue
            route = judge.routes.find(*origin, judge.edge_test(target, 0)) or ()
            guarded = next((edge for edge in route if edge.doubt & concern), None)
            if guarded and scope.settings.severity(finding.rule, finding.span.path, target):
                # Any test of the device may be about its kind, where that is what is at stake.
                is_excused = finding.gap_kind or concern == ANY
                unverified = {} if is_excused else self._unverified_tests(origin, target, concern)
                self._hidden.append(_Hidden(verdict, target, guarded, unverified))

    def unverified_guards(self) -> Iterator[Finding]:
        """One for each test, kernel and target, so that a baseline counts them. They merge into one for the test."""
        behind: dict[tuple[Span, Fault], list[_Hidden]] = defaultdict(list)
        for each in self._hidden:
            for test in each.unverified:
                behind[test, each.verdict.fault].append(each)
        for (test, _), same in sorted(behind.items(), key=lambda item: (item[0][0], item[0][1][:2])):
            fault = merge((each.verdict for each in same), self._scope)[0]
            note = Note(fault.span, f"it hides this '{fault.rule}': {fault.message}")
            for verdict, target, _, edges in same:
                yield Finding(
                    UNVERIFIED_GUARD,
                    test,
                    _MESSAGE.format(reason=_guard_of(edges[test]).reason),
                    (target.name,),
                    notes=(note,),
                    kernel=verdict.finding.kernel,
                )

    def unreported(self) -> list[UnreportedFault]:
        """In the order of their places."""
        by_fault: dict[Fault, list[_Hidden]] = defaultdict(list)
        for each in self._hidden:
            by_fault[each.verdict.fault].append(each)
        return sorted(map(self._unreported, by_fault.values()))

    def _unreported(self, same: list[_Hidden]) -> UnreportedFault:
        finding, guarded, names = same[0].verdict.finding, same[0].guarded, {each.target.name for each in same}
        severity = self._scope.settings.severity
        return UnreportedFault(
            finding.span,
            finding.rule,
            tuple(target.spelling for name, target in self._scope.targets.items() if name in names),
            guarded.span,
            _guard_of(guarded),
            all(any(severity(UNVERIFIED_GUARD, test.path, each.target) for test in each.unverified) for each in same),
        )

    def _unverified_tests(self, fault: Node, target: Target, concern: int) -> dict[Span, Edge]:
        """The last one on each route that has no guard of another kind. A foreign header's is shown at its call."""
        routes, passes = self._judge.routes, self._judge.edge_test(target, 0)

        def is_open(edge: Edge) -> bool:
            return passes(edge) and not edge.doubt & concern & ~(edge.doubt >> UNVERIFIED_SHIFT)

        tests = {}
        for caller, edge in routes.above([fault], is_open, goes_on=lambda edge: not edge.doubt & concern):
            if edge.doubt & concern and routes.find(*caller, is_open) is not None:
                own = [span for span in (_guard_of(edge).span, edge.span) if not self._scope.is_foreign(span.path)]
                tests.update(dict.fromkeys(own[:1], edge))
        return tests

    def _if_doubted_guards_pass(self, decided: set[tuple[Fault, str | None]]) -> Iterator[tuple[Verdict, int]]:
        """Each verdict with the properties at stake in it."""
        for unit, result in enumerate(self._scope.results):
            for finding in result.findings:
                fault = Verdict(finding, None).fault
                undecided = tuple(name for name in finding.targets if (fault, name) not in decided)
                if undecided and self._judge.routes.doubted & finding.concern:
                    unguarded = finding._replace(targets=undecided, concern=0, unreached_rule=None)
                    yield from ((verdict, finding.concern) for verdict in self._judge.verdicts(unguarded, unit))


def _guard_of(edge: Edge) -> Guard:
    return edge.guard or Guard(edge.span, "")
