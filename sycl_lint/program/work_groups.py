"""Picks the kernels whose work-items share something, and has one work-group of each launch run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from sycl_lint.analysis.host.values import parts
from sycl_lint.analysis.kernel.events import WARP, Budget, CannotRun, Evidence
from sycl_lint.diagnostics import Span
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home
from sycl_lint.ir.walk import captured_by, walk
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.launches import Launch
from sycl_lint.program.widths import possible_widths
from sycl_lint.semantics.architectures import is_taken
from sycl_lint.semantics.device_library import (
    allocates_local_memory,
    holds_local_memory,
    makes_blank_accessor,
    reads_writable_accessor,
    uses_accessor,
)
from sycl_lint.semantics.groups import GROUP_CLASSES, is_collective, uses_sub_group
from sycl_lint.targets.targets import Target

if TYPE_CHECKING:
    from sycl_lint.analysis.study import Study
    from sycl_lint.program.scene import Scene

_MOST_LAUNCHES = 3
"""Of one kernel on one target, with different constants."""
_ANALYSES = frozenset({"lanes", "collectives"})


class Run(NamedTuple):
    kernel: Kernel
    target: Target
    width: int
    evidence: Evidence
    study: Study


@dataclass
class WorkGroups:
    runs: list[Run] = field(default_factory=list)
    failures: dict[Kernel, str] = field(default_factory=dict)
    """For each kernel that was picked, why it was not run to the end; "" if it was."""


def run_work_groups(scene: Scene) -> WorkGroups:
    found = WorkGroups()
    budgets: dict[Span, Budget] = defaultdict(Budget)
    for kernel in scene.kernels.values() if not _ANALYSES.isdisjoint(scene.unit.needs) else ():
        if not kernel.function.is_pattern and _shares_something(scene, kernel):
            try:
                for run in _runs(scene, kernel, budgets[scene.program.span(kernel.callable.origin)]):
                    found.runs.append(run)
                    found.failures[kernel] = found.failures.get(kernel) or run.evidence.failure
            except CannotRun as reason:
                found.failures[kernel] = str(reason)
    if found.failures:
        from sycl_lint.analysis.kernel.layout import forget_layouts

        forget_layouts()
    return found


def _shares_something(scene: Scene, kernel: Kernel) -> bool:
    callees = {site.callee for _, site in kernel.calls}
    if any(is_collective(each) or uses_sub_group(each) or allocates_local_memory(each) for each in callees):
        return True
    if any(map(_is_handed_group_out_of_sight, callees)):
        return True
    if any(launch.local_memory for launch in scene.launches_of[kernel]):
        return True
    if not any(map(uses_accessor, callees)):
        return False
    function = kernel.function
    if any(map(holds_local_memory, (function.record, *(each.type for each in captured_by(function))))):
        return True
    launchers = {launch.caller.function for launch in scene.launches_of[kernel] if launch.caller}
    return any(map(_makes_blank_accessor, launchers)) and any(
        reads_writable_accessor(node) for function in kernel.functions for node in walk(function.body)
    )


def _is_handed_group_out_of_sight(callee: Function) -> bool:
    is_unseen = callee.home is not Home.BUILTIN and not (callee.summary.has_body or callee.is_defaulted)
    return is_unseen and any(each.class_name in GROUP_CLASSES for each in callee.parameters)


def _makes_blank_accessor(function: Function) -> bool:
    return any(type(node) is nodes.Call and makes_blank_accessor(node) for node in walk(function.body))


def _runs(scene: Scene, kernel: Kernel, budget: Budget) -> Iterator[Run]:
    uses_lanes = any(uses_sub_group(site.callee) for _, site in kernel.calls)
    studies: dict[object, Study] = {}
    for target in (each for each in scene.targets if not scene.is_emptied(kernel, each)):
        widths = possible_widths(kernel, target)
        if not (target.sub_group_sizes or uses_lanes):
            widths = [WARP]
        branches = tuple(is_taken(site.link, target) for _, site in kernel.calls if site.link)
        launches = _launches(scene, kernel, target) if widths else []
        for constants, launch in launches:
            if (constants, branches) not in studies:
                if not budget.allows_another_launch and not studies:
                    raise CannotRun("its other instantiations have spent the budget")
                if not budget.allows_another_launch and launch is not launches[0][1]:
                    continue
                studies[constants, branches] = _study(scene, kernel, launch, uses_lanes, target, budget)
            study = studies[constants, branches]
            yield from (
                Run(kernel, target, each, study.at(each, bool(kernel.required_widths)), study) for each in widths
            )


def _launches(scene: Scene, kernel: Kernel, target: Target) -> list[tuple[object, Launch | None]]:
    """Those that differ in shape come first. A kernel whose launch is out of sight is run with guesses."""
    by_shape: dict[object, dict[object, Launch]] = {}
    for launch in (each for each in scene.launches_of[kernel] if _is_worth_running(scene, each, target)):
        constants = tuple(
            part.data if type(part.data) is int else None for each in launch.arguments for part in parts(each)
        )
        shape = launch.site, tuple(each.data if type(each.data) is int else None for each in launch.local_extents)
        by_shape.setdefault(shape, {}).setdefault((launch.site, constants), launch)
    firsts: list[tuple[object, Launch | None]] = [next(iter(each.items())) for each in by_shape.values()]
    return firsts[:_MOST_LAUNCHES] if kernel.sites else [(None, None)]


def _is_worth_running(scene: Scene, launch: Launch, target: Target) -> bool:
    """Where the launch fails, or the host sizes it for another kernel, another rule names the cause."""
    limit = target.local_memory_bytes
    fits = limit is None or sum(block.bytes for block in launch.local_blocks) <= limit
    return target in launch.targets and fits and not scene.differences_from_host(launch)


def _study(
    scene: Scene, kernel: Kernel, launch: Launch | None, uses_lanes: bool, target: Target, budget: Budget
) -> Study:
    # Most units have no such kernel, and need not wait for NumPy.
    from sycl_lint.analysis.inputs.trials import Trials
    from sycl_lint.analysis.study import Study

    host_code = scene.host_side.slicer.slice_for(launch.caller, launch.host_site) if launch and launch.caller else None
    required = kernel.required("work_group_size", launch.site if launch else None)
    trials = Trials(
        kernel.function, host_code, launch.arguments if launch else [], required.values if required else (), budget
    )
    return Study(
        kernel.function,
        trials,
        uses_lanes,
        partial(is_taken, target=target),
        budget,
        (*possible_widths(kernel, target), WARP)[0],
    )
