"""A `try` with which a test shows that something throws. A launch that fails in it is doing its job."""

from sycl_lint.analysis.guesses import is_named_like_a_missed_exception, is_named_like_a_welcome_exception
from sycl_lint.ir import nodes
from sycl_lint.ir.types import Home
from sycl_lint.ir.walk import walk

_FAILURES = ("abort", "__assert_fail")


def is_expected_to_throw(statement: nodes.Try) -> bool:
    in_handlers = (node for handler in statement.handlers for node in walk(handler))
    return _fails_at_end(statement.body) or any(is_named_like_a_welcome_exception(_name(n)) for n in in_handlers)


def _fails_at_end(statement: nodes.Statement) -> bool:
    if isinstance(statement, nodes.Block):
        return any(map(_fails_at_end, statement.statements[-1:]))
    if isinstance(statement, nodes.Cleanup):
        return _fails_at_end(statement.body)
    if isinstance(statement, nodes.Choice):
        return _is_false(statement.condition) and _fails_at_end(statement.when_false)
    if not isinstance(statement, nodes.Call):
        return False
    callee = statement.callee
    return callee.name in _FAILURES if callee.home is Home.BUILTIN else is_named_like_a_missed_exception(callee.name)


def _is_false(condition: nodes.Expression) -> bool:
    """As the condition of `assert(false && "why")` is."""
    if isinstance(condition, nodes.Convert):
        return _is_false(condition.operand)
    if isinstance(condition, nodes.Logical):
        return condition.operator == "&&" and _is_false(condition.left)
    return isinstance(condition, nodes.Constant) and condition.value == 0


def _name(node: object) -> str:
    """Of what it calls or sets."""
    if isinstance(node, nodes.Store) and isinstance(node.address, nodes.Address):
        return node.address.variable.name
    return node.callee.name if isinstance(node, nodes.Call) else ""
