"""`unhandled-architecture`."""

from collections.abc import Iterator

from sycl_lint.checks._chains import device_anchors, host_functions
from sycl_lint.checks._findings import finding
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties
from sycl_lint.semantics.architectures import architecture_of, matches


def check(scene: Scene) -> Iterator[Anchored]:
    on_host = host_functions(scene) if scene.chain_links else {}
    # A chain that is kept in a variable or returned goes on in a link whose start is out of sight.
    continuing = {function for function, link in scene.chain_links if link.earlier is None}
    for function, last in scene.chain_links:
        if not last.is_last or not last.earlier or not continuing.isdisjoint((function, *scene.index.users(function))):
            continue
        first = last.earlier[0]
        for target in scene.targets:
            if all(matches(link, architecture_of(target)) is False for link in (*last.earlier, last)):
                for anchor in device_anchors(scene, function, target, on_host):
                    yield finding(
                        scene,
                        "unhandled-architecture",
                        first.origin,
                        "no branch of this chain runs on {targets}; add one, or end it with 'otherwise'",
                        [target],
                        span=scene.program.name_span(first.origin),
                        anchor=anchor,
                        concern=properties.ANY,
                    )
