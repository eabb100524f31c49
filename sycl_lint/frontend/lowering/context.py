"""The state of lowering one function, and the difference between an object's address and its value.

libclang does not say which expressions are lvalues. Each handler knows that of its own kind, and the conversions that
read an lvalue are put back where a value is needed.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property

from sycl_lint.frontend import kinds, launches, libclang, trees
from sycl_lint.frontend.declarations import Declarations
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.scanning import Scan
from sycl_lint.ir import nodes
from sycl_lint.ir.arithmetic import rounded
from sycl_lint.ir.nodes import Constant, Expression, Statement
from sycl_lint.ir.types import VOID, FloatType, IntegerType, PointerType, ReferenceType, Type, destructor_of
from sycl_lint.ir.variables import Origin, Variable
from sycl_lint.source.text import IDENTIFIER

Lowered = tuple[Expression, bool]
"""An expression, and whether it is the address of the object that the source names."""
LoweringHandler = Callable[["Lowering", Cursor], Lowered]

NOTHING = nodes.Opaque([], VOID)
THIS = nodes.This()
_LONGEST_QUOTE = 400
_DEDUCED_VARIABLE = re.compile(rb"\bauto\b[\s&*]*(\w+)\s*=([^;]{1,200});")
_HANDLERS: dict[int, LoweringHandler] = {}


def lowers(*cursor_kinds: int) -> Callable[[LoweringHandler], LoweringHandler]:
    def register(handler: LoweringHandler) -> LoweringHandler:
        _HANDLERS.update(dict.fromkeys(cursor_kinds, handler))
        return handler

    return register


def destruction(address: Expression, destroyed: Type, origin: Origin, base_offset: int = 0) -> nodes.Call | None:
    destructor = destructor_of(destroyed)
    return nodes.Call(destructor, address, [], VOID, origin, [], base_offset=base_offset) if destructor else None


def temporary_under(address: Expression | None) -> Variable | None:
    """The temporary that an address is of, or is part of."""
    if isinstance(address, nodes.Sequenced):
        return temporary_under(address.value)
    if isinstance(address, nodes.Member):
        return temporary_under(address.owner)
    return address.variable if isinstance(address, nodes.Temporary) else None


def _binary_operator(cursor: Cursor) -> str:
    return kinds.BINARY_OPERATORS[libclang.binary_operator(cursor)] if cursor.kind == kinds.BINARY_OPERATOR else ""


def _may_drop_operand(cursor: Cursor) -> bool:
    """Only past these does Clang fold an expression that it cannot wholly evaluate."""
    return _binary_operator(cursor) in (",", "&&", "||")


def _may_have_effect(cursor: Cursor) -> bool:
    if cursor.kind == kinds.UNARY_OPERATOR:
        operator: str = kinds.UNARY_OPERATORS[libclang.unary_operator(cursor)]
        return operator.endswith(("++", "--"))
    is_effect = cursor.kind in (kinds.CALL_EXPR, kinds.COMPOUND_ASSIGNMENT, kinds.NEW_EXPR, kinds.DELETE_EXPR)
    return is_effect or _binary_operator(cursor) == "="


class Lowering:
    def __init__(self, declarations: Declarations, scan: Scan) -> None:
        self.declarations = declarations
        self.scan = scan
        self.type_of = declarations.ir_types.of
        self.own: set[Variable] = set(scan.function.parameters)
        """The variables that it declares. Any other local is captured."""
        self.may_be_unresolved = scan.function.is_pattern or bool(declarations.translation.errors)
        self._destructions: dict[Variable, Statement] = {}

    def lower(self, cursor: Cursor) -> Lowered:
        if cursor in self.scan.conditions:
            return self._constant_condition(cursor), False
        if cursor in self.scan.dead:
            return NOTHING, False
        return _HANDLERS.get(cursor.kind, Lowering.unmodelled)(self, cursor)

    def value(self, cursor: Cursor) -> Expression:
        expression, is_address = self.lower(cursor)
        return self.load(expression, self.type_of(cursor), cursor) if is_address else expression

    def address(self, cursor: Cursor) -> Expression:
        expression, is_address = self.lower(cursor)
        return expression if is_address else self.temporary(expression, self.type_of(cursor), cursor)

    def lasting_address(self, cursor: Cursor) -> Expression:
        """For a reference variable. A temporary that it is bound to outlives the expression."""
        address = self.address(cursor)
        if extended := temporary_under(address):
            self._destructions.pop(extended, None)
        return address

    def effect(self, cursor: Cursor) -> Expression:
        """Of an expression whose value is dropped."""
        expression, is_address = self.lower(cursor)
        is_object = not is_address and isinstance(expression, nodes.Call) and destructor_of(expression.type)
        return self.temporary(expression, self.type_of(cursor), cursor) if is_object else expression

    def bound(self, cursor: Cursor, to: Type) -> Expression:
        """What initialises a variable, a parameter or a result."""
        return self.address(cursor) if isinstance(to, ReferenceType) else self.value(cursor)

    def whole(self, lower: Callable[[], Expression]) -> Expression:
        """An expression at whose end its temporaries are destroyed."""
        outer, self._destructions = self._destructions, {}
        expression = lower()
        own, self._destructions = self._destructions, outer
        return nodes.Sequenced([], expression, [*reversed(own.values())]) if own else expression

    def load(self, address: Expression, loaded: Type, origin: Cursor) -> Expression:
        if isinstance(address, nodes.Choice):
            arms = (self.load(arm, loaded, origin) for arm in (address.when_true, address.when_false))
            return nodes.Choice(address.condition, next(arms), next(arms), address.origin)
        if isinstance(address, nodes.Opaque):
            return nodes.Opaque(address.operands, loaded, origin, address.unresolved)
        if isinstance(address, nodes.Temporary) and not destructor_of(loaded):
            return address.value
        return nodes.Load(address, loaded, origin, is_volatile=self.is_volatile(origin))

    def is_volatile(self, lvalue: Cursor) -> bool:
        """The conversion that reads an lvalue has lost its qualifiers."""
        return self.declarations.types.of(trees.unwrap(lvalue)).is_volatile

    def temporary(self, value: Expression, held: Type, origin: Origin) -> Expression:
        if isinstance(value, nodes.Opaque) and value.unresolved:
            return value
        variable = Variable("", held, origin=origin)
        if call := destruction(nodes.Address(variable), held, origin):
            self._destructions[variable] = call
        return nodes.Temporary(variable, value)

    def fold(self, cursor: Cursor) -> Constant | None:
        folded = self.type_of(cursor)
        if isinstance(folded, IntegerType):
            number = libclang.integer_value(cursor)
            return None if number is None else Constant(folded.convert(number), folded, cursor)
        real = libclang.real_value(cursor) if isinstance(folded, FloatType) else None
        real = rounded(real, folded) if real is not None and isinstance(folded, FloatType) else None
        return None if real is None else Constant(real, folded, cursor)

    def _constant_condition(self, condition: Cursor) -> Expression:
        """Clang folds `f() && false` and `(n++, true)`, but their side effects still happen."""
        number, tested = self.scan.conditions[condition], self.type_of(condition)
        constant = Constant(tested.convert(number) if isinstance(tested, IntegerType) else number, tested, condition)
        parts = list(trees.descendants(condition))
        if not (any(map(_may_drop_operand, parts)) and any(map(_may_have_effect, parts))):
            return constant
        return nodes.Sequenced([_HANDLERS.get(condition.kind, Lowering.unmodelled)(self, condition)[0]], constant, [])

    def is_unresolved(self, cursor: Cursor) -> bool:
        return self.may_be_unresolved and launches.is_unresolved(self.declarations, cursor)

    def unmodelled(self, cursor: Cursor) -> Lowered:
        if cursor in self.scan.launches:
            return self._submission(cursor), False
        if not cursor.children and (constant := self.fold(cursor)):
            return constant, False
        operands = trees.operands(cursor)
        is_bare = not operands and self.type_of(cursor) is not VOID  # `void()` has nothing to resolve
        is_unresolved = self.may_be_unresolved and (is_bare or self.is_unresolved(cursor))
        quote = self._quote(cursor) if is_unresolved else ""
        return nodes.Opaque([self.lower(each)[0] for each in operands], self.type_of(cursor), cursor, quote), False

    def _submission(self, call: Cursor) -> Expression:
        site, arguments = self.scan.launches[call]
        resolved = self.scan.calls.get(call)
        queue = self.load(self.object(resolved.receiver), VOID, call) if resolved and resolved.receiver else None
        values, types = list(map(self.value, arguments)), list(map(self.type_of, arguments))
        return nodes.Submission(
            site, queue, values, types, list(arguments), resolved.callee.record if resolved else None
        )

    def object(self, cursor: Cursor | None) -> Expression:
        """The address of what comes before a `.` or a `->`. With neither, it is `this`."""
        if cursor is None:
            return THIS
        is_pointer = isinstance(self.type_of(cursor), PointerType)
        return self.value(cursor) if is_pointer else self.address(cursor)

    def _quote(self, cursor: Cursor) -> str:
        """With the initializers of the variables that it names, to which an error has cut the link."""
        extent = self.declarations.translation.extent(cursor)
        quote = extent.code[:_LONGEST_QUOTE] if extent else b""
        initializers = (self._lost_initializers.get(name, b"") for name in IDENTIFIER.findall(quote))
        return b" ".join((quote, *filter(None, initializers))).decode(errors="replace")

    @cached_property
    def _lost_initializers(self) -> dict[bytes, bytes]:
        extent = self.declarations.translation.extent(self.scan.root)
        return dict(_DEDUCED_VARIABLE.findall(extent.code)) if extent else {}
