"""`possibly-divergent-collective`."""

from collections.abc import Iterator

from sycl_lint.analysis.detectors.divergence import Divergence
from sycl_lint.checks._divergences import branch_notes
from sycl_lint.checks._findings import finding
from sycl_lint.checks._witnesses import faults_in
from sycl_lint.program.anchors import Anchored, InKernel
from sycl_lint.program.results import Alias
from sycl_lint.program.scene import Scene


def check(scene: Scene) -> Iterator[Anchored]:
    for run in scene.kernel_runs.runs:
        if not scene.coverage(run.kernel, run.target).shares:
            continue
        witnessed = {fault.branch for fault, _ in faults_in(run, Divergence)}
        for fault in run.launch_runs.possible_divergences(run.width):
            if fault.branch not in witnessed:
                function = fault.site.function
                yield finding(
                    scene,
                    "possibly-divergent-collective",
                    fault.site.origin,
                    f"only some work-items of the {fault.group} may get to this '{fault.name}'; "
                    "that is undefined, and may hang",
                    [run.target],
                    anchor=InKernel(run.kernel, function if function in run.kernel.functions else run.kernel.function),
                    notes=branch_notes(scene, fault),
                    aliases=(Alias("divergent-collective", scene.program.span(fault.site.origin)),),
                )
