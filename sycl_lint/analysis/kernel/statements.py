"""Declarations, branches and jumps."""

from functools import partial, reduce

from sycl_lint.analysis.kernel import arithmetic, calls, memory, merging
from sycl_lint.analysis.kernel.events import CannotRun
from sycl_lint.analysis.kernel.machine import Exit, Machine, evaluate, execute, runs
from sycl_lint.analysis.kernel.numbers import Number, Scalar
from sycl_lint.analysis.kernel.objects import Pointer
from sycl_lint.analysis.kernel.speculation import arrive, fork, jump
from sycl_lint.ir import nodes
from sycl_lint.ir.types import BOOL, DIFFERENCE, SIZE


@runs(nodes.Block)
def _block(block: nodes.Block, machine: Machine) -> None:
    for statement in block.statements:
        execute(statement, machine)


@runs(nodes.Declare)
def _declare(declaration: nodes.Declare, machine: Machine) -> None:
    if declaration.variable.local_memory_bytes is None:
        calls.declare(machine, declaration.variable, declaration.value)


@runs(nodes.Cleanup)
def _cleanup(scope: nodes.Cleanup, machine: Machine) -> None:
    """Those that jump out run the destructor together with those that do not."""
    entered = machine.here
    execute(scope.body, machine)
    staying, machine.active = machine.active, entered
    evaluate(scope.destructor, machine)
    machine.active = staying


@runs(nodes.If)
def _if(statement: nodes.If, machine: Machine) -> None:
    test, otherwise = evaluate(statement.condition, machine), statement.otherwise
    if machine.active:
        second = partial(execute, otherwise, machine) if otherwise else None
        is_dead = type(statement.condition) is nodes.Constant
        first = None if is_dead and not test else partial(execute, statement.then, machine)
        fork(machine, test, statement.origin, first, None if is_dead and test else second)


def matches(value: Scalar, switch: nodes.Switch, case: nodes.Case) -> Scalar:
    """Whether a value leads to a case."""
    labels = [label for each in switch.cases if each is not case for label in each.labels] if case.is_default else []
    tests = []
    for label in labels if case.is_default else case.labels:
        if len(label) == 1:
            tests.append(arithmetic.binary("==", value, label.start, DIFFERENCE))
        else:
            tests.append(arithmetic.binary("<", arithmetic.binary("-", value, label.start, SIZE), len(label), SIZE))
    found = reduce(lambda one, other: arithmetic.binary("|", one, other, BOOL), tests) if tests else 0
    return arithmetic.unary("!", found, BOOL) if case.is_default else found


@runs(nodes.Switch)
def _switch(switch: nodes.Switch, machine: Machine) -> None:
    """Each case is a branch, which runs on into the cases after it."""
    value = merging.as_scalar(machine, evaluate(switch.value, machine))

    def run_from(first: int) -> None:
        arm, done = machine.here, Exit(next(machine.serials))
        machine.frame.breaks.append(done)
        for case in switch.cases[first:]:
            execute(case.body, machine)
        machine.frame.breaks.pop()
        arrive(machine, done, arm)

    for number, case in enumerate(switch.cases):
        if machine.active:
            test = matches(value, switch, case)
            is_decided = not isinstance(test, Number)
            fork(machine, test, switch.origin, partial(run_from, number), None)
            if is_decided and test:
                break


@runs(nodes.Try)
def _try(statement: nodes.Try, machine: Machine) -> None:
    execute(statement.body, machine)


@runs(nodes.Return)
def _return(statement: nodes.Return, machine: Machine) -> None:
    frame = machine.frame
    if statement.value:
        memory.store(machine, Pointer(frame.result), evaluate(statement.value, machine), frame.function.result, None)
    jump(machine, frame.returned)


@runs(nodes.Break)
def _break(_: nodes.Break, machine: Machine) -> None:
    jump(machine, (machine.frame.breaks or [machine.frame.returned])[-1])


@runs(nodes.Continue)
def _continue(_: nodes.Continue, machine: Machine) -> None:
    jump(machine, (machine.frame.continues or [machine.frame.returned])[-1])


@runs(nodes.Goto)
def _goto(statement: nodes.Goto, machine: Machine) -> None:
    frame = machine.frame
    if statement.label in frame.passed_labels:
        raise CannotRun("it has a goto that jumps back")
    jump(machine, frame.gotos.setdefault(statement.label, Exit(frame.returned.depth)))


@runs(nodes.Label)
def _label(label: nodes.Label, machine: Machine) -> None:
    machine.frame.passed_labels.add(label.name)
    if waiting := machine.frame.gotos.pop(label.name, None):
        arrive(machine, waiting, machine.everyone)
