"""Runs a slice of host code, as one work-item, with a sample for each number that comes from out of sight."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

from sycl_lint.analysis.host.values import Interval, Value
from sycl_lint.analysis.inputs.slices import InCase, Parameter, Receiver, Slice, Step, Test
from sycl_lint.analysis.kernel import memory
from sycl_lint.analysis.kernel.events import CannotRun
from sycl_lint.analysis.kernel.machine import Exit, Frame, Geometry, Machine, evaluate, execute
from sycl_lint.analysis.kernel.numbers import Hint, Number, Sample, mix
from sycl_lint.analysis.kernel.objects import Allocation, Bundle, Cell, Datum, Pointer, View, numbers_in
from sycl_lint.analysis.kernel.statements import matches
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import IntegerType, ReferenceType, class_name
from sycl_lint.ir.variables import Variable
from sycl_lint.semantics.device_library import accessed_by, can_be_size, is_local_memory, makes_blank_accessor

Symbol = Hashable
"""A number that only run time knows."""
Samples = Callable[[Symbol], int]

_STEPS_PER_STATEMENT = 2000
_LARGEST_HELPER = 300


@dataclass
class Outcome:
    arguments: list[Datum] = field(default_factory=list)
    symbols: dict[Symbol, None] = field(default_factory=dict)
    failed_tests: int = 0
    refused: dict[Symbol, None] = field(default_factory=dict)
    """The symbols that those tests name."""
    pins: dict[Symbol, int] = field(default_factory=dict)
    """The values that a test for equality asks of some symbols."""
    local_extents: list[tuple[object, ...]] = field(default_factory=list)
    """Of each local accessor that was made."""
    has_guessed_branch: bool = False


class HostMachine(Machine):
    def __init__(self, function: Function, samples: Samples, is_contrary: bool) -> None:
        """`is_contrary`: it takes the other arm of every test that it cannot decide."""
        super().__init__(Geometry((1,), (1,), (0,), 1), function, _STEPS_PER_STATEMENT, lambda _: False)
        self.outcome, self._samples, self._is_contrary = Outcome(), samples, is_contrary
        self._symbols: dict[int, Symbol] = {}
        self._step_number = self._noises = self._inputs = 0

    def start(self, step_number: int) -> None:
        """Symbols are numbered within a step, so that they keep their names when another step takes another way."""
        self._step_number, self._noises, self._inputs = step_number, 0, 0
        self.active, self.budget = self.everyone, self.steps + _STEPS_PER_STATEMENT
        self.frame = Frame(self.frame.function, (), self.frame.this, Cell(), Exit(0), self.frame.variables)

    def sample(self, symbol: Symbol, of: IntegerType, known: Value | None = None) -> int:
        self.outcome.symbols[symbol] = None
        wanted = self._samples(symbol)
        if known and known.numbers:
            return min(known.numbers, key=lambda each: (abs(each - wanted), each))
        low, high = (known.data.low, known.data.high) if known and type(known.data) is Interval else (of.low, of.high)
        sample = Sample(min(max(wanted, low), high))
        sample.symbol = symbol
        return sample

    def noise(self) -> Number:
        self._noises += 1
        return Number(mix(self._step_number, self._noises), True)

    def input(self, token: Number, declared: Any) -> Datum:
        if not (can_be_size(declared) and isinstance(token.bits, int)):
            return token
        if token.bits not in self._symbols:
            self._inputs += 1
            self._symbols[token.bits] = self._step_number, self._inputs
        return self.sample(self._symbols[token.bits], declared)

    def suppose(self, test: Number) -> bool:
        is_guess = test.hint is not Hint.SAMPLED
        self.outcome.has_guessed_branch |= is_guess
        return bool((test.bits if isinstance(test.bits, int) else test.bits[0]) & 1) != (is_guess and self._is_contrary)

    def refuse(self) -> None:
        self.outcome.failed_tests += not self.outcome.has_guessed_branch
        raise CannotRun

    def allocate(self, call: nodes.Call, operands: list[Datum]) -> Datum | None:
        element, dimensions = accessed_by(call.type) or (None, 0)
        if element is None or not (is_local_memory(call.type) or makes_blank_accessor(call)):
            return None
        if not is_local_memory(call.type):
            blank = Allocation("", call.origin, element, None, is_local=False)
            return View(Pointer(blank), element, (1,)) if dimensions == 1 else None
        if not any(parameter.class_name == "handler" for parameter in call.callee.parameters):
            return None
        given = operands[0] if class_name(call.callee.parameters[0].type) != "handler" else Bundle({})
        extents = tuple(numbers_in(given))
        self.outcome.local_extents.append(tuple(each if isinstance(each, int) else None for each in extents))
        return View(Pointer(Allocation("", call.origin, element, None)), element, extents)

    def enters(self, function: Function) -> bool:
        return function.summary.has_body and function.summary.size <= _LARGEST_HELPER


def run_slice(host_code: Slice, machine: HostMachine) -> None:
    for number, step in enumerate(host_code.steps):
        machine.start(number)
        try:
            _take(machine, step)
        except CannotRun:
            _forget(machine, step.changes)
        _sample_unknown_sizes(machine, step.changes)
    for number, argument in enumerate(host_code.launch.arguments, len(host_code.steps)):
        machine.start(number)
        try:
            machine.outcome.arguments.append(evaluate(argument, machine))
        except CannotRun:
            machine.outcome.arguments.append(machine.noise())


def _take(machine: HostMachine, step: Step) -> None:
    action = step.action
    if isinstance(action, Parameter):
        _bind(machine, action)
    elif isinstance(action, Receiver):
        machine.frame.this = evaluate(action.address, machine) if action.address else None
    elif isinstance(action, Test | InCase):
        has_guessed = machine.outcome.has_guessed_branch
        passes = _passes(machine, action)
        machine.outcome.has_guessed_branch = has_guessed
        if not passes:  # so these values never get to the launch
            machine.outcome.failed_tests += 1
            for variable in sorted((each for each in step.reads if type(each.type) is IntegerType), key=repr):
                held = machine.frame.variables.get(variable, Cell()).slots.get(0)
                machine.outcome.refused.update({held.symbol: None} if type(held) is Sample else {})
                machine.frame.variables[variable] = memory.new_cell(machine, machine.noise(), variable.type)
    else:
        execute(action, machine)


def _bind(machine: HostMachine, parameter: Parameter) -> None:
    variable, argument, known = parameter
    value = evaluate(argument, machine) if argument else None
    if type(known.data) is int and type(variable.type) is not ReferenceType:
        value = known.data
    elif isinstance(variable.type, IntegerType) and can_be_size(variable.type) and not isinstance(value, int):
        value = machine.sample(variable, variable.type, known)
    if value is not None:
        machine.frame.variables[variable] = memory.new_cell(machine, value, variable.type)


def _passes(machine: HostMachine, test: Test | InCase) -> bool:
    if isinstance(test, InCase):
        value = evaluate(test.switch.value, machine)
        if type(value) is Sample and test.case.labels:
            machine.outcome.pins.setdefault(value.symbol, test.case.labels[0].start)
        return type(value) is not int or bool(matches(value, test.switch, test.case))
    for left, right in _equalities(test.condition, test.outcome):
        sides = evaluate(left, machine), evaluate(right, machine)
        for one, other in (sides, sides[::-1]):
            if type(one) is Sample and type(other) is int:
                machine.outcome.pins.setdefault(one.symbol, other)
    machine.outcome.has_guessed_branch = False
    result = evaluate(test.condition, machine)
    return not isinstance(result, int) or bool(result) == test.outcome or machine.outcome.has_guessed_branch


def _equalities(condition: nodes.Expression, outcome: bool) -> Iterator[tuple[nodes.Expression, nodes.Expression]]:
    """Enough of them to give a condition that outcome."""
    if type(condition) is nodes.Convert:
        yield from _equalities(condition.operand, outcome)
    elif type(condition) is nodes.Unary and condition.operator == "!":
        yield from _equalities(condition.operand, not outcome)
    elif type(condition) is nodes.Logical:
        yield from _equalities(condition.left, outcome)
        if (condition.operator == "&&") == outcome:
            yield from _equalities(condition.right, outcome)
    elif type(condition) is nodes.Binary and condition.operator == ("==" if outcome else "!="):
        yield condition.left, condition.right


def _forget(machine: HostMachine, variables: set[Variable]) -> None:
    for variable in variables:
        machine.frame.variables.pop(variable, None)


def _sample_unknown_sizes(machine: HostMachine, variables: set[Variable]) -> None:
    for variable in variables:
        cell = machine.frame.variables.get(variable)
        held = variable.type
        if cell and isinstance(held, IntegerType) and can_be_size(held) and not isinstance(cell.slots.get(0), int):
            cell.slots[0], cell.sizes[0] = machine.sample(variable, held), held.bytes
