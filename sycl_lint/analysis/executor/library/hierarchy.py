"""Hierarchical parallelism: `parallel_for_work_item`, with a barrier on either side, `h_item` and `private_memory`."""

from sycl_lint.analysis.executor.library.ids import by_dimension, place
from sycl_lint.analysis.executor.library.invocation import Invocation, models
from sycl_lint.analysis.executor.library.operations import operation
from sycl_lint.analysis.executor.library.stretches import Rounds, temporary
from sycl_lint.analysis.executor.machine import Machine
from sycl_lint.analysis.executor.numbers import Scalar
from sycl_lint.analysis.executor.objects import Datum, numbers_in
from sycl_lint.analysis.executor.synchronising import synchronise
from sycl_lint.ir.types import UNKNOWN_TYPE
from sycl_lint.semantics.groups import Group, group_meaning

_LOGICAL = "the logical ids and range of the `parallel_for_work_item` that is under way"


@models(Group.FOR_EACH_WORK_ITEM)
def _for_each_work_item(invocation: Invocation) -> Datum | None:
    """A logical range is dealt out to the work-items, dimension by dimension."""
    machine, last = invocation.machine, len(invocation.given) - 1
    body, physical = operation(invocation, last, UNKNOWN_TYPE), machine.stage.geometry.local_range
    logical: list[Scalar] = [*numbers_in(invocation.operand(1))] if last > 1 else [*physical]
    if body is None or len(logical) != len(physical) or not machine.is_group_scope:
        return None
    own = place(machine, Group.LOCAL_ID)

    def deal(ids: list[Scalar]) -> None:
        if (axis := len(ids)) == len(physical):
            machine.statics[_LOGICAL] = {Group.LOGICAL_ID: ids, Group.LOGICAL_RANGE: logical}
            body(temporary(machine, 0, UNKNOWN_TYPE))
            return
        for index in Rounds(invocation, logical[axis], first=own[axis], stride=physical[axis]):
            deal([*ids, index])

    _wait(machine)
    machine.is_group_scope = False
    deal([])
    machine.is_group_scope = True
    _wait(machine)
    return 0


def _wait(machine: Machine) -> None:
    """A work-group runs its own scope as one, so nobody can miss this barrier."""
    machine.tally.collectives += 1
    synchronise(machine)


@models(Group.LOGICAL_ID, Group.LOGICAL_RANGE)
def _logical(invocation: Invocation) -> Datum | None:
    answers = invocation.machine.statics.get(_LOGICAL)
    return answers and by_dimension(invocation, answers[group_meaning(invocation.callee)])


@models(Group.MAKE_PRIVATE_MEMORY)
def _make_private_memory(invocation: Invocation) -> Datum:
    return temporary(invocation.machine, None, UNKNOWN_TYPE).address


@models(Group.PRIVATE_MEMORY)
def _private_memory(invocation: Invocation) -> Datum:
    return invocation.operand(0)
