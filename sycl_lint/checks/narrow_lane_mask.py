"""`narrow-lane-mask`."""

from collections.abc import Iterator

from sycl_lint.analysis.detectors.lane_faults import NarrowMask
from sycl_lint.analysis.executor.events import Undefined
from sycl_lint.analysis.executor.lanes import WORD_BITS
from sycl_lint.checks._witnesses import faults_in, note_at, seen_once, witnessed
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties


def check(scene: Scene) -> Iterator[Anchored]:
    for seen in seen_once(scene, lambda run: faults_in(run, NarrowMask)):
        fault, poison = seen.fault, seen.fault.poison
        shift = f"{seen.name(fault.participants[0])} shifts a {WORD_BITS}-bit value by {poison.number}"
        yield witnessed(
            scene,
            seen,
            "narrow-lane-mask",
            f"{shift if poison.kind is Undefined.SHIFT else poison.name}, which loses the upper lanes on {{targets}}; "
            "use a 64-bit mask",
            value=WORD_BITS,
            detail=f"has {seen.run.width} lanes",
            concern=properties.SUB_GROUP_SIZE,
            notes=note_at(scene, fault.result, "it goes into this result", fault.site.origin),
        )
