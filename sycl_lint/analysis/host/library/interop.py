"""The calls that go between SYCL's objects and a back end's own handles."""

import re

from sycl_lint.analysis.host.evaluation import assume
from sycl_lint.analysis.host.library.invocation import Invocation, models, unmodelled
from sycl_lint.analysis.host.state import ForeignInterop
from sycl_lint.analysis.host.values import OTHER_DEVICE, Handle, Value, mixture, parts
from sycl_lint.semantics import devices
from sycl_lint.semantics.runtime import Runtime, holds_device

_BACKEND = re.compile(r"[\w:]*\bbackend::(\w+)")


@models(Runtime.GET_NATIVE, Runtime.FROM_NATIVE)
def _interoperate(invocation: Invocation) -> Value | None:
    """A device that comes from a back end which the target never has is another device."""
    state, named = invocation.state, _BACKEND.match(invocation.callee.printed_arguments)
    own = state.frame.machine.device.ask(devices.backend).value
    if not named or not isinstance(own, frozenset) or (backend := devices.plain_name(named[1])) in own:
        return None
    handles = [value for value, held in zip(invocation.operands, invocation.types, strict=True) if holds_device(held)]
    is_on_other_device = any(part.data is Handle.OTHER for handle in handles for part in parts(handle))
    path = state.copy()
    assume(path, mixture(handles).doubts, invocation.origin)
    state.frame.activation.foreign_interop.append(
        ForeignInterop(invocation.node, backend, path.condition, is_on_other_device)
    )
    result = unmodelled(invocation)
    return OTHER_DEVICE if holds_device(invocation.result_type) else result
