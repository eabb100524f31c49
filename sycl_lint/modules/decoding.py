"""Turns a part of a module back into IR, a function at a time, as the analysis asks for it."""

from __future__ import annotations

import json
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, Protocol

from sycl_lint.diagnostics import Span
from sycl_lint.ir import types
from sycl_lint.ir.aspects import AspectUse, Instance
from sycl_lint.ir.functions import Assembly, CallSite, Function, Requirement, Summary
from sycl_lint.ir.imports import ImportedPlace, SharedSymbols
from sycl_lint.ir.nodes import Block
from sycl_lint.ir.types import UNKNOWN_TYPE, Home, RecordType, TemplateArgument, Type
from sycl_lint.ir.variables import Storage, Variable
from sycl_lint.modules.records import BY_FIELDS, FUNCTION_FLAGS, VARIABLE_FIELDS, Encoded, Part

_FROM_ARGUMENTS: dict[str, Callable[..., Any]] = {
    **{kind.__name__: kind for kind in (*BY_FIELDS, CallSite, Requirement, Assembly, range)},
    **{kind.__name__: kind for kind in (types.PointerType, types.ReferenceType, types.ArrayType)},
    "float": types.float_type,
    "other": {each.name: each for each in (types.VOID, types.FUNCTION, UNKNOWN_TYPE)}.__getitem__,
    "Home": Home.__getitem__,
    "Storage": Storage.__getitem__,
}
_CONTAINERS: dict[str, Callable[[Any], Any]] = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}


class Linker(Protocol):
    symbols: SharedSymbols

    def known_function(self, symbol: str | None) -> Function | None:
        """The one of that name that the unit exports, or has imported as a caller."""

    def definition(self, declared: Function) -> ImportedFunction | None: ...
    def add_setters(self, variable: Variable, setters: Callable[[], list[Function]]) -> None: ...


class Decoder:
    def __init__(self, path: str, part: Part, linker: Linker) -> None:
        self.path, self.part, self.linker = path, part, linker
        self._functions: dict[str, Function] = {}
        self._variables: dict[str, Variable] = {}
        self._classes: dict[str, RecordType] = {}
        self._imported: dict[str, ImportedFunction] = {}

    def entries(self, key: str) -> list[ImportedFunction]:
        return list(map(self._imported_function, self.part.entries.get(key, ())))

    def function(self, key: str) -> Function:
        if key not in self._functions:
            imported = self._imported_function(key)
            own = self.linker.known_function(imported.get("symbol")) if imported.get("is_elsewhere") else None
            self._functions[key] = own or imported.function
        return self._functions[key]

    def _imported_function(self, key: str) -> ImportedFunction:
        if key not in self._imported:
            self._imported[key] = ImportedFunction(self, key)
        return self._imported[key]

    def variable(self, key: str) -> Variable:
        if key not in self._variables:
            written = _Record(self, key)
            fresh = Variable(written["name"], UNKNOWN_TYPE)
            variable = self._variables[key] = self.linker.symbols.imported(written.get("symbol"), fresh)
            if variable is fresh:
                for field in VARIABLE_FIELDS:
                    setattr(variable, field, written[field])
            elif variable.initializer is None:
                variable.initializer = written["initializer"]
            if "setters" in written:
                self.linker.add_setters(variable, lambda: written["setters"])
        return self._variables[key]

    def record_type(self, key: str) -> RecordType:
        if key not in self._classes:
            written = _ImportedClass(self, key)
            fresh = RecordType(written, written["name"], written["home"], written["namespace"])
            self._classes[key] = self.linker.symbols.imported(written["symbol"], fresh)
        return self._classes[key]


class _Record:
    def __init__(self, decoder: Decoder, key: str) -> None:
        self.decoder, self.key = decoder, key
        self._written: dict[str, Encoded] = json.loads(decoder.part.records[key])
        self._origins: dict[int, ImportedPlace] = {}
        self._identities: dict[int, object] = {}

    def __contains__(self, field: str) -> bool:
        return field in self._written

    def __getitem__(self, field: str) -> Any:
        return self._decode(self._written[field])

    def get(self, field: str) -> Any:
        return self._decode(self._written.get(field))

    def _decode(self, value: Encoded) -> Any:
        if type(value) is not list:
            return value
        tag, decoder = value[0], self.decoder
        if tag == "integer":
            _, bits, is_signed, sycl_name, enumerators = value
            if not sycl_name:
                return types.integer_type(bits, is_signed)
            return types.IntegerType(bits, is_signed, sycl_name, dict(enumerators))
        if tag in _FROM_ARGUMENTS:
            return _FROM_ARGUMENTS[tag](*map(self._decode, value[1:]))
        if tag in _CONTAINERS:
            return _CONTAINERS[tag](map(self._decode, value[1:]))
        if tag == "origin":
            return self._origin(value[1])
        if tag == "first":
            self._identities[value[1]] = self._decode(value[2])
        if tag in ("first", "again"):
            return self._identities[value[1]]
        return {"Function": decoder.function, "Variable": decoder.variable, "RecordType": decoder.record_type}[tag](
            value[1]
        )

    def _origin(self, index: int) -> ImportedPlace:
        if index not in self._origins:
            files = self.decoder.part.files
            span, *macros = [Span(files[file], *numbers) for file, *numbers in self._places[index]]
            self._origins[index] = ImportedPlace(span, tuple(macros))
        return self._origins[index]

    @cached_property
    def _places(self) -> list[list[list[int]]]:
        return list(json.loads(self.decoder.part.places[self.key]))


class _ImportedClass(_Record):
    """The IR's `RecordReader`."""

    @property
    def bytes(self) -> int | None:
        size: int | None = self["bytes"]
        return size

    def alignment(self) -> int | None:
        found: int | None = self["alignment"]
        return found

    def spelling(self) -> str:
        return str(self["spelling"])

    def fields(self) -> list[Variable]:
        return list(self["fields"])

    def bases(self) -> list[RecordType]:
        return list(self["bases"])

    def base_offsets(self) -> list[int]:
        return list(self["base_offsets"])

    def arguments(self) -> list[TemplateArgument]:
        return list(self["arguments"])

    def methods(self) -> list[Function]:
        return list(self["methods"])

    def virtual_methods(self) -> list[Function]:
        return [each for each in self.methods() if each.is_virtual and not each.name.startswith("~")]

    def destructor(self) -> Function | None:
        found: Function | None = self["destructor"]
        return found


class ImportedFunction(_Record):
    """The IR's `FunctionReader` for one function. Requirements and aspects are left to its own file's analysis."""

    @cached_property
    def function(self) -> Function:
        flags = {flag: self[flag] for flag in FUNCTION_FLAGS}
        return Function(self, self.get("origin"), home=self["home"], **flags)

    @cached_property
    def contents(self) -> tuple[Summary, Block]:
        """The summary comes first, as it did when they were written."""
        summary = self["summary"]
        summary.is_imported = True
        body = self["body"]
        self._written["summary"] = self._written["body"] = None  # Now, they are freed with no search for cycles.
        return summary, body

    def _definition(self, function: Function) -> ImportedFunction | None:
        if "body" in self:
            return self
        return self.decoder.linker.definition(function) if self.get("is_elsewhere") else None

    def is_relevant(self, function: Function) -> bool:
        return False

    def summary(self, function: Function) -> Summary:
        return defined.contents[0] if (defined := self._definition(function)) else Summary()

    def body(self, function: Function) -> Block:
        return defined.contents[1] if (defined := self._definition(function)) else Block([])

    def parameters(self, function: Function) -> list[Variable]:
        return list(self["parameters"])

    def result(self, function: Function) -> Type:
        found: Type = self["result"]
        return found

    def record(self, function: Function) -> RecordType | None:
        found: RecordType | None = self["record"]
        return found

    def requirements(self, function: Function) -> list[Requirement]:
        return []

    def aspect_uses(self, function: Function) -> list[AspectUse]:
        return []

    def instance(self, function: Function) -> Instance:
        return Instance(function, frozenset(), frozenset())

    def callbacks(self, function: Function) -> list[Function]:
        return list(self.get("callbacks") or ())

    def template_arguments(self, function: Function) -> list[TemplateArgument]:
        return list(self["template_arguments"])

    def printed_arguments(self, function: Function) -> str:
        return str(self["printed_arguments"])

    def instantiation_shape(self, function: Function) -> Hashable:
        return function

    def generic_over(self, function: Function) -> frozenset[RecordType]:
        return frozenset()

    def has_as_argument(self, function: Function, named: Function) -> bool:
        return False

    def varying_names(self, function: Function) -> set[str]:
        return set()
