"""`work-group-size`."""

from collections.abc import Iterator
from math import prod

from sycl_lint.analysis.host.values import Interval
from sycl_lint.checks._findings import finding, listed
from sycl_lint.checks._least_sizes import least_work_group
from sycl_lint.checks._shapes import largest_product, launches_by_target
from sycl_lint.ir.functions import Requirement
from sycl_lint.ir.variables import Origin
from sycl_lint.program.anchors import Anchor, Anchored
from sycl_lint.program.launches import Launch
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties
from sycl_lint.targets.targets import Target

_RULE, _KIND = "work-group-size", "work_group_size"


def check(scene: Scene) -> Iterator[Anchored]:
    for kernel in scene.kernels.values():
        if required := kernel.required(_KIND):
            for target in scene.targets:
                yield from _required_too_large(scene, required, target, kernel)
    for launch, target in launches_by_target(scene):
        required = launch.kernel.required(_KIND, launch.site) if launch.kernel else None
        if required and required.values:
            if required in launch.site.requirements:
                yield from _required_too_large(scene, required, target, launch)
            if not scene.differences_from_host(launch):  # host-device-mismatch names the cause
                yield from _unlike_required(scene, launch, required, target)
        elif launch.shape and (size := largest_product(launch.local_extents)):
            is_cap = any(isinstance(extent.data, Interval) for extent in launch.local_extents)
            subject = f"a work-group of {'up to ' if is_cap else ''}{size} work-items"
            yield from _too_large(scene, launch.shape.local_origin, None, subject, size, target, launch)
        elif launch.shape and (size := least_work_group(scene, launch, target.max_work_group_size)):
            subject = f"a work-group of at least {size} work-items"
            yield from _too_large(scene, launch.shape.local_origin, None, subject, size, target, launch)


def _required_too_large(scene: Scene, required: Requirement, target: Target, anchor: Anchor) -> Iterator[Anchored]:
    size = prod(required.values)
    subject = f"the required work-group of {size} work-items"
    return _too_large(scene, required.origin, required.attribute, subject, size, target, anchor)


def _too_large(
    scene: Scene, origin: Origin, attribute: Origin, subject: str, size: int, target: Target, anchor: Anchor
) -> Iterator[Anchored]:
    limit = target.max_work_group_size
    if limit is not None and size > limit:
        yield finding(
            scene,
            _RULE,
            origin,
            f"{subject} is too large, so the launch throws on {{targets}}",
            [target],
            within=attribute,
            value=size,
            detail=f"allows {limit}",
            anchor=anchor,
            concern=properties.WORK_GROUP_SIZE,
        )


def _unlike_required(scene: Scene, launch: Launch, required: Requirement, target: Target) -> Iterator[Anchored]:
    given = [extent.data for extent in launch.local_extents if isinstance(extent.data, int) and not extent.doubts]
    if not launch.shape or not given or len(given) != len(launch.local_extents) or tuple(given) == required.values:
        return
    if len(given) > len(required.values) and prod(given) == prod(required.values):
        return  # DPC++ pads a shorter requirement with ones
    yield finding(
        scene,
        _RULE,
        launch.shape.local_origin,
        f"the work-group is ({listed(given)}) but the kernel requires ({listed(required.values)}), "
        "so the launch throws on {targets}",
        [target],
        value=prod(given),
        anchor=launch,
        concern=properties.WORK_GROUP_SIZE,
        notes=[scene.program.note_at(required.origin, "the size is required here")],
    )
