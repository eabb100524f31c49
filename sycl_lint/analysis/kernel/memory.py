"""Loads and stores of any type, through any address."""

from __future__ import annotations

from functools import partial

import numpy as np

from sycl_lint.analysis.kernel import arithmetic, handovers, local_memory, merging
from sycl_lint.analysis.kernel.layout import held_as, leaves, placed, size_of
from sycl_lint.analysis.kernel.machine import Machine
from sycl_lint.analysis.kernel.numbers import (
    Cut,
    Number,
    Scalar,
    as_number,
    lasting,
    mix,
    mixture,
    spread_over,
    wrapped,
)
from sycl_lint.analysis.kernel.objects import NUMBERS, Allocation, Alternative, Bundle, Cell, Datum, Pointer
from sycl_lint.analysis.kernel.speculation import fork
from sycl_lint.ir.types import DIFFERENCE, FloatType, Type
from sycl_lint.ir.variables import Origin

_MOST_PRIVATE_INDICES = 16
"""Of the different elements that work-items use at once."""


def moved(machine: Machine, address: Datum, count: Scalar, size: int = 1) -> Datum:
    if isinstance(count, int):
        if not count:
            return address
        distance: Scalar = wrapped(count * size)
    else:
        distance = count if size == 1 else arithmetic.binary("*", count, size, DIFFERENCE)
    if isinstance(address, Pointer):
        return Pointer(address.region, arithmetic.binary("+", address.offset, distance, DIFFERENCE))
    if isinstance(address, Alternative):
        first, second = (moved(machine, each, distance) for each in (address.if_true, address.if_false))
        return Alternative(address.test, first, second, address.depth)
    base, step = as_number(merging.as_scalar(machine, address)), as_number(distance)
    result = arithmetic.binary("+", base.with_bits(base.bits), step, DIFFERENCE)
    if isinstance(result, Number):
        result.hint = step.hint if isinstance(step.hint, Cut) else base.hint
    return result


def new_cell(machine: Machine, value: Datum | None, declared: Type) -> Cell:
    cell = Cell(machine.steps, machine.active)
    if isinstance(value, Bundle):
        machine.steps += len(value.parts) // 8
        for offset, (size, part) in value.parts.items():
            cell.slots[offset], cell.sizes[offset] = part, size
    elif value is not None:
        cell.slots[0], cell.sizes[0] = value, size_of(declared)
    return cell


def filled(declared: Type, token: Number) -> Datum:
    """An object whose every part is an unknown function of a token."""
    parts = leaves(declared)
    if parts is None:
        return token
    return Bundle({leaf.offset: (leaf.size, token.with_bits(mix(token.bits, leaf.offset))) for leaf in parts})


def zero(declared: Type) -> Datum:
    parts = [(leaf, 0.0 if type(leaf.type) is FloatType else 0) for leaf in placed(declared, 0)]
    return parts[0][1] if leaves(declared) is None else Bundle({leaf.offset: (leaf.size, v) for leaf, v in parts})


def load(machine: Machine, address: Datum, declared: Type, origin: Origin) -> Datum:
    if isinstance(address, Alternative):
        first, second = (partial(load, machine, each, declared, origin) for each in address[1:3])
        value = fork(machine, address.test, origin, first, second)
        return machine.noise() if value is None else value
    parts = leaves(declared)
    if parts is None:
        return _load_scalar(machine, address, held_as(declared), size_of(declared), origin)
    machine.steps += len(parts)
    found = (
        _load_scalar(machine, moved(machine, address, leaf.offset), leaf.type, leaf.size, origin) for leaf in parts
    )
    return Bundle({leaf.offset: (leaf.size, value) for leaf, value in zip(parts, found, strict=True)})


def _load_scalar(machine: Machine, address: Datum, declared: Type, size: int, origin: Origin) -> Datum:
    if not isinstance(address, Pointer):
        machine.global_loads += 1
        place = as_number(merging.as_scalar(machine, address))
        if machine.watches_lanes:
            handovers.note_walk(machine, place, origin)
        return machine.input(place.with_bits(mix(place.bits, size)), declared)
    if isinstance(address.region, Allocation):
        value: Datum = local_memory.load(machine, address.region, address.offset, size, origin)
    else:
        value = _load_private(machine, address.region, address.offset, declared, size)
    if type(declared) is FloatType:
        return value.with_bits(value.bits) if isinstance(value, Number) else _as_real(value)
    return as_number(value) if isinstance(value, float) else value


def _as_real(value: Datum) -> Datum:
    """The bits of an integer say nothing here of the float that they are."""
    return Number(wrapped(value), True) if isinstance(value, int) else value


def _load_private(machine: Machine, cell: Cell, offset: Scalar, declared: Type, size: int) -> Datum:
    if isinstance(offset, int):
        value = cell.slots.get(offset)
        if value is not None and (cell.sizes[offset] == size or not isinstance(value, NUMBERS)):
            return value
        overlapping = [each for at, each in cell.slots.items() if offset - cell.sizes[at] < at < offset + size]
        if not overlapping:
            return machine.input(machine.noise(), declared)
        return mixture(offset, (each for each in overlapping if isinstance(each, NUMBERS)))
    index = as_number(offset)
    choices = _choices(machine, index)
    if choices is None:
        if any(not isinstance(each, NUMBERS) for each in cell.slots.values()):
            merging.lose(machine, Bundle({at: (0, each) for at, each in cell.slots.items()}))
        return mixture(machine.noise().bits, [index])
    value = _load_private(machine, cell, choices[0], declared, size)
    for each in choices[1:]:
        value = merging.select(machine, index.bits == each, _load_private(machine, cell, each, declared, size), value)
    return value


def _choices(machine: Machine, index: Number) -> list[int] | None:
    active = machine.here.indices
    if index.unknown is True or (index.unknown is not False and index.unknown[active].any()):
        return None
    found: list[int] = np.unique(spread_over(index.bits, machine.size)[active]).tolist()
    machine.steps += min(len(found), _MOST_PRIVATE_INDICES)
    return found if len(found) <= _MOST_PRIVATE_INDICES else None


def store(machine: Machine, address: Datum, value: Datum, declared: Type, origin: Origin) -> None:
    if not machine.active:
        return
    if isinstance(address, Alternative):
        first, second = (partial(store, machine, each, value, declared, origin) for each in address[1:3])
        fork(machine, address.test, origin, first, second)
        return
    if isinstance(value, NUMBERS) and leaves(declared) is not None:
        value = filled(declared, as_number(value))
    if not isinstance(value, Bundle):
        _store_scalar(machine, address, value, size_of(declared), origin)
        return
    machine.steps += len(value.parts)
    is_result = not isinstance(address, Pointer)
    is_flawed = all(isinstance(part, Number) and part.flaws is not None for part in value.values)
    for offset, (size, part) in value.parts.items():
        if is_result and not is_flawed and isinstance(part, Number):  # a part that nobody sets may be padding
            part = Number(part.bits, part.unknown, lasting(part.flaws), part.sources)
        _store_scalar(machine, moved(machine, address, offset), part, size, origin)


def _store_scalar(machine: Machine, address: Datum, value: Datum, size: int, origin: Origin) -> None:
    if isinstance(address, Pointer) and isinstance(address.region, Cell):
        _store_private(machine, address.region, address.offset, value, size)
        return
    number = as_number(merging.as_scalar(machine, value))
    if isinstance(address, Pointer) and isinstance(address.region, Allocation):
        local_memory.store(machine, address.region, address.offset, size, number, origin)
        if not address.region.is_local:
            handovers.note_result(machine, as_number(address.offset), number, origin)
    else:
        handovers.note_result(machine, as_number(merging.as_scalar(machine, address)), number, origin)


def _store_private(machine: Machine, cell: Cell, offset: Scalar, value: Datum, size: int) -> None:
    if isinstance(offset, int):
        assign(machine, cell, offset, value, size)
        return
    index = as_number(offset)
    choices = _choices(machine, index)
    if choices is None:
        merging.forget(machine, cell, mixture(machine.noise().bits, [merging.as_scalar(machine, value)]))
        return
    for each in choices:
        old = cell.slots.get(each)
        is_whole = len(choices) == 1 or (old is None and not isinstance(value, NUMBERS))
        kept = machine.noise() if old is None else old
        assign(
            machine, cell, each, value if is_whole else merging.select(machine, index.bits == each, value, kept), size
        )


def assign(machine: Machine, cell: Cell, offset: int, value: Datum, size: int) -> None:
    """The active work-items store a scalar in a private object."""
    old, active = cell.slots.get(offset), machine.here
    if cell.sizes.get(offset) != size:
        for at in [at for at, width in cell.sizes.items() if offset - width < at < offset + size]:
            del cell.slots[at], cell.sizes[at]
            old = machine.noise()
        if old is None and not cell.slots:
            cell.owners = active
        cell.sizes[offset] = size
    machine.journal.append((cell, offset, old))
    if active is not cell.owners:
        if old is not None and active is not machine.everyone:
            value = merging.select(machine, active.mask, value, old)
        if cell.owners and cell.owners is not machine.everyone and (active.mask > cell.owners.mask).any():
            cell.owners = None
    cell.slots[offset] = value
