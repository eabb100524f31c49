"""`host-device-mismatch`."""

from collections.abc import Iterator

from sycl_lint.checks._findings import finding
from sycl_lint.checks.architecture_check_on_host import chains_on_host
from sycl_lint.facts import code
from sycl_lint.program.results import Finding
from sycl_lint.semantics import properties
from sycl_lint.reach.kernels import Kernel
from sycl_lint.reach.launches import Difference, values_by_place
from sycl_lint.reach.scene import Scene


def check(scene: Scene) -> Iterator[Finding]:
    if scene.host is scene or chains_on_host(scene.host):
        return  # architecture-check-on-host names the cause
    for launch in scene.launches:
        for target in launch.targets:
            differing = [each for each in scene.differences_from_host(launch, target) if not each.is_also_compiled]
            if differing and launch.kernel and _relies_on_own_values(scene, launch.kernel, differing):
                constant, on_host, _ = differing[0]
                yield finding(
                    scene,
                    "host-device-mismatch",
                    constant.origin,
                    f"the host shapes this launch with '{scene.program.text(constant.origin)}' as {on_host}, "
                    "but the kernel is compiled with another value for {targets}",
                    [target],
                    value=on_host if isinstance(on_host, int) else None,
                    detail=f"sees {constant.value}",
                    node=launch.node,
                    concern=properties.ANY,
                )


def _constants_in(kernel: Kernel) -> list[code.Constant]:
    nodes = (node for function in kernel.functions for node in code.walk(function.body))
    return [node for node in nodes if isinstance(node, code.Constant)]


def _relies_on_own_values(scene: Scene, kernel: Kernel, differing: list[Difference]) -> bool:
    """A constant that only the host uses does no harm by being different where it is not used."""
    program, own = scene.program, _constants_in(kernel)
    named = {program.text(each.constant.origin) for each in differing}
    required = filter(None, map(kernel.required, ("work_group_size", "sub_group_size")))
    origins = [constant.origin for constant in own] + [requirement.origin for requirement in required]
    if any(program.text(origin) in named for origin in origins):
        return True
    place = program.span(kernel.function.origin)
    twins = (twin for twin in scene.host.kernels.values() if scene.host.program.span(twin.function.origin) == place)
    on_host = values_by_place((constant for twin in twins for constant in _constants_in(twin)), scene.host.program.span)
    # Conditions such as `if constexpr (on_device)` differ by design.
    on_device = values_by_place(own, program.span)
    return any(span in on_host and values - on_host[span] - {0, 1} for span, values in on_device.items())
