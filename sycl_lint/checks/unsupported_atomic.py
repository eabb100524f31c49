"""`unsupported-atomic`."""

from collections.abc import Iterator

from sycl_lint.checks._allocations import allocation_notes
from sycl_lint.checks._findings import finding
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.walk import walk
from sycl_lint.program.address_spaces import AddressSpaces
from sycl_lint.program.anchors import Anchored, InKernel
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.scene import Scene
from sycl_lint.program.tracking import launches_at, tracked_runs
from sycl_lint.semantics import properties
from sycl_lint.semantics.atomics import default_order, is_atomic_ref, is_atomic_update, orders_of, stated_space
from sycl_lint.targets.atomics import lacks_host_atomics, refused_default_orders, trapping_orders
from sycl_lint.targets.targets import Target

_RULE = "unsupported-atomic"


def check(scene: Scene) -> Iterator[Anchored]:
    yield from _on_host_usm(scene)
    has_order = scene.program.mentions(b"seq_cst")
    has_space = scene.program.mentions(b"atomic_ref") and scene.program.mentions(b"l_space")
    for kernel in scene.device_code if scene.targets and (has_order or has_space) else ():
        users = {function for function, site in kernel.calls if "atomic" in site.callee.qualified_name}
        spaces = AddressSpaces(kernel)
        for function in (each for each in kernel.functions if each in users):
            targets = [target for target in scene.targets if function in kernel.functions_on(target)]
            calls = [node for node in walk(function.body) if type(node) is nodes.Call]
            made = [call for call in calls if is_atomic_ref(call.callee) and call.callee.is_constructor]
            yield from _orders(scene, InKernel(kernel, function), made, calls, targets) if has_order else ()
            for call in made:
                yield from _space(scene, kernel, function, call, spaces, targets)


def _on_host_usm(scene: Scene) -> Iterator[Anchored]:
    """Once for each allocation and launch. A kernel that only loads and stores atomically is left alone."""
    for targets, run in tracked_runs(scene):
        failing = [target for target in targets if lacks_host_atomics(target)]
        firsts = {
            (each.moment, each.launch, each.access.place.allocation): each for each in run.faults.host_atomics[::-1]
        }
        for moment, access, site in firsts.values() if failing else ():
            for launch in launches_at(scene, site, *moment, failing) if site else ():
                if launch.kernel and any(is_atomic_update(call.callee) for _, call in launch.kernel.calls):
                    yield finding(
                        scene.host,
                        _RULE,
                        access.origin,
                        "this atomic is on host USM, so its result is undefined on {targets}",
                        failing,
                        detail="has no atomics on that memory",
                        anchor=launch,
                        concern=properties.SYSTEM_MEMORY,
                        notes=allocation_notes(scene, access.place.allocation),
                    )


def _orders(
    scene: Scene, anchor: InKernel, made: list[nodes.Call], calls: list[nodes.Call], targets: list[Target]
) -> Iterator[Anchored]:
    """Once for each function."""
    for target in targets:
        defaults = ((call, default_order(call.callee)) for call in made)
        refused = [(call, order) for call, order in defaults if order in refused_default_orders(target)]
        trapping = [(call, order) for call in calls for order in orders_of(call) if order in trapping_orders(target)]
        for call, order in (refused or trapping)[:1]:
            yield finding(
                scene,
                _RULE,
                call.origin,
                f"the memory order {order} fails on {{targets}}",
                [target],
                detail="the build fails" if refused else "the kernel traps",
                anchor=anchor,
                concern=properties.MEMORY_ORDERS,
                at_build_time=bool(refused),
            )


def _space(
    scene: Scene, kernel: Kernel, function: Function, call: nodes.Call, spaces: AddressSpaces, targets: list[Target]
) -> Iterator[Anchored]:
    stated = stated_space(call.callee)
    for source in spaces.sources(call.arguments[0], function) if stated and call.arguments else ():
        if source.space != stated:
            yield finding(
                scene,
                _RULE,
                call.origin,
                f"this atomic_ref names the {stated} address space, but its object is in {source.space} memory, so it "
                "may update another address or fault on {targets}",
                [target for target in targets if target.shares_host_memory is False],
                anchor=InKernel(kernel, function),
                notes=[scene.program.note_at(source.call, "the object is passed here")] if source.call else [],
            )
