"""`divergent-collective`."""

from collections.abc import Iterator

from sycl_lint.analysis.kernel.observations import PER_WORK_ITEM, Divergence, Seen
from sycl_lint.checks._findings import finding
from sycl_lint.program.anchors import Anchored, InKernel
from sycl_lint.program.scene import Scene


def check(scene: Scene) -> Iterator[Anchored]:
    for kernel, targets, observations in scene.lane_observations:
        for seen in observations:
            if seen.kind is Seen.COLLECTIVE and seen.divergence >= seen.number:
                group = "sub-group" if seen.number == PER_WORK_ITEM else "work-group"
                causes = [seen.divergence.condition] if isinstance(seen.divergence, Divergence) else []
                yield finding(
                    scene,
                    "divergent-collective",
                    seen.origin,
                    f"only some work-items of the {group} may get to this '{seen.reason}'; "
                    "that is undefined, and may hang",
                    targets,
                    anchor=InKernel(kernel, seen.function),
                    notes=[scene.program.note_at(cause, "the work-items part ways here") for cause in causes],
                )
