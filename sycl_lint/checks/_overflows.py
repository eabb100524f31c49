"""What the two rules on overflow share."""

from sycl_lint.analysis.detectors.overflow import Overflow
from sycl_lint.checks._findings import finding
from sycl_lint.checks._witnesses import note_at
from sycl_lint.diagnostics import Note, Witness
from sycl_lint.ir.types import IntegerType
from sycl_lint.ir.variables import Origin
from sycl_lint.program.anchors import Anchored, InKernel
from sycl_lint.program.kernel_runs import KernelRun
from sycl_lint.program.scene import Scene

_RESULTS = {"+": "this sum", "-": "this difference", "*": "this product", "<<": "this shifted value"}


def described(operator: str, kind: IntegerType, exact: int) -> str:
    """Any other operator is a conversion."""
    name = f"{'a signed' if kind.is_signed else 'an unsigned'} {kind.bits}-bit integer"
    if operator not in _RESULTS:
        return f"{exact} is converted to {name}, which cannot hold it"
    return f"{'an offset' if exact < 0 else _RESULTS[operator]} is {exact}, which {name} cannot hold"


def access_notes(scene: Scene, fault: Overflow) -> list[Note]:
    return note_at(scene, fault.participants[0].site, "the address is used here", unless_at=fault.site.origin)


def on_host(
    scene: Scene, run: KernelRun, rule: str, origin: Origin, message: str, inputs: tuple[tuple[str, int], ...] = ()
) -> Anchored:
    """At a place of the host's pass, for a target that gets to the kernel."""
    span, anchor = scene.host.program.span(origin), InKernel(run.kernel, run.kernel.function)
    witness = Witness(tuple(dict(inputs).items()))
    return finding(scene, rule, None, message, [run.target], span=span, anchor=anchor, witness=witness)
