"""Other views of a value: a vector's swizzles, and its bits as another type."""

from sycl_lint.analysis.executor import arithmetic
from sycl_lint.analysis.executor.layout import held_as, size_of
from sycl_lint.analysis.executor.library.invocation import Invocation, models
from sycl_lint.analysis.executor.library.operations import read
from sycl_lint.analysis.executor.library.stretches import Place
from sycl_lint.analysis.executor.library.vectors import element_type
from sycl_lint.analysis.executor.objects import Datum, bundle_of
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import IntegerType, PointerType, ReferenceType
from sycl_lint.ir.walk import walk
from sycl_lint.semantics.device_library import Library, swizzled


@models(Library.SWIZZLE)
def _swizzle(invocation: Invocation) -> Datum | None:
    """Elements that are not side by side are copied, so that is only for reading."""
    machine, indices = invocation.machine, swizzled(invocation.callee)
    if not indices:
        return None
    first = Place(invocation.given[0], element_type(invocation.result_type))
    if indices == [*range(indices[0], indices[-1] + 1)]:
        return first.after(machine, indices[0]).address
    key = _only_read, machine.frame.function
    if key not in machine.statics:
        machine.statics[key] = _only_read(machine.frame.function)
    if invocation.node not in machine.statics[key]:
        return None
    return invocation.give(
        bundle_of([read(invocation, first.after(machine, at)) for at in indices], size_of(first.type))
    )


def _only_read(function: Function) -> set[nodes.Expression | None]:
    """The addresses through which it stores nothing."""
    found: set[nodes.Expression | None] = set()
    for node in walk(function.body):
        if type(node) is nodes.Load:
            found.add(node.address)
        elif type(node) is nodes.Call:
            is_view = type(node.type) is ReferenceType and not node.type.is_to_const
            found.add(node.receiver if node in found or (node.callee.is_const and not is_view) else None)
            pairs = zip(node.arguments, (each.type for each in node.callee.parameters), strict=False)
            found.update(given for given, held in pairs if type(held) is ReferenceType and held.is_to_const)
    return found


@models(Library.BIT_CAST)
def _bit_cast(invocation: Invocation) -> Datum | None:
    """The bits of a float are not known."""
    source, to = held_as(invocation.type(0)), held_as(invocation.result_type)
    if isinstance(source, IntegerType) and isinstance(to, IntegerType):
        return arithmetic.convert(invocation.number(0), source, to)
    if isinstance(source, PointerType) and isinstance(to, PointerType):
        return invocation.operand(0)
    return None
