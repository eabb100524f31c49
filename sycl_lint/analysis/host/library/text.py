"""Searches in the name of a device, a vendor or a platform. Those in its version are passed on to `versions`."""

from sycl_lint.analysis.host.library import versions
from sycl_lint.analysis.host.library.devices import as_value
from sycl_lint.analysis.host.library.invocation import Invocation, models
from sycl_lint.analysis.host.values import UNKNOWN, DeviceName, Value
from sycl_lint.ir.types import BOOL, SIZE
from sycl_lint.semantics import devices
from sycl_lint.semantics.standard import Standard


def name_holds(invocation: Invocation, must_equal: bool) -> Value | None:
    text = next((operand.data for operand in invocation.operands if isinstance(operand.data, str)), None)
    if text is None or not any(type(operand.data) is DeviceName for operand in invocation.operands):
        return None
    return as_value(invocation.state.frame.machine.device.ask(devices.name_holds, (text, must_equal)), BOOL)


@models(Standard.FIND_TEXT)
def _find(invocation: Invocation) -> Value | None:
    """A vendor's name is taken to come first."""
    if (holds := name_holds(invocation, False)) is None:
        return versions.find(invocation)
    return holds if holds.truth is None else holds.becomes(0 if holds.truth else SIZE.high)


@models(Standard.HOLDS_TEXT)
def _holds(invocation: Invocation) -> Value | None:
    holds = name_holds(invocation, False) or versions.holds(invocation)
    is_pointer = holds is not None and holds.truth and invocation.result_type is not BOOL
    return holds.becomes("") if holds and is_pointer else holds


@models(Standard.COMPARE_TEXT)
def _compare(invocation: Invocation) -> Value | None:
    holds = name_holds(invocation, must_equal=len(invocation.operands) == 2)
    return holds if holds is None or holds.truth is None else holds.becomes(int(not holds.truth))


@models(Standard.TEXT_LAYOUT)
def _layout(invocation: Invocation) -> Value | None:
    """Folding a name's letter case changes no answer."""
    name = invocation.operands[0]
    if type(name.data) is not DeviceName:
        return versions.layout(invocation)
    return name if invocation.callee.name == "data" else UNKNOWN
