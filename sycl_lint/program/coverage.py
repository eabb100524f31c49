"""How far the runs of a kernel got on one target."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from sycl_lint.analysis.gaps import Gap, GapKind

if TYPE_CHECKING:
    from sycl_lint.program.kernels import Kernel
    from sycl_lint.program.scene import Scene
    from sycl_lint.targets.targets import Target


class Coverage(NamedTuple):
    """With no run and no gap, none was called for: the launch is not reached or fails, or no rule needs it."""

    is_run: bool
    gaps: tuple[Gap, ...]
    shares: bool
    """It uses local memory, a sub-group or a collective."""

    @property
    def causes(self) -> tuple[Gap, ...]:
        """The gaps that kept it from being run."""
        return () if self.is_run else tuple(gap for gap in self.gaps if gap.is_fatal) or self.gaps


def coverage_of(scene: Scene, kernel: Kernel, target: Target) -> Coverage:
    """A stand-in for `Scene.coverage`. It takes a kernel that shares nothing for one that was run."""
    failure = scene.work_groups.failures.get(kernel)
    if kernel.function.is_pattern or scene.is_emptied(kernel, target) or "lanes" not in scene.unit.needs:
        return Coverage(False, (), False)
    if not failure:
        return Coverage(True, (), failure is not None)
    if failure.startswith("its work-group has"):
        return Coverage(False, (), True)  # `work-group-size` reports it
    kinds = {"Clang": GapKind.UNREADABLE, "out of sight": GapKind.OPAQUE_CALL, "budget": GapKind.BUDGET}
    kind = next((kind for words, kind in kinds.items() if words in failure), GapKind.UNSUPPORTED)
    return Coverage(False, (Gap(kind, None, failure, is_fatal=True),), True)
