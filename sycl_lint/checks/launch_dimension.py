"""`launch-dimension`."""

from collections.abc import Iterator

from sycl_lint.analysis.host.values import Sequence, Value
from sycl_lint.checks._findings import finding
from sycl_lint.checks._id_limits import id_limit
from sycl_lint.checks._least_sizes import least_global_range, least_group_count, least_work_group
from sycl_lint.checks._shapes import largest, largest_product, launches_by_target
from sycl_lint.ir.variables import Origin
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.launches import Launch
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties
from sycl_lint.targets.targets import Target


def check(scene: Scene) -> Iterator[Anchored]:
    for launch, target in launches_by_target(scene):
        yield from list(_in_one_dimension(scene, launch, target)) or _in_all(scene, launch, target)


def _in_one_dimension(scene: Scene, launch: Launch, target: Target) -> Iterator[Anchored]:
    for origin, size, counted, dimension, limit in _extents(scene, launch, target):
        if limit is not None and size > limit:
            # A test of the whole work-group keeps out a side that is larger than any work-group.
            is_group_too_large = counted.endswith("work-items") and size > (target.max_work_group_size or size)
            yield finding(
                scene,
                "launch-dimension",
                origin,
                f"{counted} in dimension {dimension} are too many, so the launch throws on {{targets}}; "
                "the last dimension has the highest limit",
                [target],
                value=size,
                detail=f"allows {limit}",
                anchor=launch,
                concern=properties.GRID_SIZE | (properties.WORK_GROUP_SIZE if is_group_too_large else 0),
            )


def _in_all(scene: Scene, launch: Launch, target: Target) -> Iterator[Anchored]:
    if not (found := id_limit(scene)):
        return
    limit, name, cure = found
    whole = _global_extents(launch)
    stated = largest_product(whole)
    size = stated or least_global_range(scene, launch, whole, limit)
    if size and size > limit:
        yield finding(
            scene,
            "launch-dimension",
            launch.shape.global_origin if launch.shape else launch.site.origin,
            f"a global range of {'' if stated else 'at least '}{size} work-items is above {name}, "
            f"so the launch throws on {{targets}}; split it, or build with {cure}",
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


def _extents(scene: Scene, launch: Launch, target: Target) -> Iterator[tuple[Origin, int, str, int, int | None]]:
    """Each with its size, the words for that, its dimension and its limit."""
    shape, local = launch.shape, launch.local_extents
    required = launch.kernel.required("work_group_size", launch.site) if launch.kernel else None
    if not local and required and len(required.values) <= 3:
        for axis, size in enumerate(reversed(required.values)):
            dimension = len(required.values) - 1 - axis
            yield required.origin, size, f"{size} work-items", dimension, target.max_work_item_sizes[axis]
    if not shape or len(local) > 3:
        return
    whole, most = launch.global_extents, target.max_work_group_size
    group = largest_product(local) or (None if required else least_work_group(scene, launch, most))
    is_too_large_anyway = (group or 0) > (most or float("inf"))
    for dimension, extent in enumerate(local):
        axis = len(local) - 1 - dimension  # SYCL's last dimension is x
        if (items := largest(extent)) and not is_too_large_anyway:
            yield shape.local_origin, items, f"{items} work-items", dimension, target.max_work_item_sizes[axis]
        if len(whole) != len(local):
            continue
        total, limit = largest(whole[dimension]), target.max_group_counts[axis]
        if total and isinstance(extent.data, int) and extent.data > 0:
            count = total // extent.data
            yield shape.global_origin, count, f"{count} work-groups", dimension, limit
        elif least := least_group_count(scene, launch, dimension, limit):
            yield shape.global_origin, least, f"at least {least} work-groups", dimension, limit
