"""Takes an expression that is computed in double apart, to see what makes it so and whether that outlives -O2."""

from __future__ import annotations

import math
from collections.abc import Container
from ctypes import c_float
from dataclasses import dataclass, field

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.scanning import Scan
from sycl_lint.frontend.types import Types
from sycl_lint.ir.aspects import Builds
from sycl_lint.ir.types import Home

_ARITHMETIC = frozenset("+-*/")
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
            return Builds.PRECISE
        return Builds.ALL

    def _of_operation(self, operator: str, left: Cursor, right: Cursor) -> Builds:
        # By default a division becomes a product, with a reciprocal that is exact only for a power of two.
        divisor = _value(right) if operator == "/" else None
        if divisor and abs(math.frexp(divisor)[0]) != 0.5:
            return Builds.ALL
        return Builds.UNOPTIMISED if self._is_exact(left) and self._is_exact(right) else Builds.ALL

    def _is_exact(self, operand: Cursor, may_be_integer: bool = False) -> bool:
        """It is a float, or a constant that a float holds without rounding."""
        if (value := _value(operand)) is not None:
            return c_float(value).value == value
        narrow = self._type_of(trees.unwrap(operand))
        is_small_integer = narrow.kind in kinds.INTEGER_TYPES and (narrow.bytes or 8) <= 4
        return narrow.kind == kinds.FLOAT_TYPE or (may_be_integer and is_small_integer)
