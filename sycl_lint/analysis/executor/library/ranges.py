"""The elements of whatever a range-based loop can go over."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

from sycl_lint.analysis.executor import arithmetic, calls, memory, merging
from sycl_lint.analysis.executor.layout import held_as
from sycl_lint.analysis.executor.library.stretches import Place, Stretch, distance, elements_in, temporary
from sycl_lint.analysis.executor.library.vectors import cast
from sycl_lint.analysis.executor.machine import Machine, Stop, evaluate
from sycl_lint.analysis.executor.objects import Datum
from sycl_lint.analysis.gaps import GapKind
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import (
    BOOL,
    SIZE,
    Home,
    PointerType,
    RecordType,
    ReferenceType,
    Type,
    class_name,
    without_reference,
)

Elements = Iterator[tuple[Datum, Callable[[], Datum]]]
"""Without end: whether there is one more element, and a function that gives the value of the loop's variable."""


def elements_of(machine: Machine, loop: nodes.ForEach) -> Elements:
    container = Place(evaluate(loop.items, machine), loop.items_type)
    if whole := elements_in(machine, container):
        return _in_a_row(machine, loop, whole)
    first, last = (_call(machine, loop, container, name) for name in ("begin", "end"))
    if not isinstance(pointer := held_as(first.type), PointerType):
        return _iterated(machine, loop, first, last)
    start = Place(_value(machine, loop, first, first.type), pointer.target)
    return _in_a_row(machine, loop, Stretch(start, distance(machine, start, _value(machine, loop, last, last.type))))


def _in_a_row(machine: Machine, loop: nodes.ForEach, whole: Stretch) -> Elements:
    for index in count():
        element = whole.first.after(machine, index)
        yield (
            arithmetic.binary("<", index, whole.length, SIZE),
            partial(_value, machine, loop, element, loop.variable.type),
        )


def _iterated(machine: Machine, loop: nodes.ForEach, iterator: Place, end: Place) -> Elements:
    def element() -> Datum:
        return _value(machine, loop, _call(machine, loop, iterator, "operator*"), loop.variable.type)

    name = "operator!=" if _method(iterator.type, "operator!=", 1) else "operator=="
    while True:
        test = merging.as_scalar(machine, _value(machine, loop, _call(machine, loop, iterator, name, end), BOOL))
        yield test if name == "operator!=" else arithmetic.unary("!", test, BOOL), element
        _call(machine, loop, iterator, "operator++")


def _value(machine: Machine, loop: nodes.ForEach, place: Place, wanted: Type) -> Datum:
    """For a variable or a parameter of some type."""
    held = without_reference(wanted)
    if type(wanted) is ReferenceType and (held is place.type or not wanted.is_to_const):
        return place.address
    value = cast(machine, memory.load(machine, place.address, place.type, loop.origin), place.type, held)
    return calls.bound(machine, value, wanted)


def _call(machine: Machine, loop: nodes.ForEach, receiver: Place, name: str, *given: Place) -> Place:
    """libclang hides the calls that a loop makes, so they are looked up by name."""
    found = _method(receiver.type, name, len(given))
    if found is None:
        message = f"a range-based loop over '{class_name(loop.items_type)}' is not followed"
        machine.gap(GapKind.UNSUPPORTED, loop.origin, message, "write it with an index", is_fatal=True)
        raise Stop
    method, offset = found
    arguments = [_value(machine, loop, place, each.type) for place, each in zip(given, method.parameters, strict=True)]
    node = nodes.Call(method, loop.items, [], method.result, loop.origin, [])
    value = calls.enter(machine, method, memory.moved(machine, receiver.address, offset), arguments, node)
    result = method.result
    return Place(value, result.target) if type(result) is ReferenceType else temporary(machine, value, result)


def _method(record: Type, name: str, parameters: int) -> tuple[Function, int] | None:
    """With the offset of its class."""
    if not isinstance(record, RecordType) or record.home is Home.BUILTIN:
        return None
    for method in record.methods:
        if method.name == name and len(method.parameters) == parameters and method.summary.has_body:
            return method, 0
    for base, offset in zip(record.bases, record.base_offsets, strict=True):
        if found := _method(base, name, parameters):
            return found[0], offset + found[1]
    return None
