"""One quick walk over a function: what it calls, launches and assembles, and which of its code is dead."""

from collections.abc import Iterator
from typing import NamedTuple

from sycl_lint.frontend import kinds, launches, libclang, overloads, trees
from sycl_lint.frontend.declarations import Declarations
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.ir.functions import Assembly, CallSite, Function, LaunchSite, Link, Summary, methods_called_later
from sycl_lint.ir.types import Home, RecordType, destructor_of
from sycl_lint.ir.variables import Storage
from sycl_lint.semantics.runtime import is_launch, offloads
from sycl_lint.semantics.standard import Standard, standard_meaning

_LABELS = frozenset({kinds.CASE_STMT, kinds.DEFAULT_STMT, kinds.LABEL_STMT})
_JUMP_STATEMENTS = frozenset({kinds.BREAK_STMT, kinds.CONTINUE_STMT, kinds.GOTO_STMT, kinds.RETURN_STMT})
_TRANSPARENT = frozenset({kinds.UNEXPOSED_EXPR, kinds.UNEXPOSED_STMT, kinds.PAREN_EXPR, kinds.C_CAST}) | _LABELS
_WRITING_OPERATORS = frozenset({"x++", "x--", "++", "--"})


class ResolvedCall(NamedTuple):
    callee: Function
    receiver: Cursor | None
    arguments: list[Cursor]
    link: Link | None


class Scan:
    """Besides the summary, it keeps what later readers of the same tree would have to ask Clang again."""

    def __init__(self, declarations: Declarations, function: Function) -> None:
        self._declarations = declarations
        self.function = function
        self.root = trees.cursor_of(function)
        self.summary = Summary()
        self.calls: dict[Cursor, ResolvedCall] = {}
        self.launches: dict[Cursor, tuple[LaunchSite, list[Cursor]]] = {}
        self.addresses: dict[Cursor, Function] = {}
        """Where it names a function without calling it."""
        self.overloads: dict[Cursor, list[Function]] = {}
        self.conditions: dict[Cursor, int] = {}
        """The value of each condition that is a constant."""
        self.dead: dict[Cursor, None] = {}
        self.deciders: list[Cursor] = []
        """The constants that make some of it dead."""
        self.pattern: Function | None = None
        self._is_live = True
        self._open_lists = 0
        self._has_goto = False
        self._may_be_unresolved = function.is_pattern or bool(declarations.translation.errors)

    def run(self) -> None:
        self.root.children = trees.direct_children(self.root)
        is_initializer = self.root.kind in (kinds.VAR_DECL, kinds.FIELD_DECL)
        self.summary.has_body = is_initializer or any(child.kind in kinds.BODIES for child in self.root.children)
        for child in self.root.children:
            if child.kind == kinds.COMPOUND_STMT:
                self._outermost_block(child)
            elif child.kind == kinds.TRY_STMT or child.kind in kinds.EXPRESSIONS:
                self.summary.size += trees.read_tree(child)
                self._visit(child)
            else:
                child.children = []
                if child.kind == kinds.PARM_DECL:
                    self._check_declaration(child)
        if self.root.kind == kinds.DESTRUCTOR and (record := self.function.record):
            parts = (*record.bases, *(field.type for field in record.fields))
            self.summary.calls += (CallSite(each, self.root, True) for each in filter(None, map(destructor_of, parts)))
        if self.function.is_constructor and (record := self.function.record):
            self.summary.shared.update(record.fields)
        # What the compiler writes has no text, but it builds or destroys the members.
        self.summary.has_body |= self.function.is_defaulted and not self.function.parameters

    def _outermost_block(self, block: Cursor) -> None:
        """Read a statement at a time, since all that follows an early `return` may be dead."""
        statements = trees.direct_children(block)
        block.children = []
        has_left = is_needed = False
        for position, statement in enumerate(statements):
            if has_left and not is_needed:
                self.summary.has_dead_code = True
                rest = statements[position:]
                is_needed = (
                    self._has_goto
                    or any(each.kind in _LABELS for each in rest)
                    or self._declarations.relevance.holds_in(rest)
                )
                if not is_needed:
                    return
            block.children.append(statement)
            self.summary.size += trees.read_tree(statement)
            has_left = self._statement(statement, has_left)
            self.summary.never_returns |= has_left and statement.kind != kinds.RETURN_STMT

    def include(self, cursors: list[Cursor]) -> None:
        """Adds code that libclang leaves out of the function's own tree."""
        self._visit_all(cursors)

    def stand_in(self, pattern: Function) -> None:
        self.pattern = pattern
        self.summary.has_body = True
        self.summary.unresolved = self.root
        self.summary.calls.append(CallSite(pattern, self.root, is_live=True))

    def _visit(self, cursor: Cursor) -> bool:
        """True if control never gets past it."""
        handler = _HANDLERS.get(cursor.kind)
        if handler:
            return handler(self, cursor)
        if self._may_be_unresolved and cursor.kind == kinds.UNEXPOSED_EXPR:
            self._check_expression(cursor)
        leaves = False
        for child in cursor.children:
            leaves = self._visit(child)
        return leaves and cursor.kind in _TRANSPARENT

    def _visit_all(self, cursors: list[Cursor]) -> bool:
        for cursor in cursors:
            self._visit(cursor)
        return False

    def _visit_dead(self, cursor: Cursor) -> None:
        was_live, self._is_live = self._is_live, False
        self.dead[cursor] = None
        self._visit(cursor)
        self._is_live = was_live

    def _block(self, block: Cursor) -> bool:
        has_left = False
        for statement in block.children:
            has_left = self._statement(statement, has_left)
        return has_left

    def _statement(self, statement: Cursor, has_left: bool) -> bool:
        if has_left and statement.kind not in _LABELS and not (self._has_goto and _holds_label(statement)):
            self.summary.has_dead_code = True
            self._visit_dead(statement)
            return True
        return self._visit(statement)

    def _branch(self, condition: Cursor, when_true: Cursor | None, when_false: Cursor | None) -> bool:
        self._visit(condition)
        value = libclang.integer_value(condition)
        if value is None:
            return min([self._visit(branch) if branch else False for branch in (when_true, when_false)])
        self.conditions[condition] = value
        self.deciders.append(condition)
        taken, dropped = (when_true, when_false) if value else (when_false, when_true)
        if dropped:
            self.summary.has_dead_code = True
            self._visit_dead(dropped)
        return self._visit(taken) if taken else False

    def _if(self, statement: Cursor) -> bool:
        parts = trees.split_if(statement)
        if not parts:
            return self._visit_all(statement.children)
        self._visit_all(parts.preamble)
        return self._branch(parts.condition, parts.then, parts.otherwise)

    def _choice(self, choice: Cursor) -> bool:
        return self._branch(*choice.children) if len(choice.children) == 3 else self._visit_all(choice.children)

    def _switch(self, statement: Cursor) -> bool:
        """On a constant, only the code from its label to the next jump is compiled."""
        *head, body = statement.children
        value = libclang.integer_value(head[-1]) if head and body.kind == kinds.COMPOUND_STMT else None
        if value is None:
            return self._visit_all(statement.children)
        self._visit_all(head)
        self.deciders.append(head[-1])
        labelled = {label: child for child in reversed(body.children) for label in _labels_of(child)}
        start, has_left = labelled.get(value, labelled.get("default")), True
        for child in body.children:
            if has_left and child is not start:
                self.summary.has_dead_code = True
                self._visit_dead(child)
            else:
                has_left = self._visit(child)
        return False

    def _unevaluated(self, operation: Cursor) -> bool:
        for operand in operation.children:
            self._visit_dead(operand)
        return False

    def _do(self, loop: Cursor) -> bool:
        leaves = self._visit(loop.children[0])
        self._visit_all(loop.children[1:])
        return leaves and not any(c.kind in _JUMP_STATEMENTS - {kinds.RETURN_STMT} for c in trees.descendants(loop))

    def _binary(self, operation: Cursor) -> bool:
        if len(operation.children) == 2:
            left, right = operation.children
            operator = kinds.BINARY_OPERATORS[libclang.binary_operator(operation)]
            if operator in ("&&", "||"):
                self._branch(left, *((right, None) if operator == "&&" else (None, right)))
                return False
            if operator == "=":
                self._note_write(left)
        return self._visit_all(operation.children)

    def _update(self, operation: Cursor) -> bool:
        if (
            operation.children
            and not self.summary.has_effects
            and (
                operation.kind == kinds.COMPOUND_ASSIGNMENT
                or kinds.UNARY_OPERATORS[libclang.unary_operator(operation)] in _WRITING_OPERATORS
            )
        ):
            self._note_write(operation.children[0])
        return self._visit_all(operation.children)

    def _note_write(self, target: Cursor) -> None:
        if self._is_live and not self.summary.has_effects:
            named = libclang.referenced(target) if target.kind == kinds.DECL_REF_EXPR else None
            self.summary.has_effects = (
                named is None
                or self._declarations.types.of(named).kind in kinds.INDIRECT_TYPES
                or (named.kind == kinds.VAR_DECL and libclang.has_global_storage(named) == 1)
            )

    def _jump(self, statement: Cursor) -> bool:
        self._has_goto |= statement.kind == kinds.GOTO_STMT
        self._visit_all(statement.children)
        return True

    def _throw(self, expression: Cursor) -> bool:
        self._visit_all(expression.children)
        self.summary.throws = True
        return True

    def _declaration(self, declaration: Cursor) -> bool:
        self._check_declaration(declaration)
        if destructor := destructor_of(self._declarations.ir_types.of(declaration)):
            self.summary.calls.append(CallSite(destructor, declaration, self._is_live))
        return self._visit_all(declaration.children)

    def _reference(self, reference: Cursor) -> bool:
        named = libclang.referenced(reference)
        if named.kind in kinds.FUNCTIONS:
            self.addresses[reference] = self._declarations.function(named)
            self._mention(self.addresses[reference])
        elif named.kind == kinds.OVERLOADED_DECL_REF and self._open_lists and not self.function.is_pattern:
            self.overloads[reference] = overloads.candidates(self._declarations, reference, named)
            for function in self.overloads[reference]:
                self._mention(function)
        elif named.kind in (kinds.VAR_DECL, kinds.FIELD_DECL):
            variable = self._declarations.variable(named)
            self._mention(variable.initializer)
            if variable.storage is not Storage.AUTOMATIC:
                self.summary.shared.add(variable)
            if variable.local_memory_bytes is not None and self._is_live:
                self.summary.static_local_memory.append(variable)
        elif substituted := trees.substituted_argument(reference, named):
            return self._visit(substituted)
        return self._visit_all(reference.children) if reference.kind == kinds.MEMBER_REF_EXPR else False

    def _braces(self, braces: Cursor) -> bool:
        self._open_lists += 1
        self._visit_all(braces.children)
        self._open_lists -= 1
        if isinstance(built := self._declarations.ir_types.of(braces), RecordType):
            self.summary.mentions += methods_called_later(built)
        return False

    def _mention(self, function: Function | None) -> None:
        if function and function.home is not Home.BUILTIN:
            self.summary.mentions.append(function)

    def _lambda(self, expression: Cursor) -> bool:
        self._mention(self._declarations.call_operator(self._declarations.types.of(expression)))
        return self._visit_all(trees.operands(expression))

    def _call(self, call: Cursor) -> bool:
        called = trees.callee_of(call)
        if called.kind not in kinds.FUNCTIONS:
            self.summary.has_indirect_call |= called.kind in kinds.CAPTURABLE or called.kind == kinds.FIELD_DECL
            self._visit_all(call.children)
            if self._may_be_unresolved:
                self._check_expression(call)
            return False
        callee = self._declarations.function(called)
        receiver, arguments = trees.split_call(call, called, callee.name)
        if receiver:
            self._visit(receiver)
        self._visit_all(arguments)
        link = None
        if callee.is_sycl and ("architecture_is" in callee.name or callee.name == "otherwise"):
            link = self._link(call, callee, receiver)
        self.calls[call] = ResolvedCall(callee, receiver, arguments, link)
        self.summary.calls.append(CallSite(callee, call, self._is_live))
        if callee.home is not Home.BUILTIN:
            self._made(callee)
            return callee.is_declared_noreturn
        if is_launch(callee):
            self._add_launch(call, launches.read_launch(self._declarations, call, callee, arguments), arguments)
        elif callee.callbacks and offloads(callee):
            first, *others = launches.read_algorithm(self._declarations, call, callee, arguments, self._is_live)
            self._add_launch(call, first, arguments)
            self.summary.launches += others
        elif callee.callbacks:
            self.summary.calls += (CallSite(callback, call, self._is_live, link) for callback in callee.callbacks)
            for callback in callee.callbacks:
                self._made(callback)
        self.summary.has_indirect_call |= standard_meaning(callee) is Standard.CALL_WRAPPED
        return callee.is_declared_noreturn

    def _made(self, callee: Function) -> None:
        if callee.is_constructor and callee.record:
            self.summary.mentions += methods_called_later(callee.record)

    def _link(self, call: Cursor, callee: Function, receiver: Cursor | None) -> Link | None:
        previous = self.calls.get(trees.unwrap(receiver)) if receiver else None
        link = launches.read_link(call, callee, previous.link if previous else None, callee.owner != "")
        if link and self._is_live:
            self.summary.links.append(link)
        return link

    def _add_launch(self, call: Cursor, site: LaunchSite | None, arguments: list[Cursor]) -> None:
        if site:
            site.is_live = self._is_live
            self.launches[call] = (site, arguments)
            self.summary.launches.append(site)

    def _assembly(self, statement: Cursor) -> bool:
        if self._is_live:
            self.summary.has_effects = True
            constraints = []
            constraint, operand = libclang.String(), Cursor()
            for count, read in (
                (libclang.assembly_output_count, libclang.assembly_output),
                (libclang.assembly_input_count, libclang.assembly_input),
            ):
                for index in range(count(statement)):
                    read(statement, index, constraint, operand)
                    constraints.append(libclang.text(constraint))
            text = libclang.text(libclang.assembly_template(statement))
            self.summary.assembly.append(Assembly(text, tuple(constraints), statement))
        return self._visit_all(statement.children)

    def _check_declaration(self, declaration: Cursor) -> None:
        if self._may_be_unresolved and self._is_live and not self.summary.unresolved:
            self.summary.unresolved = declaration if libclang.is_invalid(declaration) else None

    def _check_expression(self, expression: Cursor) -> None:
        if len(expression.children) > 1:
            site = launches.read_unresolved_launch(self._declarations, expression)
            self._add_launch(expression, site, trees.operands(expression)[1:])
        if self._is_live and not self.summary.unresolved and launches.is_unresolved(self._declarations, expression):
            self.summary.unresolved = expression


def _holds_label(statement: Cursor) -> bool:
    return any(each.kind == kinds.LABEL_STMT for each in trees.descendants(statement))


def _labels_of(statement: Cursor) -> Iterator[int | str | None]:
    while statement.kind in (kinds.CASE_STMT, kinds.DEFAULT_STMT) and statement.children:
        yield libclang.integer_value(statement.children[0]) if statement.kind == kinds.CASE_STMT else "default"
        statement = statement.children[-1]


_HANDLERS = {
    kinds.COMPOUND_STMT: Scan._block,
    kinds.IF_STMT: Scan._if,
    kinds.CONDITIONAL_OPERATOR: Scan._choice,
    kinds.SWITCH_STMT: Scan._switch,
    kinds.SIZEOF_EXPR: Scan._unevaluated,
    **dict.fromkeys((kinds.TYPEDEF_DECL, kinds.TYPE_ALIAS_DECL), Scan._unevaluated),
    kinds.DO_STMT: Scan._do,
    kinds.BINARY_OPERATOR: Scan._binary,
    kinds.COMPOUND_ASSIGNMENT: Scan._update,
    kinds.UNARY_OPERATOR: Scan._update,
    kinds.THROW_EXPR: Scan._throw,
    kinds.VAR_DECL: Scan._declaration,
    kinds.DECL_REF_EXPR: Scan._reference,
    kinds.MEMBER_REF_EXPR: Scan._reference,
    kinds.INIT_LIST: Scan._braces,
    kinds.LAMBDA_EXPR: Scan._lambda,
    kinds.CALL_EXPR: Scan._call,
    kinds.ASM_STMT: Scan._assembly,
    **dict.fromkeys(_JUMP_STATEMENTS, Scan._jump),
}
