"""Finds undefined values that reach a result: an element that nothing stored, a lane that is not there, a lost bit.

The executor marks each as poison, which spreads as in MemorySanitizer. It counts once it is stored to global memory,
picks such an address, or decides a test on the way. It misses poison that passes through an element that data picks,
or through a loop that is cut, and it takes a product with zero for a way to ignore a value.
"""

from dataclasses import dataclass

from sycl_lint.analysis.detectors.faults import Detector, Element, Fault, Needs, Participant, needs_of
from sycl_lint.analysis.executor.events import Access, Action, Poison, Site, Stage, Undefined
from sycl_lint.analysis.executor.flow import Array, distinct


@dataclass(frozen=True, kw_only=True)
class UndefinedValue(Fault):
    poison: Poison
    result: Site
    reaches_first_lane: bool = False
    """The first lane of some sub-group stores a result that it spoils."""


@dataclass(frozen=True, kw_only=True)
class UninitialisedRead(UndefinedValue):
    question = "this reads an element that nothing has stored"

    def could_show_in(self, own: Stage, other: Stage) -> bool:
        """A loop that is cut may have stored anything."""
        return other.gaps.keys() <= own.gaps.keys()


class Uninitialised(Detector):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._poisons: list[Poison] = []
        self.in_results: dict[int, UndefinedValue] = {}
        """Of every kind. Those of lanes are faults only if another width lacks them."""
        self.reads_upper_lanes = False

    def on_poison(self, poison: Poison) -> None:
        self._poisons.append(poison)

    def on_upper_lanes(self) -> None:
        self.reads_upper_lanes = True

    def on_access(self, access: Access) -> None:
        if not self._poisons or access.allocation.is_local or access.action is Action.READ or not access.value:
            return
        for poison in (access.value.poison, access.offset.poison):
            if poison is not None:
                self._reach(access, poison, access.suppositions.may_bound)
        for condition in access.suppositions.conditions:
            if condition.poison is not None:
                self._reach(access, condition.poison, False)

    def _reach(self, access: Access, marks: Array, may_be_bounded: bool) -> None:
        starts, numbers = self.stage.sub_groups.starts, distinct(marks[access.active.indices]) // 2
        in_first_lanes = marks[starts[access.active.mask[starts]]] // 2
        for number in numbers[numbers > 0].tolist():
            poison = self._poisons[number - 1]
            tests, is_read = poison.suppositions.tests, poison.kind is Undefined.NEVER_STORED
            needs = needs_of(0 if tests is None or not is_read else 2 * tests[poison.work_item])
            fault = (UninitialisedRead if is_read else UndefinedValue)(
                site=poison.site,
                participants=(Participant(poison.work_item, "reads", poison.site),),
                element=poison.allocation and Element(poison.allocation, poison.number),
                needs=Needs.MORE if is_read and (may_be_bounded or poison.suppositions.may_bound) else needs,
                inputs=poison.allocation.inputs if poison.allocation else 0,
                poison=poison,
                result=access.site,
                reaches_first_lane=number in in_first_lanes,
            )
            if number not in self.in_results or fault.reaches_first_lane > self.in_results[number].reaches_first_lane:
                self.in_results[number] = fault
            if is_read:
                self.found(fault)

    def of_kind(self, *kinds: Undefined) -> list[UndefinedValue]:
        return [each for _, each in sorted(self.in_results.items()) if each.poison.kind in kinds]
