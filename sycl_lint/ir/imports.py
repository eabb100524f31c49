"""Code from other files, as a unit sees it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar, cast

from sycl_lint.diagnostics import Span
from sycl_lint.ir.functions import Function, Summary
from sycl_lint.ir.nodes import Block
from sycl_lint.ir.types import RecordType
from sycl_lint.ir.variables import Variable

if TYPE_CHECKING:
    from sycl_lint.ir.unit import ParsedUnit

_Shared = TypeVar("_Shared", Variable, RecordType)


@dataclass(slots=True, eq=False)
class ImportedPlace:
    """The origin of imported code."""

    span: Span
    macro_spans: tuple[Span, ...] = ()
    """For a call: the `#define`s that it came from, if their files may hold a directive."""


class Callers(NamedTuple):
    homes: dict[Function, str]
    """The functions of other files that lead to the unit's, each with its file."""
    seen: list[tuple[str, str]]
    """The linker name of each function, with each file of which all its calls are among those."""


class Imports(Protocol):
    over_budget: dict[Function, None]
    """The functions for which a budget kept another file out."""

    def attach(self, program: ParsedUnit, symbols: SharedSymbols) -> None: ...
    def contents(self, declared: Function) -> tuple[Summary, Block] | None:
        """Of a function that the unit only declares, if another file of the run defines it."""

    def callers(self, functions: Mapping[Function, str]) -> Callers:
        """Each comes with the file that defines it, or "" if that is the unit's own."""

    def setters(self, variables: Iterable[Variable]) -> list[Function]:
        """The functions of other files that may store a queue, or an answer of the device, in these."""

    # Of functions that only imported code names.
    def symbol_of(self, function: Function) -> str | None: ...
    def is_exported(self, function: Function) -> bool: ...
    def is_device_code(self, function: Function) -> bool: ...


class SharedSymbols:
    """Gives a class, member or global one record, whether the unit or an imported function names it first.

    Symbols are costly, so the unit's own are worked out only once something is imported.
    """

    def __init__(self, symbol_of: Callable[[Variable | RecordType], str | None]) -> None:
        self._symbol_of = symbol_of
        self._unlisted: list[Variable | RecordType] | None = []
        self._known: dict[str, Variable | RecordType] = {}
        self.of_imported: dict[Variable | RecordType, str] = {}

    def own(self, fresh: _Shared) -> _Shared:
        """If it was imported earlier, that record becomes the unit's."""
        if self._unlisted is not None:
            self._unlisted.append(fresh)
            return fresh
        symbol = self._symbol_of(fresh)
        known = cast(_Shared, self._known.setdefault(symbol, fresh)) if symbol else fresh
        if known is not fresh:
            _overwrite(known, fresh)
        return known

    def imported(self, symbol: str | None, fresh: _Shared) -> _Shared:
        unlisted, self._unlisted = self._unlisted, None
        for each in unlisted or ():
            if own := self._symbol_of(each):
                self._known.setdefault(own, each)
        if not symbol:
            return fresh
        self.of_imported[fresh] = symbol
        return cast(_Shared, self._known.setdefault(symbol, fresh))


def _overwrite(old: _Shared, new: _Shared) -> None:
    if isinstance(old, Variable) and isinstance(new, Variable):
        new.initializer = new.initializer or old.initializer
    else:
        vars(old).clear()  # with what it has read
    for field in fields(new):
        setattr(old, field.name, getattr(new, field.name))
