"""`ignored-kernel-attribute`."""

import re
from collections.abc import Iterator

from sycl_lint.checks._findings import finding
from sycl_lint.diagnostics import FixIt, Note
from sycl_lint.ir.functions import Function, Requirement
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.scene import Scene
from sycl_lint.program.sizes import Standing

_RULE = "ignored-kernel-attribute"
_RIGHT_NAME = "sycl::reqd_sub_group_size"
_SCOPE = re.compile(rb"\w+\s*::\s*\Z")


def check(scene: Scene) -> Iterator[Anchored]:
    for function in scene.index.functions:
        for requirement in function.requirements:
            if requirement.kind == "unknown_spelling" and not _has_known_spelling(function):
                yield _unknown_spelling(scene, requirement)
    for size in scene.sizes:
        if size.standing is Standing.IGNORED and size.kernel:
            yield finding(
                scene,
                _RULE,
                size.origin,
                f"sub-group size {size.value} has no effect on a function that a kernel calls; "
                "require it on the kernel itself",
                scene.targets,
                within=size.attribute,
                value=size.value,
                anchor=size.anchor,
                notes=[Note(scene.program.span(size.kernel.origin), "this kernel does not require it")],
                muted_by_pragma=size.is_muted,
            )


def _has_known_spelling(function: Function) -> bool:
    """The other spelling is then there for another compiler."""
    return any(requirement.kind == "sub_group_size" for requirement in function.requirements)


def _unknown_spelling(scene: Scene, requirement: Requirement) -> Anchored:
    return finding(
        scene,
        _RULE,
        requirement.origin,
        f"DPC++ does not know this spelling, so the kernel runs with any sub-group size; write '[[{_RIGHT_NAME}(N)]]'",
        scene.targets,
        within=requirement.attribute,
        value=next(iter(requirement.values), None),
        fixits=_respelling(scene, requirement),
    )


def _respelling(scene: Scene, requirement: Requirement) -> tuple[FixIt, ...]:
    """Unsafe: a size that starts to bind may make the launch throw."""
    extent = scene.program.extent(requirement.attribute)
    if not extent or "group" not in extent.text.token(extent.start):
        return ()
    text, start = extent.text, extent.start
    scope = _SCOPE.search(text.code, max(start - 40, 0), start)
    return (FixIt(text.span(scope.start(), text.token_end(start)), _RIGHT_NAME, unsafe=True),) if scope else ()
