"""`local-memory-size`."""

from collections.abc import Iterator

from sycl_lint.checks._findings import finding
from sycl_lint.checks._least_sizes import least_local_blocks
from sycl_lint.checks._shapes import launches_by_target
from sycl_lint.diagnostics import Note
from sycl_lint.program.anchors import Anchor, Anchored
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.launches import Launch, LocalBlock
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties
from sycl_lint.semantics.runtime import static_local_bytes
from sycl_lint.targets.targets import Target

_MOST_NOTES = 4


def check(scene: Scene) -> Iterator[Anchored]:
    too_large = set()
    suspects = scene.device_code_if_named(b"group_local_memory", b"work_group_static")
    for kernel in suspects:
        for target in scene.targets:
            limit = target.static_local_memory_bytes or target.local_memory_bytes
            if found := _over_limit(scene, _static_blocks(kernel, target), limit, target, kernel):
                too_large.add((kernel, target))
                yield found
    for launch, target in launches_by_target(scene):
        if launch.local_blocks and (launch.kernel, target) not in too_large:
            static = _static_blocks(launch.kernel, target) if launch.kernel and suspects else []
            if found := _at_launch(scene, launch, static, target):
                yield found


def _at_launch(scene: Scene, launch: Launch, static: list[LocalBlock], target: Target) -> Anchored | None:
    def over_limit(held: list[LocalBlock], qualifier: str = "") -> Anchored | None:
        blocks = static + sorted(held, key=lambda block: scene.program.span(block.origin))
        return _over_limit(scene, blocks, limit, target, launch, qualifier)

    if (limit := target.local_memory_bytes) is None:
        return None
    room = limit - sum(block.bytes for block in static)
    return over_limit(launch.local_blocks) or over_limit(least_local_blocks(scene, launch, room), "at least ")


def _static_blocks(kernel: Kernel, target: Target) -> list[LocalBlock]:
    blocks = []
    for function in kernel.functions_on(target):
        sizes = ((static_local_bytes(site.callee), site.origin) for site in function.summary.calls if site.is_live)
        blocks += [LocalBlock(size, origin) for size, origin in sizes if size]
        blocks += (
            LocalBlock(each.local_memory_bytes or 0, each.origin) for each in function.summary.static_local_memory
        )
    return list(dict.fromkeys(blocks))


def _over_limit(
    scene: Scene, blocks: list[LocalBlock], limit: int | None, target: Target, anchor: Anchor, qualifier: str = ""
) -> Anchored | None:
    total = sum(block.bytes for block in blocks)
    if limit is None or total <= limit:
        return None
    passing = next(block for count, block in enumerate(blocks, 1) if sum(b.bytes for b in blocks[:count]) > limit)
    others = sorted((block for block in blocks if block is not passing), key=lambda block: -block.bytes)
    return finding(
        scene,
        "local-memory-size",
        passing.origin,
        f"the kernel needs {qualifier}{total} bytes of local memory, so it fails on {{targets}}",
        [target],
        value=total,
        detail=f"allows {limit}",
        anchor=anchor,
        concern=properties.LOCAL_MEMORY,
        notes=[Note(scene.program.span(b.origin), f"{b.bytes} more bytes are here") for b in others[:_MOST_NOTES]],
    )
