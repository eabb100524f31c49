"""The host statements that work out what a launch is given, from its function and from those that call it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sycl_lint.analysis.host.state import Activation
from sycl_lint.analysis.host.values import THIS, UNKNOWN, Value
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function, LaunchSite
from sycl_lint.ir.types import FloatType, Home, IntegerType, PointerType, RecordType, without_reference
from sycl_lint.ir.variables import Origin, Variable
from sycl_lint.ir.walk import Node, changed_variables, children, walk
from sycl_lint.semantics.device_library import can_hold_sizes

_MOST_CALLERS = 6
_LARGEST_TEST = 120
"""In nodes."""


class Parameter(NamedTuple):
    variable: Variable
    argument: nodes.Expression | None
    """None if the caller is out of sight."""
    known: Value


class Receiver(NamedTuple):
    address: nodes.Expression | None


class Test(NamedTuple):
    """The launch is reached only if it has this outcome."""

    condition: nodes.Expression
    outcome: bool


class InCase(NamedTuple):
    switch: nodes.Switch
    case: nodes.Case


@dataclass(eq=False, slots=True)
class Step:
    action: Parameter | Receiver | Test | InCase | nodes.Statement
    reads: set[Variable]
    changes: set[Variable]


class Slice(NamedTuple):
    function: Function
    steps: list[Step]
    launch: nodes.Submission


class Slicer:
    def __init__(self, callers: Mapping[Activation, tuple[Activation, Origin]]) -> None:
        self._callers = callers
        self._parents: dict[Function, dict[Node, Node]] = {}
        self._calls: dict[Function, dict[Origin, list[nodes.Call | nodes.IndirectCall]]] = {}
        self._steps: dict[Node, list[Step]] = {}

    def slice_for(self, activation: Activation, site: LaunchSite | None) -> Slice | None:
        found = (each for each in self._parents_in(activation.function) if type(each) is nodes.Submission)
        launch = next((each for each in found if each.site is site), None)
        if launch is None:
            return None
        steps: list[Step] = []
        current: Activation | None = activation
        target: Node | None = launch
        for depth in range(_MOST_CALLERS + 1):
            if current is None or target is None:
                break
            caller, origin = self._callers.get(current, (None, None)) if depth < _MOST_CALLERS else (None, None)
            call = self._call_at(caller.function, origin, current.function) if caller else None
            own = [_with_known_value(step, current) for step in self._steps_before(current.function, target)]
            steps = [*_bindings(current, call), *own, *steps]
            current, target = caller, call
        return Slice(activation.function, _needed(steps, _variables_in(launch.arguments)), launch)

    def _parents_in(self, function: Function) -> dict[Node, Node]:
        if function not in self._parents:
            self._parents[function] = {child: node for node in walk(function.body) for child in children(node)}
        return self._parents[function]

    def _call_at(self, function: Function, origin: Origin, callee: Function) -> Node | None:
        if function not in self._calls:
            self._calls[function] = defaultdict(list)
            for node in self._parents_in(function):
                if isinstance(node, nodes.Call | nodes.IndirectCall):
                    self._calls[function][node.origin].append(node)
        there = self._calls[function][origin]
        return next((each for each in there if each.callee is callee), next(iter(there), None))

    def _steps_before(self, function: Function, target: Node) -> list[Step]:
        """A launch in a loop is taken in its first round."""
        parents = self._parents_in(function)
        steps: list[Step] = []
        while parent := parents.get(target):
            if type(parent) is nodes.Block:
                earlier = parent.statements[: parent.statements.index(target)]  # type: ignore[arg-type]
                steps[:0] = (step for statement in earlier for step in self._steps_of(statement))
            elif type(parent) is nodes.If and target is not parent.condition:
                steps[:0] = _test(parent.condition, target is parent.then)
            elif type(parent) is nodes.Loop and target is parent.body and parent.condition and parent.tests_first:
                steps[:0] = _test(parent.condition, True)
            elif type(parent) is nodes.Switch and type(target) is nodes.Case:
                steps.insert(0, Step(InCase(parent, target), _variables_in([parent.value]), set()))
            target = parent
        return steps

    def _steps_of(self, statement: nodes.Statement) -> list[Step]:
        if statement not in self._steps:
            self._steps[statement] = list(self._split(statement))
        return self._steps[statement]

    def _split(self, statement: nodes.Statement) -> Iterator[Step]:
        if type(statement) is nodes.Block:
            yield from (step for each in statement.statements for step in self._steps_of(each))
        elif (
            type(statement) is nodes.Loop and type(statement.condition) is nodes.Constant and not statement.tests_first
        ):
            yield from self._steps_of(statement.body)  # a macro's `do { } while (0)`
        elif type(statement) is nodes.If and _leaves(statement.then) != _leaves(statement.otherwise):
            stays = _leaves(statement.otherwise)
            yield from _test(statement.condition, stays)
            if rest := statement.then if stays else statement.otherwise:
                yield from self._steps_of(rest)
        elif type(statement) is nodes.Choice and _leaves(statement.when_true) != _leaves(statement.when_false):
            yield from _test(statement.condition, _leaves(statement.when_false))
        elif changes := {each for each in changed_variables(statement) if _is_followed(each)}:
            yield Step(statement, _variables_in([statement]), changes)


def _leaves(statement: nodes.Statement | None) -> bool:
    if type(statement) is nodes.Block:
        return any(map(_leaves, statement.statements))
    if type(statement) is nodes.Call:
        return statement.callee.is_declared_noreturn
    if type(statement) is nodes.Sequenced:
        return any(map(_leaves, [*statement.before, statement.value]))
    return isinstance(statement, nodes.Return | nodes.Throw | nodes.Continue | nodes.Break | nodes.Goto)


def _test(condition: nodes.Expression, outcome: bool) -> list[Step]:
    is_small = sum(1 for _ in walk(condition)) <= _LARGEST_TEST
    return [Step(Test(condition, outcome), _variables_in([condition]), set())] if is_small else []


def _bindings(activation: Activation, call: Node | None) -> Iterator[Step]:
    function = activation.function
    is_direct = isinstance(call, nodes.Call | nodes.IndirectCall) and len(call.arguments) == len(function.parameters)
    direct = call if is_direct and (type(call) is nodes.IndirectCall or call.callee is function) else None  # type: ignore[union-attr]
    assert direct is None or isinstance(direct, nodes.Call | nodes.IndirectCall)
    for position, parameter in enumerate(function.parameters):
        known = (*activation.arguments[position : position + 1], UNKNOWN)[0]
        argument = direct.arguments[position] if direct and type(known.data) is not int else None
        if _is_followed(parameter):
            yield Step(Parameter(parameter, argument, known), _variables_in([argument]), {parameter})
    if function.record and not function.is_lambda:
        receiver = direct.receiver if direct else None
        yield Step(Receiver(receiver), _variables_in([receiver]), {THIS})


def _with_known_value(step: Step, activation: Activation) -> Step:
    """The host analysis follows more than a slice does, such as the answers of the device."""
    if type(step.action) is nodes.Declare and (known := activation.integers.get(step.action.variable)) is not None:
        variable = step.action.variable
        return Step(nodes.Declare(variable, nodes.Constant(known, variable.type, None)), set(), {variable})
    return step


def _is_followed(variable: Variable) -> bool:
    held = without_reference(variable.type)
    if isinstance(held, PointerType):
        return isinstance(held.target, RecordType) and held.target.home is not Home.BUILTIN
    return variable is THIS or isinstance(held, IntegerType | FloatType) or can_hold_sizes(held)


def _variables_in(roots: Iterable[nodes.Statement | None]) -> set[Variable]:
    named = (node for root in roots if root for node in walk(root))
    found = (
        THIS if isinstance(each, nodes.This) else each.variable
        for each in named
        if isinstance(each, nodes.Address | nodes.Captured | nodes.This)
    )
    return set(filter(_is_followed, found))


def _needed(steps: list[Step], variables: set[Variable]) -> list[Step]:
    """Those that set or test the variables, or any that went into them."""
    chosen: set[Step] = set()
    while found := [each for each in steps if each not in chosen and (each.changes or each.reads) & variables]:
        chosen.update(found)
        variables = variables.union(*(each.reads for each in found))
    return [each for each in steps if each in chosen]
