"""Calls of the functions that other files define, as steps in the call graph."""

from sycl_lint.analysis.doubts import OTHER_FILE, doubted
from sycl_lint.analysis.host import memory
from sycl_lint.analysis.host.evaluation import assume
from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.state import Activation
from sycl_lint.analysis.host.values import Value
from sycl_lint.ir.functions import Function
from sycl_lint.ir.imports import ImportedPlace
from sycl_lint.ir.types import Home, ReferenceType
from sycl_lint.ir.variables import Origin


def operands_of(state: State, function: Function, arguments: list[Value]) -> list[Value]:
    """The arguments, with each reference read."""
    parameters = function.parameters
    return [
        memory.load(state, value)
        if position < len(parameters) and type(parameters[position].type) is ReferenceType
        else value
        for position, value in enumerate(arguments)
    ]


def note_call(state: State, function: Function, arguments: list[Value], origin: Origin) -> None:
    """The report joins this step to the graph of the file that defines the function."""
    # A plain call in imported code is in the graph of its own file, which may not know where another kind leads.
    is_on_record = isinstance(origin, ImportedPlace) and function not in state.frame.machine.called_by_value
    if function.home is not Home.PROJECT or function.is_defaulted or is_on_record:
        return
    frame, given = state.frame, memory.reachable(state, operands_of(state, function, arguments))
    elsewhere = frame.machine.opaque_callees.setdefault(function, Activation(function))
    path = state.copy() if given.depends_on_device else state
    assume(path, doubted(given.about, OTHER_FILE) | given.doubts, origin)
    frame.activation.add_step(elsewhere, origin, path.condition)
