"""Calls of the user's functions. A small one that can matter is walked in place; any other gives an unknown."""

from sycl_lint.analysis.limits import DEEPEST_HOST_HELPER, LARGEST_HOST_HELPER, STEPS_FOR_HOST_HELPERS
from sycl_lint.analysis.terms import paths
from sycl_lint.analysis.terms.objects import Address, CellKind, Container, Held, Parts, Unknown
from sycl_lint.analysis.terms.walker import Frame, SeenCall, Walker, execute
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import UNKNOWN_TYPE, VOID, IntegerType, PointerType, ReferenceType, Type
from sycl_lint.ir.variables import Origin, Storage, Variable

RESIZING = frozenset({"resize", "assign", "push_back", "emplace_back", "insert", "erase", "clear", "pop_back", "swap"})
"""The methods that change a vector's length."""


def note_call(walker: Walker, origin: Origin, callee: Held | None, receiver: Held | None, given: list[Held]) -> None:
    if walker.path and not walker.frame.depth:
        seen = SeenCall(callee, receiver, given, walker.path.copy())
        walker.seen.calls[origin].append(seen)
        walker.seen.in_order.append(seen)


def call_user(walker: Walker, call: nodes.Call, this: Held | None, arguments: list[Held]) -> Held:
    function = call.callee
    if function in walker.world.launching or call.is_virtual:
        note_call(walker, call.origin, function, this, arguments)
    return call_function(walker, function, this, arguments, call.type, may_be_overridden=call.is_virtual)


def call_function(
    walker: Walker,
    function: Function,
    this: Held | None,
    arguments: list[Held],
    result: Type,
    *,
    may_be_overridden: bool = False,
) -> Held:
    if function.is_declared_noreturn:
        walker.path = None
    if walker.path is None or (function.is_defaulted and not function.summary.has_body):
        return Unknown()
    declared = [parameter.type for parameter in function.parameters]
    lent = [each for each, kind in zip(arguments, declared, strict=False) if _is_output(kind)]
    lent += [] if this is None or function.is_const else [this]
    summary = function.summary
    is_lookup = isinstance(result, IntegerType) and this is None and {*map(type, arguments)} == {int}
    is_small = summary.has_body and summary.size <= LARGEST_HOST_HELPER * (
        8 if function.is_constructor or is_lookup else 1
    )
    has_room = walker.frame.depth < DEEPEST_HOST_HELPER and walker.steps < STEPS_FOR_HOST_HELPERS
    sets_statics = _statics_of(walker, function)
    if is_small and has_room and not may_be_overridden:
        can_matter = result is not VOID or function.is_lambda or any(map(_is_variable, lent))
        if can_matter or sets_statics or function not in walker.world.launching:
            return inline(walker, function, this, arguments)
        return Unknown()
    for address in lent:
        forget(walker, address)
        doubt_sizes(walker, walker.load(address, UNKNOWN_TYPE))
    for cell in () if summary.has_body else walker.path.cells.keys() & walker.world.static_cells:
        doubt_sizes(walker, walker.path.cells[cell])
    for cell in (walker.world.statics[each] for each in sets_statics if each in walker.world.statics):
        doubt_sizes(walker, walker.path.cells.get(cell, cell.initial))
        if isinstance(walker.path.cells.get(cell), int):  # a default, which it may replace
            walker.path.cells[cell] = Unknown(cell.name)
    is_pure = isinstance(result, IntegerType) and (this is not None or arguments) and not any(map(_is_variable, lent))
    if is_pure or (function.is_const and not function.is_lambda):
        read = (walker.load(each, UNKNOWN_TYPE) if _is_variable(each) else each for each in (this or 0, *arguments))
        return paths.typed(walker.result_of(function, *read), result)
    return paths.typed(Unknown(), result)


def _is_output(declared: Type) -> bool:
    return isinstance(declared, PointerType | ReferenceType) and not declared.is_to_const


def _is_variable(address: Held) -> bool:
    return type(address) is Address and address.cell.kind is CellKind.VARIABLE


def _statics_of(walker: Walker, function: Function) -> list[Variable]:
    """Those that it, or what it calls, may change."""
    facts, key = walker.world.facts, ("statics", function)
    if key not in facts:
        changing = (each for each in walker.world.callees(function) if each.summary.has_effects)
        named = (variable for each in changing for variable in each.summary.shared)
        facts[key] = [each for each in named if each.storage is Storage.STATIC and not each.is_const]
    found: list[Variable] = facts[key]
    return found


def forget(walker: Walker, address: Held) -> None:
    """Code that is not followed may have stored to a variable. A container keeps its size."""
    if type(address) is Address and _is_variable(address):
        is_element = bool(address.path) and not isinstance(address.path[-1], str)
        whole = Address(address.cell, address.path[:-1]) if is_element else address
        if type(walker.load(whole, UNKNOWN_TYPE)) is not Container:
            name = whole.path[-1] if whole.path else whole.cell.name
            walker.store(whole, Unknown(name if isinstance(name, str) else ""))


def doubt_sizes(walker: Walker, held: Held) -> None:
    """Of the memory that a pointer or a vector leads to, or those in an object, when that may change unseen."""
    if type(held) is Parts:
        for part in held.parts.values():
            doubt_sizes(walker, part)
    elif isinstance(held, Address | Container | Unknown):
        walker.world.resized.add(held.target if isinstance(held, Unknown) else held.cell)


def inline(walker: Walker, function: Function, this: Held | None, arguments: list[Held]) -> Held:
    caller = walker.frame
    frame = walker.frame = Frame(function, this, caller.depth + 1)
    for parameter, held in zip(function.parameters, arguments, strict=False):
        walker.declare(parameter, held)
    execute(function.body, walker)
    walker.frame, walker.path = caller, paths.join(walker.algebra, (*frame.returns, walker.path))
    result = walker.load(Address(frame.result), function.result)
    if walker.path and not function.summary.mentions:  # a lambda may outlive the call
        for cell in (frame.result, *frame.variables.values()):
            walker.path.cells.pop(cell, None)
    return result
