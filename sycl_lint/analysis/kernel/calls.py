"""Calls of the user's functions, and of those whose bodies are out of sight."""

from sycl_lint.analysis.kernel import memory, merging, races
from sycl_lint.analysis.kernel.blocks import block_of
from sycl_lint.analysis.kernel.events import CannotRun
from sycl_lint.analysis.kernel.layout import held_as, leaves
from sycl_lint.analysis.kernel.machine import Exit, Frame, Machine, evaluate, execute
from sycl_lint.analysis.kernel.numbers import Number, mixture, token_of
from sycl_lint.analysis.kernel.objects import NUMBERS, Cell, Datum, Pointer, held_in, numbers_in
from sycl_lint.analysis.kernel.speculation import arrive, surely_here
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import VOID, ArrayType, Home, PointerType, ReferenceType, Type
from sycl_lint.ir.variables import Variable
from sycl_lint.semantics.groups import GROUP_CLASSES

_DEEPEST_CALL = 40


def enter(
    machine: Machine, function: Function, this: Datum | None, arguments: list[Datum], call: nodes.Call | None
) -> Datum:
    caller, entered = machine.frame, machine.here
    if len(caller.calls) > _DEEPEST_CALL:
        raise CannotRun(f"'{function.name}' is recursive")
    machine.spend()
    path = (*caller.calls, call) if call else caller.calls
    frame = machine.frame = Frame(function, path, this, Cell(machine.steps - 1), Exit(next(machine.serials)))
    for parameter, value in zip(function.parameters, arguments, strict=False):
        frame.variables[parameter] = memory.new_cell(machine, value, parameter.type)
    try:
        execute(function.body, machine)
    finally:
        machine.frame = caller
    if frame.gotos:
        raise CannotRun("it has a goto into a branch or a loop")
    arrive(machine, frame.returned, entered)
    if function.is_constructor or function.result is VOID:
        return 0
    return memory.load(machine, Pointer(frame.result), function.result, None)


def declare(machine: Machine, variable: Variable, initial: nodes.Expression | None) -> Pointer:
    """An object of a user's class is built in place."""
    if type(initial) is nodes.Call and initial.callee.is_constructor and initial.callee.home is not Home.BUILTIN:
        cell = construct(machine, initial)
    else:
        cell = memory.new_cell(machine, None if initial is None else evaluate(initial, machine), variable.type)
    machine.frame.variables[variable] = cell
    return Pointer(cell)


def bound(machine: Machine, value: Datum, parameter: Type) -> Datum:
    """As an argument."""
    return Pointer(memory.new_cell(machine, value, parameter.target)) if type(parameter) is ReferenceType else value


def construct(machine: Machine, call: nodes.Call) -> Cell:
    """The elements of an array are left unknown."""
    arguments = [evaluate(argument, machine) for argument in call.arguments]
    cell = memory.new_cell(machine, None, call.type)
    leaves(call.type)
    if not isinstance(call.type, ArrayType):
        call_user(machine, call.callee, Pointer(cell), arguments, call)
    return cell


def call_user(
    machine: Machine, function: Function, this: Datum | None, arguments: list[Datum], call: nodes.Call
) -> Datum:
    if function.is_declared_noreturn:
        return abort(machine)
    if machine.enters(function):
        return enter(machine, function, this, arguments, call)
    if function.is_defaulted:
        return 0
    if any(each.class_name in GROUP_CLASSES for each in function.parameters):
        machine.trace.failure = f"the body of '{function.name}' is out of sight"
    races.meet(machine)
    given = arguments if this is None else [this, *arguments]
    declared = [
        *([] if this is None else [ReferenceType(VOID, function.is_const)]),
        *(p.type for p in function.parameters),
    ]
    return unknown_result(machine, function, given, declared, call.type, machine.noise())


def unknown_result(
    machine: Machine, function: Function, given: list[Datum], declared: list[Type], result: Type, seed: Number | None
) -> Datum:
    """Some function of what it is given, which may also be stored wherever the arguments allow."""
    inputs = [number for value in given for number in _inputs(value)]
    token = mixture(token_of(function.name) if seed is None else seed.bits, inputs)
    for position, value in enumerate(given):
        passed_as = declared[position] if position < len(declared) else VOID
        if not (isinstance(passed_as, PointerType | ReferenceType) and passed_as.is_to_const):
            lend(machine, value, token)
        elif isinstance(value, Pointer) and isinstance(value.region, Cell):
            for part in value.region.slots.values():
                lend(machine, part, token)
    if isinstance(result, PointerType | ReferenceType):
        for value in given:
            merging.lose(machine, value)
    return memory.filled(result, token) if leaves(result) else machine.input(token, held_as(result))


def _inputs(value: Datum) -> list[Number | int | float]:
    if isinstance(value, Pointer) and isinstance(value.region, Cell):
        return [value.offset, *(part for part in value.region.slots.values() if isinstance(part, NUMBERS))][:17]
    return list(numbers_in(value))


def lend(machine: Machine, value: Datum, cause: Number | None = None) -> None:
    """Code that is not followed may have stored through the addresses in a value."""
    pending, seen = [each for each in held_in(value) if isinstance(each, Pointer)], set()
    for region, _ in pending:
        if region not in seen:
            seen.add(region)
            if isinstance(region, Cell):
                pending += (
                    each for part in region.slots.values() for each in held_in(part) if isinstance(each, Pointer)
                )
                merging.forget(machine, region, cause)
            else:
                block_of(machine, region).blur()


def abort(machine: Machine) -> Datum:
    """A failed assertion says that the inputs cannot occur, so it is no way out for the work-items."""
    if not machine.speculations and surely_here(machine):
        machine.refuse()
    return 0
