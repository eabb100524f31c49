"""`requested-aspect`."""

from collections.abc import Iterator

from sycl_lint.checks._aspect_findings import aspect_finding
from sycl_lint.checks._aspect_needs import Need, aspect_needs
from sycl_lint.diagnostics import Note
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.scene import Scene


def check(scene: Scene) -> Iterator[Anchored]:
    for need in (need for need in aspect_needs(scene) if need.is_requested):
        message = (
            f"an instantiation of this kernel needs {need.aspect} through the type that its caller chose, "
            "so its launch throws on {targets}"
        )
        notes = tuple(_requests(scene, need))
        for function in need.owners:
            yield aspect_finding(
                scene, "requested-aspect", need, function, need.kernel.callable.origin, message, notes=notes
            )


def _requests(scene: Scene, need: Need) -> Iterator[Note]:
    """The places where code that was not given the type hands it to code that leads to the kernel."""
    pending = [need.kernel.function]
    for function in pending:
        for user in scene.index.users(function):
            if need.aspect in user.instance.chosen:
                pending += [] if user in pending else [user]
                continue
            calls = (site.origin for site in user.summary.calls if site.callee is function and site.is_live)
            launches = (site.origin for site in user.summary.launches if site.kernel is function)
            for origin in (*calls, *launches):
                yield scene.program.note_at(origin, f"the instantiation that needs {need.aspect} is asked for here")
