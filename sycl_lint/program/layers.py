"""Sees through portability layers: finds the user's callable in a wrapper, and the code that only carries it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from sycl_lint.analysis.call_index import CallIndex
from sycl_lint.diagnostics import Span
from sycl_lint.ir.functions import Function
from sycl_lint.ir.unit import ParsedUnit
from sycl_lint.source.text import IDENTIFIER, Extent

if TYPE_CHECKING:
    from sycl_lint.program.kernels import Kernel


def carriers(index: CallIndex, launched: Function, carried: Function) -> list[Function]:
    """The functions above a launch that are generic over a callable, and so were handed it."""
    found = [launched]
    for function in found:
        found += dict.fromkeys(
            user for user in index.users(function) if user not in found and user.is_generic_over(carried)
        )
    return found[1:]


def wrapped_callable(index: CallIndex, kernel: Kernel) -> Function | None:
    """Of the callables that a kernel runs, the one handed down from furthest up, if that is further than its own."""
    launched = kernel.function
    if launched.is_pattern or not launched.generic_over:
        return None
    wrapped = (f for f in kernel.functions if f.is_call_operator and f.record in launched.generic_over)
    found = max((launched, *wrapped), key=lambda each: len(carriers(index, launched, each)))
    return None if found is launched else found


class Layer:
    """The code between the user's call and the user's callable."""

    def __init__(self, program: ParsedUnit, index: CallIndex, kernel: Kernel) -> None:
        self._program, self._index, self._kernel = program, index, kernel
        self._carriers = carriers(index, kernel.function, kernel.callable)

    def is_callers_fault(self, fault: Span, is_in_device_code: bool) -> bool:
        """It lies in the layer. In the user's own file, it must also be in a value that a caller may choose."""
        for part in self._headers + ([] if is_in_device_code else self._helpers):
            if part.text.path == fault.path:
                start, end = part.text.offsets(fault)
                names = {word.decode() for word in IDENTIFIER.findall(part.text.code[start:end])}
                if part.start <= start < part.end and (part in self._headers or names & self._varying_names):
                    return True
        return False

    @cached_property
    def parts(self) -> tuple[Span, ...]:
        return tuple(part.text.span(part.start, part.end) for part in self._headers + self._helpers)

    @cached_property
    def _functions(self) -> list[Function]:
        inside = self._kernel.functions if self._carriers else ()
        generic = (function for function in inside if function.is_generic_over(self._kernel.callable))
        return [*self._carriers, *generic]

    @cached_property
    def _users_files(self) -> set[object]:
        callers = (user for each in self._carriers for user in self._index.users(each) if user not in self._carriers)
        own = self._extents((self._kernel.callable, *callers))
        return {self._program.translation.main, *(extent.text for extent in own)}

    @cached_property
    def _headers(self) -> list[Extent]:
        """A header that holds none of the user's side belongs to the layer as a whole."""
        texts = dict.fromkeys(each.text for each in self._extents(self._functions))
        return [Extent(text, 0, len(text.code)) for text in texts if text not in self._users_files]

    @cached_property
    def _helpers(self) -> list[Extent]:
        classes = filter(None, (self._program.class_extent(each) for each in self._functions if each.owner))
        found = dict.fromkeys((*self._extents(self._functions), *classes))
        own = self._extents([self._kernel.callable])
        return [
            extent
            for extent in found
            if extent.text in self._users_files and not any(_encloses(extent, each) for each in own)
        ]

    @cached_property
    def _varying_names(self) -> set[str]:
        return {name for function in self._functions for name in function.varying_names}

    def _extents(self, functions: Iterable[Function]) -> list[Extent]:
        return list(filter(None, (self._program.extent(function.origin) for function in functions)))


def _encloses(outer: Extent, inner: Extent) -> bool:
    return outer.text is inner.text and outer.start <= inner.start < outer.end
