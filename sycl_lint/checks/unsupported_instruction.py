"""`unsupported-instruction`. The build fails, so only what keeps code from being compiled counts as a guard."""

from collections.abc import Iterator

from sycl_lint.checks._findings import finding
from sycl_lint.checks._shared_code import SharedCode
from sycl_lint.ir.functions import CallSite, Function
from sycl_lint.ir.types import Home
from sycl_lint.ir.variables import Origin
from sycl_lint.program.anchors import Anchor, Anchored, InKernel
from sycl_lint.program.scene import Scene
from sycl_lint.source.endings import is_header
from sycl_lint.source.text import Place
from sycl_lint.targets.instructions import Unsupported, assembly_faults, builtin_fault, builtin_vendor
from sycl_lint.targets.targets import Target


def check(scene: Scene) -> Iterator[Anchored]:
    kernels = scene.device_code_if_named(b"asm")
    functions = (*scene.index.functions, *(function for kernel in kernels for function in kernel.functions))
    suspects = {f: calls for f in functions if (calls := _builtin_calls(f)) or f.summary.assembly}
    if not suspects:
        return
    implementation, flows = scene.unit.implementation, scene.unit.flags.flows
    for target in (each for each in scene.targets if not implementation.compiles_at_run_time(each, flows)):
        compiled = set()
        for kernel in scene.device_code:
            for function in filter(suspects.__contains__, kernel.functions_on(target)):
                compiled.add(function)
                for origin, fault in _faults(function, suspects[function], target):
                    yield _finding(scene, origin, fault, target, InKernel(kernel, function))
        # Another vendor's builtin is an undeclared name, which is an error even where no code is generated.
        for function, calls in suspects.items() if _is_built_as_sycl(scene) else ():
            for site in calls:
                is_foreign = builtin_vendor(site.callee.name) != target.vendor and not _is_cuda_or_hip(scene, site)
                is_reported = site.is_live and function in compiled
                if is_foreign and not is_reported and (foreign := builtin_fault(site.callee.name, target)):
                    yield _finding(scene, site.origin, foreign, target, None)


def _is_built_as_sycl(scene: Scene) -> bool:
    """A header that is checked alone may belong to a CUDA or HIP build, or to one vendor's."""
    translation = scene.program.translation
    includes_sycl = translation.follows_sycl_header(Place(translation.main, len(translation.main.data)))
    return bool(scene.device_code) or (includes_sycl and not is_header(scene.unit.path))


def _is_cuda_or_hip(scene: Scene, site: CallSite) -> bool:
    """Such a file can reach the SYCL headers through the project's own, and still never meet a SYCL compiler."""
    extent = scene.program.extent(site.origin)
    return bool(extent and not scene.device_code and SharedCode(scene).is_in_cuda_function(extent.text, extent.start))


def _builtin_calls(function: Function) -> list[CallSite]:
    return [
        site
        for site in function.summary.calls
        if site.callee.home is Home.BUILTIN and site.callee.name.startswith("__") and builtin_vendor(site.callee.name)
    ]


def _faults(function: Function, calls: list[CallSite], target: Target) -> Iterator[tuple[Origin, Unsupported]]:
    for assembly in function.summary.assembly:
        for fault in assembly_faults(assembly.text, assembly.constraints, target)[:1]:
            yield assembly.origin, fault
    for site in calls:
        if site.is_live and (found := builtin_fault(site.callee.name, target)):
            yield site.origin, found


def _finding(scene: Scene, origin: Origin, fault: Unsupported, target: Target, anchor: Anchor | None) -> Anchored:
    message = "the build fails for {targets}"
    detail = f"'{fault.instruction}' {fault.reason}"
    return finding(
        scene, "unsupported-instruction", origin, message, [target], detail=detail, anchor=anchor, at_build_time=True
    )
