"""Traces an address in a kernel back to the memory that it is in, where the text leaves no doubt."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home, PointerType, ReferenceType, Type
from sycl_lint.ir.variables import Origin, Variable
from sycl_lint.ir.walk import walk
from sycl_lint.program.kernels import Kernel
from sycl_lint.semantics.atomics import space_behind
from sycl_lint.semantics.commands import is_view
from sycl_lint.semantics.runtime import Runtime, runtime_meaning

_DEEPEST_TRACE = 40


class Source(NamedTuple):
    space: str
    call: Origin = None
    """The outermost one that hands the address on."""


class AddressSpaces:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel

    @cached_property
    def _calls(self) -> dict[Function, list[tuple[Function, nodes.Call]]]:
        found = defaultdict(list)
        for function in self._kernel.functions:
            for node in walk(function.body):
                if type(node) is nodes.Call:
                    found[node.callee].append((function, node))
        return found

    @cached_property
    def _values(self) -> dict[Variable, list[nodes.Expression | None]]:
        """All that each variable is given."""
        found: dict[Variable, list[nodes.Expression | None]] = defaultdict(list)
        for node in (node for function in self._kernel.functions for node in walk(function.body)):
            if type(node) is nodes.Declare and node.value:
                found[node.variable].append(node.value)
            elif type(node) is nodes.Store and type(node.address) is nodes.Address:
                found[node.address.variable].append(node.value)
        return found

    def sources(
        self, address: nodes.Expression | None, function: Function, depth: int = _DEEPEST_TRACE
    ) -> Iterator[Source]:
        """One for each call that leads there."""
        if not depth:
            return
        match address:
            case nodes.Offset(pointer=inner) | nodes.Member(owner=inner) | nodes.Element(whole=inner):
                if not (type(address) is nodes.Member and (space := space_behind(address.field.type))):
                    yield from self.sources(inner, function, depth - 1)
                else:
                    yield Source(space)
            case nodes.Convert(operand=inner) | nodes.Temporary(value=inner):
                yield from self.sources(inner, function, depth - 1)
            case nodes.Address(variable=variable) | nodes.Captured(variable=variable) if space_behind(variable.type):
                yield Source(space_behind(variable.type) or "")
            case nodes.Address(variable=variable) if is_view(variable.type):
                yield from self._held_by(variable, function, depth)
            case nodes.Load(address=nodes.Address(variable=variable)) if _is_pointer(variable.type):
                yield from self._held_by(variable, function, depth)
            case nodes.Load(address=nodes.Captured() | nodes.Member(owner=nodes.This()), type=PointerType()):
                if function is self._kernel.function:  # the host has given it
                    yield Source("global")
            case nodes.Load(address=inner, type=loaded) if space_behind(loaded):
                yield Source(space_behind(loaded) or "")
            case nodes.Call(callee=callee) if runtime_meaning(callee) is Runtime.STATIC_LOCAL_MEMORY:
                yield Source("local")
            case nodes.Call(callee=callee, receiver=receiver, arguments=arguments) if callee.home is Home.BUILTIN:
                is_way_in = callee.is_sycl and (_is_pointer(address.type) or callee.name == "operator[]")
                yield from (
                    self.sources(receiver or next(iter(arguments), None), function, depth - 1) if is_way_in else ()
                )

    def _held_by(self, variable: Variable, function: Function, depth: int) -> Iterator[Source]:
        values = self._values.get(variable, [])
        if space := space_behind(variable.type):
            yield Source(space)
        elif variable in function.parameters and not values:
            position = function.parameters.index(variable)
            for caller, call in self._calls[function]:
                for each in self.sources(next(iter(call.arguments[position:]), None), caller, depth - 1):
                    yield Source(each.space, each.call or call.origin)
        elif len(values) == 1 and variable not in function.parameters:
            yield from self.sources(values[0], function, depth - 1)


def _is_pointer(declared: Type) -> bool:
    return isinstance(declared, PointerType | ReferenceType) or is_view(declared)
