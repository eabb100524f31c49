"""Follows a value in a launch helper back through its variables and parameters, to the code that chose it.

It reads text, since an instantiation has only the values of its template's parameters.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import class_name
from sycl_lint.ir.unit import ParsedUnit
from sycl_lint.source import declarators
from sycl_lint.source.declarators import declared_name, words_in
from sycl_lint.source.text import Extent, Place

_HANDLES = ("queue", "handler", "device", "context")
"""To hand one over chooses no size."""
_MINIMUM = re.compile(rb"\bmin\s*(?:<[^<>]*>\s*)?\(")
_NOT_A_NUMBER = {"class", "typename", "auto"}


class Choice(NamedTuple):
    """With neither, the value is fixed where it is used."""

    by_user: bool = False
    """A call into the layer gives it, or may."""
    by_helpers: frozenset[Function] = frozenset()
    """Those that fix it in their call of another helper."""


BY_USER = Choice(by_user=True)


def joined(choices: Iterable[Choice]) -> Choice:
    found = list(choices)
    by_helpers = frozenset[Function]().union(*(each.by_helpers for each in found))
    return Choice(any(each.by_user for each in found), by_helpers)


class Choices:
    def __init__(self, program: ParsedUnit, helpers: Sequence[Function], callers: Sequence[Function]) -> None:
        self._program, self._helpers, self._callers = program, helpers, callers
        self._open: set[tuple[Function, str]] = set()

    def outermost(self, functions: Iterable[Function], place: Place) -> Function | None:
        """Of those whose text holds the place."""
        holders = {extent: f for f in functions if (extent := self._program.extent(f.origin)) and extent.holds(place)}
        return holders[min(holders, key=lambda extent: extent.start)] if holders else None

    def of(self, holder: Function, code: bytes, *, constants_only: bool = False) -> Choice:
        """For an expression in a function. `constants_only` leaves out all but a template's numbers."""
        if least := _MINIMUM.search(code):
            # A cap that is too high is the fault of whoever set it.
            operands, end = declarators.list_at(code, least.end() - 1)
            each = [self.of(holder, operand, constants_only=constants_only) for operand in operands]
            rest = self.of(holder, code[: least.start()] + code[end:], constants_only=constants_only)
            return joined((rest, *([] if Choice() in each else each)))
        return joined(self._of_name(holder, name, constants_only) for name in words_in(code))

    def _of_name(self, holder: Function, name: str, constants_only: bool) -> Choice:
        if (holder, name) in self._open:
            return Choice()
        self._open.add((holder, name))
        found = joined(self._sources(holder, name, constants_only))
        self._open.remove((holder, name))
        return found

    def _sources(self, holder: Function, name: str, constants_only: bool) -> Iterator[Choice]:
        own = self._program.extent(holder.origin)
        around = self._program.class_extent(holder) if holder.owner and not holder.is_lambda else None
        if not own:
            return
        for scope in filter(None, (own, around)):
            for position, written in enumerate(declarators.template_parameters(scope)):
                if declared_name(written) == name:
                    if not (constants_only and words_in(written) & _NOT_A_NUMBER):
                        follow = self._by_instantiation if scope is own else self._by_class
                        yield from follow(holder, position, written)
                    return
        lambdas = [each for each in self._helpers if each is not holder and self._lies_in(each, own)]
        if name == holder.name or not any(name in each.varying_names for each in (holder, *lambdas)):
            return
        parameters = [each.name for each in holder.parameters]
        if name in parameters:
            if not constants_only:
                yield from self._by_argument(holder, parameters.index(name))
        elif holder.record and any(field.name == name for field in holder.record.fields):
            if not constants_only:
                yield BY_USER
        elif not any(parameter.name == name for each in lambdas for parameter in each.parameters):
            stored = [*declarators.stored_in(own.code, name)] or [*declarators.stored_in((around or own).code, name)]
            yield from (self.of(holder, each, constants_only=constants_only) for each in stored)
            if not stored and not constants_only:
                yield BY_USER  # something that is handed its address fills it

    def _by_argument(self, callee: Function, position: int) -> Iterator[Choice]:
        if class_name(callee.parameters[position].type) in _HANDLES:
            return
        calls = self._calls_of(callee)
        for caller, call in calls:
            given = declarators.call_arguments(call.code, callee.name)
            if given is None:
                yield BY_USER
            elif position < len(given):
                is_last = position == len(callee.parameters) - 1
                yield self._given(caller, call, b",".join(given[position : None if is_last else position + 1]), callee)
            elif b"=" not in self._text(callee.parameters[position].origin):
                yield BY_USER  # a pack that the call expands
        if not calls:
            yield BY_USER

    def _by_instantiation(self, callee: Function, position: int, written: bytes) -> Iterator[Choice]:
        name, calls = declared_name(written), self._calls_of(callee)
        deducing = [at for at, each in enumerate(callee.parameters) if name in words_in(self._text(each.origin))]
        for caller, call in calls:
            given = next(declarators.template_arguments(call.code, callee.name), [])
            if position < len(given):
                yield self._given(caller, call, given[position], callee)
            elif deducing:
                yield from (choice for at in deducing for choice in self._by_argument(callee, at))
            elif b"=" in written and declarators.call_arguments(call.code, callee.name) is not None:
                yield self.of(callee, written.partition(b"=")[2])
            else:
                yield BY_USER
        if not calls:
            yield BY_USER

    def _by_class(self, method: Function, position: int, written: bytes) -> Iterator[Choice]:
        """Its arguments are where the layer, or else the user, writes the class's name."""
        outside = [each for each in (*self._helpers, *self._callers) if each.record is not method.record]
        uses = [
            (f, each) for f in outside for each in declarators.template_arguments(self._text(f.origin), method.owner)
        ]
        for user, given in [use for use in uses if use[0] in self._helpers] or uses:
            if position >= len(given):
                yield self.of(method, written.partition(b"=")[2]) if b"=" in written else BY_USER
            elif user in self._helpers and (extent := self._program.extent(user.origin)):
                yield self.of(self._holder(extent) or user, given[position])
            else:
                yield BY_USER
        if not uses:
            yield BY_USER

    def _given(self, caller: Function, call: Extent, argument: bytes, callee: Function) -> Choice:
        if caller not in self._helpers:
            return BY_USER
        holder = self._holder(call) or caller
        found = self.of(holder, argument)
        # A function that only works out a size is no step on the way to the launch.
        return Choice(by_helpers=frozenset([holder])) if found == Choice() and callee in self._helpers else found

    def _lies_in(self, function: Function, outer: Extent) -> bool:
        extent = self._program.extent(function.origin)
        return bool(extent and outer.holds(Place(extent.text, extent.start)))

    def _holder(self, part: Extent) -> Function | None:
        return self.outermost(self._helpers, Place(part.text, part.start))

    def _calls_of(self, callee: Function) -> list[tuple[Function, Extent]]:
        place = self._program.span(callee.origin)
        return [
            (caller, extent)
            for caller in (*self._helpers, *self._callers)
            for site in caller.summary.calls
            if site.is_live and site.callee.name == callee.name
            if site.callee is callee
            or (callee not in self._helpers and self._program.span(site.callee.origin) == place)
            if (extent := self._program.extent(site.origin))
        ]

    def _text(self, origin: object) -> bytes:
        extent = self._program.extent(origin)
        return extent.code if extent else b""
