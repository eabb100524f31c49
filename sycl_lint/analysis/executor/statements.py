"""Declarations, branches and jumps."""

from functools import partial, reduce

from sycl_lint.analysis.executor import arithmetic, calls, memory, merging
from sycl_lint.analysis.executor.branches import arrive, either_way, fork, jump
from sycl_lint.analysis.executor.expressions import tested
from sycl_lint.analysis.executor.machine import Exit, Machine, evaluate, execute, rejoined, runs
from sycl_lint.analysis.executor.numbers import Number, Sample, Scalar, inputs_of
from sycl_lint.analysis.executor.objects import Pointer
from sycl_lint.analysis.executor.skipping import LoopStart, cut_short
from sycl_lint.analysis.limits import MOST_JUMPS_BACK
from sycl_lint.ir import nodes
from sycl_lint.ir.types import BOOL, DIFFERENCE, SIZE
from sycl_lint.ir.walk import walk


@runs(nodes.Block)
def _block(block: nodes.Block, machine: Machine) -> None:
    frame = machine.frame
    for statement in block.statements:
        execute(statement, machine)
        if frame.gotos and not frame.passed_labels.isdisjoint(frame.gotos):
            _jump_back(machine, block.statements[: block.statements.index(statement) + 1])


def _jump_back(machine: Machine, passed: list[nodes.Statement]) -> None:
    """A goto to an earlier label makes a loop. The other work-items wait at its end."""
    frame = machine.frame
    labels = [{node.name for node in walk(each) if type(node) is nodes.Label} for each in passed]
    first = next((at for at, names in enumerate(labels) if not names.isdisjoint(frame.gotos)), None)
    if first is None or not any(type(node) is nodes.Goto for node in walk(passed[-1])) or len(passed) == 1:
        return
    loop, waiting, progress = nodes.Block(passed[first:]), [machine.active], LoopStart.of(machine)
    for rounds in range(MOST_JUMPS_BACK + 1):
        if not (pending := labels[first].intersection(frame.gotos)):
            break
        machine.active = None
        is_endless = any(each.until is frame.gotos[label] for each in machine.speculations for label in pending)
        if rounds == MOST_JUMPS_BACK or (rounds and is_endless):
            for label in pending:
                arrive(machine, frame.gotos.pop(label), machine.everyone)
            cut_short(machine, loop, frame.function.origin, progress, is_endless)
        else:
            for statement in loop.statements:
                execute(statement, machine)
        waiting.append(machine.active)
    machine.active = rejoined(waiting, machine.everyone)


@runs(nodes.Declare)
def _declare(declaration: nodes.Declare, machine: Machine) -> None:
    if declaration.variable.local_memory_bytes is None:
        calls.declare(machine, declaration.variable, declaration.value)


@runs(nodes.Cleanup)
def _cleanup(scope: nodes.Cleanup, machine: Machine) -> None:
    """Those that jump out run the destructor together with those that do not."""
    entered, first_step = machine.here, machine.steps
    execute(scope.body, machine)
    staying, machine.active = machine.active, entered
    with either_way(machine, first_step):
        evaluate(scope.destructor, machine)
    machine.active = staying


@runs(nodes.If)
def _if(statement: nodes.If, machine: Machine) -> None:
    test = tested(machine, statement.condition, statement.origin)
    if not machine.active:
        return
    if type(statement.condition) is nodes.Constant:
        if arm := statement.then if test else statement.otherwise:
            execute(arm, machine)
        return
    taken: list[nodes.Statement] = []

    def take(arm: nodes.Statement) -> None:
        taken.append(arm)
        execute(arm, machine)

    otherwise = statement.otherwise
    fork(
        machine, test, statement.origin, partial(take, statement.then), partial(take, otherwise) if otherwise else None
    )
    for arm in (statement.then, otherwise):
        if arm:
            machine.emit("on_arm", arm, statement.origin, arm in taken, inputs_of(test))


def _matches(value: Scalar, switch: nodes.Switch, case: nodes.Case) -> Scalar:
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
            machine.emit("on_arm", case.body, switch.origin, bool(machine.active), 0)
            execute(case.body, machine)
        machine.frame.breaks.pop()
        arrive(machine, done, arm)

    for case in switch.cases if inputs_of(value) else ():
        machine.emit("on_arm", case.body, switch.origin, False, inputs_of(value))
        if type(test := _matches(value, switch, case)) is Sample:
            machine.emit("on_comparison", case, test)
    for number, case in enumerate(switch.cases):
        if machine.active:
            test = _matches(value, switch, case)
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
    jump(machine, frame.gotos.setdefault(statement.label, Exit(frame.returned.depth)))


@runs(nodes.Label)
def _label(label: nodes.Label, machine: Machine) -> None:
    machine.frame.passed_labels.add(label.name)
    if waiting := machine.frame.gotos.pop(label.name, None):
        arrive(machine, waiting, machine.everyone)
