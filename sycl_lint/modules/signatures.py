"""Which functions and variables are worth linking."""

from sycl_lint.analysis.guesses import takes_device
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import VOID, FloatType, Home, PointerType, RecordType, ReferenceType, Type
from sycl_lint.ir.variables import Variable
from sycl_lint.semantics.runtime import can_hold_answer, holds_device, is_query


def is_task(function: Function) -> bool:
    """As `Question.is_task`."""
    takes_objects = function.parameters and all(_is_object(each.type) for each in function.parameters)
    return bool(takes_objects) and function.result is VOID and not function.is_constructor


def _is_object(declared: Type) -> bool:
    target = declared.target if isinstance(declared, PointerType | ReferenceType) else None
    return isinstance(target, RecordType) and target.home is not Home.BUILTIN


def may_be_set_elsewhere(variable: Variable) -> bool:
    """It is a member or global that may hold a queue or an answer of the device."""
    if variable.is_const and variable.initializer:
        return False
    return holds_device(variable.type) or (can_hold_answer(variable.type) and type(variable.type) is not FloatType)


def may_ask_device(function: Function) -> bool:
    """By itself, or through a function out of sight that it gives a device or a queue."""
    return any(
        is_query(callee) or (callee.home is Home.PROJECT and takes_device(callee) and _answers_unseen(callee))
        for callee in (site.callee for site in function.summary.calls)
    )


def _answers_unseen(function: Function) -> bool:
    return function.result is not VOID and not (function.summary.has_body or function.is_defaulted)
