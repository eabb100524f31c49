"""Chooses how much of each unit's opening to precompile, and where to cut it so that units share the parts."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from sycl_lint.config.units import CompileFlags, Unit
from sycl_lint.discovery.files import Files
from sycl_lint.discovery.includes import IncludeGraph
from sycl_lint.discovery.outline import names_headers_by_macro, outline
from sycl_lint.discovery.provided import is_provided
from sycl_lint.frontend.preambles import PreamblePart
from sycl_lint.source.files import Sources
from sycl_lint.source.openings import (
    holds_only_directives,
    only_sets_warnings,
    opening_pieces,
    words_outside_directives,
)
from sycl_lint.source.reading import UnreadableSource
from sycl_lint.source.text import SourceText
from sycl_lint.targets.implementations import DEFAULT

SMALLEST_PART_BYTES = 512 << 10
"""About half a second's parsing. Less is not worth loading."""
_MOST_UNITS_OF_AN_EDIT = 4
"""In so small a run the same files will come again, so each has all precompiled that it can."""
_LOOKS_BESIDE = re.compile(rb"include\w*[\s(]*+[^<]")
_CONDITION = re.compile(rb"\b(?:el)?if\b")


class _Prefix(NamedTuple):
    """An opening, from its first directive to a place where it can be cut."""

    start: int
    data: bytes
    folder: str | None
    line: int | None
    headers: frozenset[str]
    has_own_declarations: bool

    @property
    def identity(self) -> tuple[bytes, str | None, int | None]:
        return self.data, self.folder, self.line


def plan_preambles(
    units: Mapping[int, Unit], sources: Sources, sizes: Mapping[str, int]
) -> dict[int, tuple[PreamblePart, ...]]:
    by_flags: dict[CompileFlags, dict[int, Unit]] = defaultdict(dict)
    for key, unit in units.items():
        if _may_have_preamble(unit, sizes):
            by_flags[unit.flags][key] = unit
    planned: dict[int, tuple[PreamblePart, ...]] = {}
    files = Files(sources)
    for flags, alike in by_flags.items():
        openings = _Openings(files, flags)
        prefixes = {key: list(openings.prefixes(unit)) for key, unit in alike.items()}
        choose = _whole if len(units) <= _MOST_UNITS_OF_AN_EDIT else _shared
        # The libraries' part outlasts an edit to the project's headers.
        lower = choose({key: [p for p in each if not p.has_own_declarations] for key, each in prefixes.items()})
        for key, cuts in choose(prefixes).items():
            planned[key] = tuple(_parts([*lower[key], *(cut for cut in cuts if cut.has_own_declarations)], sizes))
    return planned


def _may_have_preamble(unit: Unit, sizes: Mapping[str, int]) -> bool:
    flags = unit.flags
    if not flags.system_dirs or flags.forced_includes or unit.implementation.name != DEFAULT:
        return False
    if any("__has_include" in macro for macro in (*flags.macros, *flags.host_macros)):
        return False
    return sum(sizes[path] for path in unit.headers if flags.is_library(path)) >= SMALLEST_PART_BYTES


def _names_headers_by_macro(text: SourceText) -> bool:
    """Outside comments. Few files pass the first test, which spares the rest the lexer."""
    return names_headers_by_macro(text.data) and names_headers_by_macro(text.code)


def _whole(prefixes: Mapping[int, list[_Prefix]]) -> dict[int, list[_Prefix]]:
    return {key: each[-1:] for key, each in prefixes.items()}


def _shared(prefixes: Mapping[int, list[_Prefix]]) -> dict[int, list[_Prefix]]:
    """The prefixes that several units have, and after which they part."""
    users: dict[object, int] = defaultdict(int)
    for each in prefixes.values():
        for prefix in each:
            users[prefix.identity] += 1
    partings = set()
    for each in prefixes.values():
        counts = [*(users[prefix.identity] for prefix in each), 0]
        partings |= {prefix.identity for at, prefix in enumerate(each) if counts[at] > max(counts[at + 1], 1)}
    return {key: [prefix for prefix in each if prefix.identity in partings] for key, each in prefixes.items()}


def _parts(cuts: Iterable[_Prefix], sizes: Mapping[str, int]) -> Iterator[PreamblePart]:
    below: _Prefix | None = None
    for cut in cuts:
        added = cut.headers - below.headers if below else cut.headers
        if sum(map(sizes.__getitem__, added)) >= SMALLEST_PART_BYTES:
            above = below.data if below else b""
            start, end = cut.start + len(above), cut.start + len(cut.data)
            line = cut.line and cut.line + above.count(b"\n")
            yield PreamblePart(start, end, cut.folder, line, tuple(sorted(cut.headers)), cut.has_own_declarations)
            below = cut


class _Openings:
    """Under one search path."""

    def __init__(self, files: Files, flags: CompileFlags) -> None:
        self._files, self._sources, self._flags = files, files.sources, flags
        self._graph = IncludeGraph(files, flags, None)
        self._fitness: dict[str, bool] = {}
        self._declaring: set[str] = set()
        """The project's headers that hold more than directives."""

    def prefixes(self, unit: Unit) -> Iterator[_Prefix]:
        """Each that brings in further headers, shortest first, for as long as those can be precompiled."""
        if not (text := self._text(unit.path)):
            return
        pieces, foreseen, headers = list(opening_pieces(text)), set(unit.headers), frozenset[str]()
        uses_macro = False
        for piece in pieces:
            for word in words_outside_directives(text, piece):
                uses_macro = True
                if not only_sets_warnings(word, filter(None, (text, *map(self._text, headers)))):
                    return
            reached = self._reached(text.data[piece.start : piece.stop], unit.path)
            if reached is None or not (reached <= foreseen and all(map(self._is_fit, reached - headers))):
                return
            if not reached <= headers:
                headers |= reached
                start = pieces[0].start
                data = text.data[start : piece.stop]
                folder = os.path.dirname(unit.path) if _LOOKS_BESIDE.search(data) else None
                line = text.span(start).line if _CONDITION.search(text.code, start, piece.stop) else None
                yield _Prefix(start, data, folder, line, headers, uses_macro or not self._declaring.isdisjoint(headers))

    def _reached(self, piece: bytes, path: str) -> set[str] | None:
        """All that it may include or test for. None if that is not known, or if it is sure to miss a header."""
        if _names_headers_by_macro(SourceText(path, piece)):
            return None
        named = outline(piece, in_source=True)
        if any(each.is_next for each in (*named.includes, *named.probes)):
            return None
        found = {each: self._graph.find(each, path) for each in (*named.includes, *named.probes)}
        if b"\n" not in piece and any(not (found[each] or is_provided(each.name)) for each in named.includes):
            return None
        closure = self._graph.closure(*filter(None, map(found.get, named.includes)))
        probed = (self._graph.probed[file] for file in closure & self._graph.probed.keys())
        return closure.union(filter(None, found.values()), *probed)

    def _is_fit(self, path: str) -> bool:
        """A part is keyed only by files that can be foreseen. It is not built anew for each key that is pressed."""
        if path not in self._fitness:
            self._fitness[path] = self._is_plain_library_header(path) or self._is_fit_as_read(path)
        return self._fitness[path]

    def _is_plain_library_header(self, path: str) -> bool:
        """Most are, and need not be read again."""
        known = self._files.outline(path)
        may_use_macro = known.has_computed_include or known.has_feature_test
        return self._flags.is_library(path) and not (may_use_macro or path in self._files.unreadable)

    def _is_fit_as_read(self, path: str) -> bool:
        if not (text := self._text(path)) or _names_headers_by_macro(text):
            return False
        if self._flags.is_library(path) or holds_only_directives(text):
            return True
        self._declaring.add(path)
        return not self._sources.is_unsaved(path)

    def _text(self, path: str) -> SourceText | None:
        try:
            return SourceText(path, self._sources.read(path))
        except UnreadableSource:
            return None
