"""Declarations, branches, jumps and loops."""

from typing import NamedTuple

from sycl_lint.analysis.limits import (
    HOST_ROUNDS_OF_ARITHMETIC,
    HOST_ROUNDS_WITH_LAUNCHES,
    LARGEST_ARITHMETIC_LOOP,
    STEPS_FOR_A_HOST_LOOP,
)
from sycl_lint.analysis.terms import calls, paths
from sycl_lint.analysis.terms.algebra import TERMS, Value
from sycl_lint.analysis.terms.expressions import declared, truth
from sycl_lint.analysis.terms.objects import Address, Container, Unknown
from sycl_lint.analysis.terms.paths import Path
from sycl_lint.analysis.terms.validations import refusals_in
from sycl_lint.analysis.terms.walker import Walker, evaluate, execute, walks
from sycl_lint.ir import nodes
from sycl_lint.ir.types import DIFFERENCE, UNKNOWN_TYPE, Home, IntegerType, ReferenceType
from sycl_lint.ir.variables import Storage, Variable
from sycl_lint.ir.walk import changed_variables, is_plain, root_variable, walk
from sycl_lint.semantics.standard import Standard, standard_meaning


@walks(nodes.Block)
def _block(block: nodes.Block, walker: Walker) -> None:
    for statement in block.statements:
        execute(statement, walker)


@walks(nodes.Declare)
def _declare(declaration: nodes.Declare, walker: Walker) -> None:
    variable = declaration.variable
    if variable.storage is not Storage.STATIC or variable.is_const:
        declared(walker, variable, declaration.value)


@walks(nodes.Cleanup)
@walks(nodes.Try)
def _scope(scope: nodes.Cleanup | nodes.Try, walker: Walker) -> None:
    execute(scope.body, walker)


@walks(nodes.If)
def _if(statement: nodes.If, walker: Walker) -> None:
    test = truth(walker, evaluate(statement.condition, walker))
    entered, ends = walker.path, []
    if entered is None or not isinstance(test, TERMS):
        if arm := statement.then if test else statement.otherwise:
            execute(arm, walker)
        return
    for outcome, arm in ((test, statement.then), (walker.algebra.negation(test), statement.otherwise)):
        walker.path = entered.assuming(walker.algebra, outcome)
        if arm:
            execute(arm, walker)
        ends.append(walker.path)
    walker.path = paths.join(walker.algebra, ends)


@walks(nodes.Switch)
def _switch(switch: nodes.Switch, walker: Walker) -> None:
    algebra, value = walker.algebra, walker.number(evaluate(switch.value, walker), DIFFERENCE)
    value = Unknown().as_input(DIFFERENCE) if value is None else value
    entered, unmatched, breaks = walker.path, walker.path, list[Path]()
    if entered is None:
        return

    def matches(case: nodes.Case) -> Value:
        others = (algebra.apply("!=", (value, label.start), DIFFERENCE) or 0 for label in case.labels)
        return algebra.negation(algebra.conjunction(others))

    for case in (each for each in switch.cases if not each.is_default):
        unmatched = unmatched and unmatched.assuming(algebra, algebra.negation(matches(case)))
    walker.frame.breaks.append(breaks)
    walker.path = None
    for case in switch.cases:
        entry = unmatched if case.is_default else entered.assuming(algebra, matches(case))
        unmatched = None if case.is_default else unmatched
        walker.path = paths.join(algebra, (walker.path, entry))
        execute(case.body, walker)
    walker.frame.breaks.pop()
    walker.path = paths.join(algebra, (*breaks, walker.path, unmatched))


def _leave(walker: Walker, to: list[Path]) -> None:
    if walker.path:
        to.append(walker.path)
    walker.path = None


@walks(nodes.Return)
def _return(statement: nodes.Return, walker: Walker) -> None:
    if statement.value:
        walker.store(Address(walker.frame.result), evaluate(statement.value, walker))
    _leave(walker, walker.frame.returns)


@walks(nodes.Break)
def _break(_: nodes.Break, walker: Walker) -> None:
    _leave(walker, (walker.frame.breaks or [[]])[-1])


@walks(nodes.Continue)
def _continue(_: nodes.Continue, walker: Walker) -> None:
    _leave(walker, (walker.frame.continues or [[]])[-1])


@walks(nodes.Goto)
def _goto(jump: nodes.Goto, walker: Walker) -> None:
    _leave(walker, walker.frame.gotos.setdefault(jump.label, []))


@walks(nodes.Label)
def _label(label: nodes.Label, walker: Walker) -> None:
    walker.path = paths.join(walker.algebra, (*walker.frame.gotos.pop(label.name, ()), walker.path))


class _LoopFacts(NamedTuple):
    launches: bool
    is_arithmetic: bool
    """It is small, and works out numbers alone."""
    multiplies: bool
    """So it has few rounds, as when it looks for a power of two."""
    only_repeats: bool
    """Its body does not look at its counter."""
    changed: set[Variable]
    stored: list[nodes.Expression]
    """The members that it stores to, and the vectors that it makes longer."""
    resized: list[nodes.Expression]
    """What else it may give another length, itself or through a function of the user's."""
    refusals: list[nodes.Expression]
    """Tests that are false after it."""


def _facts(walker: Walker, loop: nodes.Loop | nodes.ForEach) -> _LoopFacts:
    if loop not in walker.world.facts:
        parts = [*walk(loop)]
        called = [node for node in parts if isinstance(node, nodes.Call)]
        named = [each.callee for each in called] + [each.function for each in parts if type(each) is nodes.Lambda]
        named += (callback for each in called if each.callee.home is Home.BUILTIN for callback in each.callee.callbacks)
        stores = [node for node in parts if isinstance(node, nodes.Store | nodes.Update)]
        counters = changed_variables(loop.step) if type(loop) is nodes.Loop and loop.step else set()
        read = {node.variable for node in walk(loop.body) if isinstance(node, nodes.Address | nodes.Captured)}
        grown = (each.receiver for each in called if standard_meaning(each.callee) is Standard.APPEND)
        walker.world.facts[loop] = _LoopFacts(
            any(isinstance(node, nodes.Submission | nodes.IndirectCall) for node in parts)
            or any(each in walker.world.launching for each in named),
            len(parts) <= LARGEST_ARITHMETIC_LOOP
            and all(each.callee.home is Home.BUILTIN and each.callee.namespace for each in called)
            and all(type(each.type) is IntegerType and root_variable(each.address) for each in stores),
            any(getattr(node, "operator", "") in ("*", "/", "<<", ">>") for node in parts),
            bool(counters) and counters.isdisjoint(read),
            changed_variables(loop),
            [each for each in (*(node.address for node in stores), *grown) if each and is_plain(each)],
            [each for call in called for each in _may_resize(call) if each and is_plain(each)],
            [*refusals_in(loop, changed_variables(loop) - counters)],
        )
    found: _LoopFacts = walker.world.facts[loop]
    return found


def _may_resize(call: nodes.Call) -> list[nodes.Expression | None]:
    callee = call.callee
    if callee.home is Home.BUILTIN and callee.name not in (*calls.RESIZING, "operator="):
        return []
    passed = zip(call.arguments, (each.type for each in callee.parameters), strict=False)
    lent = (each for each, declared in passed if type(declared) is ReferenceType and not declared.is_to_const)
    return [None if callee.is_const else call.receiver, *lent]


@walks(nodes.Loop)
def _loop(loop: nodes.Loop, walker: Walker) -> None:
    """One with a launch is walked for its first rounds, which are real. After a loop that is cut, all is unknown."""
    facts, first_seen = _facts(walker, loop), len(walker.seen.in_order)
    launches = facts.launches and not walker.frame.depth
    is_macro = not loop.tests_first and type(loop.condition) is nodes.Constant
    most = HOST_ROUNDS_OF_ARITHMETIC if facts.is_arithmetic else 1 if is_macro else 0
    most = (1 if facts.only_repeats else HOST_ROUNDS_WITH_LAUNCHES) if launches else most
    before = walker.path.copy() if walker.path else None
    exits: list[Path] = []
    walker.frame.breaks.append(exits)
    last_step = walker.steps + STEPS_FOR_A_HOST_LOOP
    for done in range(most + 1):
        test = truth(walker, evaluate(loop.condition, walker)) if loop.condition and (done or loop.tests_first) else 1
        if walker.path is None:
            break
        is_open = isinstance(test, TERMS) or bool(exits)
        enough = 2 if len(walker.seen.in_order) > first_seen else 5  # The first rounds may only prepare.
        if is_open and (done >= enough if launches else not facts.multiplies):
            break
        if test and done and walker.steps > last_step:
            if not launches:
                exits.clear()
            break
        exits += filter(None, [walker.path.assuming(walker.algebra, walker.algebra.negation(test))])
        walker.path = walker.path.assuming(walker.algebra, test)
        if walker.path is None or done == most:
            break
        _round(walker, loop.body)
        if loop.step:
            evaluate(loop.step, walker)
    walker.frame.breaks.pop()
    if walker.path is None or (facts.is_arithmetic and facts.multiplies and exits):
        walker.path = paths.join(walker.algebra, exits)
        if walker.path and before and facts.is_arithmetic:
            walker.path.conditions = before.conditions
    else:
        _cut(walker, facts, before, first_seen)


def _round(walker: Walker, body: nodes.Statement) -> None:
    continues: list[Path] = []
    walker.frame.continues.append(continues)
    execute(body, walker)
    walker.frame.continues.pop()
    walker.path = paths.join(walker.algebra, (*continues, walker.path))


def _cut(walker: Walker, facts: _LoopFacts, before: Path | None, first_seen: int) -> None:
    for seen in () if facts.only_repeats else walker.seen.in_order[first_seen:]:
        seen.is_in_cut_loop = True
    after, walker.path = walker.path, before
    if before is None:
        return
    for cell, held in after.cells.items() if after else ():
        if held is not before.cells.get(cell):
            before.cells[cell] = Unknown(cell.name) if cell in before.cells or facts.launches else held
    for place in facts.resized:
        calls.doubt_sizes(walker, walker.load(evaluate(place, walker), UNKNOWN_TYPE))
    for variable in facts.changed:
        if (own := walker.frame.variables.get(variable)) and variable.class_name not in ("queue", "handler"):
            calls.forget(walker, Address(own))
    for place in facts.stored:
        address = evaluate(place, walker)
        if type(place) is not nodes.Load:
            held = walker.load(address, UNKNOWN_TYPE)
            walker.store(address, Unknown(held.cell.name) if type(held) is Container else Unknown())
    for refusal in facts.refusals:
        test = truth(walker, evaluate(refusal, walker))
        if walker.path and isinstance(test, TERMS):
            walker.path = walker.path.assuming(walker.algebra, walker.algebra.negation(test))


@walks(nodes.ForEach)
def _for_each(loop: nodes.ForEach, walker: Walker) -> None:
    """With a launch, it is walked once for any element."""
    facts, first_seen = _facts(walker, loop), len(walker.seen.in_order)
    before = walker.path.copy() if walker.path else None
    if facts.launches and not walker.frame.depth:
        walker.declare(loop.variable, walker.bound(Unknown(loop.variable.name), loop.variable.type))
        walker.frame.breaks.append([])
        _round(walker, loop.body)
        walker.frame.breaks.pop()
    _cut(walker, facts._replace(only_repeats=True), before, first_seen)
