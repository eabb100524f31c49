"""The types of what a call of a builtin is given."""

from typing import NamedTuple

from sycl_lint.ir import nodes
from sycl_lint.ir.types import UNKNOWN_TYPE, ReferenceType, Type, without_reference
from sycl_lint.semantics.standard import is_algorithm_object


class Signature(NamedTuple):
    has_receiver: bool
    declared: list[Type]
    """The receiver's first."""
    types: list[Type]
    """Without references."""


def signature_of(call: nodes.Call) -> Signature:
    callee, count = call.callee, len(call.arguments)
    has_receiver = call.receiver is not None and not is_algorithm_object(callee)
    declared: list[Type] = [ReferenceType(callee.record or UNKNOWN_TYPE, callee.is_const)] if has_receiver else []
    declared += [*(parameter.type for parameter in callee.parameters), *[UNKNOWN_TYPE] * count][:count]
    return Signature(has_receiver, declared, list(map(without_reference, declared)))
