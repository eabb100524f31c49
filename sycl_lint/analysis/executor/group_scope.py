"""In a hierarchical kernel, the variables of the work-group's scope are local memory.

One that only that scope changes is held as a private one, since all the work-items then agree on it.
"""

from collections.abc import Iterator

from sycl_lint.analysis.executor.layout import placed
from sycl_lint.analysis.executor.machine import Machine
from sycl_lint.analysis.executor.objects import Allocation, Pointer
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import ArrayType, FloatType, Home, IntegerType, Type
from sycl_lint.ir.variables import Variable
from sycl_lint.ir.walk import changed_variables, walk


def shared_address(machine: Machine, variable: Variable) -> Pointer | None:
    """None for a variable that is held as a private one."""
    function = machine.frame.function
    key = _shared_in, function
    if key not in machine.statics:
        machine.statics[key] = _shared_in(function)
    if variable not in machine.statics[key]:
        return None
    element, extents = variable.type, list[int]()
    while isinstance(element, ArrayType):
        extents.append(element.length or 1)
        element = element.element
    made = Allocation(variable.name, variable.origin, element, variable.type.bytes, extents=(*extents,))
    address: Pointer = machine.statics.setdefault(variable, Pointer(made))
    return address


def _shared_in(function: Function) -> set[Variable]:
    if not any(each.class_name == "group" for each in function.parameters):
        return set()
    declared = [node.variable for node in walk(function.body) if type(node) is nodes.Declare]
    changed = {*_changed_by_others(function)}
    found = (each for each in declared if each in changed or (type(each.type) is ArrayType and not each.is_const))
    return {each for each in found if _holds_only_numbers(each.type)}


def _changed_by_others(function: Function) -> Iterator[Variable]:
    """By its lambdas, and by the functions that it hands its group to."""
    for call in (node for node in walk(function.body) if type(node) is nodes.Call):
        callee = call.callee
        if callee.home is not Home.BUILTIN and any(each.class_name == "group" for each in callee.parameters):
            yield from changed_variables(call)
        for inner in callee.callbacks if callee.home is Home.BUILTIN else [callee] * callee.is_lambda:
            yield from changed_variables(inner.body)
            yield from _changed_by_others(inner) if inner is not function else ()


def _holds_only_numbers(declared: Type) -> bool:
    parts = [*placed(declared, 0)]
    return bool(parts) and all(isinstance(leaf.type, IntegerType | FloatType) for leaf in parts)
