"""Minima and maxima, tuples, smart pointers, `std::function`, and the operators of iterators and strings."""

import math
from functools import reduce

from sycl_lint.analysis.host import memory, operators
from sycl_lint.analysis.host.callables import bound, call_value
from sycl_lint.analysis.host.calls import construct_with
from sycl_lint.analysis.host.later_calls import note_allocation
from sycl_lint.analysis.host.library.containers import as_element, inside
from sycl_lint.analysis.host.library.devices import handle_from
from sycl_lint.analysis.host.library.invocation import Invocation, models
from sycl_lint.analysis.host.library.text import name_holds
from sycl_lint.analysis.host.library.versions import copied, version_equals
from sycl_lint.analysis.host.values import (
    FALSE,
    OTHER_DEVICE,
    TRUE,
    UNKNOWN,
    Choices,
    DeviceName,
    Handle,
    Pointer,
    Real,
    Record,
    Sequence,
    Value,
    callable_in,
    combine,
    mixture,
)
from sycl_lint.ir.arithmetic import COMPARISONS
from sycl_lint.ir.types import (
    DIFFERENCE,
    UNKNOWN_TYPE,
    FloatType,
    IntegerType,
    RecordType,
    ReferenceType,
    Type,
    class_name,
)
from sycl_lint.semantics import standard
from sycl_lint.semantics.runtime import DEVICE_HANDLES
from sycl_lint.semantics.standard import Standard


@models(Standard.NO_EFFECT)
def _no_effect(_: Invocation) -> Value:
    return UNKNOWN


@models(Standard.ADDRESS_OF)
def _address_of(invocation: Invocation) -> Value:
    return invocation.given[0]


@models(Standard.EXTREME)
def _extreme(invocation: Invocation) -> Value | None:
    name, result, operands = standard.algorithm_name(invocation.callee), invocation.result_type, invocation.operands
    listed = operands[0].data if operands else None
    count = 1 if type(listed) is Sequence else 2
    has_order = any(class_name(each) not in ("less", "identity") for each in invocation.types[count:])
    if not isinstance(result, IntegerType | FloatType) or has_order or (type(listed) is Sequence and listed.rest):
        return None
    values = (
        [memory.element(operands[0], at) for at in range(len(listed.items))]
        if type(listed) is Sequence
        else operands[:2]
    )
    if not values or not all(isinstance(each, IntegerType | FloatType) for each in invocation.types[: 2 * (count - 1)]):
        return None
    converted = (operators.convert(value, result) for value in values)
    return invocation.give(reduce(lambda one, other: operators.binary(name, one, other, result), converted))


@models(Standard.CLAMP)
def _clamp(invocation: Invocation) -> Value | None:
    if len(invocation.operands) != 3 or not isinstance(result := invocation.result_type, IntegerType):
        return None
    value, low, high = invocation.operands
    return invocation.give(operators.binary("min", operators.binary("max", value, low, result), high, result))


@models(Standard.ROUND)
def _round(invocation: Invocation) -> Value:
    value = operators.convert(invocation.operands[0], invocation.result_type)
    to_whole = math.ceil if invocation.callee.name.startswith("ceil") else math.floor
    return value.becomes(Real(float(to_whole(value.data.number))) if type(value.data) is Real else None)


@models(Standard.SWAP)
def _swap(invocation: Invocation) -> Value:
    for address, value in zip(invocation.given, invocation.operands[::-1], strict=True):
        memory.store(invocation.state, address, value)
    return UNKNOWN


def _tuple_of(values: list[Value], built: Type) -> Value:
    """libclang does not open the pack of a `tuple`, so only a `pair` has its members converted."""
    types = (
        built.arguments
        if isinstance(built, RecordType) and len(built.arguments) == len(values)
        else [None] * len(values)
    )
    return Value(
        Sequence(
            tuple(operators.convert(v, t) if isinstance(t, Type) else v for v, t in zip(values, types, strict=True))
        )
    )


@models(Standard.MAKE_TUPLE)
def _make_tuple(invocation: Invocation) -> Value | None:
    operands = invocation.operands
    if not operands:
        return None
    if invocation.callee.is_constructor and len(operands) == 1 and standard.is_tuple(invocation.types[0]):
        held = operands[0].data
        return _tuple_of(list(held.items), invocation.result_type) if type(held) is Sequence else None
    return _tuple_of(operands, invocation.result_type)


@models(Standard.GET)
def _get(invocation: Invocation) -> Value | None:
    index = next(iter(invocation.callee.template_arguments), None)
    is_sequence = standard.is_tuple(invocation.types[0]) or standard.as_array(invocation.types[0])
    return inside(invocation.given[0], index) if isinstance(index, int) and is_sequence else None


@models(Standard.TIE)
def _tie(invocation: Invocation) -> Value:
    """A tuple of addresses, to be assigned to at once."""
    return Value(Sequence(tuple(invocation.given)))


@models(Standard.ASSIGN)
def _assign(invocation: Invocation) -> Value | None:
    state, address, (target, source) = invocation.state, invocation.given[0], invocation.operands
    to, given = invocation.types
    is_tied = type(address.data) is Pointer and not address.data.cell.name and standard.is_tuple(to)
    if is_tied and type(target.data) is Sequence:
        for index, place in enumerate(target.data.items):
            held = place.data.cell.type if type(place.data) is Pointer and not place.data.path else UNKNOWN_TYPE
            memory.store(state, place, operators.convert(memory.element(source, index), held))
        return address
    if standard.is_standard(to, "optional") and class_name(given) != "optional":
        value: Value | None = Value(Sequence(() if class_name(given) == "nullopt_t" else (as_element(source, to),)))
    else:
        value = source if standard.is_tuple(to) else _wrapped(source, to)
    if value is None:
        return None
    memory.store(state, address, value)
    return address


def _wrapped(value: Value, wrapper: Type) -> Value | None:
    if not standard.is_standard(wrapper, "basic_string,basic_string_view"):
        return value
    is_text = isinstance(value.data, str | DeviceName) or (type(value.data) is Choices and not value.numbers)
    is_text |= type(value.data) is Sequence and value.depends_on_device
    return value if is_text else None


@models(Standard.WRAP)
def _wrap(invocation: Invocation) -> Value | None:
    built = invocation.result_type
    given = [
        v for v, held in zip(invocation.operands, invocation.types, strict=True) if class_name(held) != "allocator"
    ]
    if not given:
        return (
            Value("") if standard.is_standard(built, "basic_string") else FALSE if standard.is_wrapper(built) else None
        )
    if len(given) == 1 and standard.is_standard(built, "basic_string") and (text := copied(invocation)):
        return text
    is_iterator = not standard.is_wrapper(built)
    return _wrapped(given[0], built) if len(given) == 1 or is_iterator else None


@models(Standard.UNWRAP)
def _unwrap(invocation: Invocation) -> Value:
    if invocation.callee.name == "c_str" and type(invocation.operands[0].data) is Sequence:
        return inside(invocation.given[0], 0)
    return operators.convert(invocation.operands[0], invocation.result_type)


@models(Standard.MAKE_OWNED)
def _make_owned(invocation: Invocation) -> Value | None:
    state, built = invocation.state, standard.element_type(invocation.result_type)
    if not isinstance(built, RecordType):
        return None
    constructor = next((each for each in invocation.callee.callbacks if each.record is built), None)
    is_copy = invocation.types == [built] and (constructor is None or constructor.is_defaulted)
    if not (is_copy or constructor or built.sycl_name in DEVICE_HANDLES):
        return None
    if built.sycl_name in DEVICE_HANDLES and any(operand.data is Handle.OTHER for operand in invocation.operands):
        return OTHER_DEVICE
    address = memory.allocate(state, invocation.origin, built)
    if constructor and not is_copy:
        addresses = list(map(invocation.address_of, range(len(invocation.given))))
        construct_with(state, constructor, address, bound(state, constructor, addresses), invocation.origin)
    else:
        memory.store(
            state, address, invocation.operands[0] if is_copy else handle_from(state, invocation.operands[:2], [])
        )
    note_allocation(state, address, built)
    return address


@models(Standard.CALL_WRAPPED)
def _call_wrapped(invocation: Invocation) -> Value:
    state, addresses = invocation.state, list(map(invocation.address_of, range(1, len(invocation.given))))
    function = callable_in(invocation.operands[0])
    callee = invocation.operands[0]
    if function and function.is_lambda and not function.is_const:
        memory.escape(state, callee)
        callee = mixture((callee,))  # it changes its own captures
    result = call_value(state, callee, UNKNOWN, addresses, invocation.origin, are_addresses=True)
    gives_address = function is not None and type(function.result) is ReferenceType
    if gives_address or type(invocation.node.type) is ReferenceType:
        return mixture((result,))
    return operators.convert(result, invocation.result_type)


@models(Standard.ADVANCE)
def _advance(invocation: Invocation) -> Value | None:
    count = (*invocation.operands[1:], TRUE)[0]
    is_back = standard.algorithm_name(invocation.callee) == "prev"
    return _moved(invocation.operands[0], operators.unary("-", count, DIFFERENCE) if is_back else count)


@models(Standard.DISTANCE)
def _distance(invocation: Invocation) -> Value | None:
    return (
        operators.binary("-", invocation.operands[1], invocation.operands[0], UNKNOWN_TYPE)
        if len(invocation.operands) == 2
        else None
    )


def _moved(iterator: Value, count: Value) -> Value | None:
    target = operators.moved(iterator.data, count) if type(iterator.data) is Pointer else None
    return combine(target, iterator, count) if target else None


@models(Standard.OPERATOR)
def _operator(invocation: Invocation) -> Value | None:
    name, operands = invocation.callee.name.removeprefix("operator"), invocation.operands
    if name in ("*", "->") and len(operands) == 1:
        return operands[0]
    if name in COMPARISONS and len(operands) == 2:
        return _compare(invocation, name)
    if type(operands[0].data) is not Pointer:
        return None
    if name == "-" and len(operands) == 2 and not isinstance(invocation.types[1], IntegerType):
        return operators.binary("-", operands[0], operands[1], UNKNOWN_TYPE)
    count = TRUE if name in ("++", "--") or len(operands) < 2 else operators.convert(operands[1], DIFFERENCE)
    moved = _moved(operands[0], operators.unary("-", count, DIFFERENCE) if name.startswith("-") else count)
    if moved is None or name in ("+", "-", "[]"):
        return moved
    memory.store(invocation.state, invocation.given[0], moved)
    return invocation.given[0] if type(invocation.node.type) is ReferenceType else operands[0]


def _compare(invocation: Invocation, name: str) -> Value | None:
    left, right = invocation.operands
    if name in ("==", "!=") and (holds := name_holds(invocation, must_equal=True) or version_equals(invocation)):
        return holds if holds.truth is None else holds.becomes(int(holds.truth == (name == "==")))
    if type(left.data) is Sequence and type(right.data) is Sequence and name in ("==", "!="):
        sides = [[item.data for item in side.items] for side in (left.data, right.data) if side.rest is None]
        is_known = len(sides) == 2 and all(type(item) is int for side in sides for item in side)
        return mixture((left, right)).becomes(int((sides[0] == sides[1]) == (name == "==")) if is_known else None)
    if any(isinstance(side.data, Sequence | Record) for side in (left, right)):
        return None
    return operators.binary(name, left, right, UNKNOWN_TYPE)
