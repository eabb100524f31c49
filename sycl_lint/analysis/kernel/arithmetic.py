"""Operators and conversions."""

from sycl_lint.analysis.kernel import uniformity
from sycl_lint.analysis.kernel.frames import Frame, runs
from sycl_lint.analysis.kernel.idioms import recognise
from sycl_lint.analysis.kernel.observations import UNIFORM
from sycl_lint.analysis.kernel.state import State, moved
from sycl_lint.analysis.kernel.values import MOST_NUMBERS, UNKNOWN, Position, Value, constant, mixture
from sycl_lint.ir import nodes
from sycl_lint.ir.arithmetic import compute
from sycl_lint.ir.types import BOOL, IntegerType, PointerType, Type
from sycl_lint.ir.variables import Origin

_ZERO = constant(0)


def operate(frame: Frame, state: State, operator: str, left: Value, right: Value, of: Type, origin: Origin) -> Value:
    result = mixture((left, right))
    if not isinstance(of, IntegerType):
        return result
    if isinstance(left.shape, frozenset) and isinstance(right.shape, frozenset):
        outcomes = {compute(operator, one, other, of) for one in left.shape for other in right.shape}
        numbers = frozenset(each for each in outcomes if each is not None)
        if not len(numbers) == len(outcomes) <= MOST_NUMBERS:
            return result
        return Value(numbers, result.varies if len(numbers) > 1 else UNIFORM, result.from_width, result.from_collective)
    if not result.varies:
        return result
    if not (left.idiom or right.idiom or uniformity.is_id(left) or uniformity.is_id(right)):
        return result
    varies = min(result.varies, uniformity.variation(operator, left, right, frame.context.geometry))
    idiom = recognise.operation(frame, state, operator, left, right, of, origin)
    return Value(uniformity.position(operator, left, right), varies, result.from_width, result.from_collective, idiom)


def convert(frame: Frame, state: State, value: Value, source: Type, to: Type) -> Value:
    if source is to or value is UNKNOWN:
        return value
    if isinstance(source, PointerType) and isinstance(to, PointerType):
        return moved(value, None)  # its elements no longer line up with those that are tracked
    if not (isinstance(source, IntegerType) and isinstance(to, IntegerType)):
        return mixture((value,))
    if to is BOOL:
        return operate(frame, state, "!=", value, _ZERO, source, None)
    if isinstance(value.shape, frozenset):
        return value.shaped(frozenset(map(to.convert, value.shape)))
    return value.shaped(None, value.idiom) if isinstance(value.shape, Position) and to.bits <= 8 else value


def offset(pointer: Value, count: Value) -> Value:
    address = moved(pointer, count.number).varying(count.varies)
    return recognise.element(address, (pointer, count))


@runs(nodes.Constant)
def _constant(_frame: Frame, node: nodes.Constant, _state: State) -> Value:
    return constant(node.value) if isinstance(node.value, int) and isinstance(node.type, IntegerType) else UNKNOWN


@runs(nodes.Zero)
def _zero(_frame: Frame, node: nodes.Zero, _state: State) -> Value:
    return _ZERO if isinstance(node.type, IntegerType) else UNKNOWN


@runs(nodes.Convert)
def _convert(frame: Frame, node: nodes.Convert, state: State) -> Value:
    return convert(frame, state, frame.run(node.operand, state), node.source, node.type)


@runs(nodes.Unary)
def _unary(frame: Frame, node: nodes.Unary, state: State) -> Value:
    value = frame.run(node.operand, state)
    if node.operator == "!":
        return operate(frame, state, "==", value, _ZERO, BOOL, None)
    if value.numbers is None or not isinstance(node.type, IntegerType):
        return mixture((value,))
    return value.shaped(frozenset(node.type.convert(-n if node.operator == "-" else ~n) for n in value.numbers))


@runs(nodes.Binary)
def _binary(frame: Frame, node: nodes.Binary, state: State) -> Value:
    left, right = frame.run(node.left, state), frame.run(node.right, state)
    return operate(frame, state, node.operator, left, right, node.operand_type, node.origin)


@runs(nodes.Offset)
def _offset(frame: Frame, node: nodes.Offset, state: State) -> Value:
    return offset(frame.run(node.pointer, state), frame.run(node.count, state))
