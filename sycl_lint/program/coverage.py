"""How far the runs of a kernel got on one target."""

from typing import NamedTuple

from sycl_lint.analysis.gaps import Gap
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home
from sycl_lint.ir.walk import captured_by
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.launches import Launch
from sycl_lint.semantics.device_library import allocates_local_memory, holds_local_memory
from sycl_lint.semantics.groups import GROUP_CLASSES, is_collective, uses_sub_group


class Coverage(NamedTuple):
    """With no run and no gap, none was called for: the launch is not reached or fails, or no rule needs it."""

    is_run: bool = False
    gaps: tuple[Gap, ...] = ()
    shares: bool = False
    """It uses local memory, a sub-group or a collective."""

    @property
    def causes(self) -> tuple[Gap, ...]:
        """The gaps that kept it from being run."""
        return () if self.is_run else tuple(gap for gap in self.gaps if gap.is_fatal) or self.gaps


def shares_something(kernel: Kernel, launches: list[Launch]) -> bool:
    callees = {site.callee for _, site in kernel.calls}
    if any(is_collective(each) or uses_sub_group(each) or allocates_local_memory(each) for each in callees):
        return True
    if any(map(_is_opaque_and_handed_a_group, callees)) or any(launch.local_memory for launch in launches):
        return True
    function = kernel.function
    return any(map(holds_local_memory, (function.record, *(each.type for each in captured_by(function)))))


def _is_opaque_and_handed_a_group(callee: Function) -> bool:
    is_opaque = callee.home is not Home.BUILTIN and not (callee.summary.has_body or callee.is_defaulted)
    return is_opaque and any(each.class_name in GROUP_CLASSES for each in callee.parameters)
