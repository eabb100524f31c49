"""Sees through portability layers: finds the user's callable in a wrapper, and the code that only carries it."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from sycl_lint.analysis.call_index import CallIndex
from sycl_lint.analysis.layer_code import functions_handed_to, is_handed, is_layer_code
from sycl_lint.diagnostics import Span
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home
from sycl_lint.ir.unit import ParsedUnit
from sycl_lint.program.libraries import Libraries
from sycl_lint.source.text import Extent, Place, SourceText

if TYPE_CHECKING:
    from sycl_lint.program.kernels import Kernel


def carriers(index: CallIndex, launched: Function, carried: Function) -> list[Function]:
    """The functions above a launch that are generic over a callable, and so were handed it."""
    found = [launched]
    for function in found:
        found += dict.fromkeys(
            user for user in index.users(function) if user not in found and is_handed(index, user, carried)
        )
    return found[1:]


def wrapped_callables(index: CallIndex, kernel: Kernel) -> list[Function]:
    """Of the callables that a kernel runs, the one handed down from furthest up, if that is further than its own.

    A function may be a wrapper in its turn, as in `launch<entry<Functor>>()`. Then what it wraps follows it.
    """
    launched = kernel.function
    if launched.is_pattern or not is_layer_code(index, launched):
        return []
    handed = _run_for(index, launched, kernel)
    found = [max((launched, *handed), key=lambda each: len(carriers(index, launched, each)))]
    if found[0] is launched:
        return []
    for wrapper in found:
        if not wrapper.is_call_operator:
            found += [each for each in _run_for(index, wrapper, kernel) if each not in found][:1]
    return found if found[-1].is_call_operator or found[-1].home is Home.PROJECT else []


def _run_for(index: CallIndex, wrapper: Function, kernel: Kernel) -> list[Function]:
    names = functions_handed_to(index, wrapper)
    return [
        f for f in kernel.functions if (f.record in wrapper.generic_over if f.is_call_operator else f.name in names)
    ]


class Layer:
    """The code between the user's call and the user's callable: a library's headers, and the project's helpers."""

    def __init__(self, program: ParsedUnit, index: CallIndex, kernel: Kernel, libraries: Libraries) -> None:
        self._program, self._index, self._kernel, self._libraries = program, index, kernel, libraries
        self._carried = kernel.wrapped or [kernel.function]
        self.carriers = carriers(index, kernel.function, self._carried[0])

    def parts(self, without: Collection[Function] = ()) -> tuple[Span, ...]:
        """`without` names helpers that are to count as its users."""
        users = self._extents(without)
        kept = (part for part in self._helpers if not any(_encloses(part, u) or _encloses(u, part) for u in users))
        whole = (Extent(text, 0, len(text.code)) for text in self._library_headers)
        return tuple(part.text.span(part.start, part.end) for part in (*whole, *kept))

    def is_in_library(self, place: Place) -> bool:
        return place.text in self._library_headers

    def is_in_helper(self, place: Place) -> bool:
        return any(part.holds(place) for part in self._helpers)

    def is_beside_helper(self, place: Place) -> bool:
        """In a header of the layer that holds none of the user's side."""
        return place.text in self._headers

    def is_in_callable(self, place: Place) -> bool:
        own = self._kernel.callable
        extents = (self._program.extent(own.origin), self._program.class_extent(own) if own.is_call_operator else None)
        return any(extent.holds(place) for extent in extents if extent)

    @cached_property
    def functions(self) -> list[Function]:
        inside = (f for f in self._kernel.functions if self.carriers and f is not self._kernel.callable)
        generic = (f for f in inside if any(is_handed(self._index, f, each) for each in self._carried))
        return [*self.carriers, *generic]

    @cached_property
    def callers(self) -> list[Function]:
        users = (user for each in self.carriers for user in self._index.users(each))
        return [user for user in dict.fromkeys(users) if user not in self.carriers]

    @cached_property
    def _headers(self) -> list[SourceText]:
        own = self._extents((self._kernel.callable, *self.callers))
        users_files = {self._program.translation.main, *(extent.text for extent in own)}
        texts = dict.fromkeys(each.text for each in self._extents(self.functions))
        return [text for text in texts if text not in users_files]

    @cached_property
    def _library_headers(self) -> list[SourceText]:
        """Each belongs to the layer as a whole."""
        return list(filter(self._libraries.holds, self._headers))

    @cached_property
    def _helpers(self) -> list[Extent]:
        classes = filter(None, (self._program.class_extent(each) for each in self.functions if each.owner))
        found = dict.fromkeys((*self._extents(self.functions), *classes))
        own = self._extents([self._kernel.callable])
        return [
            extent
            for extent in found
            if extent.text not in self._library_headers and not any(_encloses(extent, each) for each in own)
        ]

    def _extents(self, functions: Iterable[Function]) -> list[Extent]:
        return list(filter(None, (self._program.extent(function.origin) for function in functions)))


def _encloses(outer: Extent, inner: Extent) -> bool:
    return outer.text is inner.text and outer.start <= inner.start < outer.end
