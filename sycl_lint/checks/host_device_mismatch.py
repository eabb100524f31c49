"""`host-device-mismatch`."""

from collections.abc import Iterator

from sycl_lint.checks._findings import finding
from sycl_lint.checks.architecture_check_on_host import chains_on_host
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.scene import Scene
from sycl_lint.program.twins import Difference, integer_constants
from sycl_lint.semantics import properties


def check(scene: Scene) -> Iterator[Anchored]:
    if scene.host is scene or chains_on_host(scene.host):
        return  # architecture-check-on-host names the cause
    for launch in scene.launches:
        differing = scene.differences_from_host(launch)
        if differing and launch.kernel and _relies_on_own_values(scene, launch.kernel, differing):
            constant, on_device = differing[0]
            yield finding(
                scene,
                "host-device-mismatch",
                constant.origin,
                f"the host shapes this launch with '{scene.program.text(constant.origin)}' as {constant.value}, "
                "but the kernel is compiled with another value for {targets}",
                launch.targets,
                value=constant.value,
                detail=f"sees {on_device}",
                anchor=launch,
                concern=properties.ANY,
            )


def _relies_on_own_values(scene: Scene, kernel: Kernel, differing: list[Difference]) -> bool:
    """A constant that only the host uses does no harm by being different where it is not used."""
    program = scene.program
    named = {program.text(each.on_host.origin) for each in differing}
    required = filter(None, map(kernel.required, ("work_group_size", "sub_group_size")))
    origins = [each.origin for each in integer_constants(kernel.functions)] + [each.origin for each in required]
    if any(program.text(origin) in named for origin in origins):
        return True
    twins = (scene.host.kernels[twin] for twin in scene.on_host(kernel.function) if twin in scene.host.kernels)
    on_host = [scene.host.counterparts.constants_of(function) for twin in twins for function in twin.functions]
    for function in kernel.functions:
        for place, values in scene.counterparts.constants_of(function).items():
            hosts = [constants[place] for constants in on_host if place in constants]
            # Conditions such as `if constexpr (on_device)` differ by design.
            if hosts and values.difference(*hosts, (0, 1)):
                return True
    return False
