"""Builds what a kernel is given, from what the host analysis knows and what a run of the host's slice gave."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

from sycl_lint.analysis.host import values
from sycl_lint.analysis.host.values import UNKNOWN, LocalMemory, Record, Sequence, Value
from sycl_lint.analysis.inputs.sampling import HostMachine
from sycl_lint.analysis.kernel import memory
from sycl_lint.analysis.kernel.layout import held_as, leaves, placed, size_of
from sycl_lint.analysis.kernel.numbers import Hint, Number, Scalar, token_of
from sycl_lint.analysis.kernel.objects import NUMBERS, Allocation, Bundle, Closure, Datum, Pointer, View
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import SIZE, ArrayType, FloatType, Home, IntegerType, RecordType, Type, without_reference
from sycl_lint.ir.variables import Variable
from sycl_lint.ir.walk import captured_by
from sycl_lint.semantics.device_library import accessed_by, can_be_size, components_of, is_local_memory

_LONGEST_ARRAY = 16


class ArgumentBuilder:
    def __init__(self, machine: HostMachine, trusts_sizes: bool, uses_samples: bool) -> None:
        """`trusts_sizes`: a local size that was worked out from samples is one that the program can have."""
        self._machine, self._trusts_sizes, self._uses_samples = machine, trusts_sizes, uses_samples
        self._allocations: dict[Allocation, View] = {}

    def callable(self, kernel: Function, sampled: Datum | None, known: Value) -> Datum | None:
        if kernel.is_lambda:
            return self._closure(captured_by(kernel), sampled, known, ())
        return self.build(kernel.record, sampled, known, ("",)) if kernel.record else None

    def build(self, declared: Type, sampled: Datum | None, known: Value, path: tuple[str, ...]) -> Datum:
        """`path` has the names that lead to it."""
        if isinstance(declared, RecordType) and declared.is_closure:
            variables = [*sampled.captured] if isinstance(sampled, Closure) else [*_fields(known)]
            return self._closure(variables, sampled, known, path)
        if accessed_by(declared):
            return self._accessor(declared, sampled, known, path)
        if leaves(declared) is None:
            return self._scalar(held_as(declared), sampled, known, path)
        given = sampled.parts if isinstance(sampled, Bundle) else {}
        parts = {leaf.offset: (leaf.size, self._token((*path, str(leaf.offset)))) for leaf in placed(declared, 0)}
        parts.update(given)
        for name, offset, held, value in _members(declared, known):
            inner = _part(given, offset, held)
            built = self.build(held, inner, value, (*path, name))
            found = built.parts if isinstance(built, Bundle) else {0: (size_of(held), built)}
            parts.update((offset + at, part) for at, part in found.items())
        return Bundle(parts)

    def _closure(self, variables: list[Variable], sampled: Datum | None, known: Value, path: tuple[str, ...]) -> Datum:
        captured: dict[Variable, Datum] = {}
        fields = _fields(known)
        by_name = {variable.name: value for variable, value in fields.items()}
        for variable in (each for each in variables if each is not values.THIS):
            held = without_reference(variable.type)
            address = sampled.address_of(variable) if isinstance(sampled, Closure) else None
            copy = None if address is None else memory.load(self._machine, address, held, None)
            value = fields.get(variable) or by_name.get(variable.name, UNKNOWN)
            built = self.build(held, copy, value, (*path, variable.name))
            captured[variable] = Pointer(memory.new_cell(self._machine, built, held))
        return Closure(captured, None)

    def _scalar(self, declared: Type, sampled: Datum | None, known: Value, path: tuple[str, ...]) -> Datum:
        if isinstance(known.data, int | Function) and not known.doubts:
            return known.data
        if type(known.data) is values.Real and isinstance(declared, FloatType):
            return known.data.number
        if self._uses_samples and isinstance(declared, IntegerType) and can_be_size(declared):
            if sampled is None:
                return self._machine.sample(path, declared, known)
            if isinstance(sampled, int) and _allows(known, sampled):
                return sampled
        return self._token(path)

    def _token(self, path: tuple[str, ...]) -> Datum:
        return Number(token_of(".".join(path)), True, hint=Hint.FLAG)

    def _accessor(self, declared: Type, sampled: Datum | None, known: Value, path: tuple[str, ...]) -> Datum:
        made = sampled.start.region if isinstance(sampled, View) and isinstance(sampled.start, Pointer) else None
        element, dimensions = accessed_by(declared) or (declared, 0)
        if isinstance(made, Allocation) and made in self._allocations:
            return self._allocations[made]
        if not is_local_memory(declared):
            if not isinstance(made, Allocation):
                return self._token(path)
            blank = Allocation(path[-1], made.origin, element, None, is_local=False, is_from_host=True)
            return self._allocations.setdefault(made, View(Pointer(blank), element, (self._machine.noise(),)))
        if isinstance(element, ArrayType) and element.length is None:  # `work_group_memory<T[]>`
            element, dimensions = element.element, 1
        block = known.data if type(known.data) is LocalMemory else None
        extents: list[Scalar] = []
        is_sure = True
        for axis in range(dimensions):
            stated = block.extents[axis] if block and len(block.extents) == dimensions else UNKNOWN
            worked_out = sampled.extents[axis] if isinstance(sampled, View) and axis < len(sampled.extents) else None
            extent = self._scalar(SIZE, worked_out if isinstance(worked_out, int) else None, stated, (*path, str(axis)))
            is_sure &= type(stated.data) is int or (self._trusts_sizes and isinstance(worked_out, int))
            extents.append(extent if isinstance(extent, NUMBERS) else self._machine.noise())
        numbers = [each for each in extents if isinstance(each, int)]
        size = prod(numbers) * element.bytes if is_sure and element.bytes and len(numbers) == dimensions else None
        origin = made.origin if isinstance(made, Allocation) else block.origin if block else None
        view = View(
            Pointer(Allocation(path[-1], origin, element, size, extents=tuple(numbers), is_from_host=True)),
            element,
            (*extents,),
        )
        return self._allocations.setdefault(made, view) if isinstance(made, Allocation) else view


def _allows(known: Value, number: int) -> bool:
    if type(known.data) is values.Interval:
        return known.data.low <= number <= known.data.high
    return not known.numbers or number in known.numbers


def _fields(known: Value) -> dict[Variable, Value]:
    return known.data.fields if type(known.data) is Record else {}


def _members(declared: Type, known: Value) -> Iterator[tuple[str, int, Type, Value]]:
    """Each with its name and offset."""
    components = components_of(declared) if isinstance(declared, RecordType) else None
    element, length = (
        (declared.element, declared.length) if isinstance(declared, ArrayType) else components or (None, 0)
    )
    if element is not None:
        items = known.data.items if type(known.data) is Sequence else ()
        for index in range(min(length or 0, _LONGEST_ARRAY)):
            yield str(index), index * size_of(element), element, items[index] if index < len(items) else UNKNOWN
    elif isinstance(declared, RecordType):
        for base in (each for each in declared.bases if each.home is not Home.BUILTIN):
            yield from _members(base, known)
        by_name = {variable.name: value for variable, value in _fields(known).items()}
        for field in (each for each in declared.fields if not each.is_overlaid):
            yield field.name, field.offset, field.type, by_name.get(field.name, UNKNOWN)


def _part(whole: dict[int, tuple[int, Datum]], offset: int, declared: Type) -> Datum | None:
    if leaves(declared) is None:
        return whole[offset][1] if offset in whole else None
    return Bundle({at - offset: part for at, part in whole.items() if offset <= at < offset + size_of(declared)})
