"""The host's calls that have no way out: no `catch` recovers from them, and no build macro replaces them."""

from collections.abc import Callable, Iterable, Iterator

from sycl_lint.analysis.host.expected_throws import is_expected_to_throw
from sycl_lint.analysis.host.routes import Condition
from sycl_lint.analysis.host.state import Activation
from sycl_lint.checks._build_macros import undefined_among
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.variables import Origin
from sycl_lint.ir.walk import walk
from sycl_lint.program.scene import Scene
from sycl_lint.source.conditionals import chains_around, read_chain

_CALLS = (nodes.Call, nodes.IndirectCall, nodes.Lambda, nodes.FunctionAddress)


def is_main(function: Function) -> bool:
    return function.name == "main" and not function.owner


class Fallbacks:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._caught: dict[Function, set[Origin]] = {}

    def cover(self, function: Function, call: Origin) -> bool:
        """Whether a call in a function has one."""
        if function not in self._caught:
            self._caught[function] = set(_recovered_calls(function))
        return call in self._caught[function] or bool(undefined_among(self._scene, self._macros_that_picked(call)))

    def _macros_that_picked(self, call: Origin) -> Iterator[str]:
        """Of the `#if`s around it that have an alternative. A branch after the one that was taken has no say."""
        program = self._scene.program
        if not (extent := program.extent(call)):
            return
        for chain in (each for each in chains_around(extent.text, extent.start) if len(each.directives) > 2):
            branches = read_chain(program.translation, extent.text, chain).branches
            for directive, branch in zip(chain.directives, branches, strict=False):
                if directive.start < extent.start and branch.condition:
                    yield from branch.condition.macros()

    def uncovered_below(
        self, starts: Iterable[Activation], stops: Callable[[Function, Condition], bool] | None = None
    ) -> list[Activation]:
        """Those that some chain of calls with no fallback leads to, callers first. `stops` rules out more calls."""
        found = list(dict.fromkeys(starts))
        seen = set(found)
        for caller in found:
            for (callee, origin), condition in caller.steps.items():
                if callee in seen or (stops and stops(caller.function, condition)):
                    continue
                if not self.cover(caller.function, origin):
                    seen.add(callee)
                    found.append(callee)
        return found


def _recovered_calls(function: Function) -> Iterator[Origin]:
    for statement in walk(function.body):
        if isinstance(statement, nodes.Try) and (
            is_expected_to_throw(statement) or not all(_gives_up(each, function) for each in statement.handlers)
        ):
            yield from (node.origin for node in walk(statement.body) if isinstance(node, _CALLS))


def _gives_up(statement: nodes.Statement, function: Function) -> bool:
    """It ends by throwing, or by ending the program in failure."""
    if isinstance(statement, nodes.Block):
        return any(_gives_up(last, function) for last in statement.statements[-1:])
    if isinstance(statement, nodes.Cleanup):
        return _gives_up(statement.body, function)
    if isinstance(statement, nodes.Return):
        return is_main(function) and _is_failure(statement.value)
    if isinstance(statement, nodes.Call):
        if statement.callee.name == "exit":
            return any(map(_is_failure, statement.arguments))
        return statement.callee.is_declared_noreturn or statement.callee.summary.never_returns
    return isinstance(statement, nodes.Throw)


def _is_failure(status: nodes.Expression | None) -> bool:
    if isinstance(status, nodes.Unary) and status.operator == "-":
        return _is_failure(status.operand)
    return isinstance(status, nodes.Constant) and status.value != 0
