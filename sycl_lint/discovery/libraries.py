"""The library headers that a unit is sure to include before its own first declaration."""

import os
from collections.abc import Iterable, Iterator

from sycl_lint.config.units import CompileFlags
from sycl_lint.discovery.files import Files
from sycl_lint.discovery.includes import IncludeGraph
from sycl_lint.discovery.outline import Include
from sycl_lint.source.openings import read_opening
from sycl_lint.source.reading import UnreadableSource


class Libraries:
    """Under one search path. A library is what `-isystem` finds."""

    def __init__(self, files: Files, flags: CompileFlags) -> None:
        self._files = files
        self._folders = flags.system_dirs
        self._graph = IncludeGraph(files, flags, None)
        self._openings: dict[str, tuple[list[tuple[str, bool]], bool]] = {}
        self.names: dict[str, str] = {}
        """For each library header that was met, the name that finds it from anywhere."""
        self.guarded: set[str] = set()
        """Those that were met, and that add nothing when they are included again."""

    def opening(self, path: str) -> list[str]:
        """Those that the project's own files include."""
        found: dict[str, None] = {}
        entered = set()

        def declares_nothing(file: str) -> bool:
            entered.add(file)
            includes, is_whole = self._opening_of(file)
            for header, is_library in includes:
                if is_library:
                    found[header] = None
                elif header not in entered and not declares_nothing(header):
                    return False
            return is_whole

        declares_nothing(path)
        return list(found)

    def certain(self, headers: Iterable[str], stop_at: frozenset[str] = frozenset()) -> Iterator[str]:
        """These, and the headers that their openings are sure to lead to, in order of entry."""
        entered = set()
        pending = list(headers)[::-1]
        while pending:
            if (header := pending.pop()) not in entered:
                entered.add(header)
                yield header
                if header not in stop_at:
                    pending += (each for each, is_library in self._opening_of(header)[0][::-1] if is_library)

    def possible(self, headers: Iterable[str]) -> set[str]:
        """These, and all that they may include or test for."""
        closure = self._graph.closure(*headers)
        return closure.union(*(self._graph.probed[file] for file in closure & self._graph.probed.keys()))

    def is_foreseeable(self, headers: Iterable[str]) -> bool:
        """No macro names a file in them, so `possible` has all that Clang will look for."""
        return not any(self._files.outline(header).has_computed_include for header in headers)

    def _opening_of(self, path: str) -> tuple[list[tuple[str, bool]], bool]:
        """The files that it includes, each with whether it is a library's; and whether that is all of it."""
        if path not in self._openings:
            try:
                data = self._files.sources.read(path)
            except UnreadableSource:
                data = b";"
            opening, includes = read_opening(data), []
            self.guarded.update([path] if opening.is_guarded else ())
            for name, is_angled in opening.includes:
                if header := self._graph.find(Include(name, is_angled), path):
                    includes.append((header, self._is_library(header, name)))
            self._openings[path] = includes, opening.is_whole_file
        return self._openings[path]

    def _is_library(self, header: str, name: str) -> bool:
        if self.names.get(header) == name:
            return True
        is_library = self._graph.find(Include(name, True), header) == header and any(
            os.path.join(folder, name) == header for folder in self._folders
        )
        if is_library:
            self.names[header] = name
        return is_library
