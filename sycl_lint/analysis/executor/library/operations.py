"""What the models of algorithms do with one element: read it, store it, and hand it to a callable."""

from collections.abc import Callable

from sycl_lint.analysis.executor import calls, memory
from sycl_lint.analysis.executor.library.invocation import Invocation
from sycl_lint.analysis.executor.library.stretches import Place, place_of, temporary
from sycl_lint.analysis.executor.library.vectors import cast, element_type, zipped
from sycl_lint.analysis.executor.objects import Datum
from sycl_lint.ir.arithmetic import COMPARISONS
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import (
    BOOL,
    FloatType,
    Home,
    IntegerType,
    PointerType,
    ReferenceType,
    Type,
    class_name,
    without_reference,
)
from sycl_lint.semantics.device_library import OPERATIONS

Operation = Callable[..., Place]
"""Takes places, and gives that of its result."""


def read(invocation: Invocation, place: Place, to: Type | None = None) -> Datum:
    value = memory.load(invocation.machine, place.address, place.type, invocation.origin)
    return cast(invocation.machine, value, place.type, to or place.type)


def write(invocation: Invocation, place: Place, value: Datum) -> None:
    memory.store(invocation.machine, place.address, value, place.type, invocation.origin)


def assign(invocation: Invocation, to: Place, source: Place) -> None:
    write(invocation, to, read(invocation, source, to.type))


def operator(invocation: Invocation, name: str, operands: Type) -> Operation | None:
    """None unless it works on numbers or vectors of them."""
    machine, element = invocation.machine, element_type(operands)

    def apply(one: Place, other: Place) -> Place:
        value = zipped(machine, name, read(invocation, one, operands), read(invocation, other, operands), element)
        return temporary(machine, value, BOOL if name in COMPARISONS else operands)

    is_covered = isinstance(element, IntegerType | FloatType) and (name not in COMPARISONS or element is operands)
    return apply if is_covered else None


def operation(invocation: Invocation, position: int, operands: Type, default: str = "") -> Operation | None:
    """The callable that is given there, or else an operator."""
    if position >= len(invocation.given):
        return operator(invocation, default, operands) if default else None
    machine, declared = invocation.machine, invocation.type(position)
    function: Datum | None = invocation.callback_of(declared)
    if isinstance(declared, PointerType):
        function = invocation.operand(position)
    if not isinstance(function, Function) or function.home is Home.BUILTIN:
        name = OPERATIONS.get(class_name(declared))
        return operator(invocation, name, operands) if name else None
    this = place_of(invocation, position).address if function.owner else None

    def argument(place: Place, parameter: Type) -> Datum:
        held = without_reference(parameter)
        if type(parameter) is ReferenceType and (held is place.type or not parameter.is_to_const):
            return place.address
        return calls.bound(machine, read(invocation, place, held), parameter)

    def apply(*places: Place) -> Place:
        arguments = [argument(place, each.type) for place, each in zip(places, function.parameters, strict=False)]
        value, result = calls.call_user(machine, function, this, arguments, invocation.node), function.result
        return Place(value, result.target) if type(result) is ReferenceType else temporary(machine, value, result)

    return apply
