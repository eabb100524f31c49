"""What the runs for all targets share: which functions lead where, and the outlines of statements."""

from collections.abc import Callable, Collection
from itertools import count

from sycl_lint.analysis.call_index import CallIndex
from sycl_lint.analysis.host.outlines import Outline
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import RecordType
from sycl_lint.ir.variables import Origin, Storage, Variable
from sycl_lint.semantics.runtime import is_query


class HostCode:
    def __init__(
        self,
        index: CallIndex,
        kernels: Collection[Function],
        is_left_to_build: Callable[[Origin], bool],
        traces_constants: bool,
    ) -> None:
        self.index, self.kernels, self.traces_constants = index, kernels, traces_constants
        self.is_left_to_build = is_left_to_build
        """Whether a macro that this run leaves undefined could put other code in a place."""
        self.launching = index.leading_to(lambda function: function.summary.launches or function in kernels)
        self.asking = index.leading_to(lambda function: any(is_query(site.callee) for site in function.summary.calls))
        self.test_numbers = count(1)
        self._outlines: dict[nodes.Statement, Outline] = {}
        self._foreign: dict[tuple[RecordType, int], Variable] = {}
        self._ranks = {function: rank for rank, function in enumerate(index.functions)}

    def outline(self, statement: nodes.Statement) -> Outline:
        if statement not in self._outlines:
            self._outlines[statement] = Outline(statement)
        return self._outlines[statement]

    def launches(self, outline: Outline) -> bool:
        return outline.submits or not self.launching.isdisjoint(outline.functions)

    def matters(self, outline: Outline) -> bool:
        return self.launches(outline) or any(each in self.asking or is_query(each) for each in outline.functions)

    def foreign(self, record: RecordType, number: int) -> Variable:
        """An object that a caller out of sight passes by reference. Entry points share it, to share runs."""
        if (record, number) not in self._foreign:
            self._foreign[record, number] = Variable("foreign", record, Storage.DYNAMIC)
        return self._foreign[record, number]

    def rank(self, function: Function) -> tuple[int, str]:
        """An order that is the same in every run."""
        return self._ranks.get(function, -1), function.name
