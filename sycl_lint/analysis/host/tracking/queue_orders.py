"""The order of a queue that is kept in a member or a static, from the text of all that may store there."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from sycl_lint.analysis.host.host_code import HostCode
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import (
    ArrayType,
    Home,
    PointerType,
    RecordType,
    ReferenceType,
    TemplateArgument,
    Type,
    class_name,
    without_reference,
)
from sycl_lint.ir.variables import Origin, Storage, Variable
from sycl_lint.ir.walk import walk
from sycl_lint.semantics.commands import holds_queue, is_queue

_MAKERS = ("make_unique", "make_shared", "make_optional", "emplace", "emplace_back")
_STORERS = ("operator=", "reset", "push_back", "insert", "assign", "resize", "swap", "try_emplace", *_MAKERS)


class _Made(NamedTuple):
    """A queue that is out of order. None stands for any other."""

    origin: Origin
    is_default: bool = False
    """It has no arguments, and may only be there until the real one is assigned."""


class QueueOrders:
    def __init__(self, code: HostCode) -> None:
        self._code = code
        self._origins: dict[Variable, Origin] = {}
        self._visiting: set[Variable | Function] = set()

    def made_out_of_order(self, variable: Variable) -> Origin:
        """Where a queue that it holds is made, if all that it can hold are out of order. Otherwise None."""
        if variable not in self._origins:
            made = list(self._stored_in(variable, None)) if holds_queue(variable.type) else []
            known = sorted(filter(None, made), key=lambda each: each.is_default)
            is_sure = known and len(known) == len(made) and not (known[0].is_default and self._is_open(variable))
            self._origins[variable] = known[0].origin if is_sure else None
        return self._origins[variable]

    @cached_property
    def _functions(self) -> list[Function]:
        found = dict.fromkeys(self._code.index.functions)
        for function in (pending := list(found)):
            for each in (*(site.callee for site in function.summary.calls), *function.summary.mentions):
                if each.home is not Home.BUILTIN and each not in found:
                    found[each] = None
                    pending.append(each)
        return [each for each in found if each.summary.has_body and not each.is_pattern]

    @cached_property
    def _users(self) -> dict[Variable | Function, list[Function]]:
        """The functions that name each variable, and that call each function."""
        found: dict[Variable | Function, list[Function]] = defaultdict(list)
        for function in self._functions:
            for variable in function.summary.shared:
                found[variable].append(function)
            for site in function.summary.calls:
                found[site.callee].append(function)
        return found

    def _reaching(self, variable: Variable) -> list[Function]:
        """Those that name it, or call a getter that may give it."""
        found = dict.fromkeys(self._users.get(variable, ()))
        for function in (pending := list(found)):
            is_getter = holds_queue(function.result) and not is_queue(function.result)
            fresh = [each for each in self._users.get(function, ()) if each not in found] if is_getter else []
            found.update(dict.fromkeys(fresh))
            pending += fresh
        return list(found)

    @cached_property
    def _classes(self) -> dict[Variable, RecordType]:
        """Of each member that holds a queue."""
        pending: list[TemplateArgument] = [each.type for each in self._users if isinstance(each, Variable)]
        for function in self._functions:
            pending += (function.record, function.result, *(each.type for each in function.parameters))
        seen: set[RecordType] = set()
        found: dict[Variable, RecordType] = {}
        for each in pending:
            if isinstance(each, PointerType | ReferenceType | ArrayType):
                pending.append(each.element if isinstance(each, ArrayType) else each.target)
            elif isinstance(each, RecordType) and each not in seen and not each.sycl_name:
                seen.add(each)
                if each.home is Home.BUILTIN:
                    pending += each.arguments
                else:
                    pending += (*each.bases, *(field.type for field in each.fields))
                    found.update((field, each) for field in each.fields if holds_queue(field.type))
        return found

    def _is_open(self, variable: Variable) -> bool:
        """Code out of sight is meant to set it."""
        record = self._classes.get(variable) if variable.storage is Storage.MEMBER else None
        methods = [each for each in record.methods if not each.is_defaulted] if record else []
        is_plain_struct = record is not None and not methods
        return is_plain_struct or any(not (each.summary.has_body or each.is_const) for each in methods)

    def _stored_in(self, variable: Variable, scope: Function | None) -> Iterator[_Made | None]:
        if variable in self._visiting:
            return
        self._visiting.add(variable)
        functions = [scope] if scope and variable.storage is Storage.AUTOMATIC else self._reaching(variable)
        made: list[_Made | None] = []
        if variable.storage is Storage.MEMBER:
            record = self._classes.get(variable)
            constructors = [each for each in record.methods if each.is_constructor] if record else []
            made += self._left_by(variable, constructors) if record else [None]
            functions += (each for each in record.methods if each.summary.has_body) if record else ()
            # A braced list sets a member without naming it.
            functions += self._functions if all(each.is_defaulted for each in constructors) else ()
        elif variable.initializer:
            made += self._given_by(variable.initializer)
        elif variable.storage is Storage.STATIC and is_queue(variable.type):
            is_declared = any(variable in self._code.outline(each.body).declared for each in functions)
            made += [] if is_declared else [None]
        for function in dict.fromkeys(functions):
            made += self._stores_of(function, variable)
        self._visiting.discard(variable)
        yield from made

    def _left_by(self, member: Variable, constructors: list[Function]) -> Iterator[_Made | None]:
        """What constructors give it without saying so. A copy has the order of its original."""
        own = [
            each
            for each in constructors
            if not (len(each.parameters) == 1 and without_reference(each.parameters[0].type) is each.record)
        ]
        if any(not (each.summary.has_body or each.is_defaulted) for each in own):
            yield None
        is_left = not own or any(
            each.is_defaulted or not any(_stores_to(node, member) for node in walk(each.body)) for each in own
        )
        if is_left and member.initializer:
            yield from self._given_by(member.initializer)
        elif is_left and is_queue(member.type):
            yield _Made(member.origin, is_default=True)

    def _stores_of(self, function: Function, variable: Variable) -> Iterator[_Made | None]:
        for node in walk(function.body):
            if type(node) is nodes.Declare and node.variable is variable and node.value:
                yield from self._values(node.value, function)
            elif type(node) is nodes.Aggregate and variable in node.fields:
                yield from self._values(node.items[node.fields.index(variable)], function)
            elif type(node) is nodes.Store and holds_queue(node.type):
                if variable in self._holders(node.address, function):
                    yield from self._values(node.value, function)
            elif type(node) is nodes.Call:
                yield from self._stores_of_call(node, function, variable)

    def _stores_of_call(self, call: nodes.Call, function: Function, variable: Variable) -> Iterator[_Made | None]:
        callee = call.callee
        if call.receiver and callee.namespace == "std" and callee.name in _STORERS:
            if variable in self._holders(call.receiver, function):
                yield from self._made_by(call, function)
            return
        for parameter, argument in zip(callee.parameters, call.arguments, strict=False):
            declared = parameter.type
            is_output = isinstance(declared, PointerType | ReferenceType) and not declared.is_to_const
            if is_output and holds_queue(declared) and variable in self._holders(argument, function):
                if callee.home is not Home.BUILTIN and callee.summary.has_body:
                    yield from self._stored_in(parameter, callee)
                elif callee.name == "swap" or (callee.home is not Home.BUILTIN and class_name(declared) != "queue"):
                    yield None

    def _holders(self, address: nodes.Expression, function: Function) -> set[Variable]:
        """The variables that an address may lead into, through references, pointers and getters."""
        if isinstance(address, nodes.Address | nodes.Captured):
            variable = address.variable
            if variable in self._visiting or not isinstance(variable.type, PointerType | ReferenceType):
                return {variable}
            self._visiting.add(variable)
            bound = (_bound_to(node, variable) for node in walk(function.body))
            found = {variable}.union(*(self._holders(each, function) for each in bound if each))
            self._visiting.discard(variable)
            return found
        if type(address) is nodes.Member:
            return {address.field}
        if type(address) is nodes.Call and address.callee.home is not Home.BUILTIN:
            callee = address.callee
            if callee in self._visiting or not callee.summary.has_body:
                return set()
            self._visiting.add(callee)
            found = set().union(*(self._holders(each, callee) for each in _results(callee)))
            self._visiting.discard(callee)
            return found
        for name in ("address", "whole", "pointer", "operand", "receiver"):
            if inner := getattr(address, name, None):
                return self._holders(inner, function)
        return set()

    def _given_by(self, function: Function) -> Iterator[_Made | None]:
        if function not in self._visiting:
            self._visiting.add(function)
            made = [each for result in _results(function) for each in self._values(result, function)]
            self._visiting.discard(function)
            yield from made

    def _values(self, value: nodes.Expression, function: Function) -> Iterator[_Made | None]:
        inner: Iterable[nodes.Expression] = ()
        if isinstance(value, nodes.Temporary | nodes.Sequenced | nodes.New) and value.value:
            inner = (value.value,)
        elif isinstance(value, nodes.Load | nodes.Convert):
            inner = (value.address if isinstance(value, nodes.Load) else value.operand,)
        elif type(value) is nodes.Choice:
            inner = (value.when_true, value.when_false)
        elif type(value) is nodes.Aggregate and class_name(value.type) != "queue":
            inner = value.items
        elif type(value) is nodes.Aggregate and not value.items:
            yield _Made(value.origin, is_default=True)
        elif type(value) is nodes.Member:
            yield from self._stored_in(value.field, None)
        elif type(value) is nodes.Address and value.variable not in function.parameters:
            yield from self._stored_in(value.variable, function)
        elif type(value) is nodes.Call and value.callee.home is Home.BUILTIN:
            yield from self._made_by(value, function)
        elif type(value) is nodes.Call and value.callee.summary.has_body and not value.is_virtual:
            yield from self._given_by(value.callee)
        elif not isinstance(value, nodes.Constant | nodes.Zero):
            yield None
        for each in inner:
            yield from self._values(each, function)

    def _made_by(self, call: nodes.Call, function: Function) -> Iterator[_Made | None]:
        callee = call.callee
        given = [(each.type, argument) for each, argument in zip(callee.parameters, call.arguments, strict=False)]
        queues = [argument for declared, argument in given if holds_queue(declared)]
        is_constructor = callee.is_constructor and callee.owner == "queue" and callee.is_sycl
        if callee.namespace != "std" and not is_constructor:
            yield None
        elif queues and callee.name != "swap":
            yield from (each for queue in queues for each in self._values(queue, function))
        elif is_constructor or callee.name in _MAKERS:
            is_ordered = any(self._may_order(declared, argument, function) for declared, argument in given)
            is_default = all(is_default_argument(argument) for _, argument in given)
            yield None if is_ordered else _Made(call.origin, is_default)
        elif not (callee.is_constructor or callee.name in ("reset", "operator=")) or any(
            class_name(declared) not in ("", "nullopt_t") for declared, _ in given
        ):
            yield None

    def _may_order(self, declared: Type, argument: nodes.Expression, function: Function) -> bool:
        """An argument of a queue's constructor may be, or list, `in_order`."""
        if class_name(declared) != "property_list":
            return class_name(declared) == "in_order"
        while type(argument) is nodes.Temporary:
            argument = argument.value
        if type(argument) is nodes.Call and argument.callee.owner == "property_list":
            listed = zip(argument.callee.parameters, argument.arguments, strict=False)
            return any(self._may_order(parameter.type, each, function) for parameter, each in listed)
        if type(argument) is nodes.Aggregate:
            return any(
                class_name(type_of(each) or declared) in ("in_order", "property_list") for each in argument.items
            )
        return not is_default_argument(argument)


def _stores_to(node: object, member: Variable) -> bool:
    return type(node) is nodes.Store and type(node.address) is nodes.Member and node.address.field is member


def _bound_to(node: object, variable: Variable) -> nodes.Expression | None:
    if type(node) is nodes.Declare and node.variable is variable:
        return node.value
    return node.items if type(node) is nodes.ForEach and node.variable is variable else None


def _results(function: Function) -> list[nodes.Expression]:
    return [node.value for node in walk(function.body) if type(node) is nodes.Return and node.value]


def is_default_argument(argument: nodes.Expression) -> bool:
    value = argument.value if type(argument) is nodes.Temporary else argument
    return type(value) is nodes.Opaque and not value.operands and not value.unresolved


def type_of(expression: nodes.Expression) -> Type | None:
    """Of an item in a braced list, where the node has one."""
    found = expression.source if type(expression) is nodes.Convert else getattr(expression, "type", None)
    return without_reference(found) if found else None
