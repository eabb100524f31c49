"""`divergent-collective`."""

from collections.abc import Iterator

from sycl_lint.checks._divergences import parting_notes, witnessed
from sycl_lint.checks._findings import finding
from sycl_lint.checks._witnesses import sightings
from sycl_lint.program.anchors import Anchored, InKernel
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties


def check(scene: Scene) -> Iterator[Anchored]:
    for run, seen, _ in sightings(scene, witnessed):
        assert seen.witness
        lanes = f"with {run.width} lanes, " if seen.is_sub_group else ""
        yield finding(
            scene,
            "divergent-collective",
            seen.site.origin,
            f"{lanes}work-item {seen.witness[0]} gets to this '{seen.name}' and work-item {seen.witness[1]} of its "
            f"{seen.group} does not; that is undefined, and may hang on {{targets}}",
            [run.target],
            anchor=InKernel(run.kernel, seen.site.function),
            concern=properties.SUB_GROUP_SIZE if seen.is_sub_group else 0,
            notes=parting_notes(scene, seen),
        )
