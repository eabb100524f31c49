"""Atomic operations. An atomic object is the address that it refers to."""

from functools import partial

from sycl_lint.analysis.kernel import arithmetic, calls, handovers, local_memory, memory, merging
from sycl_lint.analysis.kernel.layout import size_of
from sycl_lint.analysis.kernel.library.accessors import address_in
from sycl_lint.analysis.kernel.library.invocation import Invocation, models
from sycl_lint.analysis.kernel.machine import Machine
from sycl_lint.analysis.kernel.numbers import Number, Scalar, all_flaws, as_number, mixture
from sycl_lint.analysis.kernel.objects import Allocation, Alternative, Datum, Pointer
from sycl_lint.analysis.kernel.speculation import fork
from sycl_lint.ir.types import DIFFERENCE, VOID, PointerType, RecordType, ReferenceType, Type
from sycl_lint.ir.variables import Origin
from sycl_lint.semantics.groups import Group, group_meaning

_OPERATORS = {
    **{"add": "+", "sub": "-", "min": "min", "max": "max", "and": "&", "or": "|", "xor": "^"},
    **{"++": "+", "--": "-", "+=": "+", "-=": "-", "&=": "&", "|=": "|", "^=": "^"},
}


@models(Group.MAKE_ATOMIC)
def _make_atomic(invocation: Invocation) -> Datum:
    return invocation.given[0] if invocation.callee.owner == "atomic_ref" else address_in(invocation.operand(0))


def _held_type(invocation: Invocation) -> Type:
    atomic = invocation.type(0)
    if isinstance(atomic, PointerType):
        return atomic.target
    held = atomic.arguments[0] if isinstance(atomic, RecordType) and atomic.arguments else None
    return held if isinstance(held, Type) else VOID


@models(Group.ATOMIC_LOAD)
def _load(invocation: Invocation) -> Datum:
    size = size_of(_held_type(invocation))
    return _apply(invocation.machine, invocation.operand(0), size, "", 0, invocation.origin)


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
    old = _apply(machine, invocation.operand(0), size_of(_held_type(invocation)), name, operand, invocation.origin)
    if is_swap and type(invocation.declared[1]) is ReferenceType:
        memory.store(machine, invocation.given[1], old, invocation.type(1), invocation.origin)
    return old


def _apply(machine: Machine, address: Datum, size: int, name: str, operand: Scalar, origin: Origin) -> Datum:
    """Gives what was there, which depends on who came first. With no operator it only reads."""
    machine.atomic_reads += 1
    if isinstance(address, Alternative):
        first, second = (partial(_apply, machine, each, size, name, operand, origin) for each in address[1:3])
        return fork(machine, address.test, origin, first, second) or machine.noise()
    value, old = as_number(operand), machine.noise()
    if isinstance(address, Pointer) and isinstance(address.region, Allocation):
        if name != "=":
            held = local_memory.load(machine, address.region, address.offset, size, origin, name or "read")
            old = mixture(old.bits if name else 0, [held])
            value = Number(value.bits, True, all_flaws(value.flaws, old.flaws), value.sources)
        if name:
            local_memory.store(machine, address.region, address.offset, size, value, origin, name)
        if name and not address.region.is_local:
            handovers.note_result(machine, as_number(address.offset), value, origin, name)
    elif isinstance(address, Pointer):
        calls.lend(machine, address)
    elif name:
        handovers.note_result(machine, as_number(merging.as_scalar(machine, address)), value, origin, name)
    else:
        old = mixture(next(machine.serials), [merging.as_scalar(machine, address)])
    return Number(old.bits, True, old.flaws)
