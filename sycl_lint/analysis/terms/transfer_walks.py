"""Walks from each entry point down to the copies and fills that it leads to."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator

from sycl_lint.analysis.call_index import CallIndex
from sycl_lint.analysis.host.host_code import HostCode
from sycl_lint.analysis.limits import LONGEST_CHAIN_OF_CALLERS, MOST_WALKS_TO_A_COPY, STEPS_FOR_WALKS_TO_COPIES
from sycl_lint.analysis.terms.contexts import gist_of, walk_function
from sycl_lint.analysis.terms.objects import Closure
from sycl_lint.analysis.terms.walker import SeenCall, SeenTransfer, World
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home
from sycl_lint.semantics.commands import is_transfer


def _is_own(function: Function) -> bool:
    return (function.home is Home.PROJECT or function.is_relevant) and not function.summary.is_imported


def _copies(function: Function) -> bool:
    return not function.summary.is_imported and any(is_transfer(site.callee) for site in function.summary.calls)


class TransferWalks:
    """The analysis of guards passes over helpers that only copy, so these walks find their own way."""

    def __init__(self, code: HostCode, callers: Collection[Function]) -> None:
        """`callers` are those of other files."""
        on_device = code.index.at_and_below(code.kernels)
        on_host = (each for each in code.index.functions if each not in on_device and _is_own(each))
        self._index = index = CallIndex((*on_host, *callers), _is_own, left_out=code.kernels)
        self.over_budget: dict[Function, None] = {}
        copying = index.leading_to(_copies)
        self._copying = {each for each in copying if not each.is_pattern}
        self.world = World(self._copying, code.callees)
        self._walked: dict[Function, set[Hashable]] = defaultdict(set)

    def transfers(self) -> Iterator[SeenTransfer]:
        """A function that no walk gets to is walked with nothing known."""
        own = [each for each in self._index.functions if each in self._copying]
        for function in sorted(own, key=lambda each: (each.is_lambda, bool(self._index.users(each)))):
            if not self._walked[function]:
                yield from self._below(function, None, 0)

    def _below(self, function: Function, call: SeenCall | None, depth: int) -> Iterator[SeenTransfer]:
        key, walked = call and gist_of(call), self._walked[function]
        most = MOST_WALKS_TO_A_COPY if self.world.steps < STEPS_FOR_WALKS_TO_COPIES else 1
        if key in walked:
            return
        if len(walked) >= most or depth > LONGEST_CHAIN_OF_CALLERS:
            self.over_budget[function] = None
            return
        walked.add(key)
        seen = walk_function(self.world, function, call, [], {})
        yield from () if function.summary.is_imported else seen.transfers
        for inner in (each for each in seen.in_order if type(each) is SeenCall):
            callee = inner.callee.function if type(inner.callee) is Closure else inner.callee
            if isinstance(callee, Function) and callee in self._copying:
                yield from self._below(callee, inner, depth + 1)
