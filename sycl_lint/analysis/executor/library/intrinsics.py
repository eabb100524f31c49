"""SPIR-V's barriers, whose first operand is their scope."""

from sycl_lint.analysis.executor.events import Operation
from sycl_lint.analysis.executor.library.invocation import Invocation, models
from sycl_lint.analysis.executor.machine import Machine
from sycl_lint.analysis.executor.objects import Datum
from sycl_lint.analysis.executor.synchronising import attend, collective, synchronise
from sycl_lint.analysis.gaps import GapKind
from sycl_lint.semantics.groups import SPIRV_SCOPES, Group, Scope, Space

_ARRIVAL = "who came to the first half of a split barrier, and the stores until then"


def _scope(invocation: Invocation) -> Scope | None:
    number = invocation.operand(0) if invocation.given else None
    return SPIRV_SCOPES.get(number) if isinstance(number, int) else None


def _local_stores(machine: Machine) -> int:
    return sum(contents.stores for allocation, contents in machine.contents.items() if allocation.is_local)


@models(Group.SCOPED_BARRIER)
def _barrier(invocation: Invocation) -> Datum | None:
    if (scope := _scope(invocation)) is None:
        return None
    semantics = invocation.operand(2) if len(invocation.given) > 2 else None
    unfenced = frozenset(each for each in Space if type(semantics) is int and not semantics & each.value)
    machine, name = invocation.machine, invocation.callee.name
    collective(machine, invocation.origin, name, Operation.BARRIER, scope is Scope.SUB_GROUP, unfenced)
    return 0


@models(Group.BARRIER_ARRIVE)
def _arrive(invocation: Invocation) -> Datum | None:
    machine, scope = invocation.machine, _scope(invocation)
    if scope is None:
        return None
    attend(machine, invocation.origin, invocation.callee.name, Operation.BARRIER, scope is Scope.SUB_GROUP)
    machine.statics[_ARRIVAL] = machine.here.mask, _local_stores(machine)
    return 0


@models(Group.BARRIER_WAIT)
def _wait(invocation: Invocation) -> Datum | None:
    """Where the same work-items come to both halves, the first stands for the barrier."""
    machine = invocation.machine
    arrived, stores = machine.statics.pop(_ARRIVAL, (None, _local_stores(machine)))
    if stores != _local_stores(machine):
        message = "this barrier is taken to order the stores between its halves too"
        machine.gap(GapKind.UNSUPPORTED, invocation.origin, message)
    if arrived is None or (arrived != machine.here.mask).any() or _scope(invocation) is not Scope.WORK_GROUP:
        return _barrier(invocation)
    synchronise(machine)
    return 0
