"""`unsupported-architecture-check`."""

from collections.abc import Iterator

from sycl_lint.checks._chains import device_anchors, host_functions
from sycl_lint.checks._findings import finding
from sycl_lint.ir.functions import Link
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties
from sycl_lint.semantics.architectures import architecture_of, is_meant_for, possible_architectures
from sycl_lint.targets.compiler import architecture_faults
from sycl_lint.targets.targets import Target

_RULE = "unsupported-architecture-check"


def check(scene: Scene) -> Iterator[Anchored]:
    faulty = [
        (target, fault) for target in scene.targets if scene.chain_links and (fault := architecture_faults(target))
    ]
    on_host = host_functions(scene) if faulty else {}
    for target, fault in faulty:
        detail = f"DPC++ {' and '.join(fault.versions)}: {fault.cause}"
        for function, link in scene.chain_links:
            span = scene.program.name_span(link.origin)
            if fault.kind == "static-assert" and _asserts((*(link.earlier or ()), link)[0]):
                if link.earlier == ():
                    message = "'if_architecture_is' does not compile for {targets}"
                    yield finding(scene, _RULE, link.origin, message, [target], span=span, detail=detail)
            elif link.test != "otherwise" and _is_meant_for(scene, link, target):
                message = "this check should match but is always false on {targets}; test a macro with '#if' instead"
                for anchor in device_anchors(scene, function, target, on_host):
                    yield finding(
                        scene,
                        _RULE,
                        link.origin,
                        message,
                        [target],
                        span=span,
                        detail=detail,
                        anchor=anchor,
                        concern=properties.ANY,
                    )


def _asserts(first: Link) -> bool:
    return first.earlier == () and first.test == "is" and any(isinstance(operand, int) for operand in first.operands)


def _is_meant_for(scene: Scene, link: Link, target: Target) -> bool:
    """A generic SPIR-V target runs, as a rule, on Intel's GPUs; those that are targets too have their own code."""
    device = architecture_of(target)
    if device.order_id is not None or device.vendor not in ("any", "intel"):
        return bool(is_meant_for(link, device))
    if not any(other.vendor == "intel" and not other.is_generic for other in scene.unit.targets):
        return any(is_meant_for(link, each) for each in possible_architectures() if each.vendor == "intel")
    return bool(is_meant_for(link, device._replace(vendor="intel")))
