"""Spans, which are held as accessors are, iterators, and what every container says of its elements."""

from sycl_lint.analysis.executor import arithmetic
from sycl_lint.analysis.executor.layout import size_of
from sycl_lint.analysis.executor.library.invocation import Invocation, models
from sycl_lint.analysis.executor.library.stretches import (
    Stretch,
    between,
    elements_in,
    place_of,
    pointee,
)
from sycl_lint.analysis.executor.numbers import Scalar
from sycl_lint.analysis.executor.objects import Datum, View, numbers_in
from sycl_lint.ir.types import DIFFERENCE, SIZE, RecordType, class_name
from sycl_lint.semantics.device_library import DYNAMIC_EXTENT, Library, accessed_by, library_meaning


def _elements(invocation: Invocation) -> Stretch | None:
    return elements_in(invocation.machine, place_of(invocation, 0)) if invocation.given else None


def _as_view(stretch: Stretch) -> View:
    return View(stretch.first.address, stretch.first.type, (stretch.length,))


@models(Library.MAKE_SPAN)
def _make_span(invocation: Invocation) -> Datum | None:
    if not invocation.given:
        return View(0, invocation.result_type, (0,))
    if len(invocation.given) == 1:
        whole = _elements(invocation)
    elif first := pointee(invocation, 0):
        whole = between(invocation, 0) or Stretch(first, invocation.number(1))
    else:
        return None
    return whole and _as_view(whole)


@models(Library.PART_OF_SPAN)
def _part_of_span(invocation: Invocation) -> Datum | None:
    """Its operands may be template arguments."""
    machine, whole, name = invocation.machine, _elements(invocation), invocation.callee.name
    given: list[Scalar] = [invocation.number(at) for at in range(1, len(invocation.given))]
    written = [each.strip().rstrip("ULul") for each in invocation.callee.printed_arguments.split(",")]
    given = given or [int(each) if each.isdigit() else DYNAMIC_EXTENT for each in written]
    if whole is None:
        return None
    rest = arithmetic.binary("-", whole.length, given[0], SIZE)
    if name != "subspan":
        return _as_view(Stretch(whole.first.after(machine, 0 if name == "first" else rest), given[0]))
    is_to_the_end = len(given) < 2 or given[1] in (DYNAMIC_EXTENT, -1)
    return _as_view(Stretch(whole.first.after(machine, given[0]), rest if is_to_the_end else given[1]))


@models(Library.BEGIN, Library.END, Library.LAST_ELEMENT)
def _address(invocation: Invocation) -> Datum | None:
    machine, whole, meaning = invocation.machine, _elements(invocation), library_meaning(invocation.callee)
    if whole is None:
        return None
    if meaning is Library.BEGIN:
        return whole.first.address
    return whole.first.after(machine, whole.length).after(machine, -(meaning is Library.LAST_ELEMENT)).address


@models(Library.SIZE, Library.SIZE_IN_BYTES, Library.IS_EMPTY)
def _size(invocation: Invocation) -> Datum | None:
    whole, meaning = _elements(invocation), library_meaning(invocation.callee)
    if whole is None:
        return None
    if meaning is Library.IS_EMPTY:
        return arithmetic.binary("==", whole.length, 0, SIZE)
    return arithmetic.binary("*", whole.length, 1 if meaning is Library.SIZE else size_of(whole.first.type), SIZE)


@models(Library.MAKE_VIEW)
def _make_view(invocation: Invocation) -> Datum | None:
    """The accessor of a migration library, from a pointer and a range, or from one of SYCL's."""
    built, first = invocation.result_type, invocation.operand(0) if invocation.given else None
    if first is None or not isinstance(built, RecordType) or not (element := built.arguments[0]):
        return None
    if len(invocation.given) == 2 and class_name(invocation.type(1)) == "range" and not isinstance(element, int):
        return View(first.start if isinstance(first, View) else first, element, (*numbers_in(invocation.operand(1)),))
    return first if accessed_by(invocation.type(0)) else None


@models(Library.ADVANCE)
def _advance(invocation: Invocation) -> Datum | None:
    first, count = pointee(invocation, 0), invocation.number(1) if len(invocation.given) > 1 else 1
    count = arithmetic.unary("-", count, DIFFERENCE) if invocation.callee.name == "prev" else count
    return first and first.after(invocation.machine, count).address


@models(Library.DISTANCE)
def _distance(invocation: Invocation) -> Datum | None:
    whole = between(invocation, 0)
    is_negated = invocation.callee.name == "operator-"
    return whole and arithmetic.binary("*", whole.length, -1 if is_negated else 1, DIFFERENCE)


@models(Library.RELATE_ITERATORS)
def _relate(invocation: Invocation) -> Datum | None:
    whole, symbol = between(invocation, 0), invocation.callee.name.removeprefix("operator")
    return whole and arithmetic.binary(symbol, 0, whole.length, DIFFERENCE)
