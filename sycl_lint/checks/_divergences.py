"""What the two rules on divergent collectives share."""

from collections.abc import Iterator

from sycl_lint.analysis.detectors.divergence import Divergence, UnevenSubGroupBarrier
from sycl_lint.analysis.executor.events import Operation
from sycl_lint.analysis.launch_runs import Sighting
from sycl_lint.checks._witnesses import faults_in
from sycl_lint.diagnostics import Note
from sycl_lint.program.kernel_runs import KernelRun
from sycl_lint.program.scene import Scene


def harmful(scene: Scene, run: KernelRun) -> Iterator[tuple[Divergence, Sighting]]:
    """The first after each test that parts the work-items."""
    branches = set()
    for fault, sighting in faults_in(run, Divergence):
        if _does_harm(scene, run, fault) and fault.branch not in branches:
            branches.add(fault.branch)
            yield fault, sighting


def joins_work_group(scene: Scene, run: KernelRun) -> bool:
    """A sub-group barrier is compiled as the work-group's."""
    return bool(run.target.sub_group_barrier_is_work_groups and scene.unit.implementation.uses_libclc_barriers)


def _does_harm(scene: Scene, run: KernelRun, fault: Divergence) -> bool:
    if isinstance(fault, UnevenSubGroupBarrier):
        return joins_work_group(scene, run)
    if fault.others_have_ended and fault.operation is Operation.BARRIER:
        return bool(run.target.barrier_waits_for_ended)
    # Lanes that keep step wait for nobody, so a shuffle among some of them works unless it reads one of the rest.
    is_plain_exchange = (
        fault.is_sub_group and fault.operation is Operation.SHUFFLE and run.target.keeps_step is not False
    )
    return not is_plain_exchange or fault.site.origin in run.evidence.absent_lanes


def branch_notes(scene: Scene, fault: Divergence) -> list[Note]:
    return [scene.program.note_at(fault.branch, "the work-items part ways here")] if fault.branch else []
