"""Lowers statements."""

from collections.abc import Callable, Iterator

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.lowering.context import NOTHING, Lowered, Lowering, destruction, lowers, temporary_under
from sycl_lint.frontend.lowering.references import address_of
from sycl_lint.ir import nodes
from sycl_lint.ir.nodes import Block, Constant, Expression, Statement
from sycl_lint.ir.types import UNKNOWN_TYPE, ArrayType, Home, RecordType, ReferenceType, without_reference
from sycl_lint.ir.variables import Storage, Variable
from sycl_lint.semantics.standard import members_of

_LABELS = (kinds.CASE_STMT, kinds.DEFAULT_STMT)
_SIMPLE: dict[int, Statement] = {kinds.BREAK_STMT: nodes.Break(), kinds.CONTINUE_STMT: nodes.Continue()}


def lower_statement(lowering: Lowering, cursor: Cursor) -> Statement:
    if cursor in lowering.scan.dead:
        return Block([])
    kind = cursor.kind
    if kind in kinds.EXPRESSIONS:
        return lowering.whole(lambda: lowering.effect(cursor))
    handler = _HANDLERS.get(kind)
    if handler and (cursor.children or kind in (kinds.RETURN_STMT, kinds.VAR_DECL)):
        return handler(lowering, cursor)
    if kind in _SIMPLE:
        return _SIMPLE[kind]
    if kind == kinds.ASM_STMT:
        return _assembly(lowering, cursor)
    return _scope(lowering, cursor.children) if kind >= kinds.UNEXPOSED_STMT else Block([])


def _assembly(lowering: Lowering, statement: Cursor) -> Statement:
    operands = [lowering.lower(each)[0] for each in trees.operands(statement)]
    template = libclang.text(libclang.assembly_template(statement))
    count = libclang.assembly_clobber_count(statement)
    clobbers = [libclang.text(libclang.assembly_clobber(statement, index)) for index in range(count)]
    return nodes.Opaque(operands, UNKNOWN_TYPE, statement, assembly=template, clobbers_memory="memory" in clobbers)


def _scope(lowering: Lowering, cursors: list[Cursor], last: Callable[[], Statement] | None = None) -> Statement:
    """`last` is lowered after the others, since it may name what they declare."""
    flat = (each for cursor in cursors for each in _declarations_or_itself(lowering, cursor))
    statements = [lower_statement(lowering, cursor) for cursor in flat] + ([last()] if last else [])
    for position in reversed(range(len(statements))):
        declaration = statements[position]
        if isinstance(declaration, nodes.Declare) and declaration.variable.storage is Storage.AUTOMATIC:
            variable = declaration.variable
            if isinstance(variable.type, ReferenceType):
                variable = temporary_under(declaration.value) or variable
            if call := destruction(nodes.Address(variable), variable.type, variable.origin):
                statements[position + 1 :] = [nodes.Cleanup(Block(statements[position + 1 :]), call)]
    return statements[0] if len(statements) == 1 else Block(statements)


def _declarations_or_itself(lowering: Lowering, cursor: Cursor) -> list[Cursor]:
    return cursor.children if cursor.kind == kinds.DECL_STMT and cursor not in lowering.scan.dead else [cursor]


def _test(lowering: Lowering, cursor: Cursor) -> Expression:
    return lowering.whole(lambda: lowering.value(cursor))


def _declared(lowering: Lowering, declaration: Cursor) -> Variable:
    variable = lowering.declarations.variable(declaration)
    lowering.own.add(variable)
    return variable


def _initialised(lowering: Lowering, variable: Variable, initial: Cursor | None) -> nodes.Declare:
    if initial is None:
        return nodes.Declare(variable, None)
    if isinstance(variable.type, ReferenceType):
        return nodes.Declare(variable, lowering.whole(lambda: lowering.lasting_address(initial)))
    return nodes.Declare(variable, lowering.whole(lambda: lowering.value(initial)))


def _declare(lowering: Lowering, declaration: Cursor) -> Statement:
    return _initialised(lowering, _declared(lowering, declaration), trees.initial_value(declaration))


def _decompose(lowering: Lowering, declaration: Cursor) -> Statement:
    whole = _initialised(lowering, _declared(lowering, declaration), next(reversed(trees.operands(declaration)), None))
    return Block([whole, *_bindings(lowering, declaration)])


def _bindings(lowering: Lowering, declaration: Cursor) -> Iterator[Statement]:
    variable = lowering.declarations.variable(declaration)
    whole, decomposed = address_of(lowering, variable, declaration), without_reference(variable.type)
    names = [_declared(lowering, child) for child in declaration.children if child.kind == kinds.BINDING]
    for index, name in enumerate(names):
        part: Expression = nodes.Opaque([whole], name.type, declaration)
        if isinstance(decomposed, ArrayType) or (
            isinstance(decomposed, RecordType) and decomposed.home is Home.BUILTIN
        ):
            held, members = without_reference(name.type), members_of(decomposed) or []
            offset, held = members[index] if index < len(members) else (index * (held.bytes or 1), held)
            part = nodes.Element(whole, index, held, offset)
            part = nodes.Load(part, held, declaration) if isinstance(held, ReferenceType) else part
        elif isinstance(decomposed, RecordType) and len(decomposed.fields) == len(names):
            field = decomposed.fields[index]
            part = nodes.Member(whole, field)
            part = nodes.Load(part, field.type, declaration) if isinstance(field.type, ReferenceType) else part
        yield nodes.Declare(name, part)


def _if(lowering: Lowering, statement: Cursor) -> Statement:
    parts = trees.split_if(statement)
    if not parts:
        # `if consteval`, or what an error has left: either branch may run.
        branches = [lower_statement(lowering, child) for child in statement.children]
        return Block([nodes.If(NOTHING, branch, None, statement) for branch in branches])

    def branch() -> Statement:
        condition, then = _test(lowering, parts.condition), lower_statement(lowering, parts.then)
        otherwise = lower_statement(lowering, parts.otherwise) if parts.otherwise else None
        return nodes.If(condition, then, otherwise, parts.condition)

    return _scope(lowering, parts.preamble, branch)


def _for(lowering: Lowering, statement: Cursor) -> Statement:
    preamble, condition, step = trees.split_for(statement)

    def loop() -> Statement:
        test = _test(lowering, condition) if condition else None
        advance = lowering.whole(lambda: lowering.effect(step)) if step else None
        return nodes.Loop(test, advance, lower_statement(lowering, statement.children[-1]), condition or statement)

    return _scope(lowering, preamble, loop)


def _while(lowering: Lowering, statement: Cursor) -> Statement:
    if len(statement.children) < 2:
        return nodes.Loop(NOTHING, None, lower_statement(lowering, statement.children[0]), statement)
    *declarations, condition, body = statement.children
    before = [lower_statement(lowering, declaration) for declaration in declarations]
    test = nodes.Sequenced(before, _test(lowering, condition), []) if before else _test(lowering, condition)
    return nodes.Loop(test, None, lower_statement(lowering, body), condition)


def _do(lowering: Lowering, statement: Cursor) -> Statement:
    body, condition = lower_statement(lowering, statement.children[0]), statement.children[-1]
    test = _test(lowering, condition) if len(statement.children) > 1 else NOTHING
    return nodes.Loop(test, None, body, condition, tests_first=False)


def _for_each(lowering: Lowering, statement: Cursor) -> Statement:
    if len(statement.children) < 3 or statement.children[-3].kind not in kinds.CAPTURABLE:
        return nodes.Loop(NOTHING, None, _scope(lowering, statement.children), statement)
    *preamble, declaration, items, body = statement.children

    def loop() -> Statement:
        address, variable = lowering.address(items), _declared(lowering, declaration)
        bindings = list(_bindings(lowering, declaration)) if declaration.kind == kinds.BINDING else []
        each = Block([*bindings, lower_statement(lowering, body)])
        return nodes.ForEach(variable, address, lowering.type_of(items), each, items)

    return _scope(lowering, preamble, loop)


def _switch(lowering: Lowering, statement: Cursor) -> Statement:
    if len(statement.children) < 2:
        return nodes.Loop(NOTHING, None, _scope(lowering, statement.children), statement)
    *preamble, value, body = statement.children

    def switch() -> Statement:
        tested = _test(lowering, value)
        cases: list[tuple[nodes.Case, list[Cursor]]] = []
        for child in _arms(body):
            case = nodes.Case([], False, Block([]))
            while child.kind in _LABELS and child.children:
                bounds = [each.value for each in map(lowering.fold, child.children[:-1]) if isinstance(each, Constant)]
                case.labels += [range(int(bounds[0]), int(bounds[-1]) + 1)] if bounds else []
                case.is_default |= not bounds
                child = child.children[-1]
            if case.labels or case.is_default:
                cases.append((case, []))
            if cases:
                cases[-1][1].extend(_arms(child))
        for case, arms in cases:
            scope = _scope(lowering, arms)  # no label can follow an object with a destructor in its scope
            case.body.statements += scope.statements if len(arms) > 1 and isinstance(scope, Block) else [scope]
        return nodes.Switch(tested, [case for case, _ in cases], value)

    return _scope(lowering, preamble, switch)


def _arms(body: Cursor) -> Iterator[Cursor]:
    """The statements of a switch, with the blocks that hold labels opened."""
    if body.kind == kinds.COMPOUND_STMT and any(child.kind in _LABELS for child in body.children):
        for child in body.children:
            yield from _arms(child)
    else:
        yield body


def _try(lowering: Lowering, statement: Cursor) -> Statement:
    body, *handlers = (lower_statement(lowering, child) for child in statement.children)
    return nodes.Try(body, handlers, statement)


def _return(lowering: Lowering, statement: Cursor) -> Statement:
    if not statement.children:
        return nodes.Return(None)
    return nodes.Return(lowering.whole(lambda: lowering.bound(statement.children[0], lowering.scan.function.result)))


def _goto(_lowering: Lowering, statement: Cursor) -> Statement:
    return nodes.Goto(libclang.spelling(statement.children[0]))


def _label(lowering: Lowering, statement: Cursor) -> Statement:
    return Block([nodes.Label(libclang.spelling(statement)), lower_statement(lowering, statement.children[0])])


@lowers(kinds.STATEMENT_EXPR)
def _statement_expression(lowering: Lowering, cursor: Cursor) -> Lowered:
    statements = cursor.children[0].children if cursor.children else []
    if not statements or statements[-1].kind not in kinds.EXPRESSIONS:
        return nodes.Sequenced([_scope(lowering, statements)], NOTHING, []), False
    return nodes.Sequenced([_scope(lowering, statements[:-1])], lowering.value(statements[-1]), []), False


_HANDLERS: dict[int, Callable[[Lowering, Cursor], Statement]] = {
    kinds.VAR_DECL: _declare,
    kinds.BINDING: _decompose,
    kinds.IF_STMT: _if,
    kinds.FOR_STMT: _for,
    kinds.WHILE_STMT: _while,
    kinds.DO_STMT: _do,
    kinds.FOR_RANGE_STMT: _for_each,
    kinds.SWITCH_STMT: _switch,
    kinds.TRY_STMT: _try,
    kinds.RETURN_STMT: _return,
    kinds.GOTO_STMT: _goto,
    kinds.LABEL_STMT: _label,
}
