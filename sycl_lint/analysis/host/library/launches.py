"""Command groups and launches, and what shapes them: `range`, `id`, `nd_range` and local memory."""

from functools import reduce

from sycl_lint.analysis.host import memory, operators
from sycl_lint.analysis.host.evaluation import assume, evaluate, runs
from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.library.invocation import Invocation, models
from sycl_lint.analysis.host.routes import either
from sycl_lint.analysis.host.state import ReachedLaunch
from sycl_lint.analysis.host.values import (
    ANY_INDEX,
    FALSE,
    TRUE,
    UNKNOWN,
    Handle,
    Interval,
    LocalMemory,
    Pointer,
    Sequence,
    Shape,
    Value,
    combine,
    mixture,
    parts,
)
from sycl_lint.analysis.limits import MOST_COMPARED_LAUNCHES
from sycl_lint.ir import nodes
from sycl_lint.ir.types import SIZE, ArrayType, IntegerType, RecordType, Type, class_name, integer_type
from sycl_lint.semantics.runtime import Runtime, holds_device, is_index_space


@models(Runtime.SUBMIT)
def _submit(invocation: Invocation) -> Value | None:
    state, queue = invocation.state, invocation.operands[0]
    groups = [value for value, held in zip(invocation.operands, invocation.types, strict=True) if not _is_sycls(held)]
    if not groups:
        return None
    if queue.data is Handle.OTHER:
        memory.escape(state, groups[0])
        memory.invalidate_escaped(state)
        return UNKNOWN
    before = state.condition
    assume(state, queue.doubts, invocation.origin)
    invocation.call_back(groups[0], [UNKNOWN])
    memory.invalidate_escaped(state)  # its commands may write to a buffer's memory
    if queue.doubts and state.condition is not False:
        state.condition = before
    return UNKNOWN


def _is_sycls(declared: Type) -> bool:
    return isinstance(declared, RecordType) and bool(declared.sycl_name)


@runs(nodes.Submission)
def _launch(launch: nodes.Submission, state: State) -> Value:
    return launch_with(launch, *launch_operands(launch, state), state)


def launch_operands(launch: nodes.Submission, state: State) -> tuple[list[Value], list[Value]]:
    """The queues or handlers, and the arguments."""
    queues = [evaluate(launch.queue, state)] if launch.queue else []
    arguments = [evaluate(argument, state) for argument in launch.arguments]
    queues += (value for value, held in zip(arguments, launch.argument_types, strict=True) if holds_device(held))
    return queues, arguments


def launch_with(launch: nodes.Submission, queues: list[Value], arguments: list[Value], state: State) -> Value:
    if state.condition is False:
        return UNKNOWN
    if not any(queue.data is Handle.OTHER for queue in queues):
        before = state.condition
        assume(state, mixture(queues).doubts, launch.site.origin)
        _record(state, ReachedLaunch(launch.site, state.condition, _with_shape(launch, arguments)))
        state.condition = before
    for value in arguments:
        state.frame.activation.handles_memory |= any(isinstance(part.data, Pointer | str) for part in parts(value))
        memory.escape(state, value)
    memory.invalidate_escaped(state)
    return UNKNOWN


def _record(state: State, launch: ReachedLaunch) -> None:
    state.frame.unsized_launches += any(_is_unsized(part) for value in launch.arguments for part in parts(value))
    for other in state.frame.activation.launches[-MOST_COMPARED_LAUNCHES:]:
        if other.site is launch.site and other.arguments == launch.arguments:
            other.condition = either(other.condition, launch.condition)
            return
    state.frame.activation.launches.append(launch)


def _is_unsized(value: Value) -> bool:
    """It is a work-group or local memory, and the largest size that the code gives it is not known."""
    data = value.data
    if type(data) is Shape:
        local = data.local_range
        sizes = local.data.items if type(local.data) is Sequence else (local,)
    else:
        sizes = data.extents if type(data) is LocalMemory else ()
    return not all(size.numbers or (type(size.data) is Interval and size.data.peak) for size in sizes)


def _with_shape(launch: nodes.Submission, arguments: list[Value]) -> list[Value]:
    """With the `nd_range` that they stand for in the open."""
    types = launch.argument_types
    if launch.site.counts_groups and len(arguments) > 2 and is_index_space(types[1]):
        whole = _elementwise("*", _extents(arguments[0], types[0]), _extents(arguments[1], types[1]))
        return [Value(Shape(whole, arguments[1], *launch.argument_origins[:2])), *arguments[2:]]
    shapes = (part for value in arguments if type(value.data) is Sequence for part in parts(value))
    return [*arguments, *(part for part in shapes if type(part.data) is Shape)]


def _extents(value: Value, declared: Type) -> tuple[Value, ...]:
    """Of a `range` or an `id`; a number is one for every dimension."""
    if type(value.data) is Sequence and value.data.rest is None:
        return tuple(memory.element(value, index) for index in range(len(value.data.items)))
    dimensions = declared.arguments[0] if isinstance(declared, RecordType) and declared.arguments else None
    return (mixture((value,)),) * dimensions if isinstance(dimensions, int) else (operators.convert(value, SIZE),)


def _elementwise(name: str, left: tuple[Value, ...], right: tuple[Value, ...]) -> Value:
    count = max(len(left), len(right))
    pairs = zip(left * (count // len(left)), right * (count // len(right)), strict=False)
    return Value(Sequence(tuple(operators.binary(name, one, other, SIZE) for one, other in pairs)))


@models(Runtime.MAKE_RANGE)
def _make_range(invocation: Invocation) -> Value:
    if not invocation.operands:
        return Value(Sequence((FALSE,) * len(_extents(UNKNOWN, invocation.result_type))))
    is_conversion = not isinstance(invocation.types[0], IntegerType)
    return invocation.operands[0] if is_conversion else Value(Sequence(tuple(invocation.operands)))


@models(Runtime.RANGE_EXTENT)
def _extent(invocation: Invocation) -> Value:
    (address, _), (whole, index) = invocation.given, invocation.operands
    key = index.data if type(index.data) is int and index.data >= 0 else ANY_INDEX
    if invocation.callee.is_const or type(address.data) is not Pointer:
        return invocation.give(memory.element(whole, key)) if invocation.callee.is_const else mixture((address,))
    if whole.data is None:
        memory.refine(invocation.state, address.data, Value(Sequence(_extents(whole, invocation.types[0]))))
    return address.becomes(address.data.to(key))


@models(Runtime.RANGE_SIZE)
def _size(invocation: Invocation) -> Value:
    whole = invocation.operands[0]
    if is_index_space(invocation.result_type):
        return whole
    return reduce(
        lambda one, other: operators.binary("*", one, other, SIZE), _extents(whole, invocation.types[0]), TRUE
    )


@models(Runtime.RANGE_OPERATOR)
def _range_operator(invocation: Invocation) -> Value | None:
    if len(invocation.operands) != 2 or not any(map(is_index_space, invocation.types)):
        return None
    name = invocation.callee.name.removeprefix("operator")
    left, right = map(_extents, invocation.operands, invocation.types)
    if name in ("==", "!="):
        equal = _elementwise("==", left, right)
        truths = [item.truth for item in parts(equal)][1:]
        known = False if False in truths else None if None in truths else True
        return mixture((equal,)).becomes(None if known is None else int(known == (name == "==")))
    result = _elementwise(name.removesuffix("="), left, right)
    if not name.endswith("="):
        return result
    memory.store(invocation.state, invocation.given[0], result)
    return invocation.given[0]


@models(Runtime.MAKE_ND_RANGE)
def _make_nd_range(invocation: Invocation) -> Value | None:
    if len(invocation.operands) < 2:
        return None
    whole, local = (Value(Sequence(each)) for each in map(_extents, invocation.operands[:2], invocation.types))
    return Value(Shape(whole, local, *invocation.node.argument_origins[:2]))


@models(Runtime.GLOBAL_RANGE)
def _global_range(invocation: Invocation) -> Value | None:
    shape = invocation.operands[0]
    return shape.data.global_range.marked(shape.about, shape.doubts) if type(shape.data) is Shape else None


@models(Runtime.LOCAL_RANGE)
def _local_range(invocation: Invocation) -> Value | None:
    shape = invocation.operands[0]
    return shape.data.local_range.marked(shape.about, shape.doubts) if type(shape.data) is Shape else None


@models(Runtime.LAUNCH_OPTIONS)
def _launch_options(invocation: Invocation) -> Value:
    known = (part for value in invocation.operands for part in parts(value))
    return Value(Sequence(tuple(part for part in known if isinstance(part.data, Shape | LocalMemory))))


def _local_memory(invocation: Invocation, element: Type | int | None, extents: tuple[Value, ...]) -> Value | None:
    if not isinstance(element, Type) or not element.bytes:
        return None
    return combine(LocalMemory(element, extents, invocation.origin), UNKNOWN, mixture(extents))._replace(about=0)


def _held_type(invocation: Invocation) -> Type | int | None:
    built = invocation.result_type
    held = built.arguments[0] if isinstance(built, RecordType) and built.arguments else None
    return held.element if isinstance(held, ArrayType) and held.length is None else held


@models(Runtime.LOCAL_ACCESSOR, Runtime.ACCESSOR)
def _local_accessor(invocation: Invocation) -> Value | None:
    classes = [class_name(each) for each in invocation.types[:2]]
    if classes[:1] == ["handler"]:
        return _local_memory(invocation, _held_type(invocation), ())
    if classes != ["range", "handler"]:
        return None
    return _local_memory(invocation, _held_type(invocation), _extents(invocation.operands[0], invocation.types[0]))


@models(Runtime.WORK_GROUP_MEMORY)
def _work_group_memory(invocation: Invocation) -> Value | None:
    is_allocation = [class_name(each) for each in invocation.types[-1:]] == ["handler"]
    return _local_memory(invocation, _held_type(invocation), tuple(invocation.operands[:-1])) if is_allocation else None


@models(Runtime.SCRATCH_SIZE)
def _scratch_size(invocation: Invocation) -> Value | None:
    return (
        _local_memory(invocation, integer_type(8, False), tuple(invocation.operands[:1]))
        if invocation.operands
        else None
    )
