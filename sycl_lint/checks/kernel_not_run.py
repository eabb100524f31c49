"""`kernel-not-run`. Findings with the same `detail` have one cause, wherever they are."""

from collections.abc import Iterator

from sycl_lint.analysis.gaps import GapKind
from sycl_lint.checks._gaps import gap_finding, gaps_to_report
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.kernel_records import name_of
from sycl_lint.program.scene import Scene

_LOSS = "a kernel whose work-items may cooperate could not be run, so races and divergence in it may be missed"


def check(scene: Scene) -> Iterator[Anchored]:
    for found, targets in gaps_to_report(scene):
        if found.leaves_sharing_unchecked:
            kernel, gap, _ = found
            note = scene.program.note_at(kernel.callable.origin, f"kernel '{name_of(scene, kernel)}' is not run")
            # The message names the function, and one definition cures all its calls.
            cause = gap.message if gap.kind is GapKind.OPAQUE_CALL else ""
            yield gap_finding(scene, "kernel-not-run", found, _LOSS, targets, notes=[note], detail=cause)
