"""One call of a builtin, and what is assumed of one that has no model."""

from collections.abc import Callable
from enum import Enum
from functools import cached_property

from sycl_lint.analysis.host import memory
from sycl_lint.analysis.host.callables import as_object, bound, call_value
from sycl_lint.analysis.host.calls import call, construct_with
from sycl_lint.analysis.host.evaluation import assume
from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.loops import repeat
from sycl_lint.analysis.host.routes import either
from sycl_lint.analysis.host.state import DeviceChoice
from sycl_lint.analysis.host.values import ANY_INDEX, UNKNOWN, Handle, LocalMemory, Pointer, Record, Value, mixture
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import PointerType, ReferenceType, Type, class_name, without_reference
from sycl_lint.semantics.commands import handles_memory
from sycl_lint.semantics.runtime import Runtime, can_hold_answer, holds_device, owns_new_queue, runtime_meaning
from sycl_lint.semantics.standard import THROWS, calls_at_once, standard_meaning

_ACCESSORS = ("accessor_base", "local_accessor", "accessor")


class Invocation:
    """A method's object comes first among its addresses, operands and types."""

    def __init__(self, node: nodes.Call, receiver: Value, arguments: list[Value], state: State) -> None:
        self.node, self.callee, self.state, self.origin = node, node.callee, state, node.origin
        self.has_receiver, self.declared, self.types = state.frame.machine.code.signature(node)
        self.given = [receiver, *arguments] if self.has_receiver else arguments
        """An address where the function takes a reference."""

    @cached_property
    def operands(self) -> list[Value]:
        return [
            memory.load(self.state, value) if type(declared) is ReferenceType else value
            for value, declared in zip(self.given, self.declared, strict=True)
        ]

    @property
    def result_type(self) -> Type:
        return without_reference(self.node.type)

    def give(self, value: Value) -> Value:
        """As the result, which is an address if the function returns a reference."""
        if type(self.node.type) is not ReferenceType:
            return value
        return memory.declare(self.state, self.state.frame.machine.cell(self.node, self.node.type.target), value)

    def address_of(self, position: int) -> Value:
        if type(self.declared[position]) is ReferenceType:
            return self.given[position]
        cell = self.state.frame.machine.cell((self.node, position), self.types[position])
        return memory.declare(self.state, cell, self.given[position])

    def call_back(self, callable_value: Value, addresses: list[Value]) -> Value:
        """Calls the callable that the function is given."""
        function = next(iter(self.callee.callbacks), None)
        if function is None:
            return call_value(self.state, callable_value, UNKNOWN, addresses, self.origin, are_addresses=True)
        this = as_object(self.state, callable_value, self.origin)
        result = call(self.state, function, this, bound(self.state, function, addresses), self.origin)
        return memory.load(self.state, result) if type(function.result) is ReferenceType else result


Model = Callable[[Invocation], Value | None]
"""Gives None, having changed nothing, for operands that it does not cover."""
_MODELS: dict[Enum, Model] = {}


def models(*meanings: Enum) -> Callable[[Model], Model]:
    def register(model: Model) -> Model:
        _MODELS.update(dict.fromkeys(meanings, model))
        return model

    return register


def call_builtin(node: nodes.Call, receiver: Value, arguments: list[Value], state: State) -> Value:
    callee = node.callee
    if callee.is_declared_noreturn:
        if callee.name in THROWS:
            state.frame.thrown = either(state.frame.thrown, state.condition)
        state.condition = False
        return UNKNOWN
    invocation = Invocation(node, receiver, arguments, state)
    is_in_accessor = callee.owner in _ACCESSORS and node.receiver and not callee.is_constructor
    if handles_memory(callee) or (is_in_accessor and type(invocation.operands[0].data) is LocalMemory):
        state.frame.activation.handles_memory = True
    meaning = runtime_meaning(callee) or standard_meaning(callee)
    model = _MODELS.get(meaning) if meaning else None
    result = model(invocation) if model else None
    if meaning is Runtime.MAKE_HANDLE and result is not None:
        _note_choice(invocation, callee.owner, result)
    elif owns_new_queue(callee):
        # Its own model has had the effects, so those of choosing are dropped.
        trial = Invocation(node, receiver, arguments, state.copy())
        _note_choice(invocation, "queue", _MODELS[Runtime.MAKE_HANDLE](trial) or UNKNOWN)
    return result if result is not None else unmodelled(invocation)


def _note_choice(invocation: Invocation, built: str, handle: Value) -> None:
    first = int(invocation.has_receiver)
    classes, given = [*map(class_name, invocation.types[first:])], [each.data for each in invocation.operands[first:]]
    if classes != [built]:
        invocation.state.frame.activation.choices.append(
            DeviceChoice(
                invocation.origin,
                makes_queue=built == "queue",
                may_be_target=handle.data is not Handle.OTHER,
                is_default=classes in ([], ["property_list"]),
                is_handed_on=Handle.OTHER in given,
                asks_for_cpu="cpu" in given,
            )
        )


def unmodelled(invocation: Invocation) -> Value:
    callee, state = invocation.callee, invocation.state
    # A handle says nothing about what is made with it, and a C function's buffer is no input.
    inputs = [
        value
        for value, declared in zip(invocation.operands, invocation.types, strict=True)
        if not (callee.is_sycl and holds_device(declared)) and not (_is_output(declared) and callee.namespace != "std")
    ]
    cause = memory.reachable(state, inputs)
    for callback in callee.callbacks:
        cause = mixture((cause, _run_callback(invocation, callback, cause)))
    if state.condition is False:
        return UNKNOWN
    keeps_addresses = callee.is_sycl or bool(callee.owner) or callee.namespace not in ("", "std")
    for position, (value, declared) in enumerate(zip(invocation.given, invocation.declared, strict=True)):
        is_object = position == 0 and invocation.has_receiver
        if not (is_object and callee.is_sycl and not callee.name.endswith("=")):
            _lend(
                state,
                value,
                declared,
                cause,
                keeps_addresses and (callee.is_constructor or type(declared) is not ReferenceType),
            )
    if callee.is_sycl and not callee.is_const:
        memory.invalidate_escaped(state)  # a command that was given an address may run at any time
    result, owner = invocation.node.type, invocation.given[0] if invocation.has_receiver else UNKNOWN
    leads_inside = type(result) is ReferenceType and result.target is not callee.record and callee.namespace == "std"
    if type(owner.data) is Pointer and leads_inside:
        return cause.becomes(owner.data.to(ANY_INDEX))
    # What an algorithm finds among the device's answers is one, whatever its type.
    is_algorithm = callee.namespace == "std" and not (invocation.has_receiver or callee.is_constructor)
    return cause if can_hold_answer(result) or is_algorithm else UNKNOWN


def _is_output(declared: Type) -> bool:
    return isinstance(declared, PointerType) and not declared.is_to_const


def _lend(state: State, value: Value, declared: Type, cause: Value, is_kept: bool) -> None:
    if type(value.data) is not Pointer:
        memory.escape(state, value)
        if isinstance(declared, PointerType | ReferenceType) and not declared.is_to_const and value.data is None:
            memory.invalidate_escaped(state)
    elif isinstance(declared, PointerType | ReferenceType) and declared.is_to_const:
        memory.escape(state, memory.load(state, value))
    else:
        target = declared.target if isinstance(declared, PointerType | ReferenceType) else declared
        is_whole = type(declared) is ReferenceType
        memory.forget(
            state, value if is_whole else memory.whole_array(value), cause if can_hold_answer(target) else UNKNOWN
        )
        if is_kept:
            memory.escape(state, value)


def _run_callback(invocation: Invocation, callback: Function, cause: Value) -> Value:
    """It may be called with anything, any number of times."""
    state, origin = invocation.state, invocation.origin
    if callback.is_constructor:
        construct_with(state, callback, UNKNOWN, [], origin)
        return UNKNOWN
    holders = (each for each in invocation.operands if type(each.data) is Record and each.data.type is callback.record)
    closure = next(holders, UNKNOWN)
    if not calls_at_once(invocation.callee):
        memory.escape(state, closure)
        memory.invalidate_escaped(state)
    this, results = as_object(state, closure, origin), []
    given = [cause if can_hold_answer(each.type) else UNKNOWN for each in callback.parameters]
    path = state.copy()
    # Which alternative of a variant is visited, or whether an algorithm calls at all, may hang on the device.
    assume(path, cause.doubts_as_test if len(invocation.callee.callbacks) > 1 else cause.doubts, origin)
    repeat(path, (), lambda each: results.append(call(each, callback, this, given, origin)))
    state.cells, state.epoch = path.cells, path.epoch
    return mixture(results)
