"""Where a work-item is: ids and ranges."""

from math import prod

import numpy as np

from sycl_lint.analysis.kernel.library.invocation import Invocation, models
from sycl_lint.analysis.kernel.machine import Machine
from sycl_lint.analysis.kernel.numbers import Bits, Number, Scalar, wrapped
from sycl_lint.analysis.kernel.objects import Datum, bundle_of
from sycl_lint.ir.types import SIZE, RecordType, Type, class_name
from sycl_lint.semantics.groups import Group, Scope, group_meaning, scope_of

_LINEAR = {
    Group.GLOBAL_LINEAR_ID: (Group.GLOBAL_ID, Group.GLOBAL_RANGE),
    Group.LOCAL_LINEAR_ID: (Group.LOCAL_ID, Group.LOCAL_RANGE),
    Group.GROUP_LINEAR_ID: (Group.GROUP_ID, Group.GROUP_RANGE),
}
_TOTALS = {Group.LOCAL_LINEAR_RANGE: Group.LOCAL_RANGE, Group.GROUP_LINEAR_RANGE: Group.GROUP_RANGE}
_BY_DIMENSION = (*(each for pair in _LINEAR.values() for each in pair), Group.MAX_LOCAL_RANGE)


def _of_work_group(machine: Machine, meaning: Group) -> list[Bits]:
    local_range, group_range, group_id, _ = machine.geometry
    if meaning in (Group.LOCAL_ID, Group.GLOBAL_ID):
        ids = np.unravel_index(machine.ids, local_range)
        local = [each if extent > 1 else 0 for each, extent in zip(ids, local_range, strict=True)]
        starts = (
            group * extent * (meaning is Group.GLOBAL_ID) for group, extent in zip(group_id, local_range, strict=True)
        )
        return [start + each for start, each in zip(starts, local, strict=True)]
    if meaning is Group.GLOBAL_RANGE:
        return [count * extent for count, extent in zip(group_range, local_range, strict=True)]
    return list({Group.GROUP_ID: group_id, Group.GROUP_RANGE: group_range}.get(meaning, local_range))


def _of_sub_group(machine: Machine, meaning: Group) -> list[Bits]:
    width, size = machine.width, machine.size
    if meaning is Group.LOCAL_RANGE and size % width:
        return [size if size < width else np.minimum(width, size - machine.ids // width * width)]
    if meaning is Group.GROUP_ID:
        return [machine.ids // width if size > width else 0]
    return [
        machine.ids % width
        if meaning is Group.LOCAL_ID
        else -(-size // width)
        if meaning is Group.GROUP_RANGE
        else width
    ]


def _answer(machine: Machine, meaning: Group, is_sub_group: bool) -> list[Bits]:
    key = meaning, is_sub_group
    if key not in machine.places:
        if meaning in _LINEAR:
            linear = 0
            for index, extent in zip(*(_answer(machine, each, is_sub_group) for each in _LINEAR[meaning]), strict=True):
                linear = wrapped(wrapped(linear * extent) + index) if not is_sub_group else index
            machine.places[key] = [linear]
        elif meaning in _TOTALS:
            machine.places[key] = [prod(_answer(machine, _TOTALS[meaning], is_sub_group))]
        elif meaning is Group.LEADER:
            machine.places[key] = [(_answer(machine, Group.LOCAL_LINEAR_ID, is_sub_group)[0] == 0) * 1]
        else:
            machine.places[key] = (_of_sub_group if is_sub_group else _of_work_group)(machine, meaning)
    return machine.places[key]


def _scalar(bits: Bits) -> Scalar:
    return bits if isinstance(bits, int) else Number(bits)


def index_argument(machine: Machine, declared: Type) -> Datum:
    """What a kernel is called with. An `nd_item` or a group holds nothing, since the machine knows the answers."""
    if class_name(declared) not in ("id", "item"):
        return 0
    return bundle_of([_scalar(each) for each in _answer(machine, Group.GLOBAL_ID, False)], SIZE.bytes)


@models(*_BY_DIMENSION, *_LINEAR, *_TOTALS, Group.LEADER, Group.GET_WORK_GROUP)
def _place(invocation: Invocation) -> Datum | None:
    callee, machine = invocation.callee, invocation.machine
    meaning, scope = group_meaning(callee), scope_of(callee)
    if meaning is Group.GET_WORK_GROUP and len(invocation.given) < 2:
        return 0
    if meaning is None or (scope is Scope.OTHER and callee.owner not in ("item", "")):
        return None
    answers = _answer(machine, Group.GROUP_ID if meaning is Group.GET_WORK_GROUP else meaning, scope is Scope.SUB_GROUP)
    if isinstance(invocation.result_type, RecordType):
        return bundle_of([_scalar(each) for each in answers], SIZE.bytes)
    dimension = invocation.number(1) if len(invocation.given) > 1 else 0
    return _scalar(answers[dimension]) if isinstance(dimension, int) and 0 <= dimension < len(answers) else None


@models(Group.GET_SUB_GROUP, Group.GET_ND_ITEM, Group.FENCE)
def _nothing(_: Invocation) -> Datum:
    return 0


@models(Group.HARDWARE_WIDTH)
def _hardware_width(invocation: Invocation) -> Datum:
    return invocation.machine.width
