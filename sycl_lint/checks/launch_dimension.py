"""`launch-dimension`."""

from collections.abc import Iterator

from sycl_lint.analysis.host.values import Sequence, Value
from sycl_lint.checks._findings import finding
from sycl_lint.checks._shapes import largest, largest_product, launches_by_target
from sycl_lint.ir.variables import Origin
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.launches import Launch
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties
from sycl_lint.targets.targets import Target

_ID_LIMITS = {
    "int": (2**31 - 1, "INT_MAX", "-fno-sycl-id-queries-fit-in-int"),
    "uint": (2**32 - 1, "UINT_MAX", "-fsycl-id-queries-range=size_t"),
}
"""For each type of ids: the largest global range, its name, and the flag that lifts it."""


def check(scene: Scene) -> Iterator[Anchored]:
    for launch, target in launches_by_target(scene):
        yield from list(_in_one_dimension(scene, launch, target)) or _in_all(scene, launch, target)


def _in_one_dimension(scene: Scene, launch: Launch, target: Target) -> Iterator[Anchored]:
    for origin, size, counted, dimension, limit in _extents(launch, target):
        if limit is not None and size > limit:
            yield finding(
                scene,
                "launch-dimension",
                origin,
                f"{size} {counted} in dimension {dimension} are too many, so the launch throws on {{targets}}; "
                "the last dimension has the highest limit",
                [target],
                value=size,
                detail=f"allows {limit}",
                anchor=launch,
                concern=properties.GRID_SIZE,
            )


def _in_all(scene: Scene, launch: Launch, target: Target) -> Iterator[Anchored]:
    """DPC++ lets the optimiser assume that ids fit in 32 bits, and checks that on the host."""
    id_type = scene.unit.flags.generation.id_type or "int"
    if scene.unit.implementation.name != "dpcpp" or id_type not in _ID_LIMITS:
        return
    limit, name, cure = _ID_LIMITS[id_type]
    size = largest_product(_global_extents(launch))
    if size and size > limit:
        yield finding(
            scene,
            "launch-dimension",
            launch.shape.global_origin if launch.shape else launch.site.origin,
            f"a global range of {size} work-items is above {name}, so the launch throws on {{targets}}; "
            f"split it, or build with {cure}",
            [target],
            value=size,
            anchor=launch,
            concern=properties.GRID_SIZE,
        )


def _global_extents(launch: Launch) -> tuple[Value, ...]:
    if launch.shape or launch.site.name != "parallel_for" or not launch.arguments:
        return launch.global_extents
    whole = launch.arguments[0]
    if whole.doubts:
        return ()
    return whole.data.items if type(whole.data) is Sequence else (whole,)


def _extents(launch: Launch, target: Target) -> Iterator[tuple[Origin, int, str, int, int | None]]:
    shape, local = launch.shape, launch.local_extents
    required = launch.kernel.required("work_group_size", launch.site) if launch.kernel else None
    if not local and required and len(required.values) <= 3:
        for axis, size in enumerate(reversed(required.values)):
            yield required.origin, size, "work-items", len(required.values) - 1 - axis, target.max_work_item_sizes[axis]
    if not shape or len(local) > 3:
        return
    whole = launch.global_extents
    is_too_large_anyway = (largest_product(local) or 0) > (target.max_work_group_size or float("inf"))
    for dimension, extent in enumerate(local):
        axis = len(local) - 1 - dimension  # SYCL's last dimension is x
        if (items := largest(extent)) and not is_too_large_anyway:
            yield shape.local_origin, items, "work-items", dimension, target.max_work_item_sizes[axis]
        if len(whole) == len(local) and isinstance(extent.data, int):
            total = largest(whole[dimension])
            if total and extent.data > 0:
                yield shape.global_origin, total // extent.data, "work-groups", dimension, target.max_group_counts[axis]
