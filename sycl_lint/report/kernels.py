"""The kernels of a run: how many there are, which were not fully read, and how each fares on each target."""

from collections.abc import Iterable, Iterator

from sycl_lint.config.rules import all_rules
from sycl_lint.program.results import Finding, KernelRecord
from sycl_lint.report.contents import IncompleteKernel, KernelRow, KernelStatus
from sycl_lint.report.routes import Node
from sycl_lint.report.scope import Scope
from sycl_lint.report.suppressions import Suppressions
from sycl_lint.report.verdicts import Judge, Position, Verdict
from sycl_lint.targets.targets import Target

# These find code that is useless, and not code that breaks.
_HARMLESS_RULES = ("ignored-kernel-attribute", "unreachable-architecture-branch")


class Kernels:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        by_place: dict[Position, list[tuple[int, KernelRecord]]] = {}
        for unit, result in enumerate(scope.results):
            for record in result.kernels:
                if not scope.is_foreign(record.span.path):
                    by_place.setdefault(record.span[:3], []).append((unit, record))
        self._definitions = [by_place[place] for place in sorted(by_place)]

    def __len__(self) -> int:
        return len(self._definitions)

    def uninstantiated(self) -> int:
        return sum(all(record.uninstantiated for _, record in records) for records in self._definitions)

    def incomplete(self) -> Iterator[IncompleteKernel]:
        for records in self._definitions:
            for _, record in records:
                if record.incomplete and not record.uninstantiated:
                    yield IncompleteKernel(record.span, record.name, record.incomplete)
                    break

    def unanalysed_findings(self) -> Iterator[Finding]:
        for records in self._definitions:
            for _, record in records:
                if (cause := record.incomplete) and not record.uninstantiated:
                    message = f"the kernel could not be fully analysed, so faults in it may be missed: {cause.message}"
                    notes = (cause._replace(message="the first error is here"),) if cause.span else ()
                    yield Finding("unanalysed-kernel", record.span, message, record.targets, notes=notes)

    def table(self, verdicts: Iterable[Verdict], judge: Judge, suppressions: Suppressions) -> Iterator[KernelRow]:
        failures = self._failures(verdicts, judge)

        def is_reached(unit: int, record: KernelRecord, target: Target) -> bool:
            if target.name not in record.targets or record.emptied or record.uninstantiated:
                return False
            if not suppressions.admits(target, [record.span]):
                return False
            # Behind a guard that is not understood, a kernel may still run: only its faults are not reported.
            return record.node is None or judge.routes.reaches((unit, record.node), judge.edge_test(target, 0))

        for records in self._definitions:
            statuses = {}
            for target in self._scope.targets.values():
                reached = [(unit, record) for unit, record in records if is_reached(unit, record, target)]
                rules = {
                    rule for unit, record in reached for rule in failures.get((unit, record.node, target.name), ())
                }
                if rules or not reached:
                    statuses[target.spelling] = KernelStatus("fails" if rules else "not reached", tuple(sorted(rules)))
                else:
                    is_incomplete = any(record.incomplete for _, record in reached)
                    statuses[target.spelling] = KernelStatus("not fully analysed" if is_incomplete else "runs")
            yield KernelRow(records[0][1].span, records[0][1].name, statuses)

    def _failures(self, verdicts: Iterable[Verdict], judge: Judge) -> dict[tuple[int, int | None, str], set[str]]:
        """The rules that fail at or below each node, or at a launch of it, by unit, node and target."""
        breaking = {rule.name for rule in all_rules() if rule.default == "on" and rule.group}.difference(
            _HARMLESS_RULES
        )
        callees: dict[Node, list[Node]] = {}
        for unit, result in enumerate(self._scope.results):
            for edge in result.graph.edges:
                callees.setdefault((unit, edge.caller), []).append((unit, edge.callee))
        failures: dict[tuple[int, int | None, str], set[str]] = {}
        for verdict in verdicts:
            finding, target, origin = verdict.finding, verdict.target, verdict.origin
            if origin and target and finding.rule in breaking:
                is_open = judge.edge_test_for(finding, target)
                above = (caller for caller, _ in judge.routes.above([origin], is_open))
                for unit, node in (origin, *callees.get(origin, ()), *above):
                    failures.setdefault((unit, node, target.name), set()).add(finding.rule)
        return failures
