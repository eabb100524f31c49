"""The builtin classes and functions that sizes are made of, or kept in."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from functools import cached_property

from sycl_lint.analysis.limits import LONGEST_SEQUENCE
from sycl_lint.analysis.terms import paths
from sycl_lint.analysis.terms.algebra import TERMS, Value
from sycl_lint.analysis.terms.objects import Address, Cell, Held, Key, Parts, Unknown
from sycl_lint.analysis.terms.walker import Walker
from sycl_lint.ir import nodes
from sycl_lint.ir.arithmetic import COMPARISONS, REAL_FUNCTIONS
from sycl_lint.ir.types import (
    DIFFERENCE,
    SIZE,
    UNKNOWN_TYPE,
    FloatType,
    IntegerType,
    RecordType,
    ReferenceType,
    Type,
    class_name,
    without_reference,
)
from sycl_lint.ir.variables import Origin
from sycl_lint.semantics.device_library import ELEMENT_NAMES, Library, components_of, scalar_behind
from sycl_lint.semantics.runtime import Runtime
from sycl_lint.semantics.standard import Standard, is_tuple

_GRID_AXES = ("z", "y", "x")
"""Of a `dim3`, in the order of a range."""
_ENDS = ("low", "high")
SPAN_PARTS = ("start", "length")


class BuiltinCall:
    """A method's object comes first among its operands."""

    def __init__(self, walker: Walker, node: nodes.Call, given: list[Held]) -> None:
        self.walker, self.node, self.callee, self.given = walker, node, node.callee, given
        own = [ReferenceType(node.callee.record or UNKNOWN_TYPE, node.callee.is_const)] if node.receiver else []
        found: list[Type] = [*own, *(parameter.type for parameter in node.callee.parameters)]
        self.declared = (found + [UNKNOWN_TYPE] * len(given))[: len(given)]
        self.types = [without_reference(each) for each in self.declared]
        self.result = without_reference(node.type)

    @cached_property
    def operands(self) -> list[Held]:
        return [
            self.walker.load(held, declared.target) if type(declared) is ReferenceType else held
            for held, declared in zip(self.given, self.declared, strict=True)
        ]

    def give(self, held: Held) -> Held:
        """As the result, which is an address if the function returns a reference."""
        return Address(Cell(held)) if type(self.node.type) is ReferenceType else paths.typed(held, self.result)


Model = Callable[[BuiltinCall], Held | None]
"""Gives None, having changed nothing, for operands that it does not cover."""
MODELS: dict[Enum, Model] = {}


def models(*meanings: Enum) -> Callable[[Model], Model]:
    def register(model: Model) -> Model:
        MODELS.update(dict.fromkeys(meanings, model))
        return model

    return register


def converted(walker: Walker, held: Held, source: Type, to: Type, origin: Origin = None) -> Held:
    if source is to or not isinstance(to, IntegerType | FloatType):
        return held
    value = walker.number(held, to if source is UNKNOWN_TYPE else source)
    is_widened = isinstance(source, IntegerType) and isinstance(to, IntegerType) and source.bits <= to.bits
    if value is not None and not isinstance(value, int | float) and (is_widened or source is UNKNOWN_TYPE):
        return value  # an input is never chosen negative
    found = None if value is None else walker.algebra.apply("convert", (value,), to, origin)
    return paths.typed(walker.result_of("convert", held), to) if found is None else found


def advanced(walker: Walker, pointer: Held, count: Held, element: Type) -> Held:
    distance = walker.apply("*", (count, element.bytes or 1), DIFFERENCE)
    return paths.moved(walker.algebra, pointer, walker.number(distance, DIFFERENCE))


def is_tuple_part(walker: Walker, address: Held, index: int) -> bool:
    held = walker.load(address, UNKNOWN_TYPE)
    return type(held) is Parts and f"#{index}" in held.parts


def components(walker: Walker, held: Held, declared: Type) -> list[Held]:
    """Of a range, an `nd_range` or a vector. A `dim3` gives those of its range, and a number itself."""
    if class_name(declared) == "dim3":
        return [paths.typed(paths.part(walker.algebra, held, axis), SIZE) for axis in _GRID_AXES]
    if isinstance(declared, RecordType) and (found := components_of(declared)):
        element, count = found
        keys = (index * (element.bytes or 1) for index in range(min(count, LONGEST_SEQUENCE)))
        return [paths.typed(paths.part(walker.algebra, held, key), element) for key in keys]
    return [*held.parts.values()] if type(held) is Parts and declared is UNKNOWN_TYPE else [held]


def extents(walker: Walker, held: Held, declared: Type) -> tuple[Value, ...]:
    found = (walker.number(each, SIZE) for each in components(walker, held, declared))
    return tuple(Unknown().as_input(SIZE) if each is None else each for each in found)


def as_range(items: Sequence[Held], size: int = SIZE.bytes) -> Parts:
    return Parts({index * size: item for index, item in enumerate(items)}, Unknown())


def product(walker: Walker, factors: Sequence[Held]) -> Held:
    whole: Held = 1
    for factor in factors:
        whole = walker.apply("*", (whole, factor), SIZE)
    return whole


def assembled(walker: Walker, built: Type, items: list[Held], types: list[Type]) -> Held:
    """A builtin object, or a number, from its parts."""
    if is_tuple(built):
        is_copy = len(items) == 1 and is_tuple(types[0])
        return items[0] if is_copy else Parts({f"#{index}": item for index, item in enumerate(items)}, Unknown())
    flat = [each for item, declared in zip(items, types, strict=True) for each in components(walker, item, declared)]
    if class_name(built) == "dim3":
        is_listed = len(flat) == len(items) and class_name(types[0] if types else UNKNOWN_TYPE) != "range"
        axes = [*(flat if is_listed else flat[::-1]), 1, 1, 1]
        return Parts(dict(zip(_GRID_AXES[::-1], axes, strict=False)), Unknown())
    if isinstance(built, RecordType) and (found := components_of(built)):
        element, count = found
        flat = flat * count if len(flat) == 1 else flat or [0] * count
        if class_name(built) == "nd_range" and len(items) == 3 and type(items[2]) is not Unknown:
            count = len(flat)  # Its offset follows the two ranges.
        return as_range([converted(walker, each, UNKNOWN_TYPE, element) for each in flat[:count]], element.bytes or 1)
    if isinstance(built, IntegerType) or (isinstance(built, RecordType) and scalar_behind(built)):
        return flat[0] if flat else 0
    return items[0] if len(items) == 1 else Unknown()


@models(Library.ASSEMBLE, Standard.MAKE_TUPLE)
def _assemble(call: BuiltinCall) -> Held:
    return call.give(assembled(call.walker, call.result, call.operands, call.types))


@models(Library.MAKE_SPAN)
def _make_span(call: BuiltinCall) -> Held | None:
    is_counted = len(call.given) == 2 and isinstance(call.types[1], IntegerType)
    return Parts(dict(zip(SPAN_PARTS, call.operands, strict=True)), Unknown()) if is_counted else None


@models(Library.MAKE_OPTIONAL)
def _make_optional(call: BuiltinCall) -> Held | None:
    if not call.given or class_name(call.types[0]) == "nullopt_t":
        return Parts({"#0": 0, "#1": 0}, Unknown())
    is_from_value = len(call.given) == 1 and class_name(call.types[0]) not in ("optional", "in_place_t")
    return Parts({"#0": call.operands[0], "#1": 1}, Unknown()) if is_from_value else None


@models(Library.MAKE_LAUNCH_POLICY)
def _launch_policy(call: BuiltinCall) -> Held:
    """SYCLcompat's: the two ranges of an `nd_range`, and the bytes of local memory. A `dim3` counts work-groups."""
    if call.callee.owner == "local_mem_size":
        return call.operands[0] if call.given else 0
    given = [(class_name(declared), held, declared) for held, declared in zip(call.operands, call.types, strict=True)]
    ranges = [components(call.walker, held, own) for name, held, own in given if name in ("nd_range", "range", "dim3")]
    if len(ranges) == 2 and given[0][0] == "dim3":
        ranges[0] = [call.walker.apply("*", pair, SIZE) for pair in zip(*ranges, strict=False)]
    parts: dict[Key, Held] = {"bytes": next((held for name, held, _ in given if name == "local_mem_size"), 0)}
    if len(ranges) == 2 or (given and given[0][0] == "nd_range"):
        parts["shape"] = as_range([each for one in ranges for each in one])
    return Parts(parts, Unknown())


@models(Library.MAKE_GRID)
def _grid(call: BuiltinCall) -> Held | None:
    if call.callee.name != "operator*":
        return assembled(call.walker, call.result, call.operands, call.types)
    pairs = zip(*map(components, (call.walker,) * 2, call.operands, call.types), strict=False)
    whole = as_range([call.walker.apply("*", pair, SIZE) for pair in pairs])
    return assembled(call.walker, call.result, [whole], [UNKNOWN_TYPE])


@models(Library.AT, Library.NAMED_ELEMENT, Library.DATA)
def _element(call: BuiltinCall) -> Held:
    index = call.operands[1] if len(call.given) > 1 else ELEMENT_NAMES.get(call.callee.name, 0)
    address = advanced(call.walker, paths.inside(call.given[0], 0), index, call.result)
    is_value = isinstance(call.node.type, IntegerType | FloatType)
    return call.walker.load(address, call.result) if is_value else address


@models(Standard.GET)
def _get(call: BuiltinCall) -> Held | None:
    index = next(iter(call.callee.template_arguments), None)
    return paths.inside(call.given[0], f"#{index}") if is_tuple(call.types[0]) and isinstance(index, int) else None


@models(Library.LENGTH)
def _length(call: BuiltinCall) -> Held | None:
    if call.callee.owner == "range":
        return product(call.walker, components(call.walker, call.operands[0], call.types[0]))
    found = components_of(call.callee.record) if call.callee.record else None
    return found[1] if found else None


@models(Runtime.GLOBAL_RANGE, Runtime.LOCAL_RANGE)
def _half_of_shape(call: BuiltinCall) -> Held:
    found = components(call.walker, call.operands[0], call.types[0])
    return as_range(found[: len(found) // 2] if "global" in call.callee.name else found[len(found) // 2 :])


@models(Runtime.LAUNCH_OPTIONS)
def _launch_options(call: BuiltinCall) -> Held | None:
    return call.operands[0] if call.given and class_name(call.types[0]) in ("nd_range", "range") else None


@models(Library.OPERATOR)
def _operator(call: BuiltinCall) -> Held | None:
    walker, symbol = call.walker, call.callee.name.removeprefix("operator")
    if len(call.given) != 2 or symbol in COMPARISONS or not {"range", "id"} & {*map(class_name, call.types)}:
        return None
    left, right = (components(walker, *each) for each in zip(call.operands, call.types, strict=True))
    count = max(len(left), len(right))
    pairs = zip(left * (count // len(left)), right * (count // len(right)), strict=False)
    result = as_range([walker.apply(symbol.removesuffix("="), pair, SIZE, call.node.origin) for pair in pairs])
    if not symbol.endswith("="):
        return result
    walker.store(call.given[0], result)
    return call.given[0]


@models(Library.MINIMUM, Library.MAXIMUM, Library.CLAMP)
def _extreme(call: BuiltinCall) -> Held | None:
    if not isinstance(call.result, IntegerType | FloatType):
        return None
    is_list = len(call.given) == 1
    items = components(call.walker, call.operands[0], UNKNOWN_TYPE) if is_list else call.operands
    names = ["max", "min"] if call.callee.name == "clamp" else [call.callee.name.strip("f")] * (len(items) - 1)
    value = items[0]
    for name, other in zip(names, items[1:], strict=False):
        value = call.walker.apply(name, (value, other), call.result, call.node.origin)
    return call.give(value)


@models(Library.ON_CONSTANTS)
def _real_function(call: BuiltinCall) -> Held | None:
    name = call.callee.name.removesuffix("f")
    return call.give(call.walker.apply(name, (*call.operands,), call.result)) if name in REAL_FUNCTIONS else None


@models(Standard.MAKE_DISTRIBUTION)
def _distribution(call: BuiltinCall) -> Held | None:
    return Parts(dict(zip(_ENDS, call.operands, strict=True)), Unknown()) if len(call.given) == len(_ENDS) else None


@models(Standard.DRAW)
def _draw(call: BuiltinCall) -> Held | None:
    """An input between the distribution's ends."""
    walker, distribution, drawn = call.walker, call.operands[0], paths.typed(Unknown(), call.result)
    if type(distribution) is not Parts or len(call.given) != 2:
        return None
    for comparison, end in zip((">=", "<="), _ENDS, strict=True):
        test = walker.apply(comparison, (drawn, paths.part(walker.algebra, distribution, end)), call.result)
        if walker.path and isinstance(test, TERMS):
            walker.path = walker.path.assuming(walker.algebra, test)
    return drawn


@models(Library.SWAP)
def _swap(call: BuiltinCall) -> Held:
    for address, held in zip(call.given, call.operands[::-1], strict=True):
        call.walker.store(address, held)
    return 0


@models(Library.ADDRESS_OF)
def _address_of(call: BuiltinCall) -> Held:
    return paths.inside(call.given[0], "#0") if call.callee.owner == "optional" else call.given[0]


@models(Standard.WRAP, Standard.UNWRAP, Library.AS_POINTER)
def _wrapped(call: BuiltinCall) -> Held | None:
    """A smart pointer or a `std::function` stands for what it is made from."""
    return paths.typed(call.operands[0], call.node.type) if call.given and call.result.bytes != 1 else None


@models(Standard.OPERATOR)
def _dereference(call: BuiltinCall) -> Held | None:
    is_unary = call.callee.name in ("operator*", "operator->") and len(call.given) == 1
    return paths.typed(call.operands[0], call.node.type) if is_unary else None


@models(Standard.ASSIGN, Library.ASSIGN)
def _assign(call: BuiltinCall) -> Held:
    call.walker.store(call.given[0], call.operands[-1])
    return call.given[0]


@models(Library.SET_SPECIALIZATION_CONSTANT)
def _set_specialization_constant(call: BuiltinCall) -> Held:
    address = Address(call.walker.world.specialization_constants, (call.callee.printed_arguments,))
    call.walker.store(address, Parts({"value": call.operands[1]}, Unknown()))
    return 0
