"""`narrow-lane-mask`."""

from collections.abc import Iterator

from sycl_lint.analysis.kernel.events import Flaw, Undefined
from sycl_lint.checks._findings import finding
from sycl_lint.checks._witnesses import note_at, sightings
from sycl_lint.program.anchors import Anchored, InKernel
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties

_MASK_BITS = 32


def check(scene: Scene) -> Iterator[Anchored]:
    for run, seen, _ in sightings(scene, lambda run: ((each.site.origin, each) for each in run.evidence.narrow_masks)):
        yield finding(
            scene,
            "narrow-lane-mask",
            seen.site.origin,
            f"{_witness(seen)}, which loses the upper lanes on {{targets}}; use a 64-bit mask",
            [run.target],
            value=_MASK_BITS,
            detail=f"has {run.width} lanes",
            anchor=InKernel(run.kernel, seen.site.function),
            concern=properties.SUB_GROUP_SIZE,
            notes=note_at(scene, seen.result, "it goes into this result", seen.site.origin),
        )


def _witness(seen: Flaw) -> str:
    if seen.kind is Undefined.SHIFT:
        return f"work-item {seen.work_item} shifts a {_MASK_BITS}-bit value by {seen.number}"
    return seen.name
