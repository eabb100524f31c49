"""Links one pass over a unit to the modules of other files."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from sycl_lint.ir.functions import Function, Summary
from sycl_lint.ir.imports import Callers, ImportedPlace, SharedSymbols
from sycl_lint.ir.nodes import Block
from sycl_lint.ir.types import Home
from sycl_lint.ir.unit import ParsedUnit
from sycl_lint.ir.variables import Origin, Storage, Variable
from sycl_lint.modules.decoding import Decoder, ImportedFunction
from sycl_lint.modules.questions import Answer, Ask, Kind, PassesMustPart, Question
from sycl_lint.modules.records import Part
from sycl_lint.modules.signatures import is_task, may_be_set_elsewhere


class Importer:
    """The IR's `Imports`."""

    program: ParsedUnit
    symbols: SharedSymbols

    def __init__(self, ask: Ask, targets: Sequence[str]) -> None:
        self._ask, self._targets = ask, targets
        self._modules: dict[str, list[Decoder]] = {}
        self._definitions: dict[Function, ImportedFunction | None] = {}
        self._setters: dict[Variable, list[Callable[[], list[Function]]]] = defaultdict(list)
        self._callers: dict[str, Function] = {}
        self._asked: set[Variable] = set()
        self.over_budget: dict[Function, None] = {}

    def attach(self, program: ParsedUnit, symbols: SharedSymbols) -> None:
        self.program, self.symbols = program, symbols

    def contents(self, declared: Function) -> tuple[Summary, Block] | None:
        defined = self.definition(declared)
        return defined.contents if defined else None

    def definition(self, declared: Function) -> ImportedFunction | None:
        if declared not in self._definitions:
            self._definitions[declared] = None
            if symbol := self.program.symbol(declared):
                self._definitions[declared] = self._define(declared, symbol)
        return self._definitions[declared]

    def _define(self, declared: Function, symbol: str) -> ImportedFunction | None:
        is_own, is_device_code = not isinstance(declared.origin, ImportedPlace), self.program.is_device_export(declared)
        question = self._about(declared, "definition" if is_own or is_device_code else "helper", symbol)
        question = question._replace(is_device_code=is_device_code, is_task=is_task(declared))
        [answer] = self._ask([question])
        if answer.is_cut and is_own:
            self.over_budget[declared] = None
        versions = [self._version(decoders, question.key) for decoders in self._read(answer)]
        # Where several files define it differently, the build chooses.
        if not versions or len({each and each.part.digests[question.key] for each in versions}) > 1 or not versions[0]:
            return None
        [defined] = versions[0].entries(question.key)
        declared.parameters = defined.function.parameters  # Those that the body uses.
        return defined

    def _version(self, decoders: list[Decoder], key: str) -> Decoder | None:
        """A device function is taken as this pass's targets compile it."""
        having = [each for each in decoders if key in each.part.entries]
        if not any(defined.get("is_device_code") for each in having for defined in each.entries(key)):
            return having[0] if having else None
        for_targets = [each for each in having if not set(each.part.targets).isdisjoint(self._targets)]
        if len({each.part.digests[key] for each in for_targets}) > 1:
            raise PassesMustPart
        return next(iter(for_targets or (each for each in having if each.part.is_host)), None)

    def known_function(self, symbol: str | None) -> Function | None:
        return (self._own_exports.get(symbol) or self._callers.get(symbol)) if symbol else None

    @cached_property
    def _own_exports(self) -> dict[str | None, Function]:
        program = self.program
        return {program.symbol(each): each for each in program.definitions if program.is_exported(each)}

    def callers(self, functions: Mapping[Function, str]) -> Callers:
        named = [(each, symbol) for each in functions if (symbol := self.program.symbol(each))]
        questions = [self._about(each, "callers", symbol)._replace(definer=functions[each]) for each, symbol in named]
        found = Callers({}, [])
        for (function, symbol), question, answer in zip(named, questions, self._ask(questions), strict=True):
            if answer.is_cut and not functions[function]:
                self.over_budget[function] = None
            for decoder in self._for_host(answer):
                found.seen.append((symbol, decoder.path))
                for caller in decoder.entries(question.key):
                    found.homes[caller.function] = decoder.path
                    if caller.get("is_exported") and caller.get("symbol"):
                        self._callers.setdefault(caller["symbol"], caller.function)
        return found

    def setters(self, variables: Iterable[Variable]) -> list[Function]:
        fresh = [each for each in variables if each not in self._asked]
        self._asked.update(fresh)
        asking = [(each, question) for each in fresh for question in self._questions_about(each)]
        found: list[Function] = []
        for (variable, question), answer in zip(asking, self._ask([each for _, each in asking]), strict=True):
            entries = [each for decoder in self._for_host(answer) for each in decoder.entries(question.key)]
            if question.kind == "setters":
                found += (each.function for each in entries)
            elif len(entries) == 1 and variable.initializer is None:
                variable.initializer = entries[0].function
                found.append(variable.initializer)
        found += (each for variable in fresh for setters in self._setters.get(variable, ()) for each in setters())
        return list(dict.fromkeys(found))

    def add_setters(self, variable: Variable, setters: Callable[[], list[Function]]) -> None:
        self._setters[variable].append(setters)

    def _questions_about(self, variable: Variable) -> Iterator[Question]:
        if not may_be_set_elsewhere(variable) or not (symbol := self.program.symbol(variable)):
            return
        is_imported, header = isinstance(variable.origin, ImportedPlace), self._file_of(variable.origin)
        if not (is_imported or self.program.is_in_project(variable)):
            return
        owner = symbol.rpartition("@FI@")[0].rpartition("@")[2] if variable.storage is Storage.MEMBER else ""
        question = Question("setters", symbol, variable.name, owner, header)
        if variable.storage is Storage.STATIC and variable.initializer is None:
            yield question._replace(kind="definition")
        if not (variable.storage is Storage.STATIC and variable.is_const):
            yield question

    def _about(self, function: Function, kind: Kind, symbol: str) -> Question:
        name = function.owner if function.name.startswith(("operator", "~")) else function.name
        return Question(kind, symbol, name or "operator", function.owner, self._file_of(function.origin))

    def _file_of(self, origin: Origin) -> str:
        return self.program.span(origin).path

    def _read(self, answer: Answer) -> Iterator[list[Decoder]]:
        for path, text in answer.modules:
            if path not in self._modules:
                self._modules[path] = [Decoder(path, Part(*part), self) for part in json.loads(text)]
            yield self._modules[path]

    def _for_host(self, answer: Answer) -> Iterator[Decoder]:
        return (each for decoders in self._read(answer) for each in decoders if each.part.is_host)

    def symbol_of(self, function: Function) -> str | None:
        return _field(function, "symbol") if function.home is Home.PROJECT else None

    def is_exported(self, function: Function) -> bool:
        return bool(_field(function, "is_exported"))

    def is_device_code(self, function: Function) -> bool:
        return bool(_field(function, "is_device_code"))


def _field(function: Function, name: str) -> str | None:
    assert isinstance(function.reader, ImportedFunction)
    found: str | None = function.reader.get(name)
    return found
