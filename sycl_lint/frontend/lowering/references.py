"""Lowers literals, and the names of variables, members and functions."""

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.lowering.bases import anonymous_offsets, base_offset
from sycl_lint.frontend.lowering.context import THIS, Lowered, Lowering, lowers
from sycl_lint.ir import nodes
from sycl_lint.ir.nodes import Constant, Expression
from sycl_lint.ir.types import FUNCTION, ReferenceType
from sycl_lint.ir.variables import Origin, Storage, Variable

_PAIR = ("first", "second")


@lowers(kinds.INTEGER_LITERAL, kinds.BOOL_LITERAL, kinds.CHARACTER_LITERAL, kinds.FLOATING_LITERAL, kinds.SIZEOF_EXPR)
def _number(lowering: Lowering, cursor: Cursor) -> Lowered:
    return lowering.fold(cursor) or nodes.Opaque([], lowering.type_of(cursor), cursor), False


@lowers(kinds.STRING_LITERAL)
def _string(lowering: Lowering, cursor: Cursor) -> Lowered:
    return Constant(libclang.spelling(cursor).partition('"')[2][:-1], lowering.type_of(cursor), cursor), False


@lowers(kinds.NULLPTR_LITERAL, kinds.GNU_NULL)
def _null(lowering: Lowering, cursor: Cursor) -> Lowered:
    return Constant(0, lowering.type_of(cursor), cursor), False


@lowers(kinds.THIS_EXPR)
def _this(_lowering: Lowering, _cursor: Cursor) -> Lowered:
    return THIS, False


def address_of(lowering: Lowering, variable: Variable, origin: Origin) -> Expression:
    """Of the object that its name stands for."""
    if variable.storage is Storage.AUTOMATIC and variable not in lowering.own:
        return nodes.Captured(variable)
    return _through_reference(nodes.Address(variable), variable, origin)


def named_local(lowering: Lowering, cursor: Cursor) -> Variable | None:
    """The automatic variable that an expression names, even if its value is folded."""
    name = trees.unwrap(cursor)
    named = libclang.referenced(name) if name.kind == kinds.DECL_REF_EXPR else None
    variable = lowering.declarations.variable(named) if named and named.kind == kinds.VAR_DECL else None
    return variable if variable and variable.storage is Storage.AUTOMATIC else None


def _through_reference(address: Expression, variable: Variable, origin: Origin) -> Expression:
    return nodes.Load(address, variable.type, origin) if isinstance(variable.type, ReferenceType) else address


@lowers(kinds.DECL_REF_EXPR, kinds.MEMBER_REF_EXPR)
def _name(lowering: Lowering, cursor: Cursor) -> Lowered:
    declarations = lowering.declarations
    if functions := lowering.scan.overloads.get(cursor):
        made: list[Expression] = [nodes.FunctionAddress(function, cursor) for function in functions]
        return made[0] if len(made) == 1 else nodes.Opaque(made, FUNCTION, cursor), False
    named = libclang.referenced(cursor)
    if named.kind in kinds.FUNCTIONS:
        return nodes.FunctionAddress(declarations.function(named), cursor), False
    if named.kind == kinds.FIELD_DECL and cursor.kind == kinds.MEMBER_REF_EXPR:
        return _member(lowering, cursor, named)
    if named.kind not in kinds.CAPTURABLE:
        if constant := lowering.fold(cursor):
            return constant, False
        substituted = trees.substituted_argument(cursor, named)
        return lowering.lower(substituted) if substituted else lowering.unmodelled(cursor)
    variable = declarations.variable(named)
    if variable.is_const and named.kind != kinds.PARM_DECL and (constant := lowering.fold(cursor)):
        return constant, False
    return address_of(lowering, variable, cursor), True


def _member(lowering: Lowering, cursor: Cursor, named: Cursor) -> Lowered:
    field = lowering.declarations.variable(named)
    if lowering.declarations.types.of(cursor).is_const and (constant := lowering.fold(cursor)):
        return constant, False
    owner = next(iter(trees.operands(cursor)), None)
    whole = lowering.object(owner)
    # libclang hides the access to the innermost anonymous member.
    offset = base_offset(lowering, owner, named) + next(anonymous_offsets(lowering, named), 0)
    address: Expression = nodes.Member(whole, field, offset)
    if owner and field.name in _PAIR and lowering.declarations.types.of(owner).pointee.name == "pair":
        address = nodes.Element(whole, _PAIR.index(field.name), field.type, field.offset)
    return _through_reference(address, field, cursor), True
