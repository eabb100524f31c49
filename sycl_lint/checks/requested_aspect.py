"""`requested-aspect`."""

from collections.abc import Iterator

from sycl_lint.checks._aspect_findings import aspect_finding
from sycl_lint.checks._aspect_needs import aspect_needs
from sycl_lint.checks._aspect_requests import requests
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.scene import Scene


def check(scene: Scene) -> Iterator[Anchored]:
    for need in (need for need in aspect_needs(scene) if need.is_requested):
        outcome = "its launch throws on {targets}"
        if not need.is_launched:
            outcome = "a launch would throw on {targets}; nothing launches it yet"
        message = (
            f"an instantiation of this kernel needs {need.aspect} through the type that its caller chose, so {outcome}"
        )
        notes = tuple(
            scene.program.note_at(origin, f"the instantiation that needs {need.aspect} is asked for here")
            for origin in requests(scene, need.kernel, need.aspect)
        )
        for function in need.owners:
            yield aspect_finding(
                scene, "requested-aspect", need, function, need.kernel.callable.origin, message, notes=notes
            )
