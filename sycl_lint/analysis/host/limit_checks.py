"""The tests with which a layer refuses a launch that is too large.

Such a test keeps no target away from a fault: the launch that was asked for fails there all the same.
"""

from collections.abc import Collection, Iterator

from sycl_lint.analysis.call_index import CallIndex
from sycl_lint.analysis.layer_code import is_layer_code
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home, IntegerType, RecordType, TemplateArgument, class_name, without_reference
from sycl_lint.ir.walk import walk
from sycl_lint.semantics import properties
from sycl_lint.semantics.runtime import is_index_space

_LIMITS = properties.WORK_GROUP_SIZE | properties.GRID_SIZE | properties.LOCAL_MEMORY


class LimitCheckers:
    """The functions that may hold such a test: a layer's launchers, and what checks sizes for them."""

    def __init__(self, index: CallIndex, launching: Collection[Function]) -> None:
        self._index = index
        self._launchers = {function for function in launching if is_layer_code(index, function)}
        self._known: dict[Function, bool] = {}
        self._classes = {f.record for f in self._launchers if f.record and not (f.is_lambda or f.printed_arguments)}
        self._policies = {
            record
            for function in self._launchers
            for argument in _template_arguments(function)
            if isinstance(argument, RecordType) and argument not in function.generic_over
            for record in _with_bases(argument)
        }
        """The other classes that the launchers are generic over, which describe a launch."""

    def holds(self, function: Function) -> bool:
        if function not in self._known:
            self._known[function] = False  # for a recursion
            self._known[function] = (
                function in self._launchers
                or function.record in self._classes
                or (function.record in self._policies and _takes_size(function))
                or self._is_helper(function)
            )
        return self._known[function]

    def _is_helper(self, function: Function) -> bool:
        """A lambda that a layer makes, or a function that only layers hand a size."""
        if function.is_lambda:
            users = self._index.mentioners.get(function, [])
        else:
            users = self._index.users(function) if _takes_size(function) and not function.is_call_operator else []
        return bool(users) and all(map(self.holds, users))


def is_about_limits(about: int) -> bool:
    """A size may be worked out from the sub-group's, but a test of that alone picks a kernel."""
    return bool(about & _LIMITS) and not about & ~(_LIMITS | properties.SUB_GROUP_SIZE)


def only_refuses(branch: nodes.Statement | None) -> bool:
    """It runs straight to a `throw`, or to a call that never returns."""
    if isinstance(branch, nodes.Block):
        last = next((each for each in branch.statements if only_refuses(each) or _may_leave(each)), None)
        return only_refuses(last)
    if isinstance(branch, nodes.Cleanup) or (isinstance(branch, nodes.Loop) and not branch.tests_first):
        return only_refuses(branch.body)
    if isinstance(branch, nodes.Sequenced):
        return only_refuses(nodes.Block([*branch.before, branch.value]))
    if isinstance(branch, nodes.Call):
        callee = branch.callee
        return callee.is_declared_noreturn or (callee.home is not Home.BUILTIN and callee.summary.never_returns)
    return isinstance(branch, nodes.Throw)


def _may_leave(statement: nodes.Statement) -> bool:
    return any(isinstance(node, nodes.Return | nodes.Goto | nodes.Break | nodes.Continue) for node in walk(statement))


def _template_arguments(function: Function) -> list[TemplateArgument]:
    return function.record.arguments if function.record else function.template_arguments


def _with_bases(record: RecordType) -> Iterator[RecordType]:
    if record.home is not Home.BUILTIN:
        yield record
        for base in record.bases:
            yield from _with_bases(base)


def _takes_size(function: Function) -> bool:
    given = (without_reference(each.type) for each in function.parameters)
    return any(
        isinstance(each, IntegerType) or is_index_space(each) or class_name(each) == "nd_range" for each in given
    )
