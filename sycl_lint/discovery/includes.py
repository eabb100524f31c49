"""Which files a file includes, under one search path."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from sycl_lint.config.units import CompileFlags
from sycl_lint.discovery.files import Files
from sycl_lint.discovery.lookup import HeaderLookup
from sycl_lint.discovery.outline import Include
from sycl_lint.discovery.provided import is_implementation_header, is_provided


class Guess(NamedTuple):
    """A folder that the search path lacks."""

    folder: str
    is_angled: bool


class IncludeGraph:
    """Follows Clang's order of search, and explores a file when it is first reached."""

    def __init__(self, files: Files, flags: CompileFlags, lookup: HeaderLookup | None) -> None:
        self._files = files
        self._lookup = lookup
        self._angled_folders = (*flags.include_dirs, *flags.system_dirs)
        self._quoted_folders = (*flags.quote_dirs, *self._angled_folders)
        self._edges: dict[str, frozenset[str]] = {}
        self._searches: dict[Include, str | None] = {}
        self.passed_over: dict[str, set[str]] = {}
        """The stray files that each file's includes would otherwise find."""
        self._forced = {
            path for name in flags.forced_includes if (path := self._first(Include(name, False), os.getcwd()))
        }
        self.forces_sycl = any(name.endswith("sycl.hpp") for name in flags.forced_includes)
        self._guesses: dict[str, set[Guess]] = {}
        self.probed: dict[str, set[str]] = {}
        """The files that each file's `__has_include`s find."""
        self.optional_sources: set[str] = set()
        """Source files that are included inside an `#if`."""
        self.mentioning_sycl: set[str] = set()
        self.including_sycl: set[str] = set()
        self.launching: set[str] = set()
        self.with_unresolved_include: set[str] = set()
        self._unresolved: dict[str, list[Include]] = {}

    def find(self, include: Include, includer: str) -> str | None:
        return self._first(include, os.path.dirname(includer))

    def _first(self, include: Include, folder: str) -> str | None:
        if beside := self._beside(include, folder):
            return beside
        if include not in self._searches:
            self._searches[include] = next(self._on_search_path(include), None)
        return self._searches[include]

    def closure(self, *paths: str) -> set[str]:
        """The files, the forced includes, and all that they include."""
        reached: set[str] = set()
        frontier = {*paths, *self._forced}
        while frontier:
            reached |= frontier
            for file in sorted(frontier.difference(self._edges)):
                self._explore(file)
            frontier = set[str]().union(*map(self._edges.__getitem__, frontier)) - reached
        return reached

    def may_hold_sycl(self, closure: set[str]) -> bool:
        if self.forces_sycl or not closure.isdisjoint(self.mentioning_sycl):
            return True
        return not closure.isdisjoint(self.launching) and not closure.isdisjoint(self.with_unresolved_include)

    def guesses_for(self, path: str, closure: set[str]) -> set[Guess]:
        """Those of each includer. Where a shared header cannot choose among several, the file that is compiled may."""
        guesses = {guess for file in closure & self._guesses.keys() for guess in self._guesses[file]}
        unresolved = (include for file in closure & self._unresolved.keys() for include in self._unresolved[file])
        return guesses.union(filter(None, (self._guess(include, os.path.dirname(path)) for include in unresolved)))

    def _explore(self, path: str) -> None:
        outline = self._files.outline(path)
        folder = os.path.dirname(path)
        included: set[str] = set()
        for include in outline.includes:
            is_optional = include in outline.probes
            found = self._resolve(include, path, folder, is_optional)
            if not found and (guess := self._guess(include, folder, is_optional)):
                self._guesses.setdefault(path, set()).add(guess)
                found = tuple(filter(None, [self._files.locate_in(guess.folder, include.name)]))
            included.update(found)
            if include in outline.optional_sources:
                self.optional_sources.update(found)
            if not found and not is_provided(include.name):
                self.with_unresolved_include.add(path)
                if not (is_optional and path in self.passed_over):
                    self._unresolved.setdefault(path, []).append(include)
        self._edges[path] = frozenset(included)
        if outline.probes:
            self.probed[path] = {
                found for probe in outline.probes for found in self._resolve(probe, path, folder, True)
            }
        for holds, group in (
            (outline.mentions_sycl, self.mentioning_sycl),
            (outline.includes_sycl, self.including_sycl),
            (outline.has_launch, self.launching),
            (outline.has_computed_include, self.with_unresolved_include),
        ):
            if holds:
                group.add(path)

    def _resolve(self, include: Include, includer: str, folder: str, is_optional: bool) -> tuple[str, ...]:
        first = self._first(include, folder)
        if not (include.is_next or (first and self._files.is_stray(first))):
            return (first,) if first else ()
        found = tuple(self._candidates(include, folder))
        if found and self._files.is_stray(found[0]):
            kept = tuple(path for path in found if not self._files.is_stray(path))
            guess = self._guess(include, folder, is_optional=True)
            if kept or guess or is_optional:
                self.passed_over.setdefault(includer, set()).update(set(found).difference(kept))
                found = kept
        # Which one `#include_next` means depends on how its file was reached, so all of them count.
        return found if include.is_next else found[:1]

    def _candidates(self, include: Include, includer_folder: str) -> Iterator[str]:
        if beside := self._beside(include, includer_folder):
            yield beside
        if not beside or self._files.is_stray(beside):
            yield from self._on_search_path(include)

    def _beside(self, include: Include, folder: str) -> str | None:
        looks_beside = not (include.is_angled or include.is_next) or os.path.isabs(include.name)
        return self._files.locate_in(folder, include.name) if looks_beside else None

    def _on_search_path(self, include: Include) -> Iterator[str]:
        for folder in self._angled_folders if include.is_angled else self._quoted_folders:
            path = self._files.locate_in(folder, include.name)
            if path and not is_implementation_header(folder, include.name, self._files.sources):
                yield path

    def _guess(self, include: Include, origin: str, is_optional: bool = False) -> Guess | None:
        # In quotes, a name such as `sycl/device.hpp` is more likely the project's own than the implementation's.
        if self._lookup is None or include.is_next or (include.is_angled and is_provided(include.name)):
            return None
        folder = self._lookup.folder_for(include.name, origin)
        if not (folder and (path := self._files.locate_in(folder, include.name))):
            return None
        return None if is_optional and self._files.is_stray(path) else Guess(folder, include.is_angled)
