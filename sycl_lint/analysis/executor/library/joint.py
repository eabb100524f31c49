"""The `joint_` algorithms."""

from sycl_lint.analysis.executor import arithmetic, calls, memory, merging
from sycl_lint.analysis.executor.flow import Array
from sycl_lint.analysis.executor.layout import held_as, size_of
from sycl_lint.analysis.executor.library.collectives import combined, group_of, meet
from sycl_lint.analysis.executor.library.invocation import Invocation, models
from sycl_lint.analysis.executor.machine import MORE_EFFORT, Machine, some
from sycl_lint.analysis.executor.numbers import Number, as_number, mix, select, spread_over
from sycl_lint.analysis.executor.objects import Datum, Pointer
from sycl_lint.analysis.gaps import GapKind
from sycl_lint.analysis.limits import MOST_JOINT_ROUNDS
from sycl_lint.ir.types import DIFFERENCE, SIZE, PointerType
from sycl_lint.semantics.groups import JOINT, Group, Scope, scope_of


@models(*JOINT)
def _joint(invocation: Invocation) -> Datum | None:
    """The work-items share out a range of memory."""
    machine, scope = invocation.machine, scope_of(invocation.callee)
    pointer = held_as(invocation.type(1))
    if scope is Scope.OTHER or not isinstance(pointer, PointerType):
        return None
    first, last, groups = invocation.operand(1), invocation.operand(2), group_of(invocation)
    count, total = _length(machine, first, last, size_of(pointer.target)), as_number(0)
    most = MOST_JOINT_ROUNDS * groups.size
    if count is None or count.max() > most:
        cure = "" if count is None else MORE_EFFORT
        machine.gap(GapKind.LOOP_CUT, invocation.origin, "only the start of this range was read", cure)
    entered = machine.here
    for start in range(0, 0 if count is None else min(int(count.max()), most), groups.size):
        if reading := some(groups.positions + start < count, entered):
            machine.active = reading
            address = memory.moved(machine, first, Number(groups.positions + start), size_of(pointer.target))
            read = merging.as_scalar(machine, memory.load(machine, address, pointer.target, invocation.origin))
            total = as_number(arithmetic.binary("+", total, select(reading.mask, read, 0), SIZE))
    machine.active = entered
    meet(invocation)
    for position in range(3, len(invocation.given)):
        if isinstance(held_as(invocation.type(position)), PointerType):
            machine.gap(
                GapKind.UNSUPPORTED, invocation.origin, f"what '{invocation.callee.name}' stores is not followed"
            )
            calls.lend(machine, invocation.operand(position))
    result = combined(invocation, total.with_bits(total.bits), "+", Group.REDUCE)
    result.bits = mix(result.bits, groups.owners if count is None else 0)
    return memory.filled(invocation.result_type, result)


def _length(machine: Machine, first: Datum, last: Datum, element_bytes: int) -> Array | None:
    if not (isinstance(first, Pointer) and isinstance(last, Pointer) and first.region is last.region):
        return None
    length = as_number(arithmetic.binary("-", last.offset, first.offset, DIFFERENCE))
    if length.unknown is not False:
        return None
    return spread_over(length.bits // element_bytes, machine.count) * machine.here.mask
