"""Finds objects that are used at an address which their alignment does not divide.

It misses an address that data picks, one that may be in either of two allocations, and private memory.
"""

from dataclasses import dataclass

from sycl_lint.analysis.detectors.faults import Detector, Element, Fault, Needs, Participant, needs_of
from sycl_lint.analysis.executor.events import Access, Stage
from sycl_lint.analysis.executor.objects import Allocation
from sycl_lint.ir.variables import Origin


@dataclass(frozen=True, kw_only=True)
class Misalignment(Fault):
    size: int
    alignment: int
    is_for_any_start: bool
    """Its work-items or its rounds disagree on the remainder, so no start of the allocation suits them all."""

    needs_confirming = True
    question = "this address is aligned"


class Alignment(Detector):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._first: dict[tuple[Origin, Allocation], Access] = {}

    def on_access(self, access: Access) -> None:
        self._first.setdefault((access.site.origin, access.allocation), access)
        if access.atomic:
            self.on_odd_address(access, access.size)

    def on_odd_address(self, access: Access, alignment: int) -> None:
        remainders = access.offsets % alignment
        odd, tests = remainders.nonzero()[0], access.suppositions.tests
        if not len(odd):
            return
        at = int(odd[0] if tests is None else odd[tests[access.work_items[odd]].argmin()])
        work_item = int(access.work_items[at])
        needs = needs_of(0 if tests is None else tests[work_item])
        first = self._first.get((access.site.origin, access.allocation), access)
        self.found(
            Misalignment(
                site=access.site,
                participants=(Participant(work_item, access.action.value, access.site),),
                element=Element(access.allocation, int(access.offsets[at])),
                needs=Needs.MORE if access.suppositions.may_bound else needs,
                inputs=access.offset.inputs,
                size=access.size,
                alignment=alignment,
                is_for_any_start=any((each.offsets % alignment != remainders[0]).any() for each in (access, first)),
            )
        )
