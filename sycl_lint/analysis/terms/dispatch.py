"""Finds what a call runs: a function of the user's, a callable value or a builtin."""

from sycl_lint.analysis.terms import calls, containers, paths, transfers
from sycl_lint.analysis.terms.library import MODELS, BuiltinCall, models
from sycl_lint.analysis.terms.objects import Address, Cell, Closure, Held, Unknown
from sycl_lint.analysis.terms.walker import Walker, evaluate, walks
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import VOID, Home, IntegerType, PointerType, RecordType, ReferenceType
from sycl_lint.semantics.commands import operation_of
from sycl_lint.semantics.device_library import library_meaning
from sycl_lint.semantics.runtime import is_query, runtime_meaning
from sycl_lint.semantics.standard import Standard, element_type, standard_meaning


@walks(nodes.Call)
def _call(node: nodes.Call, walker: Walker) -> Held:
    callee = node.callee
    if standard_meaning(callee) is Standard.NO_EFFECT:
        return Unknown()
    receiver = evaluate(node.receiver, walker) if node.receiver else None
    arguments = [evaluate(argument, walker) for argument in node.arguments]
    if callee.home is Home.BUILTIN and not callee.is_declared_noreturn:
        call = BuiltinCall(walker, node, arguments if receiver is None else [receiver, *arguments])
        transfers.note_transfer(call)
        result = _builtin(call)
        transfers.note_host_memory(call, result)
        return result
    if callee.is_constructor and receiver is None:
        address = Address(Cell(Unknown()))
        calls.call_user(walker, node, address, arguments)
        return walker.load(address, node.type)
    if callee.is_lambda and not callee.is_call_operator and receiver is not None:
        return walker.load(receiver, VOID)  # its conversion to a function pointer
    return calls.call_user(walker, node, receiver, arguments)


@walks(nodes.IndirectCall)
def _indirect_call(node: nodes.IndirectCall, walker: Walker) -> Held:
    callee = evaluate(node.callee, walker)
    receiver = evaluate(node.receiver, walker) if node.receiver else None
    arguments = [evaluate(argument, walker) for argument in node.arguments]
    calls.note_call(walker, node.origin, callee, receiver, arguments)
    if isinstance(callee, Function) and callee.home is not Home.BUILTIN:
        return calls.call_function(walker, callee, receiver, arguments, node.type)
    return paths.typed(Unknown(), node.type)


def _builtin(call: BuiltinCall) -> Held:
    walker, callee = call.walker, call.callee
    if walker.path is None:
        return Unknown()
    if callee.owner == "function" or any(each in walker.world.launching for each in callee.callbacks):
        holders = [each for each in call.operands if type(each) is Closure or isinstance(each, Function)]
        arguments = call.given[1:] if standard_meaning(callee) is Standard.CALL_WRAPPED else []
        calls.note_call(walker, call.node.origin, next(iter(holders), None), None, arguments)
    for meaning in (library_meaning(callee), runtime_meaning(callee), operation_of(callee), standard_meaning(callee)):
        if meaning in MODELS and (result := MODELS[meaning](call)) is not None:
            return result
    if callee.owner == "vector" and callee.name in calls.RESIZING:
        containers.resize(call)
        return Unknown()
    if callee.owner == "vector" and callee.name == "reserve":
        calls.doubt_sizes(walker, call.operands[0])
    return _unmodelled(call)


def _unmodelled(call: BuiltinCall) -> Held:
    walker, callee = call.walker, call.callee
    given = [*zip(call.given, call.declared, strict=True)][bool(call.node.receiver) :]
    for held, declared in given:
        target = (
            declared.target if isinstance(declared, PointerType | ReferenceType) and not declared.is_to_const else None
        )
        if target and not (isinstance(target, RecordType) and target.home is Home.BUILTIN):
            calls.forget(walker, held)
    for held in (each for each in call.given[len(call.callee.parameters) :] if not call.node.receiver):
        calls.forget(walker, held)  # as `scanf` does
    is_pure = is_query(callee) or (call.given and (callee.is_const or isinstance(call.result, IntegerType)))
    result = walker.result_of(callee, *(() if is_query(callee) else call.operands)) if is_pure else Unknown()
    result.is_from_device = is_query(callee)
    return call.give(result)


@models(Standard.MAKE_OWNED)
def _make_owned(call: BuiltinCall) -> Held | None:
    built = element_type(call.result)
    constructor = next((each for each in call.callee.callbacks if each.record is built), None)
    if constructor is None:
        return None
    address = Address(Cell(Unknown(), origin=call.node.origin), (0,))
    arguments = [
        call.walker.bound(held, each.type) for held, each in zip(call.operands, constructor.parameters, strict=False)
    ]
    calls.call_function(call.walker, constructor, address, arguments, VOID)
    return address
