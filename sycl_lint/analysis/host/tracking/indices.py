"""Tells an index that runs over an allocation from one that starts past a part of it."""

from dataclasses import dataclass

from sycl_lint.analysis.host.provenance import Provenance
from sycl_lint.analysis.host.tracking.places import IndexCoverage, MemoryPlace, UnknownOffset
from sycl_lint.analysis.host.values import Value
from sycl_lint.analysis.limits import WIDEST_HALO
from sycl_lint.ir.types import DIFFERENCE


@dataclass(frozen=True, slots=True)
class Index(Provenance):
    """Of a loop's counter, a work-item's id, or what is worked out from them."""

    start: int | None
    """None if it is far from 0, or not known."""

    def joined(self, other: Provenance) -> Provenance | None:
        return SHIFTED if type(other) is Index else None


FROM_ZERO, SHIFTED = Index(0), Index(None)
_NEAR_ZERO = Index(1)


def as_counter(first: Value) -> Index:
    if type(first.data) is int:
        return FROM_ZERO if first.data == 0 else _NEAR_ZERO if abs(first.data) <= WIDEST_HALO else SHIFTED
    return first.provenance if type(first.provenance) is Index else SHIFTED


def index_from(operator: str, left: Value, right: Value) -> Index | None:
    indices = [side.provenance for side in (left, right) if type(side.provenance) is Index]
    if not indices:
        return None
    if operator in ("+", "-"):
        starts = [
            (side.provenance if type(side.provenance) is Index else as_counter(side)).start for side in (left, right)
        ]
        return SHIFTED if None in starts else _NEAR_ZERO if any(starts) else FROM_ZERO
    if operator in ("*", "<<"):
        return FROM_ZERO if FROM_ZERO in indices else SHIFTED
    return indices[0] if operator in ("/", "%", ">>", "&") and type(left.provenance) is Index else None


def indexed(place: MemoryPlace, count: Value, element_bytes: int | None, is_in_kernel: bool) -> MemoryPlace:
    index = count.provenance if type(count.provenance) is Index else None
    if type(count.data) is int and element_bytes:
        return place.moved(DIFFERENCE.convert(count.data) * element_bytes)
    coverage = (
        IndexCoverage.SOME
        if index is None
        else IndexCoverage.OTHERS
        if index.start is None
        else IndexCoverage.FROM_THE_START
    )
    return place.moved(UnknownOffset(coverage, is_in_kernel))
