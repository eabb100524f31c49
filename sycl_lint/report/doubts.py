"""The possible faults that are not reported only because a guard on the way to them was not understood."""

from collections.abc import Iterable, Iterator

from sycl_lint.program.results import Guard
from sycl_lint.report.contents import UnreportedFault
from sycl_lint.report.scope import Scope
from sycl_lint.report.verdicts import Fault, Judge, Verdict


def doubts(scope: Scope, judge: Judge, verdicts: Iterable[Verdict]) -> list[UnreportedFault]:
    """In the order of their places. A fault that another route gets reported, or that is suppressed, is left out."""
    decided = {(verdict.fault, verdict.target_name) for verdict in verdicts}
    by_fault: dict[Fault, UnreportedFault] = {}
    for verdict, concern in _if_doubted_guards_pass(scope, judge, decided):
        finding, target, origin = verdict.finding, verdict.target, verdict.origin
        if not target or not origin or verdict.is_suppressed or (verdict.fault, target.name) in decided:
            continue
        route = judge.routes.find(*origin, judge.edge_test(target, 0)) or ()
        guarded = next((edge for edge in route if edge.doubt & concern), None)
        if guarded and scope.settings.severity(finding.rule, finding.span.path, target):
            doubt = by_fault.setdefault(
                verdict.fault,
                UnreportedFault(finding.span, finding.rule, (), guarded.span, guarded.guard or Guard(guarded.span, "")),
            )
            targets = [
                each.spelling for each in scope.targets.values() if each.spelling in (*doubt.targets, target.spelling)
            ]
            by_fault[verdict.fault] = doubt._replace(targets=tuple(targets))
    return sorted(by_fault.values())


def _if_doubted_guards_pass(
    scope: Scope, judge: Judge, decided: set[tuple[Fault, str | None]]
) -> Iterator[tuple[Verdict, int]]:
    """Each verdict with the properties at stake in it."""
    for unit, result in enumerate(scope.results):
        for finding in result.findings:
            fault = Verdict(finding, None).fault
            undecided = tuple(name for name in finding.targets if (fault, name) not in decided)
            if undecided and judge.routes.doubted & finding.concern:
                for verdict in judge.verdicts(
                    finding._replace(targets=undecided, concern=0, unreached_rule=None), unit
                ):
                    yield verdict, finding.concern
