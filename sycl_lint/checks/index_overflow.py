"""`index-overflow`."""

from collections.abc import Iterator

from sycl_lint.analysis.detectors.overflow import Overflow
from sycl_lint.checks._overflows import access_notes, described, on_host
from sycl_lint.checks._witnesses import faults_in, seen_once, witnessed
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.scene import Scene


def check(scene: Scene) -> Iterator[Anchored]:
    for seen in seen_once(scene, lambda run: faults_in(run, Overflow)):
        fault = seen.fault
        cure = "use a signed or a 64-bit type" if fault.is_negative_offset else "compute it in 64 bits"
        yield witnessed(
            scene,
            seen,
            "index-overflow",
            f"for {seen.name(fault.participants[0])}, {described(fault.operator, fault.type, fault.exact)}, "
            f"so it uses a wrong address on {{targets}}; {cure}",
            notes=access_notes(scene, fault),
        )
    for run in scene.kernel_runs.runs:
        for origin, operator, kind, exact in scene.kernel_runs.constant_overflows(run):
            message = f"{described(operator, kind, exact)}, so a kernel gets a wrong size or address on {{targets}}"
            yield on_host(scene, run, "index-overflow", origin, f"{message}; compute it in 64 bits")
