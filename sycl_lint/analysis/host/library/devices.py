"""The calls with which host code asks about a device, or picks one."""

import re

from sycl_lint.analysis import doubts
from sycl_lint.analysis.doubts import doubted, properties_of
from sycl_lint.analysis.host import memory, operators
from sycl_lint.analysis.host.callables import as_object
from sycl_lint.analysis.host.calls import call
from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.library.invocation import Invocation, models
from sycl_lint.analysis.host.values import (
    OTHER_DEVICE,
    UNKNOWN,
    DeviceName,
    Handle,
    Interval,
    Record,
    Sequence,
    Value,
    callable_in,
    from_options,
    mixture,
)
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import INT, Home, IntegerType, Type, class_name
from sycl_lint.ir.variables import Origin
from sycl_lint.semantics import devices, properties
from sycl_lint.semantics.devices import Answer, Question
from sycl_lint.semantics.runtime import Runtime, holds_device, runtime_meaning

_DESCRIPTOR = re.compile(r"(\w+)(?:[<,]|\Z)")
_ASPECT = re.compile(r"aspect::(\w+)")


def as_value(answer: Answer, result: Type) -> Value:
    about, known, least = answer
    if isinstance(known, frozenset):
        enumerators = result.enumerators if isinstance(result, IntegerType) else {}
        numbers = [number for number, name in enumerators.items() if devices.plain_name(name) in known]
        if len(numbers) == len(known):
            return Value(from_options(numbers), about)
    elif isinstance(known, tuple):
        return Value(Sequence(tuple(Value(each, about) for each in known)), about)
    elif isinstance(known, str):
        return as_characters(known).marked(about)
    elif known is not None:
        return Value(int(known), about)
    return _unanswered(about).becomes(None if least is None else Interval(least, INT.high))


def as_characters(text: str) -> Value:
    return Value(Sequence(tuple(Value(ord(character)) for character in text)))


def _ask(invocation: Invocation, question: Question, subject: int | str | None = None) -> Value:
    answer = invocation.state.frame.machine.device.ask(question, subject)
    if not any(operand.data is Handle.OTHER for operand in invocation.operands):
        return as_value(answer, invocation.result_type)
    # A search for any GPU is no guard, whatever else the machine has.
    is_of_type = subject in (*devices.DEVICE_TYPES, "device_type")
    return UNKNOWN if is_of_type else Value(doubts=doubted(answer.properties, doubts.OTHER_DEVICE))


def _name_of(value: Value, declared: Type) -> int | str | None:
    """An architecture goes by its number."""
    data = value.data
    if isinstance(data, int) and isinstance(declared, IntegerType) and declared.sycl_name != "architecture":
        return devices.plain_name(declared.enumerators.get(data, ""))
    return data if isinstance(data, int | str) else None


def _unanswered(about: int) -> Value:
    return Value(doubts=doubted(about, doubts.NOT_IN_TABLES))


@models(Runtime.INFO)
def _info(invocation: Invocation) -> Value:
    descriptor = _DESCRIPTOR.search(invocation.callee.printed_arguments)
    if not descriptor:
        return UNKNOWN
    is_own = not any(operand.data is Handle.OTHER for operand in invocation.operands)
    if descriptor[1] in devices.NAME_DESCRIPTORS and is_own:
        return Value(DeviceName(), properties.ANY)
    if descriptor[1] == "version" and class_name(invocation.types[0]) != "platform":
        return _ask(invocation, devices.version)
    return _ask(invocation, devices.info, descriptor[1])


@models(Runtime.BACKEND)
def _backend(invocation: Invocation) -> Value:
    return _ask(invocation, devices.backend)


@models(Runtime.IS_OF_TYPE)
def _is_of_type(invocation: Invocation) -> Value:
    return _ask(invocation, devices.has_aspect, invocation.callee.name.removeprefix("is_"))


@models(Runtime.HAS_ASPECT)
def _has_aspect(invocation: Invocation) -> Value:
    aspect = _name_of(invocation.operands[-1], invocation.types[-1])
    if aspect == "ext_intel_matrix" and (answer := _ask(invocation, devices.has_aspect, aspect)).doubts:
        return answer.marked(doubts=doubted(properties.MATRICES, doubts.NOT_IN_TABLES))
    return (
        _ask(invocation, devices.has_aspect, aspect)
        if isinstance(aspect, str)
        else _unanswered(properties.ASPECTS_ONLY)
    )


@models(Runtime.IS_ARCHITECTURE)
def _is_architecture(invocation: Invocation) -> Value:
    wanted = _name_of(invocation.operands[-1], invocation.types[-1])
    return _unanswered(properties.ANY) if wanted is None else _ask(invocation, devices.is_architecture, wanted)


@models(Runtime.OPAQUE_QUERY)
def _opaque_query(_: Invocation) -> Value:
    return Value(doubts=doubted(properties.ANY, doubts.ASKS_FOR_KERNEL))


@models(Runtime.ASPECT_SELECTOR)
def _aspect_selector(invocation: Invocation) -> Value:
    """Stands for the score that it gives the target."""
    wanted: list[int | str | None] = list(map(devices.plain_name, _ASPECT.findall(invocation.callee.printed_arguments)))
    if invocation.operands and isinstance(invocation.types[0], IntegerType):
        wanted = list(map(_name_of, invocation.operands, invocation.types))
    elif invocation.operands:
        return _unanswered(properties.ASPECTS_ONLY)
    if not all(isinstance(aspect, str) for aspect in wanted):
        return _unanswered(properties.ASPECTS_ONLY)
    answers = [_ask(invocation, devices.has_aspect, aspect) for aspect in wanted]
    lacking = [answer for answer in answers if answer.truth is False]
    return mixture(lacking).becomes(-1) if lacking else mixture(answers)


def selector_value(state: State, function: Function, origin: Origin) -> Value | None:
    """The type of device that it picks. Where the build chooses the selector, a GPU may get the queue."""
    if runtime_meaning(function) is not Runtime.TYPE_SELECTOR:
        return None
    return UNKNOWN if state.frame.machine.code.is_left_to_build(origin) else Value(function.name.partition("_")[0])


@models(Runtime.TYPE_SELECTOR)
def _type_selector(invocation: Invocation) -> Value | None:
    return (
        selector_value(invocation.state, invocation.callee, invocation.origin)
        if invocation.callee.is_constructor
        else None
    )


@models(Runtime.FILTER_SELECTOR)
def _filter_selector(invocation: Invocation) -> Value:
    is_fixed = any(isinstance(operand.data, str) and operand.data != "gpu" for operand in invocation.operands)
    return Value(doubts=doubted(properties.ANY if is_fixed else 0, doubts.SELECTOR))


@models(Runtime.MAKE_HANDLE)
def _make_handle(invocation: Invocation) -> Value:
    """A device that the selector scores below zero is never behind the handle."""
    state, chosen = invocation.state, invocation.operands[:2]
    scores = [value for value in chosen if isinstance(value.data, int) and value.about]
    for callback in invocation.callee.callbacks:
        holder = next(
            (v for v in invocation.operands if type(v.data) is Record and v.data.type is callback.record), UNKNOWN
        )
        path = state.copy()
        result = call(path, callback, as_object(path, holder, invocation.origin), [], invocation.origin)
        scores += [result] if _is_selector(callback) else []
    for function in filter(None, map(callable_in, chosen)):
        if function.home is not Home.BUILTIN and _is_selector(function) and not function.is_call_operator:
            scores.append(call(state.copy(), function, UNKNOWN, [], invocation.origin))
    for operand in invocation.operands:
        memory.escape(state, operand)
    return handle_from(state, chosen, scores)


def _is_selector(function: Function) -> bool:
    return [parameter.class_name for parameter in function.parameters] == ["device"]


def handle_from(state: State, chosen: list[Value], scores: list[Value]) -> Value:
    ask = state.frame.machine.device.ask
    for data in (value.data for value in chosen):
        if data is Handle.OTHER or (data in devices.DEVICE_TYPES and ask(devices.has_aspect, data).value is False):
            return OTHER_DEVICE
    result = Value(doubts=mixture(value for value in chosen if value.data is None or type(value.data) is Handle).doubts)
    if any(value.data is Handle.TARGET for value in chosen):
        result = result.becomes(Handle.TARGET)
    for refusal in (operators.binary("<", score, Value(0), INT) for score in scores):
        if refusal.truth and not refusal.doubts:
            return OTHER_DEVICE
        if refusal.truth is not False:
            result = result.marked(doubts=doubted(properties_of(refusal.doubts_as_test), doubts.SELECTOR))
    return result


@models(Runtime.RELATED_HANDLE)
def _related_handle(invocation: Invocation) -> Value:
    return invocation.operands[0]


@models(Runtime.LIST_HANDLES)
def _list_handles(invocation: Invocation) -> Value:
    """The machine has the target, and perhaps other devices. Which comes first is no proof of anything."""
    ask = invocation.state.frame.machine.device.ask
    kinds = [
        _name_of(*each) for each in zip(invocation.operands, invocation.types, strict=True) if not holds_device(each[1])
    ]
    is_excluded = any(kind in devices.DEVICE_TYPES and ask(devices.has_aspect, kind).value is False for kind in kinds)
    if is_excluded or any(operand.data is Handle.OTHER for operand in invocation.operands):
        return Value(Sequence((), OTHER_DEVICE))
    return Value(Sequence((Value(Handle.TARGET, doubts=mixture(invocation.operands).doubts),), OTHER_DEVICE))
