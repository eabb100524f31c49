"""`possible-index-overflow`."""

from collections.abc import Iterator

from sycl_lint.analysis.detectors.overflow import Overflow
from sycl_lint.checks._id_limits import id_limit
from sycl_lint.checks._overflows import access_notes, described, on_host
from sycl_lint.checks._witnesses import Seen, faults_in, witnessed
from sycl_lint.ir import nodes
from sycl_lint.ir.types import DIFFERENCE, INT, SIZE, IntegerType
from sycl_lint.ir.walk import walk
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.scene import Scene

_RULE = "possible-index-overflow"


def check(scene: Scene) -> Iterator[Anchored]:
    limit = id_limit(scene)
    certain = {fault.site.origin for run in scene.kernel_runs.runs for fault, _ in faults_in(run, Overflow)}
    for run in (each for each in scene.kernel_runs.runs if each.evidence.is_run):
        found = scene.kernel_runs.possible_overflows(run, limit.work_items if limit else DIFFERENCE.high)
        if found.is_behind_opaque_test and _has_wider_twin(scene, run.kernel):
            continue
        for sighting in (each for each in found.in_kernel if each.fault.site.origin not in certain):
            fault = sighting.fault
            assert isinstance(fault, Overflow)
            yield witnessed(
                scene,
                Seen(run, fault, sighting, [run.width], False),
                _RULE,
                f"for sizes that the launch allows, {described(fault.operator, fault.type, fault.exact)}, so a "
                "work-item uses a wrong address on {targets}; compute it in 64 bits, or test the sizes",
                notes=access_notes(scene, fault),
            )
        for operation, exact, inputs in found.on_host:
            assert isinstance(operation.type, IntegerType)
            message = (
                f"for sizes that the host accepts, {described(operation.operator, operation.type, exact)}, so a kernel "
                "gets a wrong size on {targets}; compute it in 64 bits, or test the sizes"
            )
            yield on_host(scene, run, _RULE, operation.origin, message, inputs)


def _has_wider_twin(scene: Scene, kernel: Kernel) -> bool:
    """Another instantiation has 64 bits for a variable where this one has 32, so the host chooses between them."""
    place, own = scene.program.span(kernel.function.origin), _widths(kernel)
    twins = (each for each in scene.kernels.values() if each.function.name == kernel.function.name)
    return any(
        (name, SIZE.bits) in _widths(twin) - own
        for twin in twins
        if twin is not kernel and not twin.function.is_pattern and scene.program.span(twin.function.origin) == place
        for name, bits in own
        if bits == INT.bits
    )


def _widths(kernel: Kernel) -> set[tuple[str, int]]:
    used = (node for function in kernel.functions for node in walk(function.body))
    variables = (
        node.field if isinstance(node, nodes.Member) else node.variable
        for node in used
        if isinstance(node, nodes.Address | nodes.Captured | nodes.Member)
    )
    return {(each.name, each.type.bits) for each in variables if isinstance(each.type, IntegerType)}
