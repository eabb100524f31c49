"""Runs a kernel, to see where constants meet its sub-group operations and who gets to its collectives."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Sequence

from sycl_lint.facts import code
from sycl_lint.ir.nodes import Expression
from sycl_lint.ir.variables import Origin
from sycl_lint.ir.nodes import Statement
from sycl_lint.ir.variables import Variable
from sycl_lint.ir.functions import Function
from sycl_lint.reach import concerns, device, operators
from sycl_lint.reach.device import Device
from sycl_lint.reach.effects import Effects
from sycl_lint.reach.group_functions import BY_DISTANCE, BY_LANE, COLLECTIVES, IDS, SAME_FOR_ALL, sub_group_query
from sycl_lint.reach.interpreter import Interpreter
from sycl_lint.reach.lane_values import (
    WARP_SIZES,
    WORD_BITS,
    AssumedLane,
    AssumedWarp,
    GroupSize,
    Lane,
    LaneBits,
    LeaderTest,
    LowLaneTest,
    Partner,
    SubGroupId,
    WorkItemId,
    lane_arithmetic,
)
from sycl_lint.reach.memory import Memory
from sycl_lint.reach.observations import Divergence, Observation, Seen
from sycl_lint.reach.standard_library import call_standard
from sycl_lint.reach.state import Activation, State
from sycl_lint.reach.uniformity import Geometry, variation
from sycl_lint.reach.values import (
    PER_SUB_GROUP,
    PER_WORK_ITEM,
    UNIFORM,
    UNKNOWN,
    Scalar,
    Value,
    first_closure,
    integer_options,
    mixture,
)

_LEADER = Variable("the work-item that gets here", is_local=True)
_LOW_LANES = Variable("only lanes that have a bit in a word get here", is_local=True)


class LaneAnalysis(Interpreter):
    """One serves all kernels of a pass that have one geometry, since they share their helpers."""

    passes_over_loops = 2  # what varies at the end of one round varies at the start of the next

    def __init__(self, target_device: Device, effects: Effects, geometry: Geometry) -> None:
        super().__init__(target_device, effects, Memory())
        self._geometry = geometry
        self._observed: dict[Activation, dict[Observation, None]] = defaultdict(dict)

    def observe_kernel(self, kernel: Function) -> list[Observation]:
        """Each with the divergence and doubt of the calls that lead to it."""
        entry = Activation(kernel)
        self.enter(
            entry,
            {
                p.variable: Value(WorkItemId(), varies=PER_WORK_ITEM)
                for p in kernel.parameters[:1]
                if p.type_name in ("id", "item")
            },
        )
        start = (entry, UNIFORM, 0)
        seen, pending, found = {start}, deque([start]), []
        while pending:
            activation, divergence, doubt = pending.popleft()
            for observation in self._observed.get(activation, ()):
                worst = max(divergence, observation.divergence)
                found.append(observation._replace(divergence=worst, doubt=doubt | observation.doubt))
            for step in activation.steps:
                following = (
                    step.callee,
                    max(divergence, step.divergence),
                    (doubt | step.doubt) & concerns.SUB_GROUP_SIZE,
                )
                if following not in seen:
                    seen.add(following)
                    pending.append(following)
        return found

    def _observe(
        self, state: State, kind: Seen, origin: Origin, number: int = 0, reason: str = "", related: Origin | None = None
    ) -> None:
        activation, doubt = self.frame.activation, self.doubt_at(state) & concerns.SUB_GROUP_SIZE
        divergence = self.frame.current_divergence if kind is Seen.COLLECTIVE else UNIFORM
        observation = Observation(kind, activation.function, origin, number, reason, related, divergence, doubt)
        self._observed[activation][observation] = None

    def asks_device(self, statement: Statement) -> bool:
        return False

    def launches_kernel(self, statement: Statement) -> bool:
        return False

    def tested_value(self, condition: Expression, state: State) -> Value:
        value = self.evaluate(condition, state)
        if value.varies and isinstance(condition, code.Binary | code.Call):
            return value._replace(varies=Divergence(value.varies, condition.origin))
        return value

    def loop_doubt(self, test: Value) -> int:
        return test.doubt if test.varies == UNIFORM else 0

    def operate(self, binary: code.Binary, left: Value, right: Value, state: State) -> Value:
        first, second = left.data, right.data
        is_wide_lane = second == Lane() or (isinstance(second, AssumedLane) and second.size > WORD_BITS)
        if binary.bits and is_wide_lane and not state.values.get(_LOW_LANES, UNKNOWN).data:
            if binary.bits == WORD_BITS:
                self._observe(state, Seen.NARROW_MASK, binary.origin, reason="a 32-bit value is shifted by the lane id")
            elif binary.operator == "<<":
                return mixture((left, right)).becomes(LaneBits())
        if first == LaneBits() and binary.operator == ">>" and second == WORD_BITS:
            self._observe(state, Seen.UPPER_BITS, binary.origin)
        if binary.operator == "==" and isinstance(first, AssumedLane) and second in WARP_SIZES:
            self._observe(state, Seen.INNER_LEADER, None, first.size)
        if binary.operator == "+":
            for one, other in ((first, second), (second, first)):
                if isinstance(one, SubGroupId) and one.times > 1 and other == Lane():
                    self._observe(
                        state, Seen.MOST_LANES, one.origin, one.times, "the sub-group's id is scaled to make an index"
                    )
        name = binary.operator
        result = lane_arithmetic(name, left, right, binary.origin) or operators.binary(name, left, right)
        varies = variation(name, left, right, self._geometry) if result.varies else UNIFORM
        return result._replace(varies=varies) if varies < result.varies else result

    def either(self, one: Value, other: Value) -> Value:
        kept = next((value.data for value in (one, other) if isinstance(value.data, Partner | LaneBits)), None)
        return mixture((one, other)).becomes(kept) if kept else super().either(one, other)

    def declared(self, declaration: code.Declare, value: Value, state: State) -> None:
        if value.data == LaneBits() and declaration.bits == WORD_BITS:
            self._observe(state, Seen.NARROW_MASK, declaration.origin, reason="a lane mask is stored in 32 bits")

    def counter_values(self, loop: code.Loop, state: State) -> dict[Variable, Value]:
        """An id that all work-items advance alike is still one."""
        step = loop.step
        if isinstance(step, code.Assign) and isinstance(step.target, code.Read) and isinstance(step.value, code.Binary):
            start, stride = (self.evaluate(side, state.copy()) for side in (step.target, step.value.right))
            is_moved_elsewhere = step.target.variable in self.effects.written_by(loop.body)
            if start.data == WorkItemId() and step.value.operator == "+" and not (stride.varies or is_moved_elsewhere):
                is_aligned = stride.data == GroupSize() or stride.data == self._geometry.work_group_size
                return {step.target.variable: start.becomes(WorkItemId(is_aligned and bool(stride.data)))}
        return super().counter_values(loop, state)

    def narrowed(self, value: Value, comparison: str, bound: Scalar) -> Value:
        is_limited = (
            value.data == Lane() and comparison in ("<", "<=") and isinstance(bound, int) and bound <= WORD_BITS
        )
        # A uniform value that only some work-items learn about would seem to vary once their paths meet.
        if is_limited or value.varies or value.data is None:
            return value.becomes(None) if is_limited else value
        return super().narrowed(value, comparison, bound)

    def narrow(self, condition: Expression, outcome: Value, holds: State, fails: State) -> None:
        super().narrow(condition, outcome, holds, fails)
        test = outcome.data
        if isinstance(test, LowLaneTest):
            (holds if test.holds_for_low_lanes else fails).values[_LOW_LANES] = Value(1)
        if isinstance(test, AssumedLane | Lane) and test != Lane(is_shifted=True):
            test = LeaderTest(test, holds_for_leader=False)
        if isinstance(test, LeaderTest):
            (holds if test.holds_for_leader else fails).values[_LEADER] = Value(test.lane)
            if isinstance(test.lane, Lane):
                self._observe(holds, Seen.LEADER, None)

    def entering_loop(self, loop: code.Loop, state: State) -> None:
        step = loop.step
        if isinstance(step, code.Assign) and isinstance(step.value, code.Binary) and step.value.operator == "+":
            start, stride = (self.evaluate(side, state.copy()) for side in (step.target, step.value.right))
            if isinstance(start.data, Lane) and isinstance(stride.data, int) and stride.data in WARP_SIZES:
                self._observe(
                    state, Seen.EXACT_WIDTH, step.value.origin, stride.data, "the lanes share out a loop by this step"
                )

    def assign(self, target: Expression, value: Value, state: State) -> None:
        if value.is_collective and not (isinstance(target, code.Read) and target.variable.is_local):
            self._used_by_leader(value, state)
            leader = state.values.get(_LEADER, UNKNOWN).data
            is_one_per_sub_group = leader == Lane() or (leader is None and value.varies == PER_SUB_GROUP)
            indices = [node.index for node in code.walk(target) if isinstance(node, code.Index)]
            indices += target.arguments if isinstance(target, code.Call) else []
            for index in indices if is_one_per_sub_group else ():
                if isinstance(warp := self.evaluate(index, state.copy()).data, AssumedWarp):
                    self._observe(
                        state,
                        Seen.EXACT_WIDTH,
                        warp.origin,
                        warp.size,
                        "each sub-group's result is stored by this index",
                    )
        super().assign(target, value, state)

    def _used_by_leader(self, value: Value, state: State) -> None:
        lane = state.values.get(_LEADER, UNKNOWN).data
        if isinstance(lane, AssumedLane) and value.is_collective:
            reason = "this lane id picks who stores the result of a whole sub-group"
            self._observe(state, Seen.EXACT_WIDTH, lane.origin, lane.size, reason)

    def invoke(
        self, function: Function, receiver: Value, arguments: Sequence[Value], origin: Origin, state: State
    ) -> Activation:
        if _LEADER in state.values:
            self._used_by_leader(mixture(arguments), state)
        return super().invoke(function, receiver, arguments, origin, state)

    def builtin(self, call: code.Call, receiver: Value, arguments: list[Value], state: State) -> Value | None:
        callee, name = call.callee, call.callee.name
        if not callee.is_sycl:
            if name.endswith(("wavefrontsize", "warpsize")):
                return Value(None, concerns.SUB_GROUP_SIZE, concerns.SUB_GROUP_SIZE)
            return call_standard(self, call, receiver, arguments, state)
        if call.link:
            if self.device.ask(device.takes_branch, call.link).truth and callee.callbacks:
                closure = first_closure(arguments)
                self.invoke(callee.callbacks[0], closure, [], call.origin, state)
            return UNKNOWN
        if name in COLLECTIVES:
            return self._collective(call, arguments, state)
        if callee.owner == "sub_group_mask" and name == "extract_bits":
            self._extract_bits(call, arguments, state)
        elif callee.owner == "sub_group":
            return sub_group_query(name)
        elif name in IDS or name == "leader":
            is_slow = bool(arguments) and arguments[0].data != (callee.dimensions or 1) - 1
            # A sub-group usually lies within one row of its work-group.
            return Value(
                None if is_slow or name == "leader" else WorkItemId(),
                varies=PER_SUB_GROUP if is_slow else PER_WORK_ITEM,
            )
        elif name in ("get_local_range", "get_local_linear_range"):
            return Value(GroupSize())
        elif callee.owner.startswith("atomic") and name != "load" and not callee.is_constructor:
            self._used_by_leader(mixture(arguments), state)
            return Value(varies=PER_WORK_ITEM)
        operands = [receiver, *arguments] if call.receiver else arguments
        if operands and (callee.owner in ("id", "item", "range") or not callee.owner):
            operator = name.removeprefix("operator")
            if len(operands) == 2 and operator in operators.ARITHMETIC | operators.COMPARISONS:
                return self.operate(code.Binary(operator, call, call, call.origin), operands[0], operands[1], state)
            if callee.owner and (len(operands) == 1 or name in ("operator[]", "get")):
                return operands[0]
        return None

    def _extract_bits(self, call: code.Call, arguments: list[Value], state: State) -> None:
        position = call.arguments[1] if len(arguments) > 1 else code.Opaque([])
        is_first_word = arguments[1].data == 0 if not isinstance(position, code.Opaque) else not position.operands
        bits = 8 * call.callee.parameters[0].bytes
        if not is_first_word:
            self._observe(state, Seen.UPPER_BITS, call.origin)
        elif 0 < bits <= WORD_BITS:
            self._observe(state, Seen.NARROW_MASK, call.origin, reason=f"the mask is extracted into {bits} bits")

    def _collective(self, call: code.Call, arguments: list[Value], state: State) -> Value:
        callee, name = call.callee, call.callee.name
        group = callee.owner or next((parameter.type_name for parameter in callee.parameters), "")
        operands = arguments if callee.owner else arguments[1:]
        if group in ("group", "nd_item"):
            self._observe(state, Seen.COLLECTIVE, call.origin, PER_SUB_GROUP, name)
            # A reference may be to local memory, where the barrier shows all work-items what one of them wrote.
            for parameter in self.frame.activation.function.parameters if "barrier" in name else ():
                if parameter.is_output and not parameter.is_pointer and parameter.bytes:
                    state.values.pop(parameter.variable, None)
            return Value(varies=UNIFORM if name in SAME_FOR_ALL else PER_WORK_ITEM)
        if group != "sub_group":
            return Value(varies=PER_WORK_ITEM)  # a group that is made for divergent code
        self._observe(state, Seen.COLLECTIVE, call.origin, PER_WORK_ITEM, name)
        if name in BY_DISTANCE or name in BY_LANE:
            where = operands[1] if len(operands) > 1 else UNKNOWN
            self._shuffle(call, where, state)
            is_scan = bool(operands) and operands[0].is_collective and operands[0].varies == PER_WORK_ITEM
            if name in BY_LANE and is_scan and isinstance(where.data, int) and where.data + 1 in WARP_SIZES:
                reason = "this lane is taken for the last of a scan over the whole sub-group"
                self._observe(state, Seen.MOST_LANES, call.origin, where.data + 1, reason)
            return Value(varies=max(PER_SUB_GROUP, where.varies) if name in BY_LANE else PER_WORK_ITEM)
        if "barrier" not in name:
            self._observe(state, Seen.FREE_SHUFFLE, None)
        mask = LaneBits() if name == "reduce_over_group" and operands and operands[0].data == LaneBits() else None
        return Value(mask, varies=PER_SUB_GROUP if name in SAME_FOR_ALL else PER_WORK_ITEM, is_collective=True)

    def _shuffle(self, call: code.Call, where: Value, state: State) -> None:
        name, held = call.callee.name, where.data
        distances = [held.distance] if isinstance(held, Partner) else integer_options(where)
        if not distances or where.about | where.doubt:
            self._observe(state, Seen.FREE_SHUFFLE, None)
            return
        self._observe(state, Seen.DISTANCE, call.origin, max(distances), name)
        if isinstance(held, Partner) or name.endswith(("xor", "left", "down")):
            self._observe(state, Seen.FOLD, call.origin, max(distances), name)
