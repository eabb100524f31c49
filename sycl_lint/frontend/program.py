"""One pass over a unit, as the later stages see it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import cast

from sycl_lint.diagnostics import Name, Note, Span
from sycl_lint.frontend import kinds, libclang
from sycl_lint.frontend.attributes import SIZE_ATTRIBUTE
from sycl_lint.frontend.blind_spots import BlindSpots
from sycl_lint.frontend.double_sources import DoubleSources
from sycl_lint.frontend.function_reader import ClangFunctionReader, is_defined
from sycl_lint.frontend.inventory import is_instantiation
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.named_values import NamedValues
from sycl_lint.frontend.probes import read_probes
from sycl_lint.frontend.symbols import EXTERNAL_LINKAGE, symbol_of
from sycl_lint.frontend.target_dependence import TargetDependence
from sycl_lint.frontend.translation import Translation
from sycl_lint.frontend.trees import annotations_of, cursor_of
from sycl_lint.ir.aspects import DoubleSource
from sycl_lint.ir.functions import Function, Requirement
from sycl_lint.ir.imports import Imports
from sycl_lint.ir.types import Home, RecordType
from sycl_lint.ir.unit import Gaps, Message, SizeProbe
from sycl_lint.ir.variables import Origin, Variable
from sycl_lint.semantics.runtime import LAUNCH_CALL, takes_index
from sycl_lint.source.conditionals import chains_around, read_chain, read_conditionals
from sycl_lint.source.conditions import Conditional
from sycl_lint.source.macros import Definition, MacroTable, definitions_in
from sycl_lint.source.text import Extent, Place, SourceText, closing_bracket

_LONGEST_NAME = 80
_EXPLICIT_INSTANTIATION = re.compile(rb"(?m)(?:^|[;)])\s*template(?:\s*<\s*>|\s+\w)")
_LAMBDA_TYPE = re.compile(r"\(lambda at [^)]*\)")


class Program:
    def __init__(self, translation: Translation, host: "Program | None" = None, imports: Imports | None = None) -> None:
        self.imports = imports
        self._host = host
        self._identities: dict[Function, str] = {}
        self.translation = translation
        self._reader = ClangFunctionReader(translation, imports)
        self.declarations = self._reader.declarations
        self.probes: dict[Place, SizeProbe] = read_probes(translation)
        self.inventory = self.declarations.inventory
        self.erased = self._reader.scans.erased
        self._spans: dict[Origin, Span] = {}
        self._mentioned: dict[bytes, bool] = {}

    @cached_property
    def project_texts(self) -> list[SourceText]:
        return [text for text, home in self.translation.homes.items() if home is Home.PROJECT]

    @cached_property
    def definitions(self) -> list[Function]:
        """Those that may matter, with each template that holds a kernel and that nothing instantiates."""
        declarations = self.declarations
        functions = map(declarations.function, filter(self._may_matter, self.inventory.functions))
        initializers = (
            declarations.variable(each).initializer for each in filter(self._may_matter, self.inventory.globals)
        )
        return list(dict.fromkeys((*functions, *filter(None, initializers), *self._uninstantiated_templates())))

    def _may_matter(self, declaration: Cursor) -> bool:
        """What the unit exports may call a launch in another unit; a call operator may be a kernel."""
        if self.declarations.relevance.holds(declaration):
            return True
        if declaration.kind == kinds.CXX_METHOD and libclang.spelling(declaration) == "operator()":
            return takes_index(self.declarations.function(declaration))
        return self._is_exported(declaration)

    def forget_trees(self, functions: Iterable[Function]) -> None:
        for function in functions:
            self._reader.scans.forget(function)

    def is_exported(self, function: Function) -> bool:
        """Other units can call it without seeing its body."""
        declaration = cursor_of(function)
        return declaration.kind in kinds.FUNCTIONS and not function.is_pattern and self._is_exported(declaration)

    def _is_exported(self, declaration: Cursor) -> bool:
        is_shared = libclang.linkage(declaration) == EXTERNAL_LINKAGE and not libclang.is_inlined(declaration)
        place = self.translation.place_of(declaration) if is_shared else None
        is_own = bool(place and place.text is self.translation.main)
        return is_own and (not is_instantiation(declaration) or self.instantiates_explicitly)

    @cached_property
    def instantiates_explicitly(self) -> bool:
        return bool(_EXPLICIT_INSTANTIATION.search(self.translation.main.code))

    def is_defined(self, function: Function) -> bool:
        return is_defined(cursor_of(function))

    @cached_property
    def exported_globals(self) -> list[Variable]:
        return [self.declarations.variable(each) for each in self.inventory.globals if self._is_exported(each)]

    def symbol(self, named: Function | Variable | RecordType) -> str | None:
        if not isinstance(named, Function):
            return self.declarations.symbol(named)
        return symbol_of(cursor_of(named)) if cursor_of(named).kind in kinds.FUNCTIONS else None

    def is_in_project(self, variable: Variable) -> bool:
        return isinstance(variable.origin, Cursor) and self.translation.home(variable.origin) is Home.PROJECT

    def _uninstantiated_templates(self) -> list[Function]:
        extents = ((cursor, self.translation.extent(cursor)) for cursor in self.inventory.templates)
        with_kernels = [
            cursor
            for cursor, extent in extents
            if extent
            and (LAUNCH_CALL.search(extent.code) or b"operator" in extent.code or any(map(extent.holds, self.probes)))
        ]
        if not with_kernels:
            return []
        instantiated = {libclang.location_of(cursor).raw for cursor in self.inventory.functions}
        unused = (cursor for cursor in with_kernels if libclang.location_of(cursor).raw not in instantiated)
        return [self.declarations.function(cursor) for cursor in unused if libclang.is_definition(cursor)]

    def mentions(self, word: bytes) -> bool:
        if word not in self._mentioned:
            self._mentioned[word] = any(text.mentions(word) for text in self.translation.homes)
        return self._mentioned[word]

    def extent(self, origin: Origin) -> Extent | None:
        if origin is None or isinstance(origin, Extent):
            return origin
        return self._home_of(origin).translation.extent(cast(Cursor, origin))

    def _home_of(self, origin: Origin) -> "Program":
        """The values of a launch come from the host's pass, and so do their places."""
        is_hosts = self._host and isinstance(origin, Cursor) and origin.unit != self.translation.handle
        return self._host if self._host and is_hosts else self

    @cached_property
    def may_hold_suppressions(self) -> bool:
        return any(text.may_hold_suppressions for text in self.translation.homes)

    def gaps(self, functions: Sequence[Function]) -> Gaps:
        return BlindSpots(self, self.translation, self.inventory, functions)

    def class_extent(self, method: Function) -> Extent | None:
        return self.extent(libclang.semantic_parent(cursor_of(method)))

    def span(self, origin: Origin) -> Span:
        """Of an expression, or of a declaration's name. What has no place in the user's files gets the unit's start."""
        if origin not in self._spans:
            self._spans[origin] = self._home_of(origin)._find_span(origin)
        return self._spans[origin]

    def _find_span(self, origin: Origin) -> Span:
        if isinstance(origin, Cursor) and origin.kind < kinds.TYPE_REF:
            place = self.translation.place_of(origin)
            return place.text.span(place.offset) if place else self.translation.main.span(0)
        extent = self.extent(origin)
        return extent.text.span(extent.start, extent.end) if extent else self.translation.main.span(0)

    def name_span(self, origin: Origin) -> Span:
        """Of the name in a qualified name or a member access."""
        place = self.translation.place_of(cast(Cursor, origin))
        return place.text.span(place.offset) if place else self.span(origin)

    def text(self, origin: Origin) -> str:
        extent = self.extent(origin)
        return " ".join(extent.code.decode(errors="replace").split()) if extent else ""

    @cached_property
    def macros(self) -> MacroTable:
        return MacroTable(
            definition
            for text in self.translation.homes
            for definition in definitions_in(text)
            if not self.translation.is_skipped(Place(text, definition.name_start))
        )

    @cached_property
    def _double_sources(self) -> DoubleSources:
        return DoubleSources(self.declarations.types, self._reader.aspect_types, self.macros)

    def double_sources(self, origin: Origin) -> tuple[DoubleSource, ...]:
        sources = self._double_sources
        return sources.of_text(origin) if isinstance(origin, Extent) else sources.of(cast(Cursor, origin))

    def mentions_of(self, function: Function, user: Function) -> list[Origin]:
        """Where `user` names it without a call."""
        scan = self._reader.scans.of(user)
        resolved = (at for at, each in scan.addresses.items() if each is function)
        return [*resolved, *(at for at, candidates in scan.overloads.items() if function in candidates)]

    def has_lowered_alignment(self, origin: Origin) -> bool:
        if not isinstance(origin, Cursor):
            return False
        written = libclang.type_of(origin)
        return bool(libclang.align_of(written) < libclang.align_of(libclang.canonical_type(written)))

    def macros_behind(self, origin: Origin) -> list[Definition]:
        """The macros that an expression or attribute came from, outermost first."""
        if not isinstance(origin, Cursor):
            return self._macros_from(Place(origin.text, origin.start), None) if isinstance(origin, Extent) else []
        if self._home_of(origin) is not self:
            return self._home_of(origin).macros_behind(origin)
        location = libclang.location_of(origin)
        written, spelt = (
            self.translation.place(location, how) for how in (libclang.file_location, libclang.spelling_location)
        )
        outermost = self.translation.place(location, libclang.expansion_location)
        found = self._macros_from(written, spelt) if written and written != spelt else []
        if outermost and outermost != written:
            found = self.macros.named(outermost.text.token(outermost.offset)) + found
        return found

    def _macros_from(self, use: Place, spelt: Place | None) -> list[Definition]:
        """An attribute is spelt in the prelude, so it is sought by its name."""

        def is_source(definition: Definition) -> bool:
            if spelt:
                return Extent(definition.text, definition.name_start, definition.end).holds(spelt)
            return bool(SIZE_ATTRIBUTE.search(definition.body))

        return self.macros.expansion(use.text.token(use.offset), is_source)

    @cached_property
    def _named_values(self) -> NamedValues:
        return NamedValues(self.translation, self.macros, self.macros_behind)

    def macro_writing(self, origin: Origin) -> Name | None:
        return self._home_of(origin)._named_values.macro(origin) if isinstance(origin, Cursor | Extent) else None

    def name_behind(self, origin: Origin) -> Name | None:
        return self._home_of(origin)._named_values.of(origin) if isinstance(origin, Cursor | Extent) else None

    def name_behind_divisor(self, origin: Origin) -> Name | None:
        return self._home_of(origin)._named_values.of_right_operand(origin) if isinstance(origin, Cursor) else None

    def conditionals(self, naming: re.Pattern[bytes]) -> list[Conditional]:
        return [found for text in self.project_texts for found in read_conditionals(self.translation, text, naming)]

    def probe_of(self, requirement: Requirement) -> SizeProbe | None:
        place = self.translation.place_of(cast(Cursor, requirement.attribute)) if requirement.attribute else None
        return self.probes.get(place) if place else None

    def note_at(self, origin: Origin, message: str) -> Note:
        return Note(self.span(origin), message)

    def note(self, message: Message) -> Note:
        place = message.places[0] if message.places else None
        return Note(place.text.span(place.offset) if place else None, message.text)

    @cached_property
    def _errors_by_file(self) -> dict[SourceText, list[Message]]:
        found = defaultdict(list)
        for error in self.translation.errors:
            if error.places:
                found[error.places[0].text].append(error)
        return found

    def errors_in(self, extent: Extent | None) -> list[Message]:
        return [e for e in self._errors_by_file.get(extent.text, ()) if extent.holds(e.places[0])] if extent else []

    def first_problem(self, function: Function) -> Note | None:
        """Why Clang could not fully read a function, if it could not."""
        if not self.translation.errors or function.home is Home.BUILTIN:
            return None
        if errors := self.errors_in(self.extent(self.erased.get(function, function).origin)):
            return self.note(errors[0])
        unresolved = function.summary.unresolved
        if unresolved is None or function.is_pattern:
            return None
        return Note(self.span(unresolved), f"this depends on an earlier error: {self.translation.errors[0].text}")

    @cached_property
    def _target_dependence(self) -> TargetDependence:
        return TargetDependence(self._reader.scans, self.macros)

    def varies_with_target(self, function: Function) -> bool:
        return self._target_dependence.removes_code_of(function)

    def choosing_macros(self, origin: Origin) -> set[str]:
        extent = self.extent(origin)
        found: set[str] = set()
        for chain in chains_around(extent.text, extent.start) if extent else ():
            if extent and len(chain.directives) > 2:
                found |= read_chain(self.translation, extent.text, chain).macros()
        return found

    def identity(self, function: Function) -> str:
        if function not in self._identities:
            self._identities[function] = libclang.text(libclang.usr(cursor_of(function)))
        return self._identities[function]

    def linker_name(self, function: Function) -> str | None:
        cursor = cursor_of(function)
        is_shared = cursor.kind in kinds.FUNCTIONS and libclang.linkage(cursor) == EXTERNAL_LINKAGE
        return libclang.text(libclang.usr(cursor)) if is_shared else None

    def header_place(self, function: Function) -> str | None:
        """A key that all units share for a function or template that a header defines."""
        place = self.translation.place_of(cursor_of(function))
        return f"{place.text.path}:{place.offset}" if place and place.text is not self.translation.main else None

    def is_device_export(self, function: Function) -> bool:
        return any(kind == "external" for kind, _ in annotations_of(cursor_of(function)))

    def display_name(self, function: Function) -> str:
        """With its template arguments."""
        if function.is_call_operator:
            return "lambda" if function.is_lambda else function.owner
        signature = _LAMBDA_TYPE.sub("lambda", libclang.signature(cursor_of(function)))
        start = signature.find(function.name + "<") if signature.startswith("template<>") else -1
        if start < 0:
            return function.name
        angles = signature[start:].encode(errors="replace").replace(b"<", b"[").replace(b">", b"]")
        name = signature[start : start + closing_bracket(angles, len(function.name))]
        return name if len(name) <= _LONGEST_NAME else function.name + "<...>"
