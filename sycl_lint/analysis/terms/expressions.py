"""Addresses, loads, stores, arithmetic and the making of objects."""

from sycl_lint.analysis.terms import calls, library, paths
from sycl_lint.analysis.terms.algebra import TERMS, VALUES, Value
from sycl_lint.analysis.terms.objects import Address, Cell, CellKind, Closure, Either, Held, Parts, Unknown
from sycl_lint.analysis.terms.walker import SeenLaunch, Walker, evaluate, execute, walks
from sycl_lint.ir import nodes
from sycl_lint.ir.arithmetic import COMPARISONS
from sycl_lint.ir.types import (
    BOOL,
    DIFFERENCE,
    UNKNOWN_TYPE,
    ArrayType,
    FloatType,
    Home,
    IntegerType,
    PointerType,
    RecordType,
    ReferenceType,
    Type,
)
from sycl_lint.ir.variables import Variable
from sycl_lint.ir.walk import root_variable
from sycl_lint.semantics.standard import as_array


@walks(nodes.Constant)
def _constant(constant: nodes.Constant, walker: Walker) -> Held:
    return walker.result_of(constant.value) if isinstance(constant.value, str) else constant.value


@walks(nodes.Zero)
def _zero(node: nodes.Zero, _: Walker) -> Held:
    return 0.0 if isinstance(node.type, FloatType) else 0


@walks(nodes.Address)
def _address(address: nodes.Address, walker: Walker) -> Held:
    return Address(walker.frame.variables.get(address.variable) or _static(walker, address.variable))


def _static(walker: Walker, variable: Variable) -> Cell:
    """Any function may have changed one that is not constant."""
    statics = walker.world.statics
    if variable not in statics:
        statics[variable] = Cell(Unknown(variable.name), variable.name, variable.origin, declared=variable.type)
        walker.world.static_cells.add(statics[variable])
        if variable.is_const and variable.initializer:
            path, walker.path = walker.path, paths.Path({})
            statics[variable].initial = calls.inline(walker, variable.initializer, None, [])
            walker.path = path
    return statics[variable]


def _closure(walker: Walker) -> Closure | None:
    held = None if walker.frame.this is None else walker.load(walker.frame.this, UNKNOWN_TYPE)
    return held if type(held) is Closure else None


@walks(nodes.Captured)
def _captured(captured: nodes.Captured, walker: Walker) -> Held:
    closure, variable = _closure(walker), captured.variable
    if closure and variable in closure.captured:
        return closure.captured[variable]
    address = Address(_static(walker, variable))
    return walker.load(address, variable.type) if type(variable.type) is ReferenceType else address


@walks(nodes.This)
def _this(_: nodes.This, walker: Walker) -> Held:
    closure = _closure(walker) if walker.frame.function.is_lambda else None
    this = closure.this if closure else None if walker.frame.function.is_lambda else walker.frame.this
    return walker.result_of("this") if this is None else this


@walks(nodes.Member)
def _member(member: nodes.Member, walker: Walker) -> Held:
    return paths.inside(evaluate(member.owner, walker), member.field.name)


@walks(nodes.Element)
def _element(element: nodes.Element, walker: Walker) -> Held:
    whole = evaluate(element.whole, walker)
    is_pair = type(element.whole) is not nodes.Element and library.is_tuple_part(walker, whole, element.index)
    return paths.inside(whole, f"#{element.index}" if is_pair else element.index * (element.type.bytes or 1))


@walks(nodes.Offset)
def _offset(offset: nodes.Offset, walker: Walker) -> Held:
    return library.advanced(walker, evaluate(offset.pointer, walker), evaluate(offset.count, walker), offset.element)


@walks(nodes.Temporary)
def _temporary(temporary: nodes.Temporary, walker: Walker) -> Held:
    return declared(walker, temporary.variable, temporary.value)


def declared(walker: Walker, variable: Variable, initial: nodes.Expression | None) -> Held:
    """An object of a user's class is built in place."""
    if type(initial) is nodes.Call and initial.callee.is_constructor and initial.callee.home is not Home.BUILTIN:
        address = walker.declare(variable, Unknown())
        calls.call_user(walker, initial, address, [evaluate(each, walker) for each in initial.arguments])
        return address
    held = Unknown() if initial is None else evaluate(initial, walker)
    return walker.declare(variable, held, None if walker.frame.depth else walker.integers.get(variable))


@walks(nodes.FunctionAddress)
def _function_address(address: nodes.FunctionAddress, _: Walker) -> Held:
    return address.function


@walks(nodes.New)
def _new(new: nodes.New, walker: Walker) -> Held:
    address, initial = Address(Cell(Unknown(), origin=new.origin), (0,)), new.value
    if new.type.bytes and type(new.count) is nodes.Opaque and len(new.count.operands) == 1:
        size = library.product(walker, [evaluate(new.count.operands[0], walker), new.type.bytes])
        walker.world.host_bytes.update({address.cell: size} if isinstance(size, VALUES) else {})
    if type(initial) is nodes.Call and initial.callee.is_constructor and initial.callee.home is not Home.BUILTIN:
        calls.call_user(walker, initial, address, [evaluate(each, walker) for each in initial.arguments])
    elif initial:
        walker.store(address, evaluate(initial, walker))
    return address


@walks(nodes.Delete)
def _delete(*_: object) -> Held:
    return 0


@walks(nodes.Load)
def _load(load: nodes.Load, walker: Walker) -> Held:
    address = evaluate(load.address, walker)
    walker.read_through(address)
    return walker.load(address, load.type)


@walks(nodes.Store)
def _store(store: nodes.Store, walker: Walker) -> Held:
    held, address = paths.typed(evaluate(store.value, walker), store.type), evaluate(store.address, walker)
    if holder := store.address.field if type(store.address) is nodes.Member else root_variable(store.address):
        paths.give_name(held, holder.name)
    walker.store(address, held)
    return address


@walks(nodes.Update)
def _update(update: nodes.Update, walker: Walker) -> Held:
    operand, address = evaluate(update.operand, walker), evaluate(update.address, walker)
    old = walker.load(address, update.type)
    if type(update.type) is PointerType:
        count = operand if update.operator == "+" else walker.apply("-", (0, operand), DIFFERENCE)
        new = library.advanced(walker, old, count, update.type.target)
    else:
        left = library.converted(walker, old, update.type, update.computed_as)
        exact = walker.apply(update.operator, (left, operand), update.computed_as, update.origin)
        new = library.converted(walker, exact, update.computed_as, update.type, update.origin)
    walker.store(address, new)
    return old if update.gives_old_value else address


@walks(nodes.Convert)
def _convert(conversion: nodes.Convert, walker: Walker) -> Held:
    held, to = evaluate(conversion.operand, walker), conversion.type
    if isinstance(to, RecordType):
        return library.assembled(walker, to, [held], [conversion.source])
    if to is BOOL:
        return truth(walker, held, conversion.source)
    if not isinstance(to, IntegerType | FloatType):
        return held
    if type(conversion.source) is PointerType:
        walker.world.read_addresses.add(held.cell.origin if type(held) is Address else None)
    return library.converted(walker, held, conversion.source, to, conversion.origin)


def truth(walker: Walker, held: Held, declared: Type = BOOL) -> Value:
    if type(held) is Either:
        one, other = (truth(walker, each, declared) for each in (held.if_true, held.if_false))
        return walker.algebra.pick(held.test, one, other, BOOL)
    held = paths.typed(held, declared)
    if isinstance(held, VALUES):
        return held if declared is BOOL else walker.algebra.apply("!=", (held, 0), declared) or 0
    if type(held) is Address and held.cell.kind is CellKind.FOREIGN:
        return walker.is_set(held)
    return walker.result_of("truth", held).as_input(BOOL) if type(held) is Unknown else 1


@walks(nodes.Unary)
def _unary(unary: nodes.Unary, walker: Walker) -> Held:
    held = evaluate(unary.operand, walker)
    if unary.operator == "!":
        return walker.algebra.negation(truth(walker, held))
    if unary.operator == "~" and isinstance(unary.type, IntegerType):
        return walker.apply("^", (held, unary.type.convert(-1)), unary.type)
    return walker.apply("-", (0, held), unary.type)


@walks(nodes.Binary)
def _binary(binary: nodes.Binary, walker: Walker) -> Held:
    name, left, right = binary.operator, evaluate(binary.left, walker), evaluate(binary.right, walker)
    if isinstance(binary.operand_type, IntegerType | FloatType):
        result = walker.apply(name, (left, right), binary.operand_type, binary.origin)
    elif name in ("==", "!=") and 0 in (left, right):
        result = truth(walker, right if left == 0 else left, binary.operand_type)
        result = result if name == "!=" else walker.algebra.negation(result)
    else:
        result = walker.result_of(name, left, right)
    return paths.typed(result, BOOL if name in COMPARISONS else binary.operand_type)


def choose(walker: Walker, test: Value, if_true: nodes.Expression | int, if_false: nodes.Expression | int) -> Held:
    entered, ends, values = walker.path, [], []
    if entered is None:
        return Unknown()
    if not isinstance(test, TERMS):
        arm = if_true if test else if_false
        return arm if isinstance(arm, int) else evaluate(arm, walker)
    for outcome, arm in ((test, if_true), (walker.algebra.negation(test), if_false)):
        walker.path = entered.assuming(walker.algebra, outcome)
        held = arm if isinstance(arm, int) else evaluate(arm, walker)
        ends.append(walker.path)
        values += [held] if walker.path else []
    walker.path = paths.join(walker.algebra, ends)
    return paths.either(walker.algebra, test, *values) if len(values) == 2 else next(iter(values), Unknown())


@walks(nodes.Logical)
def _logical(logical: nodes.Logical, walker: Walker) -> Held:
    left = truth(walker, evaluate(logical.left, walker))
    return truth(
        walker, choose(walker, left, *((logical.right, 0) if logical.operator == "&&" else (1, logical.right)))
    )


@walks(nodes.Choice)
def _choice(choice: nodes.Choice, walker: Walker) -> Held:
    return choose(walker, truth(walker, evaluate(choice.condition, walker)), choice.when_true, choice.when_false)


@walks(nodes.Sequenced)
def _sequenced(sequenced: nodes.Sequenced, walker: Walker) -> Held:
    for statement in sequenced.before:
        execute(statement, walker)
    return evaluate(sequenced.value, walker)


@walks(nodes.Aggregate)
def _aggregate(aggregate: nodes.Aggregate, walker: Walker) -> Held:
    items, built = [evaluate(item, walker) for item in aggregate.items], aggregate.type
    if array := built if isinstance(built, ArrayType) else as_array(built):
        parts = {index * (array.element.bytes or 1): item for index, item in enumerate(items)}
        return Parts(dict(parts.items()), Unknown() if items else 0)
    if isinstance(built, RecordType) and built.home is not Home.BUILTIN:
        return Parts({field.name: item for field, item in zip(aggregate.fields, items, strict=True)}, Unknown())
    return library.assembled(walker, built, items, [UNKNOWN_TYPE] * len(items))


@walks(nodes.Lambda)
def _lambda(made: nodes.Lambda, walker: Walker) -> Held:
    captured: dict[Variable, Held] = {}
    for variable, expression in zip(made.captured, made.values, strict=True):
        held = evaluate(expression, walker)
        captured[variable] = held if variable in made.by_reference else Address(Cell(held, variable.name))
    return Closure(made.type, made.function, captured, evaluate(made.this, walker) if made.this else None)


@walks(nodes.Submission)
def _submission(launch: nodes.Submission, walker: Walker) -> Held:
    if not walker.frame.depth:
        arguments = [evaluate(argument, walker) for argument in launch.arguments]
        if walker.path:
            seen = SeenLaunch(launch, arguments, walker.path.copy())
            walker.seen.launches[launch.site].append(seen)
            walker.seen.in_order.append(seen)
    return Unknown()


@walks(nodes.Throw)
def _throw(_: nodes.Throw, walker: Walker) -> Held:
    walker.path = None
    return Unknown()


@walks(nodes.Opaque)
def _opaque(opaque: nodes.Opaque, walker: Walker) -> Held:
    for operand in opaque.operands:
        calls.forget(walker, evaluate(operand, walker))
    return paths.typed(Unknown(), opaque.type)
