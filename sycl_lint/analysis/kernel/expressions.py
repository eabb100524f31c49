"""Addresses, loads, stores, arithmetic and the making of objects."""

from functools import partial

from sycl_lint.analysis.kernel import arithmetic, calls, handovers, lane_masks, memory, merging, races
from sycl_lint.analysis.kernel.events import WIDTHS, CannotRun
from sycl_lint.analysis.kernel.layout import held_as, leaves, placed, size_of
from sycl_lint.analysis.kernel.library.vectors import assembled
from sycl_lint.analysis.kernel.machine import Machine, evaluate, execute, runs
from sycl_lint.analysis.kernel.numbers import Cut, Hint, Number, Sample, Scalar, as_number, mix, mixture, token_of
from sycl_lint.analysis.kernel.objects import NUMBERS, Allocation, Alternative, Bundle, Closure, Datum, Pointer
from sycl_lint.analysis.kernel.speculation import fork
from sycl_lint.ir import nodes
from sycl_lint.ir.arithmetic import COMPARISONS
from sycl_lint.ir.types import (
    BOOL,
    DIFFERENCE,
    UNKNOWN_TYPE,
    ArrayType,
    Home,
    IntegerType,
    PointerType,
    RecordType,
    ReferenceType,
    Type,
    without_reference,
)
from sycl_lint.ir.variables import Origin, Variable
from sycl_lint.semantics.standard import as_array

_CUTS = {
    **{(name, width): width for name in "/%" for width in WIDTHS},
    **{("&", width - 1): width for width in WIDTHS},
    **{(">>", width.bit_length() - 1): width for width in WIDTHS},
}


@runs(nodes.Constant)
def _constant(constant: nodes.Constant, _: Machine) -> Datum:
    return Number(token_of(constant.value), True) if isinstance(constant.value, str) else constant.value


@runs(nodes.Zero)
def _zero(node: nodes.Zero, _: Machine) -> Datum:
    return memory.zero(node.type)


@runs(nodes.Address)
def _address(address: nodes.Address, machine: Machine) -> Datum:
    return address_of(machine, address.variable)


def address_of(machine: Machine, variable: Variable) -> Datum:
    if cell := machine.frame.variables.get(variable):
        return Pointer(cell)
    if variable not in machine.statics:
        machine.statics[variable] = Number(token_of(variable.name), True)
        if variable.local_memory_bytes is not None and isinstance(variable.type, RecordType):
            held = variable.type.arguments[0]
            element = held if isinstance(held, Type) else UNKNOWN_TYPE
            size = variable.local_memory_bytes or None
            machine.statics[variable] = Pointer(Allocation(variable.name, variable.origin, element, size))
        elif variable.is_const and variable.initializer:
            active, machine.active = machine.active, machine.everyone
            cell = memory.new_cell(machine, calls.enter(machine, variable.initializer, None, [], None), variable.type)
            machine.statics[variable], machine.active = Pointer(cell), active
    return machine.statics[variable]


def _closure(machine: Machine) -> Closure | None:
    this = machine.frame.this
    held = memory.load(machine, this, UNKNOWN_TYPE, None) if isinstance(this, Pointer) else None
    return held if isinstance(held, Closure) else None


@runs(nodes.Captured)
def _captured(captured: nodes.Captured, machine: Machine) -> Datum:
    closure = _closure(machine)
    address = closure.address_of(captured.variable) if closure else None
    if address is not None:
        return address
    own = address_of(machine, captured.variable)
    is_reference = type(captured.variable.type) is ReferenceType
    return memory.load(machine, own, captured.variable.type, None) if is_reference else own


@runs(nodes.This)
def _this(_: nodes.This, machine: Machine) -> Datum:
    closure = _closure(machine) if machine.frame.function.is_lambda else None
    this = closure.this if closure else machine.frame.this
    return Number(token_of("this"), True) if this is None else this


@runs(nodes.Member)
def _member(member: nodes.Member, machine: Machine) -> Datum:
    owner = evaluate(member.owner, machine)
    if member.field.is_bit_field:  # it shares its bytes, and holds fewer bits than its type
        if isinstance(owner, Pointer) and isinstance(owner.region, Allocation):
            merging.lose(machine, owner)
        return Pointer(memory.new_cell(machine, None, member.field.type))
    return memory.moved(machine, owner, member.field.offset)


@runs(nodes.Element)
def _element(element: nodes.Element, machine: Machine) -> Datum:
    return memory.moved(machine, evaluate(element.whole, machine), element.index, size_of(element.type))


@runs(nodes.Offset)
def _offset(offset: nodes.Offset, machine: Machine) -> Datum:
    pointer, count = evaluate(offset.pointer, machine), evaluate(offset.count, machine)
    return memory.moved(machine, pointer, merging.as_scalar(machine, count), size_of(offset.element))


@runs(nodes.Temporary)
def _temporary(temporary: nodes.Temporary, machine: Machine) -> Datum:
    return calls.declare(machine, temporary.variable, temporary.value)


@runs(nodes.FunctionAddress)
def _function_address(address: nodes.FunctionAddress, _: Machine) -> Datum:
    return address.function


@runs(nodes.Load)
def _load(load: nodes.Load, machine: Machine) -> Datum:
    address = load.address
    if type(address) is nodes.Address and (cell := machine.frame.variables.get(address.variable)):
        value = cell.slots.get(0)
        if value is not None and not isinstance(load.type, RecordType | ArrayType):
            return value
    return memory.load(machine, evaluate(address, machine), load.type, load.origin)


@runs(nodes.Store)
def _store(store: nodes.Store, machine: Machine) -> Datum:
    value, address = evaluate(store.value, machine), evaluate(store.address, machine)
    memory.store(machine, address, value, store.type, store.origin)
    return address


@runs(nodes.Update)
def _update(update: nodes.Update, machine: Machine) -> Datum:
    operand, address = evaluate(update.operand, machine), evaluate(update.address, machine)
    old, amount = memory.load(machine, address, update.type, update.origin), merging.as_scalar(machine, operand)
    if type(update.type) is PointerType:
        count = arithmetic.unary("-", amount, DIFFERENCE) if update.operator == "-" else amount
        new = memory.moved(machine, old, count, size_of(update.type.target))
    else:
        left = arithmetic.convert(merging.as_scalar(machine, old), update.type, update.computed_as)
        exact = _compute(machine, update.operator, left, amount, update.computed_as, update.origin)
        new = _converted(machine, exact, update.computed_as, update.type, update.origin)
    memory.store(machine, address, new, update.type, update.origin)
    return old if update.gives_old_value else address


@runs(nodes.Convert)
def _convert(conversion: nodes.Convert, machine: Machine) -> Datum:
    value, to = evaluate(conversion.operand, machine), conversion.type
    if isinstance(to, RecordType):
        return assembled(machine, to, [value], [conversion.source])
    if not isinstance(value, NUMBERS):
        if type(to) is not IntegerType:
            return value
        if to is BOOL:
            return 1 if isinstance(value, Pointer) else machine.noise()
    return _converted(machine, merging.as_scalar(machine, value), conversion.source, to, conversion.origin)


def _converted(machine: Machine, value: Scalar, source: Type, to: Type, origin: Origin) -> Scalar:
    if source is to:
        return value
    result = arithmetic.convert(value, source, to)
    return lane_masks.narrowed(machine, result, source, to, origin) if machine.watches_lanes else result


@runs(nodes.Unary)
def _unary(unary: nodes.Unary, machine: Machine) -> Datum:
    return arithmetic.unary(unary.operator, merging.as_scalar(machine, evaluate(unary.operand, machine)), unary.type)


@runs(nodes.Binary)
def _binary(binary: nodes.Binary, machine: Machine) -> Datum:
    name, operands = binary.operator, binary.operand_type
    left, right = evaluate(binary.left, machine), evaluate(binary.right, machine)
    if isinstance(left, Pointer) and isinstance(right, Pointer) and left.region is right.region:
        left, right = left.offset, right.offset
    elif name in COMPARISONS and not (isinstance(left, NUMBERS) and isinstance(right, NUMBERS)):
        is_decided = name in ("==", "!=") and not any(isinstance(each, Alternative | Number) for each in (left, right))
        return int(name == "!=") if is_decided else machine.noise()
    one, other = merging.as_scalar(machine, left), merging.as_scalar(machine, right)
    if name in COMPARISONS:
        if machine.watches_lanes and _may_ask_for_width(binary, one, other):
            return Number(mix(token_of(name), as_number(other).bits), True, hint=Hint.WIDTH_TEST)
        machine.trace.has_bounds_test = machine.trace.has_bounds_test or _is_bounds_test(machine, one, other)
    if type(operands) is PointerType and name == "-":
        difference = arithmetic.binary("-", one, other, DIFFERENCE)
        return arithmetic.binary("/", difference, size_of(operands.target), DIFFERENCE)
    return _compute(machine, name, one, other, operands, binary.origin)


def _is_bounds_test(machine: Machine, one: Scalar, other: Scalar) -> bool:
    index, bound = (other, one) if isinstance(other, Number) else (one, other)
    if not isinstance(bound, int) or (isinstance(index, Number) and index.unknown is not False):
        return False
    if isinstance(index, Number):
        return bound > max(machine.geometry.local_range)
    return index == 0 < bound and bound + 1 in machine.geometry.group_range


def _may_ask_for_width(comparison: nodes.Binary, left: Scalar, right: Scalar) -> bool:
    """The host may have handed the kernel its device's width."""
    constant = comparison.right.operand if type(comparison.right) is nodes.Convert else comparison.right
    return type(left) is Sample and type(constant) is nodes.Constant and right in WIDTHS


def _compute(machine: Machine, name: str, left: Scalar, right: Scalar, operands: Type, origin: Origin) -> Scalar:
    result = arithmetic.binary(name, left, right, operands)
    if machine.watches_lanes and isinstance(result, Number):
        if name in ("<<", ">>") and isinstance(operands, IntegerType):
            result = lane_masks.shifted(machine, name, as_number(left), as_number(right), result, operands, origin)
        if name == "==" and type(right) is int and isinstance(left, Number) and left.unknown is False:
            handovers.note_last_lane(machine, left, right, origin)
        if type(right) is int and result.unknown is False and not result.hint and (name, right) in _CUTS:
            result.hint = Cut(_CUTS[name, right], origin)
            machine.trace.cut_widths.add(result.hint.width)
            machine.trace.visited.add(origin)
    return result


@runs(nodes.Logical)
def _logical(logical: nodes.Logical, machine: Machine) -> Datum:
    left, right = evaluate(logical.left, machine), partial(evaluate, logical.right, machine)
    skipped = machine.skipped_arms
    if logical.operator == "&&":
        value = fork(machine, left, logical.origin, right, lambda: 0)
    else:
        value = fork(machine, left, logical.origin, lambda: 1, right)
    machine.skipped_arms = skipped  # a test is taken to store nothing
    return machine.noise() if value is None else value


@runs(nodes.Choice)
def _choice(choice: nodes.Choice, machine: Machine) -> Datum:
    first, second = (partial(evaluate, each, machine) for each in (choice.when_true, choice.when_false))
    value = fork(machine, evaluate(choice.condition, machine), choice.origin, first, second)
    return machine.noise() if value is None else value


@runs(nodes.Sequenced)
def _sequenced(sequenced: nodes.Sequenced, machine: Machine) -> Datum:
    for statement in sequenced.before:
        execute(statement, machine)
    value = evaluate(sequenced.value, machine)
    for statement in sequenced.after:
        execute(statement, machine)
    return value


@runs(nodes.Aggregate)
def _aggregate(aggregate: nodes.Aggregate, machine: Machine) -> Datum:
    items, built = [evaluate(item, machine) for item in aggregate.items], aggregate.type
    array = built if isinstance(built, ArrayType) else as_array(built)
    if array:
        places = [(index * size_of(array.element), array.element) for index in range(len(items))]
    elif isinstance(built, RecordType) and built.home is not Home.BUILTIN:
        places = [(field.offset, field.type) for field in aggregate.fields]
    else:
        return assembled(machine, built, items, [UNKNOWN_TYPE] * len(items))
    blank = memory.zero(built) if array else Bundle({})
    parts = dict(blank.parts) if isinstance(blank, Bundle) else {}
    for (offset, declared), item in zip(places, items, strict=True):
        if isinstance(item, Bundle):
            parts.update((offset + at, part) for at, part in item.parts.items())
        elif leaves(declared) is None:
            parts[offset] = size_of(declared), item
        else:
            parts.update((leaf.offset, (leaf.size, machine.noise())) for leaf in placed(declared, offset))
    return Bundle(parts)


@runs(nodes.Lambda)
def _lambda(made: nodes.Lambda, machine: Machine) -> Datum:
    captured: dict[Variable, Datum] = {}
    for variable, expression in zip(made.captured, made.values, strict=True):
        value = evaluate(expression, machine)
        is_copy = variable not in made.by_reference
        captured[variable] = (
            Pointer(memory.new_cell(machine, value, without_reference(variable.type))) if is_copy else value
        )
    return Closure(captured, evaluate(made.this, machine) if made.this else None)


@runs(nodes.Opaque)
def _opaque(opaque: nodes.Opaque, machine: Machine) -> Datum:
    if opaque.unresolved:
        raise CannotRun("Clang could not read all of it")
    operands = [evaluate(operand, machine) for operand in opaque.operands]
    if machine.frame.function.summary.assembly and opaque.type is UNKNOWN_TYPE:
        races.meet(machine)  # assembly may be a barrier
    for operand in operands:
        calls.lend(machine, operand)
    token = mixture(machine.noise().bits, (each for each in operands if isinstance(each, NUMBERS)))
    return memory.filled(opaque.type, token) if leaves(opaque.type) else machine.input(token, held_as(opaque.type))


@runs(nodes.Throw)
def _throw(_: nodes.Throw, machine: Machine) -> Datum:
    return calls.abort(machine)


@runs(nodes.New)
@runs(nodes.Delete)
@runs(nodes.Submission)
def _host_only(_: nodes.New | nodes.Delete | nodes.Submission, machine: Machine) -> Datum:
    return machine.noise()
