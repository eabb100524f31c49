"""`std::pair`, `std::tuple` and `std::optional`, which is a value and a flag."""

from functools import partial

from sycl_lint.analysis.executor import memory
from sycl_lint.analysis.executor.branches import fork
from sycl_lint.analysis.executor.library.invocation import Invocation, models
from sycl_lint.analysis.executor.library.operations import assign, read, write
from sycl_lint.analysis.executor.library.stretches import Place, elements_in, place_of, temporary
from sycl_lint.analysis.executor.objects import Datum
from sycl_lint.ir.types import BOOL, ReferenceType, class_name
from sycl_lint.semantics.device_library import Library
from sycl_lint.semantics.standard import is_standard, is_tuple, members_of


def _members(invocation: Invocation, whole: Place) -> list[Place]:
    found = members_of(whole.type) or []
    return [Place(memory.moved(invocation.machine, whole.address, offset), held) for offset, held in found]


def _objects(invocation: Invocation, whole: Place) -> list[Place]:
    """Its members, or what they refer to."""
    return [
        Place(read(invocation, each), each.type.target) if type(each.type) is ReferenceType else each
        for each in _members(invocation, whole)
    ]


def _blank(invocation: Invocation) -> Place:
    return temporary(invocation.machine, memory.zero(invocation.result_type), invocation.result_type)


@models(Library.MAKE_TUPLE)
def _make_tuple(invocation: Invocation) -> Datum | None:
    built, given = _blank(invocation), [place_of(invocation, at) for at in range(len(invocation.given))]
    members = _members(invocation, built)
    if len(given) == 1 and is_tuple(given[0].type) and not (len(members) == 1 and is_tuple(members[0].type)):
        given = _objects(invocation, given[0])
    if given and len(given) != len(members):
        return None
    for member, source in zip(members, given, strict=False):
        is_reference = type(member.type) is ReferenceType
        write(invocation, member, source.address if is_reference else read(invocation, source, member.type))
    return read(invocation, built)


@models(Library.ASSIGN_TUPLE)
def _assign_tuple(invocation: Invocation) -> Datum | None:
    members, given = (_objects(invocation, place_of(invocation, at)) for at in range(2))
    if len(members) != len(given):
        return None
    for member, source in zip(members, given, strict=True):
        if "ignore" not in class_name(member.type):
            assign(invocation, member, source)
    return invocation.given[0]


@models(Library.GET)
def _get(invocation: Invocation) -> Datum | None:
    whole, wanted = place_of(invocation, 0), next(iter(invocation.callee.template_arguments), None)
    if is_tuple(whole.type):
        parts = enumerate(_objects(invocation, whole))
        return next((each.address for index, each in parts if wanted in (index, each.type)), None)
    elements = elements_in(invocation.machine, whole)
    return elements.first.after(invocation.machine, wanted).address if elements and isinstance(wanted, int) else None


def _set_optional(invocation: Invocation, optional: Place, given: list[Place]) -> bool:
    """False, with nothing changed, where a constructor of the value would have to run."""
    given = [each for each in given if class_name(each.type) not in ("nullopt_t", "in_place_t")]
    members = _members(invocation, optional)
    if len(given) > 1 or not members:
        return False
    value, flag = members
    if given and is_standard(given[0].type, "optional") and given[0].type is not value.type:
        for member, source in zip(members, _members(invocation, given[0]), strict=True):
            assign(invocation, member, source)
        return True
    for source in given:
        assign(invocation, value, source)
    write(invocation, flag, int(bool(given) or invocation.callee.name in ("emplace", "make_optional")))
    return True


@models(Library.MAKE_OPTIONAL)
def _make_optional(invocation: Invocation) -> Datum | None:
    built, given = _blank(invocation), [place_of(invocation, at) for at in range(len(invocation.given))]
    return read(invocation, built) if _set_optional(invocation, built, given) else None


@models(Library.SET_OPTIONAL)
def _set(invocation: Invocation) -> Datum | None:
    optional, *given = (place_of(invocation, at) for at in range(len(invocation.given)))
    return optional.address if _set_optional(invocation, optional, given) else None


@models(Library.HAS_VALUE)
def _has_value(invocation: Invocation) -> Datum | None:
    members = _members(invocation, place_of(invocation, 0))
    return read(invocation, members[1], BOOL) if members else None


@models(Library.VALUE_OR)
def _value_or(invocation: Invocation) -> Datum | None:
    members = _members(invocation, place_of(invocation, 0))
    if not members:
        return None
    own, other = (partial(read, invocation, each, members[0].type) for each in (members[0], place_of(invocation, 1)))
    return fork(invocation.machine, read(invocation, members[1]), invocation.origin, own, other)
