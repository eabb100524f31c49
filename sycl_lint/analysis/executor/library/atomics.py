"""Atomic operations. An atomic object is the address that it refers to."""

from functools import partial

from sycl_lint.analysis.executor import accesses, arithmetic, calls, memory
from sycl_lint.analysis.executor.branches import fork
from sycl_lint.analysis.executor.layout import size_of
from sycl_lint.analysis.executor.library.accessors import address_in
from sycl_lint.analysis.executor.library.invocation import Invocation, models
from sycl_lint.analysis.executor.machine import Machine
from sycl_lint.analysis.executor.numbers import Number, Scalar, any_poison, as_number, mix, token_of
from sycl_lint.analysis.executor.objects import Allocation, Alternative, Cell, Datum, numbers_in
from sycl_lint.ir.types import DIFFERENCE, VOID, PointerType, RecordType, ReferenceType, Type, class_name
from sycl_lint.ir.variables import Origin
from sycl_lint.semantics.device_library import OPERATIONS
from sycl_lint.semantics.groups import Group, group_meaning

_OPERATORS = {
    **{"add": "+", "sub": "-", "min": "min", "max": "max", "and": "&", "or": "|", "xor": "^"},
    **{"++": "+", "--": "-", "+=": "+", "-=": "-", "&=": "&", "|=": "|", "^=": "^"},
}


@models(Group.MAKE_ATOMIC)
def _make_atomic(invocation: Invocation) -> Datum:
    return invocation.given[0] if invocation.callee.owner == "atomic_ref" else address_in(invocation.operand(0))


def _target(invocation: Invocation) -> Datum:
    """The `atomic` of a migration library holds its value itself."""
    holds_value = invocation.callee.owner == "atomic" and not invocation.callee.is_sycl
    return invocation.given[0] if holds_value else invocation.operand(0)


def _held_type(invocation: Invocation) -> Type:
    atomic = invocation.type(0)
    if isinstance(atomic, PointerType):
        return atomic.target
    held = atomic.arguments[0] if isinstance(atomic, RecordType) and atomic.arguments else None
    return held if isinstance(held, Type) else VOID


@models(Group.ATOMIC_LOAD)
def _load(invocation: Invocation) -> Datum:
    size = size_of(_held_type(invocation))
    return _apply(invocation.machine, _target(invocation), size, "", 0, invocation.origin)


@models(Group.ATOMIC_STORE, Group.ATOMIC_EXCHANGE, Group.ATOMIC_FETCH, Group.ATOMIC_OPERATOR)
@models(Group.ATOMIC_COMPARE_EXCHANGE)
def _update(invocation: Invocation) -> Datum:
    machine, meaning = invocation.machine, group_meaning(invocation.callee)
    suffix = invocation.callee.name.removeprefix("operator").rpartition("_")[2]
    is_swap = meaning is Group.ATOMIC_COMPARE_EXCHANGE
    name = "=" if meaning in (Group.ATOMIC_STORE, Group.ATOMIC_EXCHANGE) else _OPERATORS.get(suffix, "?")
    operand = 1 if suffix in ("++", "--") else invocation.number(2 if is_swap else 1)
    if name == "-":
        name, operand = "+", arithmetic.unary("-", operand, DIFFERENCE)
    old = _apply(machine, _target(invocation), size_of(_held_type(invocation)), name, operand, invocation.origin)
    if is_swap and type(invocation.declared[1]) is ReferenceType:
        memory.store(machine, invocation.given[1], old, invocation.type(1), invocation.origin)
    return old


@models(Group.COMBINE)
def _combine(invocation: Invocation) -> Datum:
    """It is an atomic update of a result that nothing in the kernel can read."""
    machine, reducer = invocation.machine, invocation.type(0)
    operation = reducer.arguments[1] if isinstance(reducer, RecordType) else None
    name = OPERATIONS.get(class_name(operation), "?") if isinstance(operation, Type) else "?"
    result = Allocation("", None, VOID, None, is_local=False, is_initialised=True, token=token_of("reduction"))
    result = machine.statics.setdefault((Group.COMBINE, reducer), result)
    for part in numbers_in(1 if invocation.callee.name == "operator++" else invocation.operand(1)):
        accesses.store(machine, result, 0, 1, as_number(part), invocation.origin, atomic=name)
    return invocation.given[0]


def _apply(machine: Machine, address: Datum, size: int, name: str, operand: Scalar, origin: Origin) -> Datum:
    """Gives what was there, which depends on who came first. With no operator it only reads."""
    machine.tally.atomic_reads += 1
    if isinstance(address, Alternative):
        first, second = (partial(_apply, machine, each, size, name, operand, origin) for each in address[1:3])
        return fork(machine, address.test, origin, first, second) or machine.noise()
    (region, offset), value, old = memory.as_pointer(machine, address), as_number(operand), machine.noise()
    if isinstance(region, Cell):
        calls.lend(machine, address)
        return old
    if not name or (name != "=" and (region.is_local or not region.is_initialised)):
        held = accesses.load(machine, region, offset, size, origin, atomic=name or "read")
        seed = old.bits if name else next(machine.serials)
        old = Number(mix(seed, held.bits), True, held.poison, None if name else held.flow)
        value = Number(value.bits, True, any_poison(value.poison, old.poison), value.flow)
    if name:
        accesses.store(machine, region, offset, size, value, origin, atomic=name)
    return old
