"""A test that is not understood is no guard where each of its outcomes leads to the same kind of fault."""

from collections import defaultdict
from collections.abc import Sequence

from sycl_lint.program.results import Edge
from sycl_lint.report.routes import EdgeTest, Node, Routes

_Outcomes = frozenset[int]
_MOST_BRANCHES = 64


def unavoidable_edges(routes: Routes, faults: Sequence[Node], passes: EdgeTest, concern: int) -> frozenset[Edge]:
    """The edges in doubt of which one or another is sure to be taken on the way to one of the faults."""
    settled: set[Edge] = set()

    def is_open(edge: Edge) -> bool:
        return edge in settled or not edge.doubt & concern

    while True:
        by_caller: dict[Node, dict[_Outcomes, list[Edge]]] = defaultdict(lambda: defaultdict(list))
        for caller, edge in routes.above(faults, passes, goes_on=is_open):
            if not is_open(edge) and edge.guard and edge.guard.outcomes:
                by_caller[caller][frozenset(test for test, about in edge.guard.outcomes if about & concern)].append(
                    edge
                )
        fresh = [edge for ways in by_caller.values() for way in _smallest_cover(list(ways)) for edge in ways[way]]
        if not fresh:
            return frozenset(settled)
        settled.update(fresh)


def _smallest_cover(ways: list[_Outcomes]) -> list[_Outcomes]:
    if len(ways) > _MOST_BRANCHES or not _covers_all(ways):
        return []
    for way in list(ways):
        if _covers_all(others := [each for each in ways if each != way]):
            ways = others
    return ways


def _covers_all(ways: list[_Outcomes]) -> bool:
    if not all(ways):
        return True
    outcomes = frozenset[int]().union(*ways)
    test = min((test for test in outcomes if test > 0 and -test in outcomes), default=None)
    return test is not None and all(
        _covers_all([way - {outcome} for way in ways if -outcome not in way]) for outcome in (test, -test)
    )
