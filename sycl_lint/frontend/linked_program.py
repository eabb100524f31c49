"""A pass over a unit that also sees the code of other files."""

from sycl_lint.diagnostics import Note, Span
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.program import Program
from sycl_lint.frontend.translation import Translation
from sycl_lint.ir.functions import Function
from sycl_lint.ir.imports import ImportedPlace, Imports
from sycl_lint.ir.types import RecordType
from sycl_lint.ir.variables import Origin, Variable
from sycl_lint.source.files import Sources
from sycl_lint.source.text import Extent, source_text


def _is_own(function: Function) -> bool:
    """The unit declares it, wherever its body is."""
    return isinstance(function.origin, Cursor)


class LinkedProgram(Program):
    """Answers for imported functions and places, which have no cursor."""

    def __init__(self, translation: Translation, host: Program | None, imports: Imports, sources: Sources) -> None:
        super().__init__(translation, host, imports)
        self._imports, self._sources = imports, sources
        imports.attach(self, self.declarations.symbols)

    def extent(self, origin: Origin) -> Extent | None:
        if not isinstance(origin, ImportedPlace):
            return super().extent(origin)
        text = source_text(origin.span.path, self._sources[origin.span.path].data)
        return Extent(text, *text.offsets(origin.span))

    def span(self, origin: Origin) -> Span:
        return origin.span if isinstance(origin, ImportedPlace) else super().span(origin)

    def name_span(self, origin: Origin) -> Span:
        return origin.span if isinstance(origin, ImportedPlace) else super().name_span(origin)

    def mentions_of(self, function: Function, user: Function) -> list[Origin]:
        return super().mentions_of(function, user) if _is_own(user) else []

    def class_extent(self, method: Function) -> Extent | None:
        return super().class_extent(method) if _is_own(method) else None

    def symbol(self, named: Function | Variable | RecordType) -> str | None:
        if isinstance(named, Function) and not _is_own(named):
            return self._imports.symbol_of(named)
        return super().symbol(named)

    def is_exported(self, function: Function) -> bool:
        return super().is_exported(function) if _is_own(function) else self._imports.is_exported(function)

    def is_defined(self, function: Function) -> bool:
        """A call that imported code makes is in the graph of its own file."""
        return not _is_own(function) or super().is_defined(function)

    def is_device_export(self, function: Function) -> bool:
        return super().is_device_export(function) if _is_own(function) else self._imports.is_device_code(function)

    def first_problem(self, function: Function) -> Note | None:
        return super().first_problem(function) if _is_own(function) and not function.summary.is_imported else None

    def varies_with_target(self, function: Function) -> bool:
        return _is_own(function) and super().varies_with_target(function)

    def identity(self, function: Function) -> str:
        return super().identity(function) if _is_own(function) else f"{function.name} {self.span(function.origin)}"

    def linker_name(self, function: Function) -> str | None:
        return super().linker_name(function) if _is_own(function) else self._imports.symbol_of(function)

    def header_place(self, function: Function) -> str | None:
        return super().header_place(function) if _is_own(function) else None

    def display_name(self, function: Function) -> str:
        if _is_own(function):
            return super().display_name(function)
        return ("lambda" if function.is_lambda else function.owner) if function.is_call_operator else function.name
