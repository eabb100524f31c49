"""Shows that a preamble has changed nothing, though its headers were read earlier, and in another order.

The unit's opening is replayed in both orders, with the branches that Clang took. If each piece of text then sees the
same macros, it takes the same branches and gives the same tokens in both.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import starmap
from operator import attrgetter
from typing import NamedTuple

from sycl_lint.frontend.model_files import BUILTIN_FOLDERS
from sycl_lint.frontend.translation import Translation
from sycl_lint.ir.types import Home
from sycl_lint.source.conditionals import reached_conditions
from sycl_lint.source.openings import ends_opening
from sycl_lint.source.pasting import PastedNames
from sycl_lint.source.reading import UnreadableSource, read_source
from sycl_lint.source.reentry import Reading
from sycl_lint.source.text import KEPT_TEXTS, Directive, SourceText, source_text

_WORDS_ALONE = bytes(byte if re.match(rb"\w", bytes([byte])) else 32 for byte in range(256))


class _Text(NamedTuple):
    words: frozenset[bytes]
    ends_opening: bool


class _Macro(NamedTuple):
    name: bytes
    definition: bytes | None
    """None for an `#undef`."""
    text: _Text


class _Step(NamedTuple):
    offset: int
    action: _Text | _Macro | str
    """A string is the file that is included."""


class _OpeningEnds(Exception):
    pass


def sees_same_macros(translation: Translation, macro_flags: Sequence[str]) -> bool:
    """`macro_flags` are the `-D`s and `-U`s, in order."""
    assert translation.preamble
    steps = _Steps(translation)
    given = [_macro(os.fsencode(flag[2:].replace("=", " ", 1)), is_defined=flag[1] == "D") for flag in macro_flags]
    pasted = PastedNames()
    written = _Replay(steps, pasted, given, [])
    moved = _Replay(steps, pasted, given, translation.preamble.roots)
    return (
        written.is_faithful
        and moved.is_faithful
        and written.macros == moved.macros
        and written.effects == moved.effects
    )


class _Replay:
    def __init__(self, steps: "_Steps", pasted: PastedNames, given: Sequence[_Macro], roots: Sequence[str]) -> None:
        self._steps, self._pasted = steps, pasted
        self._entered: set[str] = set()
        self._open: set[str] = set()
        self.macros: dict[bytes, _Macro] = {}
        self.effects: dict[object, frozenset[_Macro]] = {}
        """For each piece of text that declares something or sees a macro, the macros that it sees."""
        self.is_faithful = True
        try:
            for path in (*roots, steps.main):
                for macro in given:  # Clang gives them again after each precompiled header.
                    self._define(macro)
                self._enter(path, None)
        except _OpeningEnds:
            pass

    def _enter(self, path: str, includer: object) -> None:
        entries = self._steps.entries.get(path, 0)
        if not entries or path in self._open or (entries == 1 and path in self._entered):
            return
        is_first = path not in self._entered
        self._entered.add(path)
        self._open.add(path)
        reading = self._steps.reading(path)
        self.is_faithful &= reading is not None
        guarded = reading.guarded if reading else []
        for offset, action in self._steps.of(path):
            is_once = entries == 1 or any(offset in guard for guard in guarded)
            if is_once and not is_first:
                continue
            place = (path, offset) if is_once else (path, offset, includer)
            if isinstance(action, str):
                self._enter(action, place)
            elif isinstance(action, _Macro):
                self._define(action)
            else:
                self._read(action, place, path)
        self._open.remove(path)

    def _define(self, macro: _Macro) -> None:
        if macro.definition is None:
            self.macros.pop(macro.name, None)
        else:
            self.macros[macro.name] = macro
            self._pasted.add(macro.name)

    def _read(self, text: _Text, place: object, path: str) -> None:
        seen = self._macros_seen(text)
        declares = text.ends_opening or any(macro.text.ends_opening for macro in seen)
        if declares and path in self._steps.of_project:
            raise _OpeningEnds
        if declares or seen:
            self.effects[place] = seen

    def _macros_seen(self, text: _Text) -> frozenset[_Macro]:
        """Those that it names, and those that their bodies name or may paste together."""
        seen: dict[bytes, _Macro] = {}
        words, pastes = set(text.words), False
        fresh = self.macros.keys() & text.words
        while fresh:
            for name in fresh:
                seen[name] = macro = self.macros[name]
                words |= macro.text.words
                pastes |= b"##" in (macro.definition or b"")
            fresh = (self.macros.keys() & words) - seen.keys()
            if pastes and not fresh:
                fresh = (self.macros.keys() & self._pasted.made_of(words)) - seen.keys()
        return frozenset(seen.values())


class _Steps:
    """What the preprocessor did in each file."""

    def __init__(self, translation: Translation) -> None:
        self._translation = translation
        self._texts = {text.path: text for text in translation.homes}
        self._steps: dict[str, list[_Step]] = {}
        self.main, self.entries = translation.main.path, translation.inclusions.entries
        self.of_project = {text.path for text, home in translation.homes.items() if home is Home.PROJECT}

    def reading(self, path: str) -> Reading | None:
        return self._translation.readings[self._texts[path]] if path in self._texts else Reading([], [])

    def of(self, path: str) -> list[_Step]:
        if path not in self._steps:
            includes = self._translation.inclusions.targets.get(path, {})
            own = self._in_unit(self._texts[path]) if path in self._texts else _outside_unit(path)
            self._steps[path] = sorted((*own, *starmap(_Step, includes.items())), key=attrgetter("offset"))
        return self._steps[path]

    def _in_unit(self, text: SourceText) -> list[_Step]:
        conditions = frozenset(reached_conditions(self._translation, text))
        return _steps_in(text, tuple(self._translation.skipped[text]), conditions)


@lru_cache(maxsize=KEPT_TEXTS)
def _steps_in(text: SourceText, skipped: tuple[range, ...], conditions: frozenset[Directive]) -> list[_Step]:
    steps, start = [], 0
    for directive in (*text.directives, Directive("", len(text.code), len(text.code), len(text.code))):
        is_cut_off = any(each.start < directive.start < each.stop for each in skipped)
        if not is_cut_off and (code := text.code[start : directive.start]).strip():
            steps.append(_Step(start, _Text(_words(code), ends_opening(code, text.data[start : directive.start]))))
        start = directive.end
        if (not is_cut_off or directive in conditions) and (action := _action_of(text, directive)):
            steps.append(_Step(directive.start, action))
    return steps


def _action_of(text: SourceText, directive: Directive) -> _Text | _Macro | None:
    data = text.data[directive.body_start : directive.end]
    if directive.name == "include" and data.lstrip().startswith((b"<", b'"')):
        return None
    if directive.name in ("define", "undef"):
        return _macro(data, is_defined=directive.name == "define")
    if directive.name == "pragma":
        return _Text(_words(data), ends_opening(b"", text.data[directive.start : directive.end]))
    return _Text(_words(text.code[directive.body_start : directive.end]), False)


def _outside_unit(path: str) -> Iterator[_Step]:
    """A header of the model may test the user's macros. One that the unit never comes to has no place in it."""
    with suppress(UnreadableSource):  # it exists only in memory
        yield _Step(-1, _Text(_words(source_text(path, read_source(path)).code), not path.startswith(BUILTIN_FOLDERS)))


def _macro(line: bytes, *, is_defined: bool) -> _Macro:
    name, *words = line.translate(_WORDS_ALONE).split() or [b""]
    return _Macro(name, line.strip() if is_defined else None, _Text(frozenset(words), ends_opening(line, line)))


def _words(code: bytes) -> frozenset[bytes]:
    return frozenset(code.translate(_WORDS_ALONE).split())
