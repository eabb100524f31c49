"""Finds what overflows for the largest sizes that a launch allows: in its kernel, and in the host's terms for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from math import prod
from typing import NamedTuple

from sycl_lint.analysis.detectors.overflow import Overflows
from sycl_lint.analysis.inputs.blueprint import Blueprint, Reference
from sycl_lint.analysis.inputs.choosing import Choice, relevant_conditions
from sycl_lint.analysis.inputs.large_sizes import large_choices
from sycl_lint.analysis.launch_runs import Sighting
from sycl_lint.analysis.limits import LARGEST_WORK_GROUP
from sycl_lint.analysis.runs import Runner
from sycl_lint.analysis.terms.algebra import Algebra, Input, Operation, Valuation, Value, inputs_in
from sycl_lint.analysis.terms.walker import ConstantOverflow
from sycl_lint.ir.arithmetic import ARITHMETIC
from sycl_lint.ir.types import BOOL, INT, IntegerType

_GROWING = ("+", "*", "<<")
_KEEP_A_SIZE = frozenset({*_GROWING, "-", "/", ">>", "min", "max", "convert", "pick", "ceil", "floor"})


class HostOverflow(NamedTuple):
    operation: Operation
    exact: int
    inputs: tuple[tuple[str, int], ...]


class _Exact(Valuation):
    """As if no integer type had a top."""

    def _of(self, term: Operation) -> int | float | None:
        if isinstance(term.type, IntegerType) and term.operator in (*_GROWING, "convert"):
            operands = [self.integer(each) for each in term.operands]
            if None not in operands and not (term.operator == "<<" and operands[1] not in range(term.type.bits)):
                return operands[0] if term.operator == "convert" else ARITHMETIC[term.operator](*operands)  # type: ignore[arg-type]
        return super()._of(term)


class PossibleOverflows:
    def __init__(self, algebra: Algebra, runner: Runner, width: int, most_work_items: int) -> None:
        self._runner, self._width, self._most_work_items = runner, width, most_work_items
        self._blueprint, self._chooser = runner.blueprint, runner.chooser
        self._tests = relevant_conditions(algebra, runner.blueprint)
        self._first = self._chooser.friendliest()
        self._is_valid = (
            not self._chooser.objections(self._first)
            and 0 < prod(self._chooser.work_group(self._first)) <= LARGEST_WORK_GROUP
        )

    @cached_property
    def is_behind_opaque_test(self) -> bool:
        """Such a test may be what picks the type of its indices."""
        return any(each.type is BOOL for each in inputs_in(self._blueprint.conditions))

    @cached_property
    def in_kernel(self) -> list[Sighting]:
        found: dict[object, Sighting] = {}
        for choice in large_choices(self._chooser, self._first, self._is_launched) if self._is_valid else ():
            run = self._runner.execute(choice, self._width)
            for origin, fault in () if run.is_void else run[Overflows].too_large.items():
                found.setdefault(origin, Sighting(fault, run.stage, self._chooser.named(choice)))
        return [*found.values()]

    def _is_launched(self, choice: Choice) -> bool:
        valuation = self._chooser.valuation(choice)
        work_items = prod(valuation.integer(each) or 0 for each in self._blueprint.global_range)
        return (
            work_items <= self._most_work_items
            and not self._chooser.objections(choice)
            and not any(self._overflows_at(choice))
        )

    @cached_property
    def on_host(self) -> list[HostOverflow]:
        found: dict[Operation, HostOverflow] = {}
        can_overflow = self._is_valid and self._sizes
        for choice in large_choices(self._chooser, self._first, self._passes_tests) if can_overflow else ():
            for operation, exact in self._overflows_at(choice):
                found.setdefault(operation, HostOverflow(operation, exact, self._chooser.named(choice)))
        return [each for each in found.values() if each.operation.origin]

    def _exact(self, choice: Choice) -> _Exact:
        actual = self._chooser.valuation(choice)
        return _Exact({each: actual(each) for each in self._chooser.bits}, {})

    def _passes_tests(self, choice: Choice) -> bool:
        """A test that itself overflows is read as it was meant."""
        actual, exact = self._chooser.valuation(choice), self._exact(choice)
        return all(exact(each) if actual(each) is None else actual(each) for each in self._tests)

    def _overflows_at(self, choice: Choice) -> Iterator[tuple[Operation, int]]:
        """Those whose own operands are still right."""
        actual, exact = self._chooser.valuation(choice), self._exact(choice)
        is_used = set(_size_operations(self._roots, exact))
        for each in (each for each in self._sizes if each in is_used):
            number = exact.integer(each)
            is_too_large = number is not None and isinstance(each.type, IntegerType) and number > each.type.high
            if number and is_too_large and all(actual(one) == exact(one) for one in each.operands):
                yield each, number

    @cached_property
    def _sizes(self) -> list[Operation]:
        """The host's operations that make a size, and have a type that it may outgrow."""
        return [
            each
            for each in _size_operations(self._roots)
            if each.operator in (*_GROWING, "convert")
            and isinstance(each.type, IntegerType)
            and each.type.bits == INT.bits
            and not _is_capped(each)
        ]

    @cached_property
    def _roots(self) -> list[Value]:
        """The range, the allocations and the offsets into them, and the arguments that steer the kernel."""
        blueprint, used = self._blueprint, self._runner.execute(self._first, self._width)[Overflows].steering_inputs
        arguments = (each for each in blueprint.terms() if type(each) is Operation)
        steering = (each for each in arguments if all(self._chooser.bits[one] & used for one in each.inputs))
        return [*blueprint.global_range, *_places_in(blueprint.forms), *steering]


def _is_capped(operation: Operation) -> bool:
    """A minimum is narrowed because one of its sides is a limit, though that may be an input here."""
    first = operation.operands[0]
    return operation.operator == "convert" and type(first) is Operation and first.operator == "min"


def constants_in_sizes(blueprint: Blueprint, overflows: Mapping[Input, ConstantOverflow]) -> list[ConstantOverflow]:
    """The overflows of the host's constants that go into the range, an allocation or a pointer, whatever it picks."""
    pending, found = [*blueprint.global_range, *_places_in(blueprint.forms)] if overflows else [], set()
    for each in pending:
        if type(each) is Operation and each not in found and each.operator in _KEEP_A_SIZE - {"pick"}:
            found.add(each)
            pending += each.operands
    return [overflows[each] for each in dict.fromkeys(pending) if type(each) is Input and each in overflows]


def _places_in(form: object) -> Iterator[Value]:
    """The sizes of the allocations that a kernel is given, and where its pointers start in them."""
    if type(form) is Reference:
        yield from (form.offset, form.memory.bytes or 0, *form.memory.extents)
    elif isinstance(form, tuple):
        yield from (each for part in form for each in _places_in(part))


def _size_operations(roots: Iterable[Value], valuation: Valuation | None = None) -> Iterator[Operation]:
    """What goes through a mask or a remainder may be a hash. With a valuation, only the arms that it picks."""
    pending, seen = [*roots], set()
    for each in pending:
        if type(each) is Operation and each not in seen and each.operator in _KEEP_A_SIZE:
            seen.add(each)
            yield each
            if each.operator != "pick":
                pending += each.operands
            else:
                test, *arms = each.operands
                pending += arms if valuation is None else [arms[not valuation(test)]]
