"""Which faults stop the build, as the GPU's compiler is given the kernel whether or not it is ever launched."""

import re
from collections.abc import Iterator

from sycl_lint.ir.functions import LaunchSite
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.scene import Scene
from sycl_lint.targets.targets import Target

UNFILTERED_FAILURE = (
    "the build fails for {targets}: spir64_gen gives the GPU's compiler every kernel, even one that is never launched; "
    "a named intel_gpu_* target in -fsycl-targets drops this one"
)
_DISCARDS = re.compile(rb"\bif\s+constexpr\b")


def is_built_ahead(scene: Scene, target: Target) -> bool:
    """With no command to say otherwise, an Intel GPU is taken to be named in `-fsycl-targets`."""
    if scene.unit.implementation.name != "dpcpp" or target.vendor != "intel":
        return False
    build = scene.unit.flags.ahead_of_time
    return build is None or target.name in build.targets


def is_unfiltered(scene: Scene, target: Target, aspect: str | None = None) -> bool:
    """Its compiler gets, and refuses, even the kernels that need this aspect or a size that it lacks."""
    build = scene.unit.flags.ahead_of_time
    if build is None or not is_built_ahead(scene, target) or (aspect == "fp64" and build.tolerates_fp64):
        return False
    return target.name in build.unfiltered


def built_sites(scene: Scene, kernel: Kernel) -> Iterator[LaunchSite]:
    """The launches that make DPC++ emit the kernel. It does so in dead code too, unless that is discarded."""
    for function in scene.index.callers.get(kernel.function, ()) if not kernel.function.is_pattern else ():
        for site in function.summary.launches if not function.is_pattern else ():
            if site.kernel is kernel.function and (
                site.is_live or ((text := scene.program.extent(function.origin)) and not _DISCARDS.search(text.code))
            ):
                yield site


def is_built(scene: Scene, kernel: Kernel) -> bool:
    return any(built_sites(scene, kernel))
