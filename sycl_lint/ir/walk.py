"""Visits the nodes of a body."""

from collections.abc import Iterator

from sycl_lint.ir import nodes

_CHILDREN: dict[type, tuple[str, ...]] = {
    nodes.Member: ("owner",),
    nodes.Element: ("whole",),
    nodes.Offset: ("pointer", "count"),
    nodes.Temporary: ("value",),
    nodes.New: ("value", "count"),
    nodes.Load: ("address",),
    nodes.Store: ("address", "value"),
    nodes.Update: ("address", "operand"),
    nodes.Convert: ("operand",),
    nodes.Unary: ("operand",),
    nodes.Binary: ("left", "right"),
    nodes.Logical: ("left", "right"),
    nodes.Choice: ("condition", "when_true", "when_false"),
    nodes.Sequenced: ("before", "value", "after"),
    nodes.Aggregate: ("items",),
    nodes.Lambda: ("values", "this"),
    nodes.Call: ("receiver", "arguments"),
    nodes.IndirectCall: ("callee", "receiver", "arguments"),
    nodes.Submission: ("queue", "arguments"),
    nodes.Throw: ("operands",),
    nodes.Opaque: ("operands",),
    nodes.Declare: ("value",),
    nodes.Block: ("statements",),
    nodes.Cleanup: ("body", "destructor"),
    nodes.If: ("condition", "then", "otherwise"),
    nodes.Loop: ("condition", "step", "body"),
    nodes.ForEach: ("items", "body"),
    nodes.Case: ("body",),
    nodes.Switch: ("value", "cases"),
    nodes.Try: ("body", "handlers"),
    nodes.Return: ("value",),
}


def walk(root: nodes.Statement) -> Iterator[nodes.Statement | nodes.Case]:
    """Every node of a statement, parents first. The bodies of lambdas are functions of their own."""
    pending: list[nodes.Statement | nodes.Case] = [root]
    for current in pending:
        yield current
        for name in _CHILDREN.get(type(current), ()):
            child = getattr(current, name)
            if type(child) is list:
                pending += child
            elif child is not None:
                pending.append(child)


def is_plain(address: nodes.Expression) -> bool:
    """It names a place, and evaluating it changes nothing."""
    if isinstance(address, nodes.Member):
        return is_plain(address.owner)
    if isinstance(address, nodes.Load):
        return is_plain(address.address)
    return isinstance(address, nodes.Address | nodes.Captured | nodes.This)
