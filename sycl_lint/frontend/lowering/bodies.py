"""Lowers a whole function, with what the compiler adds to constructors and destructors."""

from collections.abc import Iterator

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.declarations import Declarations
from sycl_lint.frontend.lowering.bases import anonymous_offsets
from sycl_lint.frontend.lowering.context import THIS, Lowering, destruction
from sycl_lint.frontend.lowering.objects import default_construction, default_value
from sycl_lint.frontend.lowering.statements import lower_statement
from sycl_lint.frontend.scanning import Scan
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.nodes import Block, Expression, Statement
from sycl_lint.ir.types import Home, RecordType, ReferenceType, without_reference
from sycl_lint.ir.variables import Origin, Variable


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
        record = function.record
        calls = [destruction(THIS, base, root, record.offset_of(base) or 0) for base in record.bases]
        calls += (destruction(nodes.Member(THIS, field), field.type, root) for field in record.fields)
        for call in filter(None, reversed(calls)):
            body = nodes.Cleanup(body, call)
    return body if isinstance(body, Block) else Block([body])


def _forwarded(function: Function, callee: Function, receiver: Expression | None, origin: Origin) -> nodes.Call:
    arguments: list[Expression] = [nodes.Load(nodes.Address(each), each.type, origin) for each in function.parameters]
    return nodes.Call(callee, receiver, arguments, function.result, origin, [origin] * len(arguments))


def _initializers(lowering: Lowering) -> list[Statement]:
    """libclang shows only those that are written."""
    function, root = lowering.scan.function, lowering.scan.root
    written: dict[Variable | RecordType, Statement] = {}
    member, member_offset = None, 0
    for child in root.children:
        if child.kind == kinds.MEMBER_REF:
            named = libclang.referenced(child)
            member, member_offset = lowering.declarations.variable(named), sum(anonymous_offsets(lowering, named))
        elif child.kind in kinds.EXPRESSIONS and member:
            written[member] = _set_field(member, lowering.bound(child, member.type), child, member_offset)
            member = None
        elif child.kind in kinds.EXPRESSIONS:
            built, value = lowering.type_of(child), lowering.value(child)
            if isinstance(built, RecordType):
                offset = function.record.offset_of(built) if function.record else None
                written[built] = _as_base(value, built, offset or 0, child)
    record = function.record
    if record is None or record in written:  # it is a template as written, or it delegates
        return list(written.values())
    statements: list[Statement | None] = []
    for base, offset in zip(record.bases, record.base_offsets, strict=True):
        inherited = _inherited(function, base) if function.name == base.name else None
        implicit = _forwarded(function, inherited, THIS, root) if inherited else default_construction(base, THIS, root)
        if isinstance(implicit, nodes.Call):
            implicit.base_offset = offset
        statements.append(written.pop(base, implicit))
    for field in record.fields:
        initial = default_value(field, root) or default_construction(field.type, None, root)
        store = _set_field(field, initial, root) if initial else None
        statements.append(written.pop(field, store))
    return [*filter(None, statements), *written.values()]


def _set_field(field: Variable, value: Expression, origin: Origin, base_offset: int = 0) -> nodes.Store:
    is_volatile = field.is_volatile and not isinstance(field.type, ReferenceType)
    return nodes.Store(nodes.Member(THIS, field, base_offset), value, field.type, origin, is_volatile)


def _as_base(value: Expression, base: RecordType, offset: int, origin: Origin) -> Statement:
    """Builds a base in the object itself."""
    if base.home is Home.BUILTIN:
        return nodes.Opaque([value], base, origin)
    if isinstance(value, nodes.Call) and value.callee.is_constructor:
        value.receiver, value.base_offset = THIS, offset
        return value
    copy = Variable("", base, origin=origin)
    parts: list[Statement] = [nodes.Declare(copy, value)]
    for field, inner in _all_fields(base):
        source = nodes.Load(nodes.Member(nodes.Address(copy), field, inner), field.type, origin)
        parts.append(_set_field(field, source, origin, offset + inner))
    return Block(parts)


def _all_fields(record: RecordType, offset: int = 0) -> Iterator[tuple[Variable, int]]:
    """Each with the offset of the class that declares it."""
    for base, inner in zip(record.bases, record.base_offsets, strict=True):
        if base.home is not Home.BUILTIN:
            yield from _all_fields(base, offset + inner)
    yield from ((field, offset) for field in record.fields)


def _inherited(constructor: Function, base: RecordType) -> Function | None:
    """The constructor that a using-declaration has brought in."""

    def signature(function: Function) -> list[object]:
        return [(type(each.type), without_reference(each.type).bytes, each.class_name) for each in function.parameters]

    fitting = [each for each in base.methods if each.is_constructor and signature(each) == signature(constructor)]
    return fitting[0] if len(fitting) == 1 else None
