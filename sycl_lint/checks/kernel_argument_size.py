"""`kernel-argument-size`."""

from collections.abc import Iterator

from sycl_lint.checks._aspect_needs import Need
from sycl_lint.checks._build_failures import built_sites, is_built_ahead, is_unfiltered
from sycl_lint.checks._findings import finding
from sycl_lint.ir.functions import LaunchSite
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.launches import Launch
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties
from sycl_lint.targets.targets import Target


def check(scene: Scene) -> Iterator[Anchored]:
    for target in scene.targets:
        refused = _refused_by_compiler(scene, target)
        launches = [each for each in scene.launches if target in each.targets and _is_too_large(each.site, target)]
        for launch in launches:
            yield _finding(scene, launch.site, launch, target, launch.site in refused)
        reached = {launch.site for launch in launches}
        yield from (_finding(scene, site, refused[site], target, True) for site in refused if site not in reached)


def _is_too_large(site: LaunchSite, target: Target) -> bool:
    limit = target.kernel_argument_bytes
    return bool(site.kernel_origin) and limit is not None and (site.argument_bytes or 0) > limit


def _refused_by_compiler(scene: Scene, target: Target) -> dict[LaunchSite, Kernel]:
    return {
        site: kernel
        for kernel in (scene.kernels.values() if is_built_ahead(scene, target) else ())
        for site in built_sites(scene, kernel)
        if _is_too_large(site, target) and not _is_left_out(scene, kernel, target)
    }


def _is_left_out(scene: Scene, kernel: Kernel, target: Target) -> bool:
    """DPC++ removes the arguments of an empty kernel, and drops a kernel that a named target cannot run."""
    if kernel.does_nothing_on(target):
        return True
    lacks_aspect = any(Need(scene, kernel, aspect, target).uses for aspect in target.aspects_lacking)
    return not is_unfiltered(scene, target) and (lacks_aspect or not kernel.may_run_on(target))


def _finding(scene: Scene, site: LaunchSite, anchor: Launch | Kernel, target: Target, fails_build: bool) -> Anchored:
    kernel = anchor.kernel if isinstance(anchor, Launch) else anchor
    consequence = "its launch fails on {targets}"
    if fails_build:
        consequence = "an ahead-of-time build fails for {targets}, even if the kernel is never launched"
    return finding(
        scene,
        "kernel-argument-size",
        site.kernel_origin,
        f"the kernel captures {site.argument_bytes} bytes, so {consequence}; "
        "put large data in device memory and capture a pointer",
        [target],
        span=scene.program.span(kernel.function.origin if kernel else site.kernel_origin),
        value=site.argument_bytes,
        detail=f"allows {target.kernel_argument_bytes}",
        anchor=anchor,
        concern=properties.ARGUMENT_SIZE,
        at_build_time=fails_build,
    )
