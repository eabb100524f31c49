"""Picks the entry points whose memory is worth following, and has them run."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from sycl_lint.analysis.host.quotients import Quotient
from sycl_lint.analysis.host.routes import Condition
from sycl_lint.analysis.host.state import Activation
from sycl_lint.analysis.host.values import Shape, parts
from sycl_lint.ir.functions import LaunchSite
from sycl_lint.program.launches import Launch
from sycl_lint.semantics.commands import Space
from sycl_lint.semantics.devices import Device
from sycl_lint.targets.targets import Target

if TYPE_CHECKING:
    from sycl_lint.analysis.host.tracking.run import TrackedRun
    from sycl_lint.program.host import Host
    from sycl_lint.program.scene import Scene


def track_memory(host: Host) -> Iterator[tuple[list[Target], TrackedRun]]:
    for targets, run in host.runs:
        if any(map(_is_worth_following, run.activations)):
            from sycl_lint.analysis.host.tracking.run import track

            starts = [entry for entry in run.entries if _leads_to_memory(entry) and not entry.function.is_pattern]
            heap = Space.UNKNOWN if host.program.mentions(b"operator new") else Space.HEAP
            yield targets, track(host.code, Device(targets[0]), run, starts, heap)


def _leads_to_memory(entry: Activation) -> bool:
    seen = {entry}
    for activation in (pending := [entry]):
        fresh = {callee for callee, _ in activation.steps} - seen
        seen |= fresh
        pending += fresh
    return any(map(_is_worth_following, seen))


def _is_worth_following(activation: Activation) -> bool:
    """So is a range that is divided by a number that only that run tells apart from others."""
    shapes = (value for launch in activation.launches for value in launch.arguments if type(value.data) is Shape)
    found = (part.provenance for shape in shapes for part in parts(shape))
    return activation.handles_memory or any(type(q) is Quotient and q.is_rounded_up and not q.divisor for q in found)


def tracked_runs(scene: Scene) -> Iterator[tuple[list[Target], TrackedRun]]:
    """With those of each run's targets that the scene is for."""
    for targets, run in scene.host_side.tracked_runs:
        if own := [target for target in targets if target in scene.targets]:
            yield own, run


def launches_at(
    scene: Scene, site: LaunchSite, caller: Activation, condition: Condition, targets: list[Target]
) -> list[Launch]:
    """The scene's own launches at a site of the host's pass, as one path gets to it."""
    found = {launch.site: launch for launch in scene.launches if launch.host_site is site}
    return [
        replace(launch, targets=targets, caller=caller, condition=condition, is_for_others=False)
        for launch in found.values()
    ]
