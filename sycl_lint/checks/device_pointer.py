"""`device-pointer`."""

from collections.abc import Iterator

from sycl_lint.checks._allocations import allocation_notes
from sycl_lint.checks._findings import finding
from sycl_lint.ir.variables import Origin
from sycl_lint.program.anchors import Anchored, AtMoment
from sycl_lint.program.scene import Scene
from sycl_lint.program.tracking import tracked_runs
from sycl_lint.semantics import properties
from sycl_lint.semantics.commands import Space


def check(scene: Scene) -> Iterator[Anchored]:
    """Once for each allocation and function, where that first follows the pointer."""
    for targets, run in tracked_runs(scene):
        firsts: dict[object, Origin] = {}
        for (activation, condition), access, _ in dict.fromkeys(run.faults.device_pointers):
            allocation = access.place.allocation
            is_first = firsts.setdefault((activation.function, allocation.origin), access.origin) == access.origin
            if is_first and allocation.space is not Space.UNKNOWN:
                is_local = allocation.space is Space.LOCAL
                failing = tuple(target for target in targets if is_local or target.shares_host_memory is False)
                yield finding(
                    scene.host,
                    "device-pointer",
                    access.origin,
                    f"the host {access.use.value} {allocation.space.value}, so the program crashes with {{targets}}",
                    failing,
                    anchor=AtMoment(activation, condition, failing),
                    concern=properties.ANY & ~properties.SYSTEM_MEMORY,
                    notes=allocation_notes(scene, allocation),
                )
