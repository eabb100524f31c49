"""What SYCL's ids, collectives and atomics give to each work-item."""

from sycl_lint.analysis.kernel.arithmetic import operate
from sycl_lint.analysis.kernel.frames import Frame
from sycl_lint.analysis.kernel.idioms import recognise
from sycl_lint.analysis.kernel.observations import PER_SUB_GROUP, PER_WORK_ITEM, UNIFORM, Seen
from sycl_lint.analysis.kernel.state import State
from sycl_lint.analysis.kernel.uniformity import is_id
from sycl_lint.analysis.kernel.values import UNKNOWN, Position, Value, mixture
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import SIZE
from sycl_lint.semantics import groups
from sycl_lint.semantics.groups import Group, Scope

WORK_ITEM_ID = Value(Position.ID, PER_WORK_ITEM)
_EACH_OWN = Value(varies=PER_WORK_ITEM)
_WIDTH = Value(from_width=True)

_IDS = (Group.GLOBAL_ID, Group.GLOBAL_LINEAR_ID, Group.LOCAL_ID, Group.LOCAL_LINEAR_ID)
_OF_SUB_GROUP = {
    **dict.fromkeys((Group.LOCAL_ID, Group.LOCAL_LINEAR_ID), Value(Position.LANE, PER_WORK_ITEM)),
    **dict.fromkeys((Group.GROUP_ID, Group.GROUP_LINEAR_ID), Value(varies=PER_SUB_GROUP)),
    **dict.fromkeys((Group.LOCAL_RANGE, Group.LOCAL_LINEAR_RANGE, Group.MAX_LOCAL_RANGE), _WIDTH),
    Group.LEADER: _EACH_OWN,
}
_OF_OTHERS = {
    **dict.fromkeys((Group.LOCAL_RANGE, Group.LOCAL_LINEAR_RANGE), Value(Position.GROUP_SIZE)),
    Group.LEADER: _EACH_OWN,
    Group.HARDWARE_WIDTH: _WIDTH,
}


def call_stub(frame: Frame, call: nodes.Call, operands: list[Value], state: State) -> Value | None:
    """The operands are values, the receiver's first. None if the result simply depends on them all."""
    callee = call.callee
    meaning = groups.group_meaning(callee)
    if meaning is None:
        operator = groups.index_operator(callee) if len(operands) == 2 else None
        return operate(frame, state, operator, operands[0], operands[1], SIZE, call.origin) if operator else None
    if meaning in groups.COLLECTIVES:
        return _collective(frame, call, meaning, operands[1:], state)
    if meaning in groups.ATOMIC_WRITES:
        recognise.handed_on(frame, state, operands[1:])
        return _EACH_OWN
    if meaning is Group.MASK_EXTRACT:
        recognise.extraction(frame, state, call, operands)
        return None
    if meaning is Group.MAKE_INDEX:
        return operands[0] if len(operands) == 1 else None
    if meaning is Group.COMPONENT:
        whole = operands[0]
        if is_id(whole) and _is_slow(callee, operands):
            return Value(varies=PER_SUB_GROUP)
        return whole if whole.shape is not None or whole.idiom or whole.from_width else None
    if groups.scope_of(callee) is Scope.SUB_GROUP:
        return recognise.sub_group_query(meaning, _OF_SUB_GROUP[meaning]) if meaning in _OF_SUB_GROUP else None
    if meaning in _IDS:
        return Value(varies=PER_SUB_GROUP) if _is_slow(callee, operands) else WORK_ITEM_ID
    return _OF_OTHERS.get(meaning)


def _is_slow(callee: Function, operands: list[Value]) -> bool:
    """It asks for a dimension other than the last. A sub-group usually lies within one row of its work-group."""
    dimensions = callee.record.arguments[0] if callee.record and callee.record.arguments else 1
    return len(operands) > 1 and isinstance(dimensions, int) and dimensions > 1 and operands[1].number != dimensions - 1


def _collective(frame: Frame, call: nodes.Call, meaning: Group, operands: list[Value], state: State) -> Value:
    scope = groups.scope_of(call.callee)
    if scope is Scope.OTHER:
        return _EACH_OWN
    breaks_at = PER_SUB_GROUP if scope is Scope.WORK_GROUP else PER_WORK_ITEM
    frame.observe(state, Seen.COLLECTIVE, call.origin, breaks_at, call.callee.name)
    if meaning is Group.BARRIER:
        return UNKNOWN
    if scope is Scope.WORK_GROUP:
        return Value(varies=UNIFORM if meaning in groups.SAME_FOR_ALL else PER_WORK_ITEM)
    if meaning in groups.BY_LANE:
        result = Value(varies=max(PER_SUB_GROUP, mixture(operands[1:]).varies))
    else:
        result = Value(varies=PER_SUB_GROUP if meaning in groups.SAME_FOR_ALL else PER_WORK_ITEM)
    return recognise.collective(frame, state, call, meaning, operands, result)
