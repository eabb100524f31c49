"""Copies that a group makes together: `async_work_group_copy`, and the loads and stores of blocks."""

from sycl_lint.analysis.executor import arithmetic
from sycl_lint.analysis.executor.events import Operation
from sycl_lint.analysis.executor.library.collectives import group_of, meet
from sycl_lint.analysis.executor.library.invocation import Invocation, models
from sycl_lint.analysis.executor.library.joint import shares
from sycl_lint.analysis.executor.library.operations import assign, read
from sycl_lint.analysis.executor.library.stretches import Place, Stretch, elements_in, place_of, pointee, temporary
from sycl_lint.analysis.executor.numbers import Number
from sycl_lint.analysis.executor.objects import Allocation, Datum, Pointer
from sycl_lint.analysis.executor.synchronising import attend
from sycl_lint.ir.types import SIZE, RecordType
from sycl_lint.semantics.groups import Group, Scope, group_meaning, scope_of


@models(Group.ASYNC_COPY)
def _async_copy(invocation: Invocation) -> Datum | None:
    """Each work-item copies a share, and only the wait is a barrier. The stride is that of the global side."""
    machine, to, source = invocation.machine, pointee(invocation, 1), pointee(invocation, 2)
    if to is None or source is None:
        return None
    attend(machine, invocation.origin, invocation.callee.name, Operation.OTHER, is_sub_group=False)
    stride = invocation.number(4) if len(invocation.given) > 4 else 1
    region = to.address.region if isinstance(to.address, Pointer) else None
    is_inward = isinstance(region, Allocation) and region.is_local
    for index in shares(invocation, invocation.operand(3), to):
        far = arithmetic.binary("*", index, stride, SIZE)
        assign(
            invocation,
            to.after(machine, index if is_inward else far),
            source.after(machine, far if is_inward else index),
        )
    return 0


def _pairs(invocation: Invocation, block: Place, own: Place, *, is_striped: bool) -> list[tuple[Place, Place]] | None:
    """Each element of the block that is a work-item's, with its private counterpart."""
    machine, groups = invocation.machine, group_of(invocation)
    parts = (own.type is not block.type and elements_in(machine, own)) or Stretch(own, 1)
    if not isinstance(count := parts.length, int) or scope_of(invocation.callee) is Scope.OTHER:
        return None
    indices = (
        groups.positions + at * groups.size if is_striped else groups.positions * count + at for at in range(count)
    )
    return [(block.after(machine, Number(index)), parts.first.after(machine, at)) for at, index in enumerate(indices)]


@models(Group.SUB_GROUP_LOAD)
def _sub_group_load(invocation: Invocation) -> Datum | None:
    block, own = pointee(invocation, 1), temporary(invocation.machine, None, invocation.result_type)
    pairs = block and _pairs(invocation, block, own, is_striped=True)
    if not pairs:
        return None
    meet(invocation)
    for shared, private in pairs:
        assign(invocation, private, shared)
    return read(invocation, own)


@models(Group.SUB_GROUP_STORE)
def _sub_group_store(invocation: Invocation) -> Datum | None:
    block = pointee(invocation, 1)
    pairs = block and _pairs(invocation, block, place_of(invocation, 2), is_striped=True)
    if not pairs:
        return None
    for shared, private in pairs:
        assign(invocation, shared, private)
    meet(invocation)
    return 0


@models(Group.BLOCK_LOAD, Group.BLOCK_STORE)
def _move_block(invocation: Invocation) -> Datum | None:
    """DPC++ puts a barrier on either side."""
    is_load, properties = group_meaning(invocation.callee) is Group.BLOCK_LOAD, invocation.type(-1)
    is_striped = isinstance(properties, RecordType) and "striped" in properties.spelling
    block, own = pointee(invocation, 1 if is_load else 2), place_of(invocation, 2 if is_load else 1)
    pairs = block and _pairs(invocation, block, own, is_striped=is_striped)
    if not pairs:
        return None
    meet(invocation)
    for shared, private in pairs:
        assign(invocation, *((private, shared) if is_load else (shared, private)))
    meet(invocation)
    return 0
