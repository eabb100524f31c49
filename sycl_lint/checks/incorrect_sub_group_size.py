"""`incorrect-sub-group-size`, and `guarded-sub-group-size` for the targets that cannot reach the kernel."""

from collections.abc import Iterator

from sycl_lint.checks._build_failures import UNFILTERED_FAILURE, built_sites, is_built, is_unfiltered
from sycl_lint.checks._findings import finding, listed
from sycl_lint.checks._porting import porting_verdict
from sycl_lint.diagnostics import Note, Span
from sycl_lint.program.anchors import NOWHERE, Anchored, InKernel
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.scene import Scene
from sycl_lint.program.sizes import RequiredSize, Standing
from sycl_lint.semantics import properties
from sycl_lint.targets.targets import Target


def check(scene: Scene) -> Iterator[Anchored]:
    for size in scene.sizes:
        for target in scene.targets:
            if lacks(target, size.value):
                yield _finding(scene, size, target)


def lacks(target: Target, size: int) -> bool:
    return target.sub_group_sizes is not None and size not in target.sub_group_sizes


def _finding(scene: Scene, size: RequiredSize, target: Target) -> Anchored:
    anchor = size.anchor
    if size.standing is not Standing.BINDS:
        anchor = NOWHERE  # another rule says why it was not judged
    refused = _built_kernel(scene, size) if is_unfiltered(scene, target) else None
    if refused and anchor is NOWHERE:
        anchor = refused
    consequence = UNFILTERED_FAILURE if refused else "its launch throws on {targets}"
    source = " by -fsycl-default-sub-group-size" if size.is_default else ""
    requests = _explicit_instantiations(scene, size)
    found = finding(
        scene,
        "incorrect-sub-group-size",
        size.origin,
        f"kernel requires sub-group size {size.value}{source}, so {consequence}",
        [target],
        within=size.attribute,
        value=size.value,
        detail=f"supports {listed(target.sub_group_sizes or ())}",
        anchor=anchor,
        concern=properties.SUB_GROUP_SIZE,
        at_build_time=refused is not None,
        unreached_rule="guarded-sub-group-size",
        unreached_message=f"sub-group size {size.value} is not available on {{targets}}, "
        "but no launch with it was seen to get there",
        porting=porting_verdict(scene, size, target),
        muted_by_pragma=size.is_muted,
        notes=[Note(span, "instantiated here") for span in requests[:1]],
    )
    # With several, a directive on one of them would cover the others too.
    covering = (*found.finding.macro_spans, *(requests if len(requests) == 1 else ()))
    return found._replace(finding=found.finding._replace(macro_spans=covering))


def _built_kernel(scene: Scene, size: RequiredSize) -> Kernel | None:
    """The kernel that DPC++ emits with this size, by an attribute or by the properties of a launch."""
    if size.standing is not Standing.BINDS:
        return None
    if isinstance(size.anchor, Kernel | InKernel):
        kernel = size.anchor if isinstance(size.anchor, Kernel) else size.anchor.kernel
        return kernel if is_built(scene, kernel) else None
    for kernel in scene.kernels.values():
        stated = (each for site in built_sites(scene, kernel) for each in site.requirements)
        if any(each.origin is size.origin for each in stated):
            return kernel
    return None


def _explicit_instantiations(scene: Scene, size: RequiredSize) -> list[Span]:
    """No call leads from them to the kernel, so the route does not show them."""
    places = size.probe.values.get(size.value, ()) if size.probe and scene.program.instantiates_explicitly else ()
    main, spots = scene.program.translation.main, scene.blind_spots
    outside = (
        at for at in places if at.text is main and not spots.is_in_template(at) and not spots.functions_around(at)
    )
    return [main.span(place.offset) for place in dict.fromkeys(outside)]
