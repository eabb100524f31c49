"""`partial-analysis`."""

from collections.abc import Iterator

from sycl_lint.checks._gaps import gap_finding, gaps_to_report
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.scene import Scene


def check(scene: Scene) -> Iterator[Anchored]:
    for found, targets in gaps_to_report(scene):
        if not found.leaves_sharing_unchecked:
            yield gap_finding(scene, "partial-analysis", found, "the kernel is not fully checked", targets)
