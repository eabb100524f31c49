"""What a piece of code may do, found without running it."""

from typing import NamedTuple

from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home, ReferenceType
from sycl_lint.ir.variables import Variable
from sycl_lint.ir.walk import walk
from sycl_lint.semantics.groups import is_collective


class Effect(NamedTuple):
    written: frozenset[Variable]
    """The variables whose address it takes for more than reading."""
    has_collective: bool


class Effects:
    def __init__(self) -> None:
        self._of_statement: dict[nodes.Statement, Effect] = {}
        self._has_collective: dict[Function, bool] = {}

    def of(self, root: nodes.Statement) -> Effect:
        if root not in self._of_statement:
            self._of_statement[root] = self._find(root)
        return self._of_statement[root]

    def _find(self, root: nodes.Statement) -> Effect:
        read: set[nodes.Expression] = set()
        written, has_collective = set(), False
        for node in walk(root):
            if type(node) is nodes.Load:
                read.add(node.address)
            elif type(node) is nodes.Address and node not in read:
                written.add(node.variable)
            elif type(node) is nodes.IndirectCall:
                has_collective = True
            elif type(node) is nodes.Call:
                has_collective = has_collective or self._reaches_collective(node.callee)
                for parameter, argument in zip(node.callee.parameters, node.arguments, strict=False):
                    if isinstance(parameter.type, ReferenceType) and parameter.type.is_to_const:
                        read.add(argument)
                if node.receiver and node.callee.is_const:
                    read.add(node.receiver)
        return Effect(frozenset(written), has_collective)

    def _reaches_collective(self, function: Function) -> bool:
        if function not in self._has_collective:
            self._has_collective[function] = True  # the safe answer, should it call itself
            if function.home is Home.BUILTIN:
                found = is_collective(function) or any(map(self._reaches_collective, function.callbacks))
            else:
                summary = function.summary
                found = summary.has_indirect_call or any(self._reaches_collective(c.callee) for c in summary.calls)
            self._has_collective[function] = found
        return self._has_collective[function]
