"""Takes an expression that is computed in double apart, to see what makes it so and whether that outlives -O2."""

from __future__ import annotations

import math
from collections.abc import Container
from ctypes import c_float
from dataclasses import dataclass, field
from functools import cached_property

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.scanning import Scan
from sycl_lint.frontend.types import TypeInfo, Types
from sycl_lint.ir.aspects import Builds
from sycl_lint.ir.types import Home

_ARITHMETIC = frozenset("+-*/")
_UNARY_ARITHMETIC = frozenset({"-", "++", "--", "x++", "x--"})
_COPIERS = frozenset({"move", "forward", "get", "bit_cast", "exchange"})
_NUMBER_CLASSES = frozenset({"vec", "marray", "complex"})
_COMPARISONS = frozenset({"<", ">", "<=", ">=", "==", "!="})
_SCALARS = kinds.REAL_TYPES | kinds.INTEGER_TYPES
_EXPONENTS_WITHOUT_CALL = (2, 0.5)


def folds(expression: Cursor) -> bool:
    """The code generator folds arithmetic on constants, but it makes calls."""
    return libclang.is_constant(expression) and not any(
        part.kind in (kinds.CALL_EXPR, kinds.SUBSCRIPT_EXPR) for part in trees.descendants(expression)
    )


def without_signs(expression: Cursor) -> Cursor:
    inner = trees.unwrap(expression)
    is_sign = inner.kind == kinds.UNARY_OPERATOR and _operator(inner) in ("+", "-")
    return without_signs(inner.children[0]) if is_sign else inner


def _operator(cursor: Cursor) -> str:
    if cursor.kind == kinds.UNARY_OPERATOR:
        return kinds.UNARY_OPERATORS[int(libclang.unary_operator(cursor))]
    is_binary = cursor.kind in (kinds.BINARY_OPERATOR, kinds.COMPOUND_ASSIGNMENT)
    return kinds.BINARY_OPERATORS[libclang.binary_operator(cursor)] if is_binary else ""


def _value(constant: Cursor) -> float | None:
    if not folds(constant):
        return None
    real = libclang.real_value(constant)
    return libclang.integer_value(constant) if real is None else real


@dataclass
class Parts:
    constants: list[Cursor] = field(default_factory=list)
    calls: list[Cursor] = field(default_factory=list)
    """Of mathematical functions that work in double though they are given none."""
    promoted: list[Cursor] = field(default_factory=list)
    """The integers that would keep a call in double once its other arguments were floats."""
    inputs: list[Cursor] = field(default_factory=list)
    """What is not double."""
    declared: list[Cursor] = field(default_factory=list)
    """What is double by its own type: a variable, a load, a cast or the result of another call."""


class DoubleExpressions:
    def __init__(self, types: Types, scan: Scan, deduced: Container[int]) -> None:
        """`deduced` are the variables that are double only because a leak initialises them."""
        self._type_of, self._extent = types.of, types.translation.extent
        self._scan, self._deduced = scan, deduced

    def is_double(self, cursor: Cursor) -> bool:
        return self._type_of(cursor).kind == kinds.DOUBLE_TYPE

    def parts(self, expressions: list[Cursor]) -> Parts:
        found = Parts()
        for expression in expressions:
            self._gather(expression, found)
        return found

    def _gather(self, expression: Cursor, found: Parts) -> None:
        inner = trees.unwrap(expression)
        if inner in self._scan.dead:
            return
        if not self.is_double(inner):
            found.inputs.append(inner)
        elif folds(expression) and not self._is_deduced(inner):
            found.constants.append(inner)
        elif inner.kind == kinds.CONDITIONAL_OPERATOR or _operator(inner) in _ARITHMETIC:
            for operand in trees.operands(inner):
                self._gather(operand, found)
        elif arguments := self._mathematical_arguments(inner):
            if not any(self.is_double(trees.unwrap(argument)) for argument in arguments):
                found.calls.append(inner)
            found.promoted += (each for at, each in enumerate(arguments) if self._is_promoted(inner, at, each))
            for argument in arguments:
                self._gather(argument, found)
        elif not self._is_deduced(inner):
            found.declared.append(inner)

    def _is_deduced(self, cursor: Cursor) -> bool:
        return cursor.kind == kinds.DECL_REF_EXPR and libclang.referenced(cursor).declaration in self._deduced

    def _mathematical_arguments(self, cursor: Cursor) -> list[Cursor]:
        """Of a standard function that takes only numbers, and whose type the call leaves to them."""
        call = self._scan.calls.get(cursor)
        if not call or call.callee.home is not Home.BUILTIN or call.callee.owner or not cursor.children:
            return []
        if any(self._type_of(argument).kind not in _SCALARS for argument in call.arguments):
            return []
        name = self._extent(cursor.children[0])
        return [] if name and name.code.endswith(b">") else call.arguments

    def _is_promoted(self, call: Cursor, position: int, argument: Cursor) -> bool:
        if self._type_of(trees.unwrap(argument)).kind not in kinds.INTEGER_TYPES:
            return False
        template = libclang.template_of(libclang.referenced(call))
        if self.is_double(argument) or template.kind != kinds.FUNCTION_TEMPLATE:
            return self.is_double(argument)
        parameters = [child for child in trees.direct_children(template) if child.kind == kinds.PARM_DECL]
        return position < len(parameters) and self._type_of(parameters[position]).kind not in kinds.INTEGER_TYPES

    def computes(self, cursor: Cursor) -> bool:
        """Whether it holds arithmetic on doubles, which no emulation of conversions covers."""
        if cursor in self._scan.dead or cursor.kind == kinds.LAMBDA_EXPR:
            return False
        if self.is_double(cursor) and cursor.kind in kinds.EXPRESSIONS and folds(cursor):
            return False
        return self._is_arithmetic(cursor) or any(map(self.computes, cursor.children))

    def _is_arithmetic(self, cursor: Cursor) -> bool:
        if call := self._scan.calls.get(cursor):
            name, is_builtin = call.callee.name, call.callee.home is Home.BUILTIN
            is_operator = name.removeprefix("operator").removesuffix("=") in _ARITHMETIC
            is_function = not call.callee.owner and not name.startswith("operator") and name not in _COPIERS
            result = self._type_of(cursor)
            is_double = any(each.kind == kinds.DOUBLE_TYPE for each in (result, *result.arguments[:1]))
            return is_builtin and (is_operator or is_function) and is_double and not self._is_handle(result)
        if cursor.kind == kinds.COMPOUND_ASSIGNMENT:
            return any(map(self.is_double, cursor.children))
        if not self.is_double(cursor):
            return False
        if cursor.kind == kinds.CONDITIONAL_OPERATOR:  # Between constants it is an instruction, and not a branch.
            return all(map(folds, cursor.children[1:]))
        return _operator(cursor) in (_UNARY_ARITHMETIC if cursor.kind == kinds.UNARY_OPERATOR else _ARITHMETIC)

    @staticmethod
    def _is_handle(result: TypeInfo) -> bool:
        return result.kind != kinds.DOUBLE_TYPE and result.name not in _NUMBER_CLASSES

    @cached_property
    def _temporaries(self) -> dict[int, Cursor]:
        """The value of each local double that is only read. The optimiser puts it in the variable's place."""
        values: dict[int, Cursor] = {}
        changed: set[int | None] = set()
        for cursor in trees.descendants(self._scan.root):
            is_local = cursor.kind == kinds.VAR_DECL and libclang.has_global_storage(cursor) != 1
            if is_local and self.is_double(cursor) and (value := trees.initial_value(cursor)):
                if not any(self._variable(part) == cursor.declaration for part in trees.descendants(value)):
                    values[cursor.declaration] = value
            elif cursor.kind != kinds.UNEXPOSED_EXPR:  # which a read is
                changed.update(map(self._variable, cursor.children))
        return {variable: value for variable, value in values.items() if variable not in changed}

    def _variable(self, cursor: Cursor) -> int | None:
        is_name = cursor.kind == kinds.DECL_REF_EXPR and self.is_double(cursor)
        return libclang.referenced(cursor).declaration if is_name else None

    def is_temporary(self, cursor: Cursor) -> bool:
        """It declares or names one whose value is made of constants and narrower types alone."""
        variable = cursor.declaration if cursor.kind == kinds.VAR_DECL else self._variable(cursor)
        if variable is None or variable not in self._temporaries:
            return False
        parts = self.parts([self._temporaries[variable]])
        hides_double = any(self.is_double(part) for each in parts.inputs for part in trees.descendants(each))
        return not hides_double and all(map(self.is_temporary, parts.declared))

    def _substituted(self, expression: Cursor) -> Cursor:
        variable = self._variable(trees.unwrap(expression))
        if variable is None or variable not in self._temporaries:
            return expression
        return self._substituted(self._temporaries[variable])

    def builds(self, consumer: Cursor, expressions: list[Cursor]) -> Builds:
        """Those that keep the doubles which `consumer` narrows or compares. The cases are measured with DPC++."""
        operator = _operator(consumer)
        if operator in _COMPARISONS:
            return Builds.UNOPTIMISED if all(self._is_exact(each, True) for each in expressions) else Builds.ALL
        if self._type_of(consumer).kind != kinds.FLOAT_TYPE or len(expressions) != 1:
            return Builds.ALL
        if consumer.kind == kinds.COMPOUND_ASSIGNMENT:
            return self._of_operation(operator[0], *consumer.children)
        return Builds.ALL if consumer.kind == kinds.CALL_EXPR else self._of_narrowed(expressions[0])

    def _of_narrowed(self, expression: Cursor) -> Builds:
        inner = without_signs(expression)
        if (value := self._substituted(inner)) is not inner:
            return self._of_narrowed(value)
        if folds(expression) or self._is_exact(inner):
            return Builds.UNOPTIMISED
        if inner.kind == kinds.CONDITIONAL_OPERATOR:
            is_selection = all(folds(branch) or self._is_exact(branch) for branch in inner.children[1:])
            return Builds.UNOPTIMISED if is_selection else Builds.ALL
        if inner.kind == kinds.BINARY_OPERATOR:
            return self._of_operation(_operator(inner), *inner.children)
        if not (arguments := self._mathematical_arguments(inner)):
            return Builds.ALL
        if all(map(folds, arguments)):
            return Builds.UNOPTIMISED
        is_simple_power = self._scan.calls[inner].callee.name == "pow" and not self._scan.calls[inner].callee.is_sycl
        if is_simple_power and self._is_exact(arguments[0]) and _value(arguments[-1]) in _EXPONENTS_WITHOUT_CALL:
            return Builds.UNOPTIMISED | Builds.PRECISE
        return Builds.ALL

    def _of_operation(self, operator: str, left: Cursor, right: Cursor) -> Builds:
        if not (self._is_exact(left) and self._is_exact(right)):
            return Builds.ALL
        # A reciprocal is exact only for a power of two.
        divisor = _value(self._substituted(right)) if operator == "/" else None
        is_rounded = divisor and abs(math.frexp(divisor)[0]) != 0.5
        return Builds.UNOPTIMISED | Builds.RECIPROCAL if is_rounded else Builds.UNOPTIMISED

    def _is_exact(self, operand: Cursor, may_be_integer: bool = False) -> bool:
        """It is a float, or a constant that a float holds without rounding."""
        operand = self._substituted(operand)
        if (value := _value(operand)) is not None:
            return c_float(value).value == value
        narrow = self._type_of(trees.unwrap(operand))
        is_small_integer = narrow.kind in kinds.INTEGER_TYPES and (narrow.bytes or 8) <= 4
        return narrow.kind == kinds.FLOAT_TYPE or (may_be_integer and is_small_integer)
