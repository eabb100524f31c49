"""What a loop that is not walked, such as a parser of options, demands of the variables that it sets."""

from collections.abc import Iterator

from sycl_lint.ir import nodes
from sycl_lint.ir.variables import Variable
from sycl_lint.ir.walk import root_variable, walk


def refusals_in(loop: nodes.Statement, changed: set[Variable]) -> Iterator[nodes.Expression]:
    """The tests of one such variable's remainder that end the program or the function."""
    for test in (node for node in walk(loop) if type(node) is nodes.If and _leaves(node.then)):
        parts = list(walk(test.condition))
        read = {root_variable(each.address) for each in parts if type(each) is nodes.Load}
        is_pure = not any(isinstance(each, nodes.Call | nodes.Store | nodes.Update | nodes.Offset) for each in parts)
        has_remainder = any(type(each) is nodes.Binary and each.operator in ("%", "&") for each in parts)
        declared = (each.variable for each in walk(loop) if type(each) is nodes.Declare)
        if is_pure and has_remainder and len(read) == 1 and read <= changed and read.isdisjoint(declared):
            yield test.condition


def _leaves(statement: nodes.Statement) -> bool:
    if type(statement) is nodes.Block:
        return bool(statement.statements) and _leaves(statement.statements[-1])
    is_exit = type(statement) is nodes.Call and statement.callee.is_declared_noreturn
    return is_exit or isinstance(statement, nodes.Return | nodes.Throw)
