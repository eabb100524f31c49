"""Lowers the built-in operators, and conversions."""

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.lowering.context import NOTHING, Lowered, Lowering, lowers
from sycl_lint.frontend.lowering.references import address_of, named_local
from sycl_lint.ir import nodes
from sycl_lint.ir.arithmetic import compute
from sycl_lint.ir.nodes import Constant, Expression
from sycl_lint.ir.types import (
    BOOL,
    DIFFERENCE,
    FUNCTION,
    INT,
    VOID,
    ArrayType,
    FloatType,
    IntegerType,
    PointerType,
    RecordType,
    Type,
)
from sycl_lint.ir.variables import Origin

_SHIFTS = ("<<", ">>")


def converted(operand: Expression, source: Type, to: Type, origin: Origin) -> Expression:
    if source is to or source is FUNCTION or to is VOID:
        return operand
    if isinstance(operand, Constant):
        if isinstance(operand.value, int) and isinstance(to, IntegerType):
            return Constant(to.convert(operand.value), to, operand.origin)
        if isinstance(to, PointerType) and (operand.value == 0 or isinstance(operand.value, str)):
            return Constant(operand.value, to, operand.origin)
    if isinstance(source, PointerType) and isinstance(to, PointerType) and _keeps_address(source.target, to.target):
        return operand
    return nodes.Convert(operand, source, to, origin)


def _keeps_address(source: Type, to: Type) -> bool:
    if isinstance(source, RecordType) and isinstance(to, RecordType):
        return source.derives_from(to) or to.derives_from(source)
    return source is to or to is VOID


def _is_text(expression: Expression) -> bool:
    if isinstance(expression, nodes.Choice):
        return _is_text(expression.when_true) and _is_text(expression.when_false)
    return isinstance(expression, Constant)


def decayed(lowering: Lowering, cursor: Cursor, array: ArrayType) -> Expression:
    expression, is_address = lowering.lower(cursor)
    if _is_text(expression):
        return expression
    return nodes.Element(expression if is_address else lowering.temporary(expression, array, cursor), 0, array.element)


@lowers(kinds.UNEXPOSED_EXPR, kinds.PAREN_EXPR)
def _implicit_conversion(lowering: Lowering, cursor: Cursor) -> Lowered:
    if len(cursor.children) != 1 or lowering.is_unresolved(cursor):
        return lowering.unmodelled(cursor)
    operand = cursor.children[0]
    to, source = lowering.type_of(cursor), lowering.type_of(operand)
    if source is to or (type(source) is type(to) and isinstance(to, RecordType | ArrayType)):
        return lowering.lower(operand)
    if isinstance(source, ArrayType):  # or it is the array behind an `initializer_list`
        return decayed(lowering, operand, source) if isinstance(to, PointerType) else lowering.value(operand), False
    if isinstance(source, PointerType) and isinstance(to, PointerType) and _keeps_address(source.target, to.target):
        return lowering.lower(operand)
    return converted(lowering.value(operand), source, to, cursor), False


@lowers(*kinds.CASTS)
def _cast(lowering: Lowering, cursor: Cursor) -> Lowered:
    operands = trees.operands(cursor)
    if not operands or lowering.is_unresolved(cursor):
        return lowering.unmodelled(cursor)
    operand = operands[-1]
    to, source = lowering.type_of(cursor), lowering.type_of(operand)
    if to is VOID:
        return lowering.effect(operand), False
    if cursor.kind == kinds.DYNAMIC_CAST and isinstance(to, PointerType):
        return nodes.Opaque([lowering.value(operand)], to, cursor), False  # it may be null
    expression, is_address = lowering.lower(operand)
    # A cast that reads its operand holds an implicit conversion for that. One to a reference does not.
    is_to_reference = is_address and (operand.kind != kinds.UNEXPOSED_EXPR or isinstance(to, RecordType))
    if is_to_reference:
        return converted(expression, PointerType(source), PointerType(to), cursor), True
    value = lowering.load(expression, source, operand) if is_address else expression
    return value if isinstance(to, RecordType) else converted(value, source, to, cursor), False


@lowers(kinds.UNARY_OPERATOR)
def _unary(lowering: Lowering, cursor: Cursor) -> Lowered:
    if len(cursor.children) != 1 or lowering.is_unresolved(cursor):
        return lowering.unmodelled(cursor)
    operator, operand = kinds.UNARY_OPERATORS[libclang.unary_operator(cursor)], cursor.children[0]
    result = lowering.type_of(cursor)
    if operator == "+":
        return lowering.value(operand), False
    if operator == "*":
        return lowering.value(operand), result is not FUNCTION
    if operator == "&":
        expression, is_address = lowering.lower(operand)
        if isinstance(expression, Constant) and (local := named_local(lowering, operand)):
            return address_of(lowering, local, operand), False
        is_constant = not is_address and lowering.type_of(operand) is not FUNCTION
        return lowering.temporary(expression, lowering.type_of(operand), cursor) if is_constant else expression, False
    if operator.endswith(("++", "--")):
        computed_as = result.promoted if isinstance(result, IntegerType) else result
        one = Constant(1.0, result, cursor) if isinstance(result, FloatType) else Constant(1, INT, cursor)
        is_postfix = operator.startswith("x")
        address, is_volatile = lowering.address(operand), lowering.is_volatile(operand)
        update = nodes.Update(operator[-1], address, one, result, computed_as, cursor, is_postfix, is_volatile)
        return update, not is_postfix
    if operator not in "-~!":
        return lowering.unmodelled(cursor)
    value = lowering.value(operand)
    return (isinstance(value, Constant) and lowering.fold(cursor)) or nodes.Unary(operator, value, result), False


@lowers(kinds.BINARY_OPERATOR, kinds.COMPOUND_ASSIGNMENT)
def _binary(lowering: Lowering, cursor: Cursor) -> Lowered:
    operator = kinds.BINARY_OPERATORS[libclang.binary_operator(cursor)]
    if len(cursor.children) != 2:
        return lowering.unmodelled(cursor)
    left, right = cursor.children
    if operator == ",":
        first, (second, is_address) = lowering.effect(left), lowering.lower(right)
        return nodes.Sequenced([first], second, []), is_address
    if operator in ("&&", "||"):
        tested = _as_test(lowering, left)
        return nodes.Logical(operator, tested, lowering.whole(lambda: _as_test(lowering, right)), cursor), False
    left_type, right_type = lowering.type_of(left), lowering.type_of(right)
    if operator == "=":
        return nodes.Store(
            lowering.address(left), lowering.value(right), left_type, cursor, lowering.is_volatile(left)
        ), True
    if cursor.kind == kinds.COMPOUND_ASSIGNMENT:
        # Clang has converted the right operand to the type of the computation, except for these.
        computed_as = left_type if operator[:-1] in _SHIFTS or isinstance(left_type, PointerType) else right_type
        computed_as = computed_as.promoted if isinstance(computed_as, IntegerType) else computed_as
        address, operand = lowering.address(left), lowering.value(right)
        is_volatile = lowering.is_volatile(left)
        return nodes.Update(operator[:-1], address, operand, left_type, computed_as, cursor, False, is_volatile), True
    if operator in (".*", "->*"):
        return nodes.Opaque([lowering.object(left), lowering.value(right)], lowering.type_of(cursor), cursor), True
    first, second = lowering.value(left), lowering.value(right)
    if operator in "+-" and isinstance(left_type, PointerType) and isinstance(right_type, IntegerType):
        return nodes.Offset(first, _count(second, right_type, operator, cursor), left_type.target, cursor), False
    if operator == "+" and isinstance(right_type, PointerType):
        return nodes.Offset(second, first, right_type.target, cursor), False
    return nodes.Binary(operator, first, second, left_type, cursor), False


def _count(operand: Expression, source: IntegerType, sign: str, origin: Origin) -> Expression:
    if sign == "+":
        return operand
    if isinstance(operand, Constant) and isinstance(operand.value, int):
        return Constant(compute("-", 0, DIFFERENCE.convert(operand.value), DIFFERENCE) or 0, DIFFERENCE, origin)
    return nodes.Unary("-", converted(operand, source, DIFFERENCE, origin), DIFFERENCE)


def _as_test(lowering: Lowering, cursor: Cursor) -> Expression:
    """Clang converts it itself, unless there is an error."""
    return converted(lowering.value(cursor), lowering.type_of(cursor), BOOL, cursor)


@lowers(kinds.SUBSCRIPT_EXPR)
def _subscript(lowering: Lowering, cursor: Cursor) -> Lowered:
    if len(cursor.children) != 2:
        return lowering.unmodelled(cursor)
    pointer, count = cursor.children
    if isinstance(lowering.type_of(count), PointerType):
        pointer, count = count, pointer
    if not isinstance(lowering.type_of(pointer), PointerType):
        return lowering.unmodelled(cursor)[0], True
    return nodes.Offset(lowering.value(pointer), lowering.value(count), lowering.type_of(cursor), cursor), True


@lowers(kinds.CONDITIONAL_OPERATOR)
def _choice(lowering: Lowering, cursor: Cursor) -> Lowered:
    if len(cursor.children) != 3:
        return lowering.unmodelled(cursor)
    condition, *arms = cursor.children
    live = [arm for arm in arms if arm not in lowering.scan.dead and arm.kind != kinds.THROW_EXPR]
    are_addresses = []

    def lowered(arm: Cursor) -> Expression:
        expression, is_address = lowering.lower(arm)
        are_addresses.append(is_address)
        return expression

    test = lowering.value(condition)
    results = [lowering.whole(lambda: lowered(arms[0])), lowering.whole(lambda: lowered(arms[1]))]
    is_address = bool(live) and all(each for arm, each in zip(arms, are_addresses, strict=True) if arm in live)
    for index, arm in enumerate(arms):
        if are_addresses[index] and not is_address:
            results[index] = lowering.load(results[index], lowering.type_of(arm), arm)
    return nodes.Choice(test, results[0], results[1], condition), is_address


@lowers(kinds.THROW_EXPR)
def _throw(lowering: Lowering, cursor: Cursor) -> Lowered:
    return nodes.Throw([lowering.value(operand) for operand in trees.operands(cursor)] or [NOTHING]), False
