"""Where a work-item is: ids and ranges."""

from math import prod

import numpy as np

from sycl_lint.analysis.executor import memory
from sycl_lint.analysis.executor.library.invocation import Invocation, models
from sycl_lint.analysis.executor.machine import Machine
from sycl_lint.analysis.executor.numbers import CHOICE_OF_GROUPS, Bits, Hint, Number, Scalar, sample, token_of, wrapped
from sycl_lint.analysis.executor.objects import Datum, bundle_of
from sycl_lint.analysis.gaps import GapKind
from sycl_lint.ir.types import SIZE, RecordType, Type, class_name
from sycl_lint.semantics.groups import AXES, Group, Scope, group_meaning, is_hierarchical, scope_of

_LINEAR = {
    Group.GLOBAL_LINEAR_ID: (Group.GLOBAL_ID, Group.GLOBAL_RANGE),
    Group.LOCAL_LINEAR_ID: (Group.LOCAL_ID, Group.LOCAL_RANGE),
    Group.GROUP_LINEAR_ID: (Group.GROUP_ID, Group.GROUP_RANGE),
}
_TOTALS = {Group.LOCAL_LINEAR_RANGE: Group.LOCAL_RANGE, Group.GROUP_LINEAR_RANGE: Group.GROUP_RANGE}
_OF_THE_GRID = frozenset(
    {Group.GLOBAL_ID, Group.GLOBAL_LINEAR_ID, Group.GLOBAL_RANGE}
    | {Group.GROUP_ID, Group.GROUP_LINEAR_ID, Group.GROUP_RANGE, Group.GROUP_LINEAR_RANGE}
)
_BY_DIMENSION = (*(each for pair in _LINEAR.values() for each in pair), Group.MAX_LOCAL_RANGE)


def _of_work_group(machine: Machine, meaning: Group) -> list[Bits]:
    geometry, groups = machine.stage.geometry, machine.stage.work_groups
    if meaning is Group.LOCAL_ID:
        ids = np.unravel_index(groups.positions, geometry.local_range)
        return [each if extent > 1 else 0 for each, extent in zip(ids, geometry.local_range, strict=True)]
    if meaning is Group.GROUP_ID:
        columns = zip(*geometry.groups, strict=True)
        return [each[0] if len(set(each)) == 1 else np.array(each)[groups.owners] for each in columns]
    if meaning is Group.GLOBAL_ID:
        both = (_answer(machine, each, False) for each in (Group.GROUP_ID, Group.LOCAL_ID))
        return [group * extent + local for group, local, extent in zip(*both, geometry.local_range, strict=True)]
    ranges = {Group.GLOBAL_RANGE: geometry.global_range, Group.GROUP_RANGE: geometry.group_range}
    return list(ranges.get(meaning, geometry.local_range))


def _of_sub_group(machine: Machine, meaning: Group) -> list[Bits]:
    groups, sub_groups = machine.stage.work_groups, machine.stage.sub_groups
    width, size = sub_groups.size, groups.size
    if meaning is Group.LOCAL_RANGE and size % width:
        return [size if size < width else sub_groups.lengths]
    if meaning is Group.GROUP_ID:
        return [groups.positions // width if size > width else 0]
    if meaning is Group.LOCAL_ID:
        return [sub_groups.positions]
    return [-(-size // width) if meaning is Group.GROUP_RANGE else width]


def _answer(machine: Machine, meaning: Group, is_sub_group: bool) -> list[Bits]:
    key = meaning, is_sub_group
    if key not in machine.statics:
        if meaning in _LINEAR:
            linear = 0
            for index, extent in zip(*(_answer(machine, each, is_sub_group) for each in _LINEAR[meaning]), strict=True):
                linear = wrapped(wrapped(linear * extent) + index) if not is_sub_group else index
            machine.statics[key] = [linear]
        elif meaning in _TOTALS:
            machine.statics[key] = [prod(_answer(machine, _TOTALS[meaning], is_sub_group))]
        elif meaning is Group.LEADER:
            machine.statics[key] = [(_answer(machine, Group.LOCAL_LINEAR_ID, is_sub_group)[0] == 0) * 1]
        else:
            machine.statics[key] = (_of_sub_group if is_sub_group else _of_work_group)(machine, meaning)
    answers: list[Bits] = machine.statics[key]
    return answers


def place(machine: Machine, meaning: Group, is_sub_group: bool = False) -> list[Scalar]:
    """An id or a range, by dimension, with the inputs that it depends on."""
    call, inputs = machine.call, 0
    if meaning in _OF_THE_GRID and not is_sub_group:
        inputs = call.grid_inputs | (0 if call.geometry.is_whole else CHOICE_OF_GROUPS)
    if meaning is Group.LOCAL_RANGE and call.local_range and not is_sub_group:
        return [*call.local_range]
    answers = _answer(machine, meaning, is_sub_group)
    if meaning is Group.GLOBAL_ID and len(call.geometry.offset) == len(answers) and not is_sub_group:
        answers = [each + start for each, start in zip(answers, call.geometry.offset, strict=True)]
    return [
        (sample(each, inputs, None, 1) if inputs else each) if isinstance(each, int) else Number(each, inputs=inputs)
        for each in answers
    ]


def index_argument(machine: Machine, declared: Type) -> Datum:
    """What a kernel is called with. An `nd_item` or a group holds nothing, since the machine knows the answers."""
    if class_name(declared) not in ("id", "item"):
        return 0
    return bundle_of([*place(machine, Group.GLOBAL_ID)], SIZE.bytes)


@models(*_BY_DIMENSION, *_LINEAR, *_TOTALS, Group.LEADER, Group.GET_WORK_GROUP)
def _place(invocation: Invocation) -> Datum | None:
    callee, machine = invocation.callee, invocation.machine
    meaning, scope = group_meaning(callee), scope_of(callee)
    if meaning is Group.GET_WORK_GROUP and len(invocation.given) < 2:
        return 0
    if meaning is None or (scope is Scope.OTHER and callee.owner not in ("item", "")):
        return None
    if callee.owner == "item" and is_hierarchical(machine.call.function):
        machine.gap(GapKind.UNSUPPORTED, invocation.origin, "the range of this part of an 'h_item' is not followed")
        return memory.filled(invocation.result_type, machine.noise())
    answers = place(machine, Group.GROUP_ID if meaning is Group.GET_WORK_GROUP else meaning, scope is Scope.SUB_GROUP)
    return by_dimension(invocation, answers)


def by_dimension(invocation: Invocation, answers: list[Scalar]) -> Datum | None:
    """All of them, or the one that the call asks for."""
    if isinstance(invocation.result_type, RecordType):
        return bundle_of([*answers], SIZE.bytes)
    dimension = invocation.number(1) if len(invocation.given) > 1 else 0
    if not isinstance(dimension, int):
        return None
    if not 0 <= dimension < len(answers):
        invocation.machine.gap(GapKind.UNSUPPORTED, invocation.origin, f"the launch has no dimension {dimension}")
        return Number(token_of(invocation.callee.name), True, hint=Hint.FLAG)
    return answers[dimension]


@models(Group.ND_RANGE)
def _nd_range(invocation: Invocation) -> Datum:
    both = (place(invocation.machine, each) for each in (Group.GLOBAL_RANGE, Group.LOCAL_RANGE))
    return bundle_of([extent for each in both for extent in each], SIZE.bytes)


@models(Group.AXIS)
def _axis(invocation: Invocation) -> Datum | None:
    """`x` is the last dimension."""
    meaning, axis = AXES.get(invocation.callee.inner_namespace), "xyz".index(invocation.callee.name)
    if meaning is None:
        return None
    answers = place(invocation.machine, meaning)[::-1]
    return answers[axis] if axis < len(answers) else int(invocation.callee.inner_namespace.endswith("range"))


@models(Group.GET_SUB_GROUP, Group.GET_ND_ITEM)
def _nothing(_: Invocation) -> Datum:
    return 0


@models(Group.HARDWARE_WIDTH)
def _hardware_width(invocation: Invocation) -> Datum:
    return invocation.machine.settings.width
