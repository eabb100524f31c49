"""What the preprocessor would read with other macros. A condition that they cannot affect keeps Clang's answer."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from sycl_lint.checks._build_macros import is_predefined
from sycl_lint.checks._conditions import given_macros
from sycl_lint.checks._directives import Directives, Setting, Test
from sycl_lint.checks._foreign_macros import OTHER_COMPILERS
from sycl_lint.ir.arithmetic import compute
from sycl_lint.ir.types import DIFFERENCE
from sycl_lint.program.scene import Scene
from sycl_lint.source.conditions import Term
from sycl_lint.source.text import Place, SourceText
from sycl_lint.targets.compiler import common_macros
from sycl_lint.targets.implementations import DEFAULT

_INTEGER = re.compile(r"(-?(?:0[xX][0-9a-fA-F]+|0|[1-9][0-9]*))[uUlL]*")


class Inputs(NamedTuple):
    """All that a condition hangs on, through the macros that it names and the conditions around their definitions."""

    macros: tuple[str, ...]
    valued: frozenset[str]
    """Those whose value is read."""
    numbers: tuple[int, ...]


class ActualBuild:
    """The unit as it was parsed."""

    def __init__(self, scene: Scene) -> None:
        self.directives = Directives(scene.program.translation)
        self.is_dpcpp = scene.unit.implementation.name == DEFAULT
        self.macros = (dict(common_macros()) if self.is_dpcpp else {}) | given_macros(scene)
        self._inputs: dict[Place, Inputs] = {}
        self._entry_tests: dict[SourceText, list[Test]] = {}

    def inputs(self, test: Test) -> Inputs:
        if test.place not in self._inputs:
            self._inputs[test.place] = self._find_inputs(test.condition)
        return self._inputs[test.place]

    def _find_inputs(self, condition: Term) -> Inputs:
        leaves, macros, seen = _leaves(condition), dict[str, None](), set[Place]()
        for leaf in leaves:
            if leaf.kind in ("macro", "defined") and leaf.text not in macros:
                macros[leaf.text] = None
                for setting in self.directives.settings.get(leaf.text, ()):
                    leaves += _leaves(value) if (value := setting.value) else ()
                    for test in self.tests_before(setting.place):
                        leaves += () if test.place in seen else _leaves(test.condition)
                        seen.add(test.place)
        numbers = (_integer(leaf.text) for leaf in leaves if leaf.kind == "number")
        valued = frozenset(leaf.text for leaf in leaves if leaf.kind == "macro")
        return Inputs(tuple(macros), valued, tuple(dict.fromkeys(each for each in numbers if each is not None)))

    def tests_before(self, place: Place) -> list[Test]:
        """Around it, and around each `#include` that may lead to it."""
        own = (test for chain in self.directives.tests_around(place) for test in chain)
        return [*own, *self._tests_to_enter(place.text)]

    def _tests_to_enter(self, header: SourceText) -> list[Test]:
        if header not in self._entry_tests:
            places, entered = [Place(header, 0)], set[SourceText]()
            for text, _ in places:
                places += () if text in entered else (each.place for each in self.directives.inclusions.get(text, ()))
                entered.add(text)
            chains = (chain for each in places[1:] for chain in self.directives.tests_around(each))
            self._entry_tests[header] = [test for chain in chains for test in chain]
        return self._entry_tests[header]


class TrialBuild:
    """With further `-D` flags, and with no `#define` or `#undef` from some headers. None is an unknown answer."""

    def __init__(self, actual: ActualBuild, added: Mapping[str, str], muted: Collection[SourceText] = ()) -> None:
        self._actual, self._directives = actual, actual.directives
        self._macros = {**actual.macros, **added}
        self._muted = muted
        self._changed = set(added)
        for name, settings in self._directives.settings.items() if muted else ():
            self._changed.update(name for each in settings if each.place.text in muted)
        self._passes: dict[Place, bool | None] = {}
        self._entered: dict[SourceText, bool | None] = {}

    def reads(self, place: Place) -> bool | None:
        own = _all(self.passes(test) for chain in self._directives.tests_around(place) for test in chain)
        return own is not False and _all((own, self._enters(place.text)))

    def _enters(self, text: SourceText) -> bool | None:
        files, inclusions = self._directives.files, self._directives.inclusions.get(text, ())
        is_read_unnamed = text in files.homes and not any(self._directives.was_read(each.place) for each in inclusions)
        if text is files.main or is_read_unnamed:
            return True
        if text not in self._entered:
            self._entered[text] = False  # for headers that include each other
            self._entered[text] = _any(self.reads(each.place) for each in inclusions)
        return self._entered[text]

    def passes(self, test: Test) -> bool | None:
        if test.place not in self._passes:
            self._passes[test.place] = test.outcome
            if test.outcome is None or not self._changed.isdisjoint(self._actual.inputs(test).macros):
                value = self._value(test.condition, test.place, ())
                self._passes[test.place] = None if value is None else bool(value)
        holds = self._passes[test.place]
        return None if holds is None else holds == test.wanted

    def setting_at(self, name: str, place: Place) -> Setting | None:
        """The last `#define` or `#undef` of a macro before a place."""
        position = self._directives.position
        for setting in reversed(self._directives.settings.get(name, ())):
            is_before = setting.place.text not in self._muted and position(setting.place) < position(place)
            if is_before and self.reads(setting.place):
                return setting
        return None

    def _value(self, term: Term, place: Place, expanding: tuple[str, ...]) -> int | None:
        if term.kind == "number":
            return _integer(term.text)
        if term.kind in ("defined", "macro"):
            return self._macro(term, place, expanding)
        values = [self._value(operand, place, expanding) for operand in term.operands]
        if term.kind in ("&&", "||"):
            truth = (_all if term.kind == "&&" else _any)(None if each is None else bool(each) for each in values)
            return None if truth is None else int(truth)
        match values:
            case [int(only)]:
                return {"!": int(not only), "-": -only, "+": only, "~": ~only}.get(term.kind)
            case [int(left), int(right)]:
                return compute(term.kind, left, right, DIFFERENCE)
        return None

    def _macro(self, term: Term, place: Place, expanding: tuple[str, ...]) -> int | None:
        name = term.text
        if term.kind == "macro" and name in ("true", "false", *expanding):
            return int(name == "true")
        if setting := self.setting_at(name, place):
            if term.kind == "defined" or not setting.definition:
                return int(bool(setting.definition))
            value = setting.value
        elif name in self._macros:
            if term.kind == "defined":
                return 1
            given = self._macros[name]
            value = Term("macro" if given.isidentifier() else "number", given)
        else:
            is_foreign = self._actual.is_dpcpp and OTHER_COMPILERS.match(name)
            return None if is_predefined(name) and not is_foreign else 0
        return self._value(value, place, (*expanding, name)) if value else None


def _leaves(term: Term) -> list[Term]:
    """Less the names that are called, which no plain `-D` defines."""
    is_call = term.kind == "other" and [each.kind for each in term.operands] == ["macro", "other"]
    return [leaf for each in term.operands[is_call:] for leaf in _leaves(each)] if term.operands else [term]


def _integer(text: str) -> int | None:
    number = _INTEGER.fullmatch(text)
    return int(number[1], 0) if number else None


def _all(answers: Iterable[bool | None]) -> bool | None:
    result: bool | None = True
    for answer in answers:
        if answer is False:
            return False
        result = result and answer
    return result


def _any(answers: Iterable[bool | None]) -> bool | None:
    none_holds = _all(None if answer is None else not answer for answer in answers)
    return None if none_holds is None else not none_holds
