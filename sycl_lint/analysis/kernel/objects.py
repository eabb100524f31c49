"""Addresses, loads and stores, and the expressions that make objects."""

from sycl_lint.analysis.guesses import guess_from_name
from sycl_lint.analysis.kernel.arithmetic import convert, offset, operate
from sycl_lint.analysis.kernel.frames import Frame, runs
from sycl_lint.analysis.kernel.idioms import recognise
from sycl_lint.analysis.kernel.state import State, part_address
from sycl_lint.analysis.kernel.values import (
    MOST_NUMBERS,
    UNKNOWN,
    Key,
    Parts,
    Pointer,
    Snapshot,
    Value,
    mixture,
    part_of,
    pointer_to,
)
from sycl_lint.ir import nodes
from sycl_lint.ir.types import UNKNOWN_TYPE, ArrayType, Home, IntegerType, PointerType, RecordType
from sycl_lint.ir.variables import Storage, Variable
from sycl_lint.semantics.properties import SUB_GROUP_SIZE

_CAPTURED_THIS = Variable("this", UNKNOWN_TYPE)


def _guessed(value: Value, name: str) -> Value:
    """A value from out of sight may be the sub-group size."""
    doubt = guess_from_name(name)
    return value._replace(from_width=True) if doubt and doubt.properties & SUB_GROUP_SIZE else value


@runs(nodes.Address)
def _address(_frame: Frame, node: nodes.Address, _state: State) -> Value:
    return pointer_to(node.variable) if node.variable.storage is Storage.AUTOMATIC else UNKNOWN


@runs(nodes.Captured)
def _captured(frame: Frame, node: nodes.Captured, state: State) -> Value:
    closure = state.load(frame.receiver)
    if isinstance(closure.shape, Parts) and node.variable in closure.shape.by_reference:
        return part_of(closure, node.variable)
    return part_address(frame.receiver, node.variable)


@runs(nodes.This)
def _this(frame: Frame, _node: nodes.This, state: State) -> Value:
    return part_of(state.load(frame.receiver), _CAPTURED_THIS) if frame.function.is_lambda else frame.receiver


@runs(nodes.Member)
def _member(frame: Frame, node: nodes.Member, state: State) -> Value:
    owner = frame.run(node.owner, state)
    if node.field.is_overlaid:
        return offset(owner, UNKNOWN)
    return part_address(owner, node.field)


@runs(nodes.Element)
def _element(frame: Frame, node: nodes.Element, state: State) -> Value:
    whole = frame.run(node.whole, state)
    # A snapshot of one element could not be moved to the next.
    return mixture((whole,)) if isinstance(whole.shape, Snapshot) else part_address(whole, node.index)


@runs(nodes.Temporary)
def _temporary(frame: Frame, node: nodes.Temporary, state: State) -> Value:
    value, held = frame.run(node.value, state), node.variable.type
    if isinstance(held, ArrayType) or (isinstance(held, RecordType) and held.home is not Home.BUILTIN):
        state.write(node.variable, value)
        return pointer_to(node.variable)
    return Value(Snapshot(value))


@runs(nodes.FunctionAddress)
def _function(_frame: Frame, node: nodes.FunctionAddress, _state: State) -> Value:
    return Value(node.function)


@runs(nodes.Load)
def _load(frame: Frame, node: nodes.Load, state: State) -> Value:
    source = node.address
    if isinstance(source, nodes.Address) and source.variable.storage is Storage.AUTOMATIC:
        return state.read(source.variable)
    address = frame.run(source, state)
    value = state.load(address)
    if isinstance(node.type, IntegerType) and value == UNKNOWN:
        if isinstance(source, nodes.Member):
            return _guessed(value, source.field.name)
        if isinstance(source, nodes.Address | nodes.Captured):
            return _guessed(value, source.variable.name)
    return value


def _write(frame: Frame, state: State, address: Value, value: Value) -> None:
    if isinstance(address.shape, Pointer):
        state.store(address, value)
    else:
        recognise.shared_store(frame, state, address, value)


@runs(nodes.Store)
def _store(frame: Frame, node: nodes.Store, state: State) -> Value:
    value = frame.run(node.value, state)
    address = frame.run(node.address, state)
    _write(frame, state, address, value)
    return address if isinstance(address.shape, Pointer) else Value(Snapshot(value))


@runs(nodes.Update)
def _update(frame: Frame, node: nodes.Update, state: State) -> Value:
    operand = frame.run(node.operand, state)
    address = frame.run(node.address, state)
    old = state.load(address)
    if isinstance(node.type, PointerType):
        new = offset(old, operand if node.operator == "+" else operand.shaped(None))
    else:
        left = convert(frame, state, old, node.type, node.computed_as)
        result = operate(frame, state, node.operator, left, operand, node.computed_as, node.origin)
        new = convert(frame, state, result, node.computed_as, node.type)
    _write(frame, state, address, new)
    return old if node.gives_old_value else address


@runs(nodes.Declare)
def _declare(frame: Frame, node: nodes.Declare, state: State) -> None:
    value = frame.run(node.value, state) if node.value else UNKNOWN
    if node.variable.storage is Storage.AUTOMATIC:
        state.write(node.variable, recognise.declaration(frame, state, node.variable, value))


@runs(nodes.Aggregate)
def _aggregate(frame: Frame, node: nodes.Aggregate, state: State) -> Value:
    items = [frame.run(item, state) for item in node.items]
    if node.fields and not any(field.is_overlaid for field in node.fields):
        return Value(Parts(tuple(zip(node.fields, items, strict=True))))
    if isinstance(node.type, ArrayType) and 0 < len(items) <= MOST_NUMBERS:
        return Value(Parts(tuple(enumerate(items))))
    return mixture(items)


@runs(nodes.Lambda)
def _lambda(frame: Frame, node: nodes.Lambda, state: State) -> Value:
    captures: list[tuple[Key, Value]] = [
        (variable, frame.run(value, state)) for variable, value in zip(node.captured, node.values, strict=True)
    ]
    if node.this:
        captures.append((_CAPTURED_THIS, frame.run(node.this, state)))
    return Value(Parts(tuple(captures), node.by_reference))


@runs(nodes.New, nodes.Submission)
def _host_only(_frame: Frame, _node: nodes.New | nodes.Submission, _state: State) -> None:
    return None


@runs(nodes.Opaque)
def _opaque(frame: Frame, node: nodes.Opaque, state: State) -> Value:
    operands = [frame.run(operand, state) for operand in node.operands]
    cause = mixture((*operands, *state.reachable(operands).values()))
    for operand in operands:
        state.forget(operand, cause)
    return _guessed(cause, node.unresolved) if node.unresolved else cause
