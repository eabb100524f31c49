"""Accessors, `multi_ptr`, and the ways to get local memory."""

from functools import reduce

from sycl_lint.analysis.executor import arithmetic, memory, merging
from sycl_lint.analysis.executor.layout import size_of
from sycl_lint.analysis.executor.library.invocation import Invocation, models
from sycl_lint.analysis.executor.machine import Machine
from sycl_lint.analysis.executor.numbers import Number, Scalar, mixture, token_of
from sycl_lint.analysis.executor.objects import NUMBERS, Allocation, Bundle, Datum, Pointer, View, bundle_of, numbers_in
from sycl_lint.analysis.executor.synchronising import synchronise
from sycl_lint.ir.types import SIZE, UNKNOWN_TYPE, PointerType, RecordType, Type, class_name
from sycl_lint.semantics.device_library import Library

SCRATCH = "the scratch memory"


def address_in(value: Datum) -> Datum:
    return value.start if isinstance(value, View) else value


def _count(extents: tuple[Scalar, ...]) -> Scalar:
    return reduce(lambda one, other: arithmetic.binary("*", one, other, SIZE), extents) if extents else 1


@models(Library.SUBSCRIPT)
def _subscript(invocation: Invocation) -> Datum:
    machine, view, index = invocation.machine, invocation.operand(0), invocation.operand(1)
    indices = [merging.as_scalar(machine, each) for each in (index.values if isinstance(index, Bundle) else [index])]
    if not isinstance(view, View):  # it was loaded from data
        start = merging.as_scalar(machine, view)
        is_last = class_name(invocation.node.type) != "subscript" and len(indices) == 1
        return (
            memory.moved(machine, start, indices[0], size_of(invocation.result_type))
            if is_last
            else mixture(0, [start, *indices])
        )
    for each in indices:
        view = _row(machine, view, each)
    return view if view.extents and not isinstance(invocation.node.type, PointerType) else view.start


def _row(machine: Machine, view: View, index: Scalar) -> View:
    rest = view.extents[1:]
    count = arithmetic.binary("*", index, _count(rest), SIZE) if rest else index
    return View(memory.moved(machine, view.start, count, size_of(view.element)), view.element, rest)


@models(Library.FIRST_ELEMENT, Library.AS_POINTER)
def _pointer(invocation: Invocation) -> Datum:
    """A ranged accessor's pointer is to the start of its buffer, though its iterators are not."""
    view = invocation.operand(0) if invocation.given else 0
    is_ranged = isinstance(view, View) and view.range and invocation.callee.name.startswith("get_")
    start = address_in(view)
    return Pointer(start.region) if is_ranged and isinstance(start, Pointer) else start


@models(Library.ASSIGN_ONLY_ELEMENT)
def _assign(invocation: Invocation) -> Datum:
    address = address_in(invocation.operand(0))
    memory.store(invocation.machine, address, invocation.operand(1), invocation.type(1), invocation.origin)
    return invocation.given[0]


@models(Library.ELEMENT_COUNT, Library.EXTENTS)
def _extents(invocation: Invocation) -> Datum | None:
    view = invocation.operand(0)
    if not isinstance(view, View):
        return None
    is_range, extents = class_name(invocation.result_type) == "range", view.range or view.extents
    return bundle_of([*extents] or [1], SIZE.bytes) if is_range else _count(extents)


@models(Library.MAKE_ACCESSOR)
def _make_accessor(invocation: Invocation) -> Datum:
    """In a kernel this only converts one."""
    first = invocation.operand(0) if invocation.given else 0
    return first if isinstance(first, (View, *NUMBERS)) else invocation.machine.noise()


@models(Library.STATIC_OBJECT)
def _static_object(invocation: Invocation) -> Datum:
    return invocation.given[0]


@models(Library.STATIC_ELEMENT)
def _static_element(invocation: Invocation) -> Datum:
    """Of an array, or behind a pointer."""
    machine, start, whole = invocation.machine, invocation.given[0], invocation.type(0)
    if isinstance(whole, RecordType) and isinstance(pointer := whole.arguments[0], PointerType):
        start = memory.load(machine, start, pointer, invocation.origin)
    return memory.moved(machine, start, invocation.number(1), size_of(invocation.result_type))


@models(Library.READ_IMAGE)
def _read_image(invocation: Invocation) -> Datum | None:
    """It clamps its coordinates, so there is no address to check."""
    if not invocation.callee.owner.endswith("accessor"):  # a pipe has a `read` too
        return None
    return memory.filled(invocation.result_type, mixture(token_of("image"), numbers_in(invocation.operand(1))))


@models(Library.ASSIGN_STATIC_OBJECT)
def _assign_static_object(invocation: Invocation) -> Datum:
    memory.store(invocation.machine, invocation.given[0], invocation.operand(1), invocation.type(1), invocation.origin)
    return invocation.given[0]


@models(Library.GROUP_LOCAL_MEMORY)
def _group_local_memory(invocation: Invocation) -> Datum:
    """Each call in the inlined code has its own. The form that initialises ends in a barrier."""
    machine, first = invocation.machine, next(iter(invocation.callee.template_arguments), None)
    held = first if isinstance(first, Type) else UNKNOWN_TYPE
    key, is_initialised = (invocation.node, machine.frame.calls), invocation.callee.name == "group_local_memory"
    if key not in machine.statics:
        machine.statics[key] = Pointer(Allocation("", invocation.origin, held, held.bytes, True, is_initialised))
    if is_initialised:
        synchronise(machine)
    address: Pointer = machine.statics[key]
    return address


@models(Library.SCRATCH_MEMORY)
def _scratch_memory(invocation: Invocation) -> Datum:
    blank = Pointer(Allocation("", invocation.origin, UNKNOWN_TYPE, None))
    address: Pointer = invocation.machine.statics.setdefault(SCRATCH, blank)
    return address


@models(Library.SPECIALIZATION_CONSTANT)
def _specialization_constant(invocation: Invocation) -> Datum:
    name = invocation.callee.printed_arguments
    given = invocation.machine.call.specialization_constants.get(name)
    return memory.filled(invocation.result_type, Number(token_of(name), True)) if given is None else given
