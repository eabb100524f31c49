"""`possibly-divergent-collective`."""

from collections.abc import Iterator

from sycl_lint.analysis.kernel.events import Divergence
from sycl_lint.checks._divergences import parting_notes, witnessed
from sycl_lint.checks._findings import finding
from sycl_lint.checks._witnesses import sightings
from sycl_lint.ir.variables import Origin
from sycl_lint.program.anchors import Anchored, InKernel
from sycl_lint.program.scene import Scene
from sycl_lint.program.work_groups import Run


def check(scene: Scene) -> Iterator[Anchored]:
    for run, seen, _ in sightings(scene, _unproven):
        yield finding(
            scene,
            "possibly-divergent-collective",
            seen.site.origin,
            f"only some work-items of the {seen.group} may get to this '{seen.name}'; that is undefined, and may hang",
            [run.target],
            anchor=InKernel(run.kernel, seen.site.function),
            notes=parting_notes(scene, seen),
        )


def _unproven(run: Run) -> Iterator[tuple[Origin, Divergence]]:
    reported = {each.parting for _, each in witnessed(run)}
    return (
        (each.site.origin, each) for each in run.study.possible_divergences(run.width) if each.parting not in reported
    )
