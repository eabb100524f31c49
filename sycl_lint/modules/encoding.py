"""Writes functions, with all that they name, as a part of a module."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from enum import Enum

from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Assembly, CallSite, Function, Requirement
from sycl_lint.ir.types import (
    ArrayType,
    FloatType,
    Home,
    IntegerType,
    OtherType,
    PointerType,
    RecordType,
    ReferenceType,
)
from sycl_lint.ir.unit import ParsedUnit
from sycl_lint.ir.variables import Origin, Storage, Variable
from sycl_lint.modules.questions import WITHHELD
from sycl_lint.modules.records import BY_FIELDS, FUNCTION_FLAGS, VARIABLE_FIELDS, WITH_IDENTITY, Encoded, Part, as_json

_Named = Function | Variable | RecordType
_PLACE_IN_NAME = re.compile(r" at [^()]*:\d+:\d+\)")
_GIVES_LINE = re.compile(rb"__LINE__|[A-Z_][A-Z_0-9]*\s*\(|assert\b")
_LONGEST_MACRO_CALL = 8
"""In lines."""
_PLAIN = (int, float, bool, type(None))


class Encoder:
    def __init__(
        self, program: ParsedUnit, with_body: Collection[Function], setters: Mapping[Variable, Sequence[Function]]
    ) -> None:
        """Any other function is written as a declaration."""
        self._program, self._with_body, self._setters = program, set(with_body), setters
        self._names: dict[_Named, str] = {}
        self._namesakes: Counter[str] = Counter()
        self._pending: list[_Named] = []
        self._records: dict[str, str] = {}
        self._places: dict[str, str] = {}
        self._uses: dict[str, set[str]] = {}
        self._files: dict[str, int] = {}
        self._reads_line = program.mentions(b"__LINE__") or program.mentions(b"assert")

        self._current = ""
        self._origins: dict[Origin, int] = {}
        self._identities: dict[object, int] = {}

    def part(self, targets: Sequence[str], is_host: bool, entries: Mapping[str, Sequence[Function] | None]) -> Part:
        """An entry of None is withheld."""
        self._uses[""] = set()
        named = {key: list(map(self._name, functions or ())) for key, functions in entries.items()}
        for each in self._pending:
            self._write(each)
        own = {name: _digest(record) for name, record in self._records.items()}
        digests = {
            key: WITHHELD
            if entries[key] is None
            else _digest(" ".join((*roots, *sorted(map(own.__getitem__, self._below(roots))))))
            for key, roots in named.items()
        }
        return Part(list(targets), is_host, self._records, self._places, list(self._files), named, digests)

    def _below(self, roots: Iterable[str]) -> set[str]:
        found, fresh = set[str](), set(roots)
        while fresh:
            found |= fresh
            fresh = set[str]().union(*map(self._uses.__getitem__, fresh)) - found
        return found

    def _name(self, named: _Named) -> str:
        if named not in self._names:
            stem = _digest(self._stem(named))
            self._namesakes[stem] += 1
            self._names[named] = f"{stem}.{self._namesakes[stem]}"
            self._pending.append(named)
        self._uses[self._current].add(self._names[named])
        return self._names[named]

    def _stem(self, named: _Named) -> str:
        """What only one function can name goes by that function."""
        if isinstance(named, Variable):
            is_local = named.storage in (Storage.AUTOMATIC, Storage.DYNAMIC)
            return self._current + named.name if is_local else self._program.symbol(named) or named.name
        if isinstance(named, RecordType):
            return self._current if named.is_closure else _placeless(named.spelling)
        symbol = None if named.is_lambda else self._program.linker_name(named)
        return re.sub(r"@\d+", "", symbol or (self._current if named.is_lambda else named.owner) + "::") + _placeless(
            named.name
        )

    def _write(self, named: _Named) -> None:
        self._current = name = self._names[named]
        self._origins, self._identities, self._uses[name] = {}, {}, set()
        if isinstance(named, Function):
            contents = self._function(named)
        else:
            contents = self._variable(named) if isinstance(named, Variable) else self._record(named)
        self._records[name] = as_json({key: self._encode(value) for key, value in contents.items()})
        is_traced = isinstance(named, Function) and named in self._with_body and self._program.may_hold_suppressions
        calls = {site.origin for site in named.summary.calls} if isinstance(named, Function) and is_traced else set()
        self._places[name] = as_json([self._spans(origin, origin in calls) for origin in self._origins])

    def _spans(self, origin: Origin, with_macros: bool) -> list[list[int]]:
        macros = self._program.macros_behind(origin) if with_macros else []
        spans = (self._program.span(origin), *(macro.text.span(macro.name_start) for macro in macros))
        return [[self._files.setdefault(each.path, len(self._files)), *each[1:]] for each in spans]

    def _function(self, function: Function) -> dict[str, object]:
        found: dict[str, object] = {flag: getattr(function, flag) for flag in FUNCTION_FLAGS}
        found |= {
            "home": function.home,
            "result": function.result,
            "record": function.record,
            "parameters": function.parameters,
            "template_arguments": function.template_arguments,
            "printed_arguments": function.printed_arguments,
        }
        if function.home is Home.BUILTIN:
            return found | {"callbacks": function.callbacks}
        found |= {"origin": function.origin, "is_exported": self._program.is_exported(function)}
        if function.home is Home.PROJECT:
            found["symbol"] = self._program.symbol(function)
            found["is_elsewhere"] = not self._program.is_defined(function)
            found["is_device_code"] = self._program.is_device_export(function)
        if function in self._with_body:
            # The file's own analysis reports on its architecture checks.
            found |= {"summary": replace(function.summary, links=[]), "body": function.body}
            found["directives"] = self._directives_in(function)
        return found

    def _directives_in(self, function: Function) -> list[str]:
        """Only for the digest: an `#if` shows whether the build picks a selector."""
        extent = self._program.extent(function.origin)
        if not extent or b"#" not in extent.code:
            return []
        inside = (each for each in extent.text.directives if extent.start <= each.start < extent.end)
        return [extent.text.code[each.start : each.end].decode(errors="replace") for each in inside]

    def _variable(self, variable: Variable) -> dict[str, object]:
        found: dict[str, object] = {field: getattr(variable, field) for field in VARIABLE_FIELDS}
        if variable.storage is Storage.MEMBER and variable.initializer and variable.initializer.summary.has_body:
            self._with_body.add(variable.initializer)  # An implicit constructor calls it.
        if variable.storage is Storage.AUTOMATIC:
            return found
        return found | {"symbol": self._program.symbol(variable), "setters": list(self._setters.get(variable, ()))}

    def _record(self, record: RecordType) -> dict[str, object]:
        is_builtin = record.home is Home.BUILTIN
        found = {field: getattr(record, field) for field in ("name", "home", "namespace", "bytes", "spelling")}
        return found | {
            "symbol": self._program.symbol(record),
            "fields": [each for each in record.fields if not (is_builtin and each.name.startswith("__"))],
            "alignment": record.alignment,
            "bases": record.bases,
            "base_offsets": record.base_offsets,
            "arguments": record.arguments,
            "methods": [] if is_builtin else [m for m in record.methods if m.is_virtual or m in self._with_body],
            "destructor": record.destructor,
        }

    def _encode(self, value: object) -> Encoded:
        kind = type(value)
        if kind in _PLAIN:
            return value
        if kind in BY_FIELDS:
            return self._by_fields(value)
        if isinstance(value, str):
            return _placeless(value)
        if isinstance(value, Function | Variable | RecordType):
            return [kind.__name__, self._name(value)]
        if isinstance(value, list | CallSite | Requirement | Assembly) or type(value) is tuple:
            return [kind.__name__, *map(self._encode, value)]
        if isinstance(value, set | frozenset):
            return [kind.__name__, *map(self._encode, sorted(value, key=self._order))]
        if isinstance(value, Enum):
            return [kind.__name__, value.name]
        if isinstance(value, range):
            return ["range", value.start, value.stop]
        return self._type(value) or ["origin", self._origins.setdefault(value, len(self._origins))]

    def _order(self, variable: Variable) -> tuple[str, str]:
        return variable.name, self._program.symbol(variable) or ""

    def _by_fields(self, value: object) -> Encoded:
        kind = type(value)
        if kind in WITH_IDENTITY and value in self._identities:
            return ["again", self._identities[value]]
        if type(value) is nodes.Constant and self._is_line_number(value):
            return self._encode(nodes.Opaque([], value.type, value.origin))
        found = [kind.__name__, *(self._encode(getattr(value, field)) for field in BY_FIELDS[kind])]
        if kind in WITH_IDENTITY:
            return ["first", self._identities.setdefault(value, len(self._identities)), found]
        return found

    def _is_line_number(self, constant: nodes.Constant) -> bool:
        """`__LINE__` would change the digest with each edit above it."""
        if not (self._reads_line and type(constant.value) is int and constant.value > 1 and constant.origin):
            return False
        span = self._program.span(constant.origin)
        if not span.line - _LONGEST_MACRO_CALL <= constant.value <= span.end_line + _LONGEST_MACRO_CALL:
            return False
        extent = self._program.extent(constant.origin)
        return bool(extent and _GIVES_LINE.match(extent.text.code, extent.start))

    def _type(self, value: object) -> Encoded:
        if isinstance(value, IntegerType):
            return ["integer", value.bits, value.is_signed, value.sycl_name, list(value.enumerators.items())]
        if isinstance(value, PointerType | ReferenceType):
            return [type(value).__name__, self._encode(value.target), value.is_to_const]
        if isinstance(value, ArrayType):
            return ["ArrayType", self._encode(value.element), value.length]
        if isinstance(value, FloatType):
            return ["float", value.bytes]
        return ["other", value.name] if isinstance(value, OtherType) else None


def _placeless(text: str) -> str:
    """Clang names a lambda or an unnamed class after its place."""
    return _PLACE_IN_NAME.sub(")", text) if " at " in text else text


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]
