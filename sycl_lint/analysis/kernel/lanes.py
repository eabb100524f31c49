"""Runs a kernel, to see who gets to its collectives and where constants meet its sub-group operations."""

from collections.abc import Callable

# Importing these registers their handlers.
from sycl_lint.analysis.kernel import arithmetic, branches, calls, loops, objects  # noqa: F401
from sycl_lint.analysis.kernel.activations import activate
from sycl_lint.analysis.kernel.frames import Context, Inputs, Step
from sycl_lint.analysis.kernel.observations import UNIFORM, Observation
from sycl_lint.analysis.kernel.stubs import WORK_ITEM_ID
from sycl_lint.analysis.kernel.uniformity import Geometry
from sycl_lint.analysis.kernel.values import UNKNOWN, Snapshot, Value
from sycl_lint.ir.functions import Function, Link
from sycl_lint.ir.types import ReferenceType
from sycl_lint.ir.variables import Variable


class LaneAnalysis:
    """One serves all kernels of a pass that have one geometry, since they share their helpers."""

    def __init__(self, takes_branch: Callable[[Link], bool], geometry: Geometry) -> None:
        self._context = Context(takes_branch, geometry)

    def observe_kernel(self, kernel: Function) -> list[Observation]:
        """Each with the divergence and doubt of the calls that lead to it."""
        self._context.runs.clear()
        inputs = Inputs(kernel, UNKNOWN, tuple(map(_argument, kernel.parameters)), frozenset())
        pending = [Step(activate(self._context, inputs), UNIFORM, False)]
        visited = set(pending)
        found: dict[Observation, None] = {}
        for activation, outer, is_guarded in pending:
            for event in activation.events:
                divergence = max(outer, event.divergence)
                if isinstance(event, Observation):
                    found[event._replace(divergence=divergence, doubt=is_guarded or event.doubt)] = None
                elif (step := Step(event.callee, divergence, is_guarded or event.is_guarded)) not in visited:
                    visited.add(step)
                    pending.append(step)
        return list(found)


def _argument(parameter: Variable) -> Value:
    if parameter.class_name not in ("id", "item"):
        return UNKNOWN
    return Value(Snapshot(WORK_ITEM_ID)) if isinstance(parameter.type, ReferenceType) else WORK_ITEM_ID
