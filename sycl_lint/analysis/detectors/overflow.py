"""Finds addresses in global memory that an overflow has changed, by the mark that the executor carries to them.

It misses an overflow of data, and one that passes through memory, a mask, a remainder, a minimum or an unknown test.
Where wider types would leave the allocation too, the fault is one of bounds.
"""

from dataclasses import dataclass, replace

from sycl_lint.analysis.detectors.faults import Detector, Element, Fault, Needs, Participant, needs_of
from sycl_lint.analysis.executor.events import Access, Site, Stage
from sycl_lint.analysis.executor.flow import Array
from sycl_lint.analysis.executor.numbers import CHOICE_OF_GROUPS, Hint, spread_over
from sycl_lint.ir import nodes
from sycl_lint.ir.types import IntegerType
from sycl_lint.ir.variables import Origin

_BEYOND_ANY_MEMORY = 1 << 47
"""In bytes. A number that would lead so far is a hash."""


@dataclass(frozen=True, kw_only=True)
class Overflow(Fault):
    """Its site is the operator or the conversion, and its element the one that was meant."""

    operator: str
    """Empty for a conversion."""
    type: IntegerType
    exact: int
    """What does not fit."""
    access: Origin

    needs_confirming = True
    question = "this overflow reaches an address"

    @property
    def is_negative_offset(self) -> bool:
        return self.exact < 0 and not self.type.is_signed

    @property
    def places(self) -> tuple[Origin, ...]:
        return (self.access,)

    @property
    def key(self) -> tuple[object, ...]:
        return type(self), self.site.origin, self.access


def is_overflowed(access: Access) -> bool:
    """Whether an overflow is what sends an access astray. Other detectors leave such an access alone."""
    return access.offset.wrap is not None and bool(len(_strays(access)[0]))


def _strays(access: Access) -> tuple[Array, Array]:
    """The positions among the access's work-items, and the offsets that they were meant to use."""
    wrap, size = access.offset.wrap, access.allocation.bytes
    assert wrap
    losses = spread_over(wrap.loss, len(access.active.mask))[access.work_items]
    meant = access.offsets + losses
    is_possible = abs(meant) < _BEYOND_ANY_MEMORY if size is None else (meant >= 0) & (meant <= size - access.size)
    strays = ((losses != 0) & is_possible & (not access.allocation.is_local)).nonzero()[0]
    return strays, meant[strays]


class Overflows(Detector):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.too_large: dict[Origin, Overflow] = {}
        """All but the negative offsets. One that the inputs' values bring about is latent, and is only here."""
        self.steering_inputs = 0
        """Those that an address or a branch depends on."""

    def on_arm(self, arm: nodes.Statement, origin: Origin, is_taken: bool, inputs: int) -> None:
        self.steering_inputs |= inputs

    def on_access(self, access: Access) -> None:
        self.steering_inputs |= access.offset.inputs
        wrap = access.offset.wrap
        if wrap is None or access.allocation.is_local:
            return
        count, tests = len(access.active.mask), access.suppositions.tests
        strays, meant = _strays(access)
        work_items = access.work_items[strays]
        if access.offset.unknown is True:  # data is added to it
            losses = abs(spread_over(wrap.loss, count))
            work_items = (access.active.mask & (losses != 0) & (losses < _BEYOND_ANY_MEMORY)).nonzero()[0]
        if not len(work_items):
            return
        at = 0 if tests is None else int(tests[work_items].argmin())
        work_item = int(work_items[at])
        fault = Overflow(
            site=Site(wrap.origin or access.site.origin, wrap.function, ()),
            participants=(Participant(work_item, access.action.value, access.site),),
            element=Element(access.allocation, int(meant[at])) if len(meant) else None,
            inputs=wrap.inputs | access.offset.inputs,
            operator=wrap.operator,
            type=wrap.type,
            exact=int(spread_over(wrap.exact, count)[work_item]),
            access=access.site.origin,
        )
        if fault.type.low <= fault.exact <= fault.type.high:  # its own overflow is another one
            return
        if fault.is_negative_offset:
            # Data often marks the border, and may also be what brings the offset back.
            supposed = (each.unknown for each in access.suppositions.conditions if each.hint is not Hint.FLAG)
            is_sure = len(meant) and not any(spread_over(each, count)[work_item] for each in supposed)
            self.found(fault if is_sure else replace(fault, needs=Needs.MORE))
            return
        self.too_large.setdefault(fault.site.origin, fault)
        if not wrap.inputs & ~CHOICE_OF_GROUPS:
            needs = needs_of(0 if tests is None else tests[work_item])
            self.found(replace(fault, needs=Needs.MORE if access.suppositions.may_bound else needs))
