"""What a commit has changed in the result of a file that it has not touched."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sycl_lint.diagnostics import Span
from sycl_lint.program.results import Edge, Finding, UnitResult


class Difference(NamedTuple):
    faults: set[tuple[Finding, str | None]]
    """The new findings, each with a target."""
    opened: set[tuple[Edge, str]]
    """The edges that let a target through which they kept out before, or may have."""


def difference(before: Sequence[UnitResult], after: UnitResult) -> Difference:
    """`before` has a result for each build of the file."""
    known = {_fault(each, name) for result in before for each in result.findings for name in _targets(each)}
    doubts: dict[tuple[Span, str], set[int]] = defaultdict(set)
    for edge in (edge for result in before for edge in result.graph.edges):
        for name in edge.targets:
            doubts[edge.span, name].add(edge.doubt)
    return Difference(
        {(each, name) for each in after.findings for name in _targets(each) if _fault(each, name) not in known},
        {
            (edge, name)
            for edge in after.graph.edges
            for name in edge.targets
            if all(doubt & ~edge.doubt for doubt in doubts[edge.span, name])
        },
    )


def _targets(finding: Finding) -> Iterator[str | None]:
    yield from finding.targets or [None]


def _fault(finding: Finding, target: str | None) -> tuple[object, ...]:
    return finding.rule, finding.span, finding.value, target
