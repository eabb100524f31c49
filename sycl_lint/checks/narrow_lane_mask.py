"""`narrow-lane-mask`."""

from collections.abc import Iterator

from sycl_lint.analysis.kernel.observations import Seen
from sycl_lint.checks._findings import finding
from sycl_lint.checks._widths import fills_more_than, possible_widths
from sycl_lint.program.anchors import Anchored, InKernel
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties

_MASK_BITS = 32


def check(scene: Scene) -> Iterator[Anchored]:
    for kernel, targets, observations in scene.lane_observations:
        # A function that also extracts the upper word handles the mask in two halves.
        in_halves = {seen.function for seen in observations if seen.kind is Seen.UPPER_BITS}
        masks = [s for s in observations if s.kind is Seen.NARROW_MASK and not s.doubt and s.function not in in_halves]
        for target in targets if masks else ():
            lanes = max(possible_widths(kernel, target), default=0)
            if lanes > _MASK_BITS and fills_more_than(scene, kernel, target, _MASK_BITS):
                for seen in masks:
                    yield finding(
                        scene,
                        "narrow-lane-mask",
                        seen.origin,
                        f"{seen.reason}, which loses the upper lanes on {{targets}}; use a 64-bit mask",
                        [target],
                        value=_MASK_BITS,
                        detail=f"has {lanes} lanes",
                        anchor=InKernel(kernel, seen.function),
                        concern=properties.SUB_GROUP_SIZE,
                    )
