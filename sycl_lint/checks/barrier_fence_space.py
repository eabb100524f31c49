"""`barrier-fence-space`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sycl_lint.analysis.detectors.fence_spaces import UnfencedData
from sycl_lint.analysis.executor.events import Site
from sycl_lint.analysis.launch_runs import Sighting
from sycl_lint.checks._races import lock_step
from sycl_lint.checks._witnesses import element_name, faults_in, note_at, seen_once, witnessed
from sycl_lint.diagnostics import FixIt, Span
from sycl_lint.ir import nodes
from sycl_lint.ir.variables import Origin
from sycl_lint.ir.walk import walk
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.kernel_runs import KernelRun
from sycl_lint.program.scene import Scene

_ENUMERATOR = re.compile(rb"(?:\w*::)*fence_space::(local_space|global_space)")


class _Choice(NamedTuple):
    call: nodes.Call
    enumerator: Span


def check(scene: Scene) -> Iterator[Anchored]:
    for seen in seen_once(scene, partial(_crossings, scene)):
        fault = seen.fault
        use, store = fault.participants
        assert fault.element
        space = "local" if fault.element.allocation.is_local else "global"
        choice = _choice_of_space(scene, fault.barrier)
        yield witnessed(
            scene,
            seen,
            "barrier-fence-space",
            f"{seen.name(use)} {use.verb} {element_name(fault.element)} after {seen.name(store)} {store.verb} it, but "
            f"the barrier between does not fence {space} memory, so it may see the old value on {{targets}}",
            notes=[
                *note_at(scene, store.site, f"{seen.name(store)} {store.verb} it here", fault.site.origin),
                *note_at(scene, fault.barrier, f"this barrier does not fence {space} memory"),
                *note_at(scene, use.site, f"{seen.name(use)} {use.verb} it here", fault.site.origin),
            ],
            fixits=(_fence_both(choice),) if choice else (),
        )


def _crossings(scene: Scene, run: KernelRun) -> Iterator[tuple[UnfencedData, Sighting]]:
    """The first for each place that names a space. One hardware thread runs a sub-group, and sees its own stores."""
    causes: set[object] = set()
    for fault, sighting in faults_in(run, UnfencedData) if run.target.barrier_fences_only_named_space else ():
        choice = _choice_of_space(scene, fault.barrier)
        origin = choice.call.origin if choice else fault.barrier.origin
        macro = next(iter(scene.program.macros_behind(origin)), None)
        cause = choice.enumerator if choice else macro.text.span(macro.name_start) if macro else origin
        if any(step >= lock_step(run) for step in fault.by_step) and cause not in causes:
            causes.add(cause)
            store, use, element = fault.by_step[max(fault.by_step)]
            site = fault.site if origin == fault.barrier.origin else _site_of(fault.barrier, origin)
            yield replace(fault, site=site, participants=(use, store), element=element), sighting


def _choice_of_space(scene: Scene, barrier: Site) -> _Choice | None:
    """The innermost call on the way to a barrier that spells a space out."""
    own = (each for each in walk(barrier.function.body) if type(each) is nodes.Call and each.origin == barrier.origin)
    for call in (*own, *reversed(barrier.calls)):
        for extent in filter(None, map(scene.program.extent, call.argument_origins)):
            if written := _ENUMERATOR.fullmatch(extent.text.data, extent.start, extent.end):
                return _Choice(call, extent.text.span(*written.span(1)))
    return None


def _site_of(barrier: Site, call: Origin) -> Site:
    depth = next(at for at, each in enumerate(barrier.calls) if each.origin == call)
    return Site(call, barrier.calls[depth - 1].callee if depth else barrier.function, barrier.calls[:depth])


def _fence_both(choice: _Choice) -> FixIt:
    """A stronger barrier changes no right result. A helper may use its argument for more than that."""
    is_barrier = choice.call.callee.is_sycl
    return FixIt(choice.enumerator, "global_and_local", certain=is_barrier, unsafe=not is_barrier)
