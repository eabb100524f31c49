"""The orders and address spaces that atomic operations are given."""

from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import IntegerType, RecordType, Type, class_name, without_reference

# As the model numbers them. libclang gives a template's arguments without their types.
_ORDERS = ("relaxed", "acquire", "consume", "release", "acq_rel", "seq_cst")
_SPACES = {0: "private", 1: "global", 3: "local"}
_UPDATING_OPERATORS = tuple(f"operator{symbol}" for symbol in ("++", "--", "+=", "-=", "&=", "|=", "^="))
_LOCAL_TARGET = 2016


def is_atomic_ref(callee: Function) -> bool:
    return callee.is_sycl and callee.owner == "atomic_ref"


def is_atomic_update(callee: Function) -> bool:
    """It reads, modifies and writes in one step."""
    is_update = any(word in callee.name for word in ("fetch_", "exchange")) or callee.name in _UPDATING_OPERATORS
    return is_update and "atomic" in callee.qualified_name


def _argument(callee: Function, position: int) -> int | None:
    found = callee.record.arguments[position : position + 1] if callee.record else []
    return found[0] if found and isinstance(found[0], int) else None


def default_order(callee: Function) -> str | None:
    """Of the `atomic_ref` that it is a method of."""
    number = _argument(callee, 1)
    return None if number is None else _ORDERS[number]


def stated_space(callee: Function) -> str | None:
    """None for the generic space."""
    return _SPACES.get(_argument(callee, 3) or -1)


def orders_of(call: nodes.Call) -> list[str]:
    """Those that constants give an operation or a fence."""
    callee = call.callee
    is_operation = is_atomic_ref(callee) and not callee.is_constructor and callee.name != "is_lock_free"
    if not is_operation and callee.qualified_name != "sycl::atomic_fence":
        return []
    given = [
        each for each, parameter in zip(call.arguments, callee.parameters, strict=False) if _is_order(parameter.type)
    ]
    if all(type(each) is nodes.Opaque and not each.operands for each in given):  # left to the default
        return list(filter(None, [default_order(callee)]))
    return [_ORDERS[each.value] for each in given if type(each) is nodes.Constant and isinstance(each.value, int)]


def _is_order(declared: Type) -> bool:
    return isinstance(declared, IntegerType) and declared.sycl_name == "memory_order"


def space_behind(declared: Type) -> str | None:
    """Of the memory that an accessor leads to. A `multi_ptr` says only what the program claims."""
    held = without_reference(declared)
    if class_name(held) in ("local_accessor", "work_group_memory", "work_group_static"):
        return "local"
    if isinstance(held, RecordType) and held.sycl_name == "accessor":
        return "local" if held.arguments[3:4] == [_LOCAL_TARGET] else "global"
    return None
