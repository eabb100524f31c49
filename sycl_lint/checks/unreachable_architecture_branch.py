"""`unreachable-architecture-branch`."""

from collections import defaultdict
from collections.abc import Iterator

from sycl_lint.checks._findings import finding
from sycl_lint.diagnostics import Note, Span
from sycl_lint.ir.functions import Link
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.scene import Scene
from sycl_lint.semantics.architectures import is_meant_for, matches, possible_architectures


def check(scene: Scene) -> Iterator[Anchored]:
    instantiations: dict[tuple[Span, int], list[Link]] = defaultdict(list)
    for _, link in scene.chain_links:
        # The links that one macro expands to share their place.
        instantiations[scene.program.name_span(link.origin), len(link.earlier or ())].append(link)
    for (span, _), links in instantiations.items():
        if not all(map(_is_never_taken, links)):
            continue
        link = links[0]
        devices = [device for device in possible_architectures() if matches(link, device)]
        shadows = [earlier for earlier in link.earlier or () if any(matches(earlier, device) for device in devices)]
        reason = "earlier links take every GPU that it matches" if devices else "no GPU lies in its range"
        yield finding(
            scene,
            "unreachable-architecture-branch",
            link.origin,
            f"this branch is never taken: {reason}",
            scene.targets,
            span=span,
            notes=[Note(scene.program.name_span(shadow.origin), "this link comes first") for shadow in shadows],
        )


def _is_never_taken(link: Link) -> bool:
    return link.test != "otherwise" and all(is_meant_for(link, device) is False for device in possible_architectures())
