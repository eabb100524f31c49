"""`architecture-check-on-host`."""

from collections.abc import Iterator

from sycl_lint.checks._chains import host_functions
from sycl_lint.checks._findings import finding
from sycl_lint.ir.functions import CallSite, Link
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.scene import Scene


def check(scene: Scene) -> Iterator[Anchored]:
    for link, call in chains_on_host(scene) if scene.host is scene else ():
        yield finding(
            scene,
            "architecture-check-on-host",
            link.origin,
            "on the host, 'if_architecture_is' answers for one fixed target and not for the queue's device; "
            "ask 'device::ext_oneapi_architecture_is'",
            scene.unit.targets,
            span=scene.program.name_span(link.origin),
            notes=[scene.program.note_at(call.origin, "host code calls it here")] if call else [],
        )


def chains_on_host(host: Scene) -> list[tuple[Link, CallSite | None]]:
    """The first link of each, and the call that shows its function to be host code if nothing else does."""
    on_host = host_functions(host) if host.chain_links else {}
    return [(link, on_host[f]) for f, link in host.chain_links if link.earlier == () and f in on_host]
