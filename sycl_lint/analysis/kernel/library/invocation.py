"""Calls, and what is assumed of a builtin that has no model."""

from collections.abc import Callable
from enum import Enum
from functools import cached_property

from sycl_lint.analysis.kernel import calls, memory, merging, races
from sycl_lint.analysis.kernel.events import CannotRun
from sycl_lint.analysis.kernel.machine import Machine, evaluate, runs
from sycl_lint.analysis.kernel.numbers import Scalar
from sycl_lint.analysis.kernel.objects import Bundle, Datum, Pointer
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import UNKNOWN_TYPE, VOID, Home, ReferenceType, Type, class_name, without_reference
from sycl_lint.semantics.device_library import library_meaning
from sycl_lint.semantics.groups import GROUP_CLASSES, group_meaning


class Invocation:
    """A method's object comes first among its operands."""

    def __init__(self, machine: Machine, node: nodes.Call, given: list[Datum]) -> None:
        self.machine, self.node, self.callee, self.origin = machine, node, node.callee, node.origin
        self.given = given
        """An address where the function takes a reference."""
        self._operands: dict[int, Datum] = {}

    @cached_property
    def declared(self) -> list[Type]:
        callee = self.callee
        own = [ReferenceType(callee.record or UNKNOWN_TYPE, callee.is_const)] if self.node.receiver else []
        found: list[Type] = [*own, *(parameter.type for parameter in callee.parameters)]
        return (found + [UNKNOWN_TYPE] * len(self.given))[: len(self.given)]

    @property
    def result_type(self) -> Type:
        return without_reference(self.node.type)

    def type(self, position: int) -> Type:
        return without_reference(self.declared[position])

    def operand(self, position: int) -> Datum:
        if position not in self._operands:
            value, declared = self.given[position], self.declared[position]
            is_address = type(declared) is ReferenceType
            loaded = memory.load(self.machine, value, self.type(position), self.origin) if is_address else value
            self._operands[position] = loaded
        return self._operands[position]

    def number(self, position: int) -> Scalar:
        """Also that of an `id<1>`."""
        value = self.operand(position)
        return merging.as_scalar(self.machine, value.values[-1] if isinstance(value, Bundle) and value.parts else value)

    def give(self, value: Datum) -> Datum:
        """As the result, which is an address if the function returns a reference."""
        if type(self.node.type) is not ReferenceType:
            return value
        return Pointer(memory.new_cell(self.machine, value, self.result_type))


Model = Callable[[Invocation], Datum | None]
"""Gives None, having changed nothing, for operands that it does not cover."""
_MODELS: dict[Enum, Model] = {}


def models(*meanings: Enum) -> Callable[[Model], Model]:
    def register(model: Model) -> Model:
        _MODELS.update(dict.fromkeys(meanings, model))
        return model

    return register


@runs(nodes.Call)
def _call(node: nodes.Call, machine: Machine) -> Datum:
    callee = node.callee
    if callee.is_constructor and not node.receiver and callee.home is not Home.BUILTIN:
        return memory.load(machine, Pointer(calls.construct(machine, node)), node.type, node.origin)
    receiver = evaluate(node.receiver, machine) if node.receiver else None
    arguments = [evaluate(argument, machine) for argument in node.arguments]
    if not machine.active or (node.link and not machine.takes_branch(node.link)):
        return 0
    if callee.home is not Home.BUILTIN or callee.is_declared_noreturn:
        return calls.call_user(machine, callee, receiver, arguments, node)
    invocation = Invocation(machine, node, arguments if receiver is None else [receiver, *arguments])
    meaning = group_meaning(callee) or library_meaning(callee)
    result = _MODELS[meaning](invocation) if meaning else None
    return unmodelled(invocation) if result is None else result


@runs(nodes.IndirectCall)
def _indirect_call(node: nodes.IndirectCall, machine: Machine) -> Datum:
    callee = evaluate(node.callee, machine)
    if not isinstance(callee, Function):
        raise CannotRun("it makes a call through a pointer")
    return _call(nodes.Call(callee, node.receiver, node.arguments, node.type, node.origin, []), machine)


def unmodelled(invocation: Invocation) -> Datum:
    machine, callee, declared = invocation.machine, invocation.callee, invocation.declared
    if callee.name == "parallel_for_work_item":
        raise CannotRun("it uses hierarchical parallelism")
    if any(each.summary.has_effects or each.summary.calls for each in callee.callbacks):
        for block in machine.blocks.values():
            block.blur()
        races.meet(machine)
    is_together = any(class_name(each) in GROUP_CLASSES for each in declared)
    if not callee.is_constructor and (is_together or not callee.namespace) and _may_wait(invocation, is_together):
        races.meet(machine)
    # What it is given to read is passed by value, so that reading it counts.
    is_read = [isinstance(each, ReferenceType) and each.is_to_const for each in declared]
    leads_inside = type(invocation.node.type) is ReferenceType and invocation.node.receiver is not None
    is_read[:1] = [each and not leads_inside for each in is_read[:1]]
    given = [invocation.operand(at) if each else invocation.given[at] for at, each in enumerate(is_read)]
    passed_as = [UNKNOWN_TYPE if each else declared[at] for at, each in enumerate(is_read)]
    is_pure = not is_together and (bool(given) or callee.is_constructor or callee.is_static)
    result = calls.unknown_result(
        machine, callee, given, passed_as, invocation.result_type, None if is_pure else machine.noise()
    )
    if callee.is_constructor:  # it may keep the addresses
        for value in given:
            merging.lose(machine, value)
    if type(invocation.node.type) is ReferenceType:
        for value in given:
            merging.lose(machine, value)
    return invocation.give(result)


def _may_wait(invocation: Invocation, is_together: bool) -> bool:
    """A function of a group that is no query, or a compiler's own that gives nothing, may hold a barrier."""
    return not invocation.callee.name.startswith("get_") if is_together else invocation.node.type is VOID
