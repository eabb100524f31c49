"""The places down to which a unit's opening can be precompiled."""

import os
import re
from collections.abc import Hashable, Iterator
from functools import cache
from typing import NamedTuple

from sycl_lint.config.units import CompileFlags, Unit
from sycl_lint.discovery.files import Files
from sycl_lint.discovery.includes import IncludeGraph
from sycl_lint.discovery.outline import names_headers_by_macro, outline
from sycl_lint.discovery.provided import is_provided
from sycl_lint.frontend.preambles import Descent
from sycl_lint.source.openings import (
    as_guarded,
    holds_only_directives,
    only_sets_warnings,
    opening_pieces,
    words_outside_directives,
)
from sycl_lint.source.reading import UnreadableSource
from sycl_lint.source.text import SourceText

_LOOKS_BESIDE = re.compile(rb"include\w*[\s(]*+[^<]")
_CONDITION = re.compile(rb"\b(?:el)?if\b")
_PLAIN_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*(["<])[^\n]*')


class Prefix(NamedTuple):
    """An opening, from its first directive to a place where it can be cut."""

    start: int
    data: bytes
    folder: str | None
    line: int | None
    headers: frozenset[str]
    has_own_declarations: bool
    descent: Descent | None = None

    @property
    def identity(self) -> Hashable:
        return self.data, self.folder, self.line, self.descent and self.descent.header


class Openings:
    """Under one search path."""

    def __init__(self, files: Files, flags: CompileFlags) -> None:
        self._files, self._sources, self._flags = files, files.sources, flags
        self._graph = IncludeGraph(files, flags, None)
        self._text = cache(self._read)
        self._fitness: dict[str, bool] = {}
        self._declaring: set[str] = set()
        """The project's headers that hold more than directives."""

    def prefixes(self, unit: Unit) -> Iterator[Prefix]:
        """Each that brings in further headers, shortest first, for as long as those can be precompiled."""
        if not (text := self._text(unit.path)):
            return
        pieces, foreseen, headers = list(opening_pieces(text)), set(unit.headers), frozenset[str]()
        start = end = pieces[0].start if pieces else 0
        uses_macro = False

        def prefix(headers: frozenset[str], descent: Descent | None = None) -> Prefix:
            data = text.data[start:end]
            folder = os.path.dirname(unit.path) if _LOOKS_BESIDE.search(data) else None
            line = text.span(start).line if _CONDITION.search(text.code, start, end) else None
            has_own_declarations = uses_macro or not self._declaring.isdisjoint(headers)
            return Prefix(start, data, folder, line, headers, has_own_declarations, descent)

        for piece in pieces:
            for word in words_outside_directives(text, piece):
                uses_macro = True
                if not only_sets_warnings(word, filter(None, (text, *map(self._text, headers)))):
                    return
            for descent, reached in reversed([*self._descents(text, piece, headers)]):
                if reached <= foreseen and all(map(self._is_fit, reached - headers)):
                    yield prefix(headers | reached, descent)
            end, found = piece.stop, self._reached(text.data[piece.start : piece.stop], unit.path)
            if found is None or not (found <= foreseen and all(map(self._is_fit, found - headers))):
                return
            if not found <= headers:
                headers |= found
                yield prefix(headers)

    def _descents(self, main: SourceText, piece: range, above: frozenset[str]) -> Iterator[tuple[Descent, set[str]]]:
        """The project's headers that Clang comes to with nothing but include guards on the way, outermost first.

        To read one ahead of those guards changes nothing, if no text up to its end knows of them or of their files.
        """
        text, way, guards = main, list[tuple[str, int]](), list[bytes]()
        while include := _PLAIN_INCLUDE.fullmatch(text.data, piece.start, piece.stop):
            way.append((text.path, include.start(1)))
            reached = self._reached(include[0], text.path)
            named = outline(include[0], in_source=True).includes
            path = self._graph.find(named[0], text.path) if named else None
            if not (path and reached and reached.isdisjoint(dict(way))) or path in above or not self._can_name(path):
                return
            if not ((header := self._text(path)) and (guarded := as_guarded(header))):
                return
            known = [main.data[: way[0][1]], *(each.data for each in map(self._text, above | reached) if each)]
            if any(guard in data for guard in guards for data in known) or _undefines(guarded.guard, known):
                return
            if any(self._searches_on(each) for each in reached):
                return
            yield Descent(path, tuple(way)), reached
            if not guarded.first:
                return
            text, piece = header, range(guarded.first.start, guarded.first.end)
            guards += filter(None, [guarded.guard])

    def _searches_on(self, path: str) -> bool:
        """`#include_next` goes on from the folder where its file was found, and a whole path is found in none."""
        known = self._files.outline(path)
        return any(each.is_next for each in (*known.includes, *known.probes)) and not self._flags.is_library(path)

    def _can_name(self, path: str) -> bool:
        """By its whole path, under which a library's header would lose that standing."""
        return not (self._flags.is_library(path) or '"' in path or "\n" in path)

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

    def _read(self, path: str) -> SourceText | None:
        try:
            return SourceText(path, self._sources.read(path))
        except UnreadableSource:
            return None


def _names_headers_by_macro(text: SourceText) -> bool:
    """Outside comments. Few files pass the first test, which spares the rest the lexer."""
    return names_headers_by_macro(text.data) and names_headers_by_macro(text.code)


def _undefines(guard: bytes, texts: list[bytes]) -> bool:
    return bool(guard) and any(guard in data and re.search(rb"undef\s+%b\b" % guard, data) for data in texts)
