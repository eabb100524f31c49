"""Lowers calls, and the copies that only look like calls."""

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.lowering.bases import base_offset
from sycl_lint.frontend.lowering.context import Lowered, Lowering, lowers
from sycl_lint.frontend.scanning import ResolvedCall
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.nodes import Constant, Expression
from sycl_lint.ir.types import Home, RecordType, ReferenceType, without_reference
from sycl_lint.ir.walk import is_plain
from sycl_lint.semantics.standard import Standard, owns_memory, standard_meaning


@lowers(kinds.CALL_EXPR)
def _call(lowering: Lowering, cursor: Cursor) -> Lowered:
    if cursor in lowering.scan.launches:
        return lowering.unmodelled(cursor)
    call = lowering.scan.calls.get(cursor)
    if call is None:
        return _indirect_call(lowering, cursor)
    callee = call.callee
    if call.arguments and standard_meaning(callee) is Standard.PASS_ON and len(call.arguments) <= 2:
        return lowering.lower(call.arguments[0])
    if len(call.arguments) == 1 and _is_plain_copy(callee):
        source = lowering.value(call.arguments[0])
        if isinstance(source, nodes.Load) and is_plain(source.address) and _empties_source(lowering, callee):
            emptying = nodes.Store(source.address, nodes.Opaque([], source.type), source.type, cursor)
            source = nodes.Sequenced([], nodes.Load(source.address, source.type, source.origin, moves=True), [emptying])
        if callee.is_constructor:
            return source, False
        return nodes.Store(lowering.object(call.receiver), source, lowering.type_of(cursor), cursor), True
    arguments = _arguments(lowering, call)
    if not callee.is_sycl and not callee.is_constructor and all(map(_is_constant, arguments)):
        constant = lowering.fold(cursor)
        if constant:
            return constant, False
    has_receiver = callee.owner and not (callee.is_static or callee.is_constructor)
    receiver = lowering.object(call.receiver) if has_receiver else None
    result = lowering.type_of(cursor) if callee.is_constructor else callee.result
    is_virtual = callee.is_virtual and bool(libclang.is_dynamic_call(cursor))
    lowered = nodes.Call(callee, receiver, arguments, result, cursor, list(call.arguments), call.link, is_virtual)
    if has_receiver:
        lowered.base_offset = base_offset(lowering, call.receiver, trees.cursor_of(callee))
    return lowered, isinstance(result, ReferenceType)


def _arguments(lowering: Lowering, call: ResolvedCall) -> list[Expression]:
    parameters = call.callee.parameters
    return [
        lowering.bound(argument, parameters[index].type) if index < len(parameters) else lowering.value(argument)
        for index, argument in enumerate(call.arguments)
    ]


def _is_constant(argument: Expression) -> bool:
    return isinstance(argument.value if isinstance(argument, nodes.Temporary) else argument, Constant)


def _is_plain_copy(callee: Function) -> bool:
    """A copy or a move, by construction or assignment, that runs no code of the user's."""
    if not (callee.is_constructor or callee.name == "operator=") or len(callee.parameters) != 1:
        return False
    is_plain = callee.home is Home.BUILTIN or callee.is_defaulted
    return is_plain and without_reference(callee.parameters[0].type) is callee.record


def _empties_source(lowering: Lowering, callee: Function) -> bool:
    """It moves a container or a smart pointer."""
    taken = lowering.declarations.types.of(libclang.argument(trees.cursor_of(callee), 0))
    return taken.kind == kinds.RVALUE_REFERENCE_TYPE and callee.record is not None and owns_memory(callee.record)


def _indirect_call(lowering: Lowering, cursor: Cursor) -> Lowered:
    children = trees.operands(cursor)
    if not children or lowering.is_unresolved(cursor):
        return lowering.unmodelled(cursor)
    built = lowering.type_of(cursor)
    if len(children) == 1 and isinstance(built, RecordType) and built is lowering.type_of(children[0]):
        return lowering.value(children[0]), False  # an elided copy
    head, receiver = trees.unwrap(children[0]), None
    if head.kind == kinds.BINARY_OPERATOR and kinds.BINARY_OPERATORS[libclang.binary_operator(head)] in (".*", "->*"):
        receiver, head = lowering.object(head.children[0]), head.children[1]
    else:
        head = children[0]
    types, ir_types = lowering.declarations.types, lowering.declarations.ir_types
    prototype = libclang.pointee_type(types.of(head).type)
    prototype = prototype if prototype.kind else types.of(head).type
    arguments = [
        lowering.bound(argument, ir_types.lower(types.info(libclang.parameter_type(prototype, index))))
        for index, argument in enumerate(children[1:])
    ]
    result = ir_types.lower(types.info(libclang.returned_type(prototype)))
    call = nodes.IndirectCall(lowering.value(head), receiver, arguments, result, cursor)
    return call, isinstance(result, ReferenceType)
