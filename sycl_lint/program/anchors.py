"""Where a target must get to for a fault to matter. Checks name the place; `linking` puts it in the call graph."""

from typing import NamedTuple, TypeAlias

from sycl_lint.analysis.host.routes import Condition
from sycl_lint.analysis.host.state import Activation
from sycl_lint.ir.functions import Function
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.launches import Launch
from sycl_lint.program.results import Finding
from sycl_lint.targets.targets import Target


class InKernel(NamedTuple):
    """A function that a kernel calls, or the kernel's own."""

    kernel: Kernel
    function: Function


class BeforeLaunch(NamedTuple):
    """The code that makes a launch, whether or not the kernel opts out."""

    launch: Launch


class InHostCode(NamedTuple):
    """Any of these functions. With none, it is a place that nothing gets to."""

    functions: tuple[Function, ...]


class AtMoment(NamedTuple):
    """A place in the host's code, on one path of a run that follows memory."""

    activation: Activation
    condition: Condition
    targets: tuple[Target, ...]


NOWHERE = InHostCode(())
Anchor: TypeAlias = Kernel | Launch | InKernel | BeforeLaunch | InHostCode | AtMoment


class Anchored(NamedTuple):
    finding: Finding
    anchor: Anchor | None
    """None: the fault needs no caller."""
