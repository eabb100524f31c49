"""Whom a call that is not followed may wait for."""

from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import VOID, Home, class_name
from sycl_lint.semantics.groups import GROUP_CLASSES, SUB_GROUP_CLASSES, Scope, group_meaning, is_collective


def may_wait_for(builtin: Function) -> Scope | None:
    """The largest group, by what it is given and by what it calls back. None if it cannot be a barrier."""
    found, pending, seen = None, [builtin], {builtin}
    for function in pending:
        own = _by_itself(function)
        if own is Scope.WORK_GROUP:
            return own
        found = found or own
        called = (
            function.callbacks if function.home is Home.BUILTIN else (site.callee for site in function.summary.calls)
        )
        for callee in called:
            if callee not in seen:
                seen.add(callee)
                pending.append(callee)
    return found


def _by_itself(function: Function) -> Scope | None:
    if function.home is not Home.BUILTIN:
        summary = function.summary
        is_hidden = not (summary.has_body or function.is_defaulted) or summary.has_indirect_call or summary.assembly
        return Scope.WORK_GROUP if is_hidden else None
    is_query = function.name.startswith("get_") or (group_meaning(function) and not is_collective(function))
    if function.is_constructor or is_query:
        return None
    groups = GROUP_CLASSES.intersection((function.owner, *(class_name(each.type) for each in function.parameters)))
    if groups:
        return Scope.SUB_GROUP if groups <= SUB_GROUP_CLASSES else Scope.WORK_GROUP
    is_bare_intrinsic = not function.namespace and function.result is VOID and not function.parameters
    is_scoped_intrinsic = function.name.startswith("__") and "bar" in function.name.lower()
    return Scope.WORK_GROUP if is_bare_intrinsic or is_scoped_intrinsic or is_collective(function) else None
