"""`assumed-sub-group-size`."""

from collections.abc import Iterator

from sycl_lint.analysis.kernel.observations import Observation, Seen
from sycl_lint.checks._findings import finding, listed
from sycl_lint.checks._widths import fills_more_than, possible_widths
from sycl_lint.program.anchors import Anchored, InKernel
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties
from sycl_lint.targets.targets import Target


def check(scene: Scene) -> Iterator[Anchored]:
    for kernel, targets, observations in scene.lane_observations:
        for target in targets:
            widths = possible_widths(kernel, target)
            for seen, lanes, reason, wrong in _assumptions(observations, widths):
                if min(wrong) < lanes or fills_more_than(scene, kernel, target, lanes):
                    yield _finding(scene, kernel, target, seen, lanes, reason, wrong)


def _assumptions(
    observations: list[Observation], widths: list[int]
) -> Iterator[tuple[Observation, int, str, list[int]]]:
    """Each with the number of lanes that it assumes, and the widths at which that is wrong."""
    spanning = {(seen.function, seen.number) for seen in observations if seen.kind is Seen.INNER_LEADER}
    sure = [seen for seen in observations if not seen.doubt and (seen.function, seen.number) not in spanning]
    # One helper may shuffle over many distances; the longest speaks for them all.
    for seen in {(seen.kind, seen.origin): seen for seen in sorted(sure, key=lambda seen: seen.number)}.values():
        lanes, reason, wrong = seen.number, seen.reason, []
        if seen.kind is Seen.DISTANCE:
            lanes, reason = 1 << seen.number.bit_length(), f"'{seen.reason}' reaches across {seen.number} lanes"
            wrong = [width for width in widths if width <= seen.number]
        elif seen.kind is Seen.EXACT_WIDTH:
            wrong = [width for width in widths if width != lanes]
        elif seen.kind is Seen.MOST_LANES:
            wrong = [width for width in widths if width > lanes]
        if wrong:
            yield seen, lanes, reason, wrong
    kinds = {seen.kind for seen in observations}
    folds = [seen for seen in observations if seen.kind is Seen.FOLD]
    if folds and Seen.FREE_SHUFFLE not in kinds and any(seen.kind is Seen.LEADER for seen in sure):
        widest = max(folds, key=lambda seen: seen.number)
        lanes = 2 * widest.number
        if lanes == 32 and not widest.doubt and (wrong := [width for width in widths if width > lanes]):
            yield widest, lanes, "this reduction stops short of the whole sub-group, whose first lane uses it", wrong


def _finding(
    scene: Scene, kernel: Kernel, target: Target, seen: Observation, lanes: int, reason: str, wrong: list[int]
) -> Anchored:
    is_choice = len(possible_widths(kernel, target)) > 1
    return finding(
        scene,
        "assumed-sub-group-size",
        seen.origin,
        f"{reason}: that assumes sub-group size {lanes}, which the kernel does not require, "
        "so results are wrong on {targets}",
        [target],
        value=lanes,
        detail=f"{'may choose' if is_choice else 'runs with'} {listed(wrong)}",
        anchor=InKernel(kernel, seen.function),
        concern=properties.SUB_GROUP_SIZE,
    )
