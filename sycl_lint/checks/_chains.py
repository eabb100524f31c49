"""What the checks of `if_architecture_is` chains share: which side runs a function, and for which targets."""

from collections.abc import Container, Iterator

from sycl_lint.ir.functions import CallSite, Function
from sycl_lint.ir.types import Home
from sycl_lint.program.anchors import Anchor, BeforeLaunch, InKernel
from sycl_lint.program.kernels import is_compiled
from sycl_lint.program.scene import Scene
from sycl_lint.semantics.runtime import HOST_HANDLES, may_offload
from sycl_lint.semantics.standard import needs_host
from sycl_lint.targets.targets import Target


def device_anchors(
    scene: Scene, function: Function, target: Target, on_host: Container[Function]
) -> Iterator[Anchor | None]:
    """Where a target compiles a function for the device. One that neither side calls is an entry point."""
    users = [kernel for kernel in scene.device_code if function in kernel.functions]
    if not users and function not in on_host and _is_reached_from_an_entry(scene, function, target):
        yield None
    for kernel in (kernel for kernel in users if function in kernel.functions_on(target)):
        if not scene.is_emptied(kernel, target):
            yield InKernel(kernel, function)
        else:  # The chain is what empties it, so that is no sign that it is never sent there.
            sites = [launch for launch in scene.launches if launch.kernel is kernel and target in launch.targets]
            yield from (BeforeLaunch(launch) for launch in sites) if kernel.sites else [None]


def _is_reached_from_an_entry(scene: Scene, function: Function, target: Target) -> bool:
    found = [function]
    for callee in found:
        callers = scene.index.callers.get(callee, ())
        # A header's function is judged in the units that call it, which know who gets there.
        if not callers and not scene.program.header_place(callee):
            return True
        for caller in callers:
            sites = (site for site in caller.summary.calls if site.callee is callee)
            if caller not in found and any(is_compiled(site, target) for site in sites):
                found.append(caller)
    return False


def host_functions(scene: Scene) -> dict[Function, CallSite | None]:
    """Those that cannot be device code, and what they call, each with such a call. An unused helper is neither."""
    on_device = {function for kernel in scene.device_code for function in kernel.functions}
    pending = [f for f in scene.index.functions if f not in on_device and _is_plainly_host_code(scene, f)]
    found: dict[Function, CallSite | None] = dict.fromkeys(pending)
    for function in pending:
        for caller in scene.index.callers.get(function, ()):
            calls_it = any(site.is_live and site.callee is function for site in caller.summary.calls)
            if calls_it and caller not in found and caller not in on_device and not _has_conditionals(scene, caller):
                found[caller] = None
                pending.append(caller)
    for function in pending:
        sites = [site for site in function.summary.calls if site.is_live]
        offloaded = {site.origin for site in sites if may_offload(site.callee)}
        for site in sites:
            if site.callee not in found and site.origin not in offloaded and site.callee.home is not Home.BUILTIN:
                found[site.callee] = site
                pending.append(site.callee)
    return found


def _is_plainly_host_code(scene: Scene, function: Function) -> bool:
    if function.name == "main" or any(parameter.class_name in HOST_HANDLES for parameter in function.parameters):
        return True
    callees = [site.callee for site in function.summary.calls if site.is_live and site.callee.home is Home.BUILTIN]
    if any(callee.is_sycl and callee.owner in HOST_HANDLES for callee in callees):
        return True
    return any(map(needs_host, callees)) and not _has_conditionals(scene, function)


def _has_conditionals(scene: Scene, function: Function) -> bool:
    """What only the host can do may then be missing from the device's copy."""
    extent = scene.program.extent(function.origin)
    return bool(extent and b"#" in extent.code)
