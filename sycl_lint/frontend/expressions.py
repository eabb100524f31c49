"""Turns the expressions of a scanned function into `facts.code`, with Clang folding the constants."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING

from sycl_lint.facts import code
from sycl_lint.facts.code import Constant, Expression, Opaque, Variable
from sycl_lint.facts.functions import Function, Home
from sycl_lint.frontend import kinds, launches, libclang, trees
from sycl_lint.frontend.captures import captures_by_reference, variables_used_by
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.source.text import IDENTIFIER

if TYPE_CHECKING:
    from sycl_lint.frontend.declarations import Declarations
    from sycl_lint.frontend.scanning import Scan

_LONGEST_QUOTE = 400
_PASSES_ON = frozenset({"move", "forward", "ref", "cref", "as_const", "__builtin_expect"})
_DEDUCED_VARIABLE = re.compile(rb"\bauto\b[\s&*]*(\w+)\s*=([^;]{1,200});")
_PAIR = ("first", "second")
_SELECTED_TYPES = {"cpu_selector": "cpu", "accelerator_selector": "accelerator"}
_NOTHING = Opaque([])


class ExpressionLowering:
    def __init__(self, declarations: Declarations, scan: Scan) -> None:
        self._declarations = declarations
        self._scan = scan
        self._type_of = declarations.types.of
        self._may_be_unresolved = scan.function.is_pattern or bool(declarations.translation.errors)

    def lower(self, cursor: Cursor) -> Expression:
        scan = self._scan
        while True:
            if cursor in scan.conditions:
                return Constant(scan.conditions[cursor], cursor)
            if cursor in scan.dead:
                return _NOTHING
            if cursor.kind not in (kinds.UNEXPOSED_EXPR, kinds.PAREN_EXPR) or len(cursor.children) != 1:
                return _HANDLERS.get(cursor.kind, ExpressionLowering._other)(self, cursor)
            if self._may_be_unresolved and launches.is_unresolved(self._declarations, cursor):
                return self._other(cursor)
            cursor = cursor.children[0]

    def _other(self, cursor: Cursor) -> Expression:
        if cursor in self._scan.launches:
            site, arguments = self._scan.launches[cursor]
            call = self._scan.calls.get(cursor)
            queue = self._object(call.receiver) if call else None
            return code.Launch(site, queue, self._each(arguments), list(arguments))
        if not cursor.children and (constant := self._fold(cursor)):
            return constant
        operands = self._each(trees.operands(cursor))
        if self._may_be_unresolved and (not operands or launches.is_unresolved(self._declarations, cursor)):
            return Opaque(operands, self._quote(cursor))
        return Opaque(operands)

    def _object(self, cursor: Cursor | None) -> Expression | None:
        """None for `this`."""
        return None if cursor is None or trees.unwrap(cursor).kind == kinds.THIS_EXPR else self.lower(cursor)

    def _quote(self, cursor: Cursor) -> str:
        """With the initializers of the variables that it names, to which an error has cut the link."""
        extent = self._declarations.translation.extent(cursor)
        quote = extent.code[:_LONGEST_QUOTE] if extent else b""
        initializers = (self._lost_initializers.get(name, b"") for name in IDENTIFIER.findall(quote))
        return b" ".join((quote, *filter(None, initializers))).decode(errors="replace")

    @cached_property
    def _lost_initializers(self) -> dict[bytes, bytes]:
        extent = self._declarations.translation.extent(self._scan.root)
        return dict(_DEDUCED_VARIABLE.findall(extent.code)) if extent else {}

    def _each(self, cursors: list[Cursor]) -> list[Expression]:
        return [self.lower(cursor) for cursor in cursors]

    def _fold(self, cursor: Cursor) -> Constant | None:
        folded = self._type_of(cursor)
        value = libclang.integer_value(cursor) if folded.kind in kinds.INTEGER_TYPES else None
        if value is None:
            return None
        enumeration = folded.sycl_name if folded.kind == kinds.ENUM_TYPE else ""
        if enumeration in ("backend", "aspect", "device_type", "arch_category"):
            name = folded.enumerators.get(value, "").removeprefix("ext_oneapi_").removesuffix("_gpu")
            return Constant(name, cursor, names_hardware=enumeration in ("backend", "arch_category"))
        return Constant(value, cursor, names_hardware=enumeration == "architecture")

    def _literal(self, cursor: Cursor) -> Expression:
        value = libclang.integer_value(cursor)
        return _NOTHING if value is None else Constant(value, cursor)

    def _string(self, cursor: Cursor) -> Expression:
        return Constant(libclang.spelling(cursor).partition('"')[2][:-1], cursor)

    def _reference(self, cursor: Cursor) -> Expression:
        if functions := self._scan.overloads.get(cursor):
            made: list[Expression] = [code.Callable(function, [], cursor) for function in functions]
            return made[0] if len(made) == 1 else Opaque(made)
        named = self._scan.references.get(cursor) or libclang.referenced(cursor)
        if named.kind in kinds.FUNCTIONS:
            function = self._declarations.function(named)
            if function.home is Home.BUILTIN:
                return self._selector(function, cursor) or _NOTHING
            return code.Callable(function, [], cursor)
        if named.kind == kinds.PARM_DECL:
            return code.Read(self._declarations.variable(named))
        if named.kind == kinds.BINDING:
            return self._fold(cursor) or code.Read(self._declarations.variable(named))
        if named.kind not in (kinds.VAR_DECL, kinds.FIELD_DECL):
            return self._fold(cursor) or self._other(cursor)
        if self._type_of(cursor).is_const and (constant := self._fold(cursor)):
            return constant
        owner = trees.operands(cursor)[:1] if cursor.kind == kinds.MEMBER_REF_EXPR else []
        variable = self._declarations.variable(named)
        if owner and variable.name in _PAIR and self._type_of(owner[0]).pointee.name == "pair":
            return code.Index(self.lower(owner[0]), Constant(_PAIR.index(variable.name), cursor))
        return code.Read(variable, self._object(owner[0]) if owner else None)

    def _selector(self, function: Function, cursor: Cursor) -> Constant | None:
        """The type of device that it picks. Where an `#if` offers another selector, some build uses that one."""
        kind = _SELECTED_TYPES.get(function.name.removesuffix("_v")) if function.is_sycl else None
        return Constant(kind, cursor) if kind and not self._declarations.translation.skips("_selector") else None

    def _cast(self, cursor: Cursor) -> Expression:
        operands = trees.operands(cursor)
        return self.lower(operands[-1]) if operands else _NOTHING

    def _new(self, cursor: Cursor) -> Expression:
        """The pointer stands for the object, unless it points to an array."""
        operands = trees.operands(cursor)
        is_object = (
            operands and operands[-1].kind == kinds.CALL_EXPR and self._type_of(operands[-1]).kind == kinds.RECORD_TYPE
        )
        return self.lower(operands[-1]) if is_object else Opaque(self._each(operands))

    def _unary(self, cursor: Cursor) -> Expression:
        operator = kinds.UNARY_OPERATORS[libclang.unary_operator(cursor)]
        if len(cursor.children) != 1:
            return self._other(cursor)
        operand = self.lower(cursor.children[0])
        if operator.endswith(("++", "--")):
            stepped = code.Binary(operator[-1], operand, Constant(1, cursor), cursor)
            return code.Assign(operand, stepped, yields_old_value=operator.startswith("x"))
        return code.Unary(operator, operand)

    def _binary(self, cursor: Cursor) -> Expression:
        operator = kinds.BINARY_OPERATORS[libclang.binary_operator(cursor)]
        if len(cursor.children) != 2:
            return self._other(cursor)
        left, right = self.lower(cursor.children[0]), self.lower(cursor.children[1])
        if operator == "=":
            return code.Assign(left, right)
        is_update = cursor.kind == kinds.COMPOUND_ASSIGNMENT
        operator = operator[:-1] if is_update else operator
        bits = 8 * (self._type_of(cursor).bytes or 0) if operator in ("<<", ">>") else 0
        result: Expression = code.Binary(operator, left, right, cursor, bits)
        if operator == "/" and self._type_of(cursor).kind not in kinds.INTEGER_TYPES:
            result = Opaque([left, right])  # casts are dropped, so this would pass for integer division
        return code.Assign(left, result) if is_update else result

    def _choice(self, cursor: Cursor) -> Expression:
        return code.Choice(*self._each(cursor.children)) if len(cursor.children) == 3 else self._other(cursor)

    def _subscript(self, cursor: Cursor) -> Expression:
        return code.Index(*self._each(cursor.children)) if len(cursor.children) == 2 else self._other(cursor)

    def _braces(self, cursor: Cursor) -> Expression:
        built = self._type_of(cursor)
        fields = built.fields if built.home is not Home.BUILTIN and not built.bases else []
        items: list[Expression] = []
        members: list[Cursor] = []
        for position, item in enumerate(trees.operands(cursor)):
            is_designated = len(item.children) == 2 and item.children[0].kind == kinds.MEMBER_REF
            items.append(self.lower(item.children[1] if is_designated else item))
            members += [libclang.referenced(item.children[0])] if is_designated else fields[position : position + 1]
        if len(items) == 1 and built.kind in kinds.INTEGER_TYPES:
            return items[0]
        return code.Braces(items, [self._declarations.variable(member) for member in members])

    def _throw(self, cursor: Cursor) -> Expression:
        return code.Throw(self._each(trees.operands(cursor)))

    def _lambda(self, cursor: Cursor) -> Expression:
        captures: dict[Variable, Expression] = {}
        for child in cursor.children:
            while child.kind in (kinds.UNEXPOSED_EXPR, kinds.CALL_EXPR) and child.children:
                child = child.children[0]  # the copy of a captured object
            if child.kind not in (kinds.VARIABLE_REF, kinds.DECL_REF_EXPR):
                continue
            named = libclang.referenced(child)
            if named.kind in kinds.CAPTURABLE:
                variable = self._declarations.variable(named)
                captures.setdefault(variable, self._captured_value(child, named) or code.Read(variable))
        by_reference = captures_by_reference(self._declarations.types, cursor)
        for named in variables_used_by(self._declarations.types, cursor) if by_reference else ():
            if (variable := self._declarations.variable(named)).is_local:
                captures.setdefault(variable, code.Read(variable))
        function = self._declarations.call_operator(self._type_of(cursor))
        return code.Callable(function, list(captures.items()), cursor, by_reference)

    def _captured_value(self, capture: Cursor, variable: Cursor) -> Expression | None:
        """The initializer of an init-capture, which is declared where it is captured."""
        if (
            capture.kind != kinds.VARIABLE_REF
            or libclang.location_of(capture).raw != libclang.location_of(variable).raw
        ):
            return None
        trees.read_tree(variable)
        self._scan.include(variable.children)
        value = trees.initial_value(variable)
        return self.lower(value) if value else None

    def _call(self, cursor: Cursor) -> Expression:
        call = self._scan.calls.get(cursor)
        if cursor in self._scan.launches:
            return self._other(cursor)
        if call is None:
            return self._unknown_call(cursor)
        callee, arguments = call.callee, self._each(call.arguments)
        if not arguments and (selector := self._selector(callee, cursor)):
            return selector
        if arguments and callee.home is Home.BUILTIN and callee.name in _PASSES_ON and not callee.owner:
            return arguments[0]
        is_copy = len(arguments) == 1 and self._is_plain_copy(callee, call.arguments[0])
        if is_copy and callee.is_constructor:
            return arguments[0]
        if callee.home is not Home.BUILTIN and all(isinstance(argument, Constant) for argument in arguments):
            constant = self._fold(cursor)
            if constant:
                return constant
        receiver = self._object(call.receiver)
        if receiver and is_copy:
            return code.Assign(receiver, arguments[0])
        return code.Call(callee, receiver, arguments, cursor, list(call.arguments), call.link)

    def _is_plain_copy(self, callee: Function, source: Cursor) -> bool:
        """A copy or an assignment, and not one of the user's that may launch a kernel."""
        if not (self._type_of(source).name == callee.owner if callee.is_constructor else callee.name == "operator="):
            return False
        declaration = trees.cursor_of(callee)
        if callee.home is not Home.PROJECT or libclang.is_defaulted(declaration):
            return True
        return bool(libclang.is_definition(declaration)) and not callee.is_relevant

    def _unknown_call(self, cursor: Cursor) -> Expression:
        children = trees.operands(cursor)
        if not children or (self._may_be_unresolved and launches.is_unresolved(self._declarations, cursor)):
            return self._other(cursor)
        if len(children) == 1 and self._type_of(cursor).name == self._type_of(children[0]).name != "":
            return self.lower(children[0])  # an elided copy
        return code.IndirectCall(self.lower(children[0]), self._each(children[1:]), cursor)


_HANDLERS = {
    kinds.INTEGER_LITERAL: ExpressionLowering._literal,
    kinds.BOOL_LITERAL: ExpressionLowering._literal,
    kinds.STRING_LITERAL: ExpressionLowering._string,
    kinds.FLOATING_LITERAL: lambda _lowering, _cursor: _NOTHING,
    kinds.NULLPTR_LITERAL: lambda _lowering, cursor: Constant(0, cursor),
    kinds.GNU_NULL: lambda _lowering, cursor: Constant(0, cursor),
    kinds.THIS_EXPR: lambda _lowering, _cursor: _NOTHING,
    kinds.DECL_REF_EXPR: ExpressionLowering._reference,
    kinds.MEMBER_REF_EXPR: ExpressionLowering._reference,
    kinds.UNARY_OPERATOR: ExpressionLowering._unary,
    kinds.BINARY_OPERATOR: ExpressionLowering._binary,
    kinds.COMPOUND_ASSIGNMENT: ExpressionLowering._binary,
    kinds.CONDITIONAL_OPERATOR: ExpressionLowering._choice,
    kinds.SUBSCRIPT_EXPR: ExpressionLowering._subscript,
    kinds.INIT_LIST: ExpressionLowering._braces,
    kinds.THROW_EXPR: ExpressionLowering._throw,
    kinds.LAMBDA_EXPR: ExpressionLowering._lambda,
    kinds.CALL_EXPR: ExpressionLowering._call,
    kinds.NEW_EXPR: ExpressionLowering._new,
    **dict.fromkeys(kinds.CASTS, ExpressionLowering._cast),
}
