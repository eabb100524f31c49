"""Which variables a piece of code may change."""

from sycl_lint.facts import code
from sycl_lint.ir.nodes import Expression
from sycl_lint.ir.nodes import Statement
from sycl_lint.ir.variables import Variable
from sycl_lint.semantics.runtime import DEVICE_HANDLES
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home

_READ_ONLY = frozenset(
    {"begin", "end", "rbegin", "rend", "front", "back", "at", "data", "get", "value", "find"}
    | {"operator[]", "operator*", "operator->"}
)


def root_variable(target: Expression | None) -> Variable | None:
    """The variable that holds what an expression names: `a` in `a.b[i]`."""
    while target is not None:
        if isinstance(target, code.Read):
            if target.owner is None:
                return target.variable
            target = target.owner
        elif isinstance(target, code.Index):
            target = target.base
        elif isinstance(target, code.Unary):
            target = target.operand
        elif isinstance(target, code.Call) and target.callee.name in _READ_ONLY:
            target = target.receiver
        else:
            break
    return None


def changes_receiver(callee: Function) -> bool:
    if callee.home is not Home.BUILTIN:
        return not callee.is_const
    is_assignment = callee.name.startswith("operator") and callee.name.endswith("=")
    return not callee.is_const and callee.name not in _READ_ONLY and (is_assignment or not callee.is_sycl)


def output_arguments(call: code.Call) -> list[tuple[int, Expression]]:
    """The arguments that are passed by mutable reference or pointer, and can be named."""
    return [
        (position, argument)
        for position, (parameter, argument) in enumerate(zip(call.callee.parameters, call.arguments, strict=False))
        if parameter.is_output
        and parameter.type_name not in DEVICE_HANDLES
        and (isinstance(argument, code.Unary) if parameter.is_pointer else isinstance(argument, code.Read))
    ]


class Effects:
    def __init__(self) -> None:
        self._written: dict[Statement, frozenset[Variable]] = {}
        self._declared: dict[Function, frozenset[Variable]] = {}

    def written_by(self, statement: Statement) -> frozenset[Variable]:
        if statement not in self._written:
            self._written[statement] = frozenset()  # a lambda may name itself
            self._written[statement] = frozenset(filter(None, self._search(statement)))
        return self._written[statement]

    def declared_by(self, function: Function) -> frozenset[Variable]:
        if function not in self._declared:
            local = (node.variable for node in code.walk(function.body) if isinstance(node, code.Declare))
            self._declared[function] = frozenset((*local, *(parameter.variable for parameter in function.parameters)))
        return self._declared[function]

    def _search(self, statement: Statement) -> list[Variable | None]:
        found: list[Variable | None] = []
        for node in code.walk(statement):
            if isinstance(node, code.Assign):
                found += (
                    root_variable(node.target),
                    node.target.variable if isinstance(node.target, code.Read) else None,
                )
            elif isinstance(node, code.Call):
                found += (root_variable(argument) for _, argument in output_arguments(node))
                if node.receiver is not None and changes_receiver(node.callee):
                    found.append(root_variable(node.receiver))
            elif isinstance(node, code.Unary) and node.operator == "&":
                found.append(root_variable(node.operand))
            elif isinstance(node, code.Callable) and node.function and node.captures_by_reference:
                found += self.written_by(node.function.body) & {variable for variable, _ in node.captures}
        return found
