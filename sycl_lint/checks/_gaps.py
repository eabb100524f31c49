"""Shares the gaps of a pass's kernels out between `kernel-not-run` and `partial-analysis`."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sycl_lint.analysis.gaps import Gap, GapKind
from sycl_lint.checks._findings import finding
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.kernel_records import gap_record, problem_of
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.results import Alias
from sycl_lint.program.scene import Scene
from sycl_lint.targets.targets import Target


class KernelGap(NamedTuple):
    kernel: Kernel
    gap: Gap
    leaves_sharing_unchecked: bool
    """It is a cause that no instantiation of a kernel that shares something was run."""


def gaps_to_report(scene: Scene) -> Iterator[tuple[KernelGap, list[Target]]]:
    """Less those that `incomplete-analysis` reports."""
    if not scene.targets:
        return
    places = {kernel: scene.program.span(kernel.callable.origin) for kernel in scene.kernels.values()}
    coverages = {(kernel, target): scene.coverage(kernel, target) for kernel in places for target in scene.targets}
    were_run = {(places[kernel], target) for (kernel, target), coverage in coverages.items() if coverage.is_run}
    found: dict[KernelGap, list[Target]] = {}
    for (kernel, target), coverage in coverages.items():
        is_misread = bool(coverage.gaps and problem_of(scene, kernel))
        is_unchecked = coverage.shares and not is_misread and (places[kernel], target) not in were_run
        for gap in dict.fromkeys(coverage.gaps):
            is_unreadable = gap.kind is GapKind.UNREADABLE
            if not (is_unreadable and is_misread):
                is_cause = is_unchecked and not is_unreadable and gap in coverage.causes
                found.setdefault(KernelGap(kernel, gap, is_cause), []).append(target)
    yield from found.items()


def gap_finding(scene: Scene, rule: str, found: KernelGap, loss: str, targets: list[Target], **fields: Any) -> Anchored:
    """At the gap. A directive at its kernel covers it too."""
    kernel, gap, _ = found
    record = gap_record(scene, kernel, gap)
    return finding(
        scene,
        rule,
        gap.origin,
        f"{loss}: {record.advice}",
        targets,
        span=record.span,
        anchor=kernel,
        aliases=(Alias(rule, scene.program.span(kernel.callable.origin)),),
        gap_kind=record.kind,
        **fields,
    )
