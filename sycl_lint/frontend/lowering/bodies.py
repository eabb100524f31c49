"""Lowers a whole function, with what the compiler adds to constructors and destructors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.lowering.context import THIS, Lowering, destruction
from sycl_lint.frontend.lowering.objects import default_construction, default_value
from sycl_lint.frontend.lowering.statements import lower_statement
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.nodes import Block, Expression, Statement
from sycl_lint.ir.types import Home, RecordType, Type, without_reference
from sycl_lint.ir.variables import Origin, Variable

if TYPE_CHECKING:
    from sycl_lint.frontend.declarations import Declarations
    from sycl_lint.frontend.scanning import Scan


def lower_body(declarations: Declarations, scan: Scan) -> Block:
    function, root = scan.function, scan.root
    if scan.pattern:
        return Block([nodes.Return(_forwarded(function, scan.pattern, THIS if function.owner else None, root))])
    if not scan.summary.has_body:
        return Block([])
    lowering = Lowering(declarations, scan)
    if root.kind in (kinds.VAR_DECL, kinds.FIELD_DECL):
        return Block([nodes.Return(lowering.bound(value, function.result)) for value in trees.operands(root)[-1:]])
    statements = _initializers(lowering) if function.is_constructor else []
    statements += [lower_statement(lowering, child) for child in root.children if child.kind in kinds.BODIES]
    body: Statement = Block(statements)
    if root.kind == kinds.DESTRUCTOR and function.record:
        parts: list[tuple[Expression, Type]] = [(THIS, base) for base in function.record.bases]
        parts += ((nodes.Member(THIS, field), field.type) for field in function.record.fields)
        for address, part in reversed(parts):
            if call := destruction(address, part, root):
                body = nodes.Cleanup(body, call)
    return body if isinstance(body, Block) else Block([body])


def _forwarded(function: Function, callee: Function, receiver: Expression | None, origin: Origin) -> nodes.Call:
    arguments: list[Expression] = [nodes.Load(nodes.Address(each), each.type, origin) for each in function.parameters]
    return nodes.Call(callee, receiver, arguments, function.result, origin, [origin] * len(arguments))


def _initializers(lowering: Lowering) -> list[Statement]:
    """libclang shows only those that are written."""
    function, root = lowering.scan.function, lowering.scan.root
    written: dict[Variable | RecordType, Statement] = {}
    member = None
    for child in root.children:
        if child.kind == kinds.MEMBER_REF:
            member = lowering.declarations.variable(libclang.referenced(child))
        elif child.kind in kinds.EXPRESSIONS and member:
            written[member] = nodes.Store(
                nodes.Member(THIS, member), lowering.bound(child, member.type), member.type, child
            )
            member = None
        elif child.kind in kinds.EXPRESSIONS:
            built, value = lowering.type_of(child), lowering.value(child)
            if isinstance(built, RecordType):
                written[built] = _as_base(value, built, child)
    record = function.record
    if record is None or record in written:  # it is a template as written, or it delegates
        return list(written.values())
    statements: list[Statement | None] = []
    for base in record.bases:
        inherited = _inherited(function, base) if function.name == base.name else None
        implicit = _forwarded(function, inherited, THIS, root) if inherited else default_construction(base, THIS, root)
        statements.append(written.pop(base, implicit))
    for field in record.fields:
        initial = default_value(field, root) or default_construction(field.type, None, root)
        store = nodes.Store(nodes.Member(THIS, field), initial, field.type, root) if initial else None
        statements.append(written.pop(field, store))
    return [*filter(None, statements), *written.values()]


def _as_base(value: Expression, base: RecordType, origin: Origin) -> Statement:
    """Builds a base in the object itself."""
    if base.home is Home.BUILTIN:
        return nodes.Opaque([value], base, origin)
    if isinstance(value, nodes.Call) and value.callee.is_constructor:
        value.receiver = THIS
        return value
    copy = Variable("", base, origin=origin)
    parts: list[Statement] = [nodes.Declare(copy, value)]
    for field in _all_fields(base):
        source = nodes.Load(nodes.Member(nodes.Address(copy), field), field.type, origin)
        parts.append(nodes.Store(nodes.Member(THIS, field), source, field.type, origin))
    return Block(parts)


def _all_fields(record: RecordType) -> list[Variable]:
    inherited = (field for base in record.bases if base.home is not Home.BUILTIN for field in _all_fields(base))
    return [*inherited, *record.fields]


def _inherited(constructor: Function, base: RecordType) -> Function | None:
    """The constructor that a using-declaration has brought in."""

    def signature(function: Function) -> list[object]:
        return [(type(each.type), without_reference(each.type).bytes, each.class_name) for each in function.parameters]

    fitting = [each for each in base.methods if each.is_constructor and signature(each) == signature(constructor)]
    return fitting[0] if len(fitting) == 1 else None
