"""Finds accesses outside a local allocation, by holding each known address against its size.

It misses an address that data picks, and one behind an unknown test that may be what bounds it; each is a gap. An
index that leaves its row but stays within the allocation is no fault here, and one that several inputs take below zero
is a gap.
"""

from dataclasses import dataclass

from sycl_lint.analysis.detectors.faults import Detector, Element, Fault, Needs, Participant, needs_of
from sycl_lint.analysis.executor.events import Access
from sycl_lint.analysis.executor.numbers import CHOICE_OF_GROUPS
from sycl_lint.analysis.gaps import Gap, GapKind

_WRAPPED = 1 << 31
"""An offset this large is a negative index that was unsigned."""


@dataclass(frozen=True, kw_only=True)
class Overrun(Fault):
    question = "this access stays within its allocation"


class Bounds(Detector):
    def on_access(self, access: Access) -> None:
        allocation, origin = access.allocation, access.site.origin
        if not allocation.is_local:
            return
        if access.is_picked_by_data:
            self.stage.add_gap(Gap(GapKind.DATA_ADDRESS, origin, "data picks this address in local memory"))
        if allocation.bytes is None:
            self.stage.add_gap(Gap(GapKind.UNKNOWN_SIZE, origin, "the size of this local memory is not known"))
            return
        low, high = access.extent
        if low >= 0 and high <= allocation.bytes:
            return
        outside = ((access.offsets < 0) | (access.offsets > allocation.bytes - access.size)).nonzero()[0]
        tests = access.suppositions.tests
        at = int(outside[0] if tests is None else outside[tests[access.work_items[outside]].argmin()])
        work_item = int(access.work_items[at])
        needs = Needs.MORE if access.suppositions.may_bound else needs_of(0 if tests is None else tests[work_item])
        is_below_zero = not 0 <= access.offsets[at] < _WRAPPED
        if is_below_zero and (access.offset.inputs & ~CHOICE_OF_GROUPS).bit_count() > 1:
            needs = Needs.MORE  # callers keep such inputs in an order that the samples do not know
        self.found(
            Overrun(
                site=access.site,
                participants=(Participant(work_item, access.action.value, access.site),),
                element=Element(allocation, int(access.offsets[at])),
                needs=needs,
                inputs=allocation.inputs | access.offset.inputs,
            )
        )
