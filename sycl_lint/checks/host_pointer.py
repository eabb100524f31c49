"""`host-pointer`."""

from collections.abc import Iterator

from sycl_lint.checks._allocations import allocation_notes
from sycl_lint.checks._findings import finding
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.scene import Scene
from sycl_lint.program.tracking import launches_at, tracked_runs
from sycl_lint.semantics import properties
from sycl_lint.semantics.commands import Space


def check(scene: Scene) -> Iterator[Anchored]:
    """Once for each allocation and launch, where the kernel first follows the pointer."""
    for targets, run in tracked_runs(scene):
        failing = [target for target in targets if target.shares_host_memory is False]
        seen = set()
        for moment, access, site in run.faults.host_pointers:
            allocation = access.place.allocation
            key = moment, site, allocation.origin
            if site is None or key in seen or allocation.space is Space.UNKNOWN:
                continue
            seen.add(key)
            for launch in launches_at(scene, site, *moment, failing):
                yield finding(
                    scene.host,
                    "host-pointer",
                    access.origin,
                    f"the kernel {access.use.value} through a pointer to {allocation.space.value}, so it faults on "
                    "{targets}, unless the system shares all its memory with the GPU",
                    failing,
                    anchor=launch,
                    concern=properties.SYSTEM_MEMORY,
                    notes=allocation_notes(scene, allocation),
                )
