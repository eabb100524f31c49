"""Code that launches other people's kernels, and the tests with which it refuses a launch that is too large.

Such a test keeps no target away from a fault: the launch that was asked for fails there all the same.
"""

from collections.abc import Collection, Iterator

from sycl_lint.analysis.call_index import CallIndex
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home, IntegerType, RecordType, TemplateArgument, class_name, without_reference
from sycl_lint.ir.walk import walk
from sycl_lint.semantics import properties
from sycl_lint.semantics.runtime import is_index_space

_LIMITS = properties.WORK_GROUP_SIZE | properties.GRID_SIZE | properties.LOCAL_MEMORY


class Layers:
    def __init__(self, index: CallIndex, launching: Collection[Function]) -> None:
        self._index = index
        self._launchers = set(filter(_is_generic_over_callable, launching))
        self._known: dict[Function, bool] = {}
        self._classes = {f.record for f in self._launchers if f.record and any(map(_is_callable, f.record.arguments))}
        self._policies = {
            record
            for function in self._launchers
            for argument in _template_arguments(function)
            if isinstance(argument, RecordType) and not _is_callable(argument)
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


def _is_generic_over_callable(function: Function) -> bool:
    if function.record and any(map(_is_callable, function.record.arguments)):
        return True
    takes_callable = any(_is_callable(without_reference(each.type)) for each in function.parameters)
    return takes_callable and bool(function.printed_arguments)


def _is_callable(declared: TemplateArgument) -> bool:
    """Or it is a template that wraps one."""
    if not isinstance(declared, RecordType) or declared.home is Home.BUILTIN:
        return False
    if declared.is_closure or any(method.is_call_operator for each in _with_bases(declared) for method in each.methods):
        return True
    return any(map(_is_callable, declared.arguments))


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
