"""The SYCL calls with which host code asks about a device, or picks one."""

from __future__ import annotations

from sycl_lint.facts import code
from sycl_lint.ir.functions import DEVICE_QUERIES
from sycl_lint.ir.functions import Function
from sycl_lint.reach import concerns, device, operators
from sycl_lint.reach.device import Device
from sycl_lint.reach.interpreter import Interpreter
from sycl_lint.reach.state import State
from sycl_lint.reach.values import UNKNOWN, Closure, Items, OtherDevice, Value, first_closure, mixture


def is_query(callee: Function) -> bool:
    return callee.name in DEVICE_QUERIES and callee.is_sycl


def answer(target_device: Device, call: code.Call, arguments: list[Value]) -> Value:
    name, ask = call.callee.name, target_device.ask
    subject = arguments[0].data if arguments else None
    if name in ("get_info", "get_kernel_info"):
        descriptor = call.callee.template_argument
        return ask(device.info, descriptor.name) if descriptor else UNKNOWN
    if name == "get_backend":
        return ask(device.backend)
    if name in ("is_gpu", "is_cpu", "is_accelerator"):
        return ask(device.has_aspect, name.removeprefix("is_"))
    if name in ("has", "has_extension") and isinstance(subject, str):
        return ask(device.has_aspect, subject)
    if name == "ext_oneapi_architecture_is" and isinstance(subject, int | str):
        return ask(device.is_architecture, subject)
    if name == "aspect_selector":
        wanted = subject.values if isinstance(subject, Items) else arguments
        answers = [ask(device.has_aspect, value.data) for value in wanted if isinstance(value.data, str)]
        if answers and len(answers) == len(wanted):
            return mixture(answers).becomes(-1 if any(each.truth is False for each in answers) else 1)
    concern = concerns.ASPECTS_ONLY if name in ("has", "aspect_selector") else concerns.ANY
    return Value(None, concern, concern)


def select_device(interpreter: Interpreter, call: code.Call, arguments: list[Value], state: State) -> Value:
    """A device that the selector scores below zero is never behind this queue, and no launch on it counts."""
    for value in arguments[:2]:
        is_other_type = (
            isinstance(value.data, str) and interpreter.device.ask(device.has_aspect, value.data).truth is False
        )
        if is_other_type or value.data == OtherDevice():
            return Value(OtherDevice())
    scores = [value for value in arguments[:2] if value.about and not isinstance(value.data, Closure)]
    for callback in call.callee.callbacks:
        closure = first_closure(arguments)
        is_selector = [parameter.type_name for parameter in callback.parameters] == ["device"]
        result = interpreter.invoke(callback, closure, [], call.origin, state.copy()).result
        scores += [result] if is_selector else []
    refusals = (operators.binary("<", score, Value(0)) for score in scores)
    doubts = [concerns.ANY if test.truth else test.doubt_as_test for test in refusals if test.truth is not False]
    doubt = mixture((*arguments, *(Value(doubt=bits) for bits in doubts))).doubt
    return Value(doubt=doubt) if doubt else UNKNOWN
