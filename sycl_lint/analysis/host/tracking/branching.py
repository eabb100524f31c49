"""Tests, with a note of what each is about."""

from collections.abc import Callable

from sycl_lint.analysis.host.evaluation import HANDLERS, runs
from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.tracking.host_tracker import HostTracker
from sycl_lint.analysis.host.tracking.paths import Branching
from sycl_lint.analysis.host.tracking.tracker import TRACKING
from sycl_lint.analysis.host.values import Value
from sycl_lint.ir import nodes


@runs(nodes.Break, TRACKING)
def _break(node: nodes.Break, state: State) -> None:
    HANDLERS[nodes.Break](node, state)
    if isinstance(tracker := state.frame.observer, HostTracker) and state.frame.loops:
        tracker.paths.leaves_case(state.frame.loops[-1].breaks[-1])


@runs(nodes.If, TRACKING)
@runs(nodes.Choice, TRACKING)
@runs(nodes.Logical, TRACKING)
@runs(nodes.Switch, TRACKING)
def _branch(node: nodes.If | nodes.Choice | nodes.Logical | nodes.Switch, state: State) -> Value | None:
    tracker = state.frame.observer
    run: Callable[[nodes.Statement, State], Value | None] = HANDLERS[type(node)]
    if not isinstance(tracker, HostTracker):
        return run(node, state)
    subjects = tracker.paths.subjects
    if isinstance(node, nodes.Switch):
        branching = Branching(node.origin, roots=subjects.roots((node.value,)))
        for case in node.cases:
            is_named = case.labels and not case.is_default
            branching.cases[case.body] = subjects.equals(node.value, case.labels[0].start) if is_named else None
    else:
        branching = Branching(node.origin, subjects.test(node if isinstance(node, nodes.Logical) else node.condition))
    with tracker.paths.within(branching):
        return run(node, state)
