"""Numbers as expressions over the program's inputs. Equal terms are one object."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from sycl_lint.analysis.limits import DEEPEST_TERM
from sycl_lint.ir.arithmetic import COMPARISONS, NEGATED, REAL_FUNCTIONS, compute, compute_real, rounded
from sycl_lint.ir.types import BOOL, FloatType, IntegerType, Type
from sycl_lint.ir.variables import Origin

_NEUTRAL_ON_THE_RIGHT = {"+": 0, "-": 0, "*": 1, "/": 1, "<<": 0, ">>": 0}


class Input:
    """An integer that only run time knows: a parameter, a parsed number, or an answer of the device."""

    __slots__ = ("inputs", "is_from_device", "name", "type")
    depth = 0

    def __init__(self, name: str, declared: IntegerType, is_from_device: bool = False) -> None:
        self.name, self.type, self.is_from_device = name, declared, is_from_device
        self.inputs: tuple[Input, ...] = (self,)

    def __repr__(self) -> str:
        return self.name or "?"


class Operation:
    """One of C++'s operators, `min`, `max`, a real function, `convert`, or `pick` of a test and two values."""

    __slots__ = ("depth", "inputs", "operands", "operator", "origin", "type")

    def __init__(self, operator: str, operands: tuple[Value, ...], declared: Type, origin: Origin) -> None:
        self.operator, self.operands, self.origin = operator, operands, origin
        self.type = declared
        """That of its operands, or the one that it converts to."""
        terms = [each for each in operands if isinstance(each, TERMS)]
        self.inputs: tuple[Input, ...] = terms[0].inputs if len(terms) == 1 else inputs_in(terms)
        self.depth: int = 1 + max([each.depth for each in terms], default=0)

    def __repr__(self) -> str:
        return f"{self.operator}{self.operands}"


Term: TypeAlias = Input | Operation
TERMS = (Input, Operation)
_TERM_TYPES = frozenset(TERMS)
Value: TypeAlias = int | float | Term
VALUES = (int, float, Input, Operation)


def inputs_in(values: Iterable[Value]) -> tuple[Input, ...]:
    """In the order in which they first appear."""
    return tuple({one: None for each in values if isinstance(each, TERMS) for one in each.inputs})


def operations_in(values: Iterable[Value]) -> Iterator[Operation]:
    pending, seen = [*values], set()
    for each in pending:
        if type(each) is Operation and each not in seen:
            seen.add(each)
            pending += each.operands
            yield each


class Algebra:
    """Makes the terms of one unit, or of one launch."""

    def __init__(self, known: Iterable[Operation] = ()) -> None:
        self._made: dict[Hashable, Term] = {(each.operator, each.operands, each.type): each for each in known}

    def apply(self, operator: str, operands: tuple[Value, ...], declared: Type, origin: Origin = None) -> Value | None:
        """None where constants make it undefined. A term that grows too deep becomes an input."""
        if _TERM_TYPES.isdisjoint(map(type, operands)):
            return _computed(operator, operands, declared)  # type: ignore[arg-type]
        if len(operands) == 2 and (simpler := _simplified(operator, operands[0], operands[1])) is not None:
            return simpler
        key = operator, operands, declared
        if key not in self._made:
            made = self._made[key] = Operation(operator, operands, declared, origin)
            if made.depth > DEEPEST_TERM and isinstance(declared, IntegerType):
                self._made[key] = Input("", BOOL if operator in COMPARISONS else declared)
        return self._made[key]

    def pick(self, test: Value, if_true: Value, if_false: Value, declared: Type) -> Value:
        if not isinstance(test, TERMS) or if_true is if_false or if_true == if_false:
            return if_true if test else if_false
        if (if_true, if_false) == (1, 0):
            return test
        picked = self.apply("pick", (test, if_true, if_false), declared)
        assert picked is not None
        return picked

    def negation(self, test: Value) -> Value:
        if type(test) is Operation and test.operator in NEGATED and isinstance(test.type, IntegerType):
            return self.apply(NEGATED[test.operator], test.operands, test.type, test.origin) or 0
        return self.apply("==", (test, 0), BOOL) or 0

    def conjunction(self, tests: Iterable[Value]) -> Value:
        whole: Value = 1
        for test in reversed([*tests]):
            whole = self.pick(test, whole, 0, BOOL)
        return whole


def _simplified(operator: str, left: Value, right: Value) -> Value | None:
    if type(right) is int and _NEUTRAL_ON_THE_RIGHT.get(operator) == right:
        return left
    if type(left) is int and operator in "+*" and _NEUTRAL_ON_THE_RIGHT[operator] == left:
        return right
    if operator == "*" and any(type(each) is int and not each for each in (left, right)):
        return 0
    return int(COMPARISONS[operator](0, 0)) if left is right and operator in COMPARISONS else None


def _computed(operator: str, operands: tuple[int | float, ...], declared: Type) -> int | float | None:
    first = operands[0]
    if operator == "convert":
        if isinstance(declared, FloatType):
            return rounded(first, declared)
        return declared.convert(int(first)) if isinstance(declared, IntegerType) else None
    if operator in REAL_FUNCTIONS:
        try:
            number = REAL_FUNCTIONS[operator](*operands)
        except (ValueError, OverflowError, TypeError):
            return None
        return int(number) if isinstance(declared, IntegerType) else float(number)
    second = operands[1]
    if operator in COMPARISONS:
        return int(COMPARISONS[operator](first, second))
    if isinstance(declared, FloatType):
        return compute_real(operator, first, second, declared)
    return compute(operator, int(first), int(second), declared) if isinstance(declared, IntegerType) else None


class Valuation:
    """The values of terms for one choice of the inputs. None is undefined, as after a division by zero."""

    def __init__(self, known: Mapping[Any, int | float | None], definitions: Mapping[Input, Value]) -> None:
        """`known` has the free inputs. `definitions` are for the inputs that must equal a term."""
        self._known: dict[Term, int | float | None] = dict(known)
        self._definitions = definitions

    def without(self, changed: set[Input]) -> dict[Term, int | float | None]:
        """What it has worked out that does not depend on some inputs."""
        return {term: value for term, value in self._known.items() if changed.isdisjoint(term.inputs)}

    def __call__(self, value: Value) -> int | float | None:
        if not isinstance(value, TERMS):
            return value
        if value not in self._known:
            is_input = isinstance(value, Input)
            self._known[value] = self(self._definitions.get(value, 0)) if is_input else self._of(value)  # type: ignore[arg-type]
        return self._known[value]

    def _of(self, term: Operation) -> int | float | None:
        if term.operator == "pick":
            test = self(term.operands[0])
            return None if test is None else self(term.operands[1 if test else 2])
        operands = tuple(map(self, term.operands))
        return None if None in operands else _computed(term.operator, operands, term.type)  # type: ignore[arg-type]

    def integer(self, value: Value) -> int | None:
        found = self(value)
        return found if type(found) is int else None
