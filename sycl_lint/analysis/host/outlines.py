"""What a statement holds, found without running it."""

from functools import cached_property

from sycl_lint.analysis.limits import DEEPEST_EXIT_HELPER
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import VOID, Home
from sycl_lint.ir.variables import Variable
from sycl_lint.ir.walk import is_plain, root_variable, walk
from sycl_lint.semantics.standard import Standard, standard_meaning


class StatementOutline:
    def __init__(self, statement: nodes.Statement) -> None:
        self._nodes = list(walk(statement))
        self.size = len(self._nodes)

    def count(self, *kinds: type) -> int:
        return sum(type(node) in kinds for node in self._nodes)

    @cached_property
    def has_label(self) -> bool:
        return bool(self.count(nodes.Label))

    @cached_property
    def loops(self) -> int:
        return self.count(nodes.Loop, nodes.ForEach)

    @cached_property
    def returns(self) -> int:
        return self.count(nodes.Return)

    @cached_property
    def declared(self) -> frozenset[Variable]:
        kinds = (nodes.Declare, nodes.Temporary, nodes.ForEach)
        return frozenset(node.variable for node in self._nodes if isinstance(node, kinds))

    @cached_property
    def named(self) -> frozenset[Variable]:
        return frozenset(node.variable for node in self._nodes if isinstance(node, nodes.Address | nodes.Captured))

    @cached_property
    def assigned(self) -> frozenset[Variable]:
        """Of those that are declared outside it."""
        return frozenset(filter(None, map(root_variable, self.written))) - self.declared

    @cached_property
    def functions(self) -> frozenset[Function]:
        """Those that it calls or makes."""
        called = (node.callee for node in self._nodes if type(node) is nodes.Call)
        made = (node.function for node in self._nodes if isinstance(node, nodes.Lambda | nodes.FunctionAddress))
        return frozenset((*called, *filter(None, made)))

    @cached_property
    def submits(self) -> bool:
        return bool(self.count(nodes.Submission))

    @cached_property
    def written(self) -> list[nodes.Expression]:
        """The addresses that it stores to, as far as they can be worked out with no effect."""
        found = []
        for node in self._nodes:
            if isinstance(node, nodes.Store | nodes.Update):
                found.append(node.address)
            elif type(node) is nodes.Call and node.receiver and _changes_container(node.callee):
                found.append(node.receiver)
        return [place for place in map(_plain_part, found) if place]

    @cached_property
    def indirect_arities(self) -> list[int]:
        return [
            len(node.arguments)
            for node in self._nodes
            if type(node) is nodes.IndirectCall
            or (type(node) is nodes.Call and standard_meaning(node.callee) is Standard.CALL_WRAPPED)
        ]


def _changes_container(callee: Function) -> bool:
    return standard_meaning(callee) in (Standard.ASSIGN, Standard.APPEND, Standard.ERASE, Standard.CLEAR)


def _plain_part(address: nodes.Expression) -> nodes.Expression | None:
    """Without its subscripts."""
    while isinstance(address, nodes.Offset | nodes.Element):
        address = address.pointer if isinstance(address, nodes.Offset) else address.whole
    return address if is_plain(address) else None


def ends_in_opaque_call(statement: nodes.Statement | None, depth: int = DEEPEST_EXIT_HELPER) -> bool:
    """Its last act is a call that gives no result, and whose body is not there to show that it returns."""
    if isinstance(statement, nodes.Block):
        return any(
            ends_in_opaque_call(last, depth) for last in [s for s in statement.statements if not _is_empty(s)][-1:]
        )
    if isinstance(statement, nodes.Cleanup) or (isinstance(statement, nodes.Loop) and not statement.tests_first):
        return ends_in_opaque_call(statement.body, depth)
    if isinstance(statement, nodes.Sequenced):
        return ends_in_opaque_call(statement.value, depth)
    if not isinstance(statement, nodes.Call) or statement.type is not VOID or statement.callee.home is Home.BUILTIN:
        return False
    callee = statement.callee
    return depth > 0 and ends_in_opaque_call(callee.body, depth - 1) if callee.summary.has_body else True


def _is_empty(statement: nodes.Statement) -> bool:
    return isinstance(statement, nodes.Block) and all(map(_is_empty, statement.statements))
