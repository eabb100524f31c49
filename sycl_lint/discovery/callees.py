"""Finding, by their text, the files through which a call may get to SYCL code."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Protocol

from sycl_lint.discovery.definitions import Definitions, definitions_in, may_export
from sycl_lint.discovery.outline import outline
from sycl_lint.discovery.surveyor import Surveyor
from sycl_lint.discovery.word_index import WordIndex
from sycl_lint.source.files import Sources

_Function = tuple[str, bytes]
"""A file, and a name that it defines."""


class Project(Protocol):
    @property
    def cpp_files(self) -> Sequence[str]:
        """Listed only when a call leaves its file."""


class Callees:
    def __init__(self, project: Project, surveyor: Surveyor, sources: Sources) -> None:
        self._project = project
        self._surveyor = surveyor
        self._sources = sources
        self._definitions: dict[str, Definitions] = {}
        self._definers: dict[bytes, list[str]] = {}
        self._leads_to_sycl: dict[_Function, bool] = {}

    def calls_lost(self, old: bytes, path: str | None) -> set[bytes]:
        """The names that a file's old text may have called and its present one does not. None: it is deleted."""
        before = definitions_in(old)
        if path is None:
            return before.words
        lost = before.words - self.definitions_of(path).words
        if not lost or outline(old, in_source=True).includes != outline(self.content(path), in_source=True).includes:
            return lost
        return self._calls_leaving(path, lost) | (lost & before.declared)

    def may_call_sycl(self, path: str) -> bool:
        """Whether the code of a file with no SYCL may get to some in another file."""
        return bool(self.definers_of(self._calls_leaving(path, self.definitions_of(path).words)))

    def called_by(self, path: str, words: Iterable[bytes]) -> dict[bytes, list[str]]:
        """As `definers_of`, for what these words of a file may call in others."""
        return self.definers_of(self._calls_leaving(path, words))

    def files_with(self, word: bytes) -> list[str]:
        return self._index.files_with(word)

    def definers_of(self, names: Collection[bytes]) -> dict[bytes, list[str]]:
        """For each name that has any, the files whose function of that name may lead to SYCL code."""
        found = {name: [path for path in paths if self._leads_on((path, name))] for name, paths in self._find(names)}
        return {name: paths for name, paths in found.items() if paths}

    def _leads_on(self, start: _Function) -> bool:
        if start not in self._leads_to_sycl:
            seen: set[_Function] = set()
            frontier = {start}
            while frontier:
                if any(self._leads_to_sycl.get(f) or self._surveyor.survey(f[0]).may_hold_sycl for f in frontier):
                    self._leads_to_sycl[start] = True
                    return True
                seen |= frontier
                names = set[bytes]().union(*(self._calls_leaving(path, [name]) for path, name in frontier))
                called = {(path, name) for name, paths in self._find(names) for path in paths}
                frontier = {each for each in called - seen if self._leads_to_sycl.get(each, True)}
            self._leads_to_sycl |= dict.fromkeys(seen, False)
        return self._leads_to_sycl[start]

    def _calls_leaving(self, path: str, words: Iterable[bytes]) -> set[bytes]:
        """The declared functions that these words lead to, through the file and its headers."""
        visible = [self.definitions_of(file) for file in self._surveyor.survey(path).closure]
        reached: set[bytes] = set()
        frontier = set(words)
        while frontier:
            reached |= frontier
            frontier = {word for each in visible for name in frontier & each.uses.keys() for word in each.uses[name]}
            frontier -= reached
        return set[bytes]().union(*(reached & each.declared for each in visible))

    def _find(self, names: Collection[bytes]) -> Iterator[tuple[bytes, list[str]]]:
        mentions = defaultdict(list)
        for name in (each for each in names if each not in self._definers):
            self._definers[name] = []
            for path in self.files_with(name):
                mentions[path].append(name)
        for path, mentioned in sorted(mentions.items()):
            if any(may_export(self.content(path), name) for name in mentioned):
                for name in self.definitions_of(path).exported.intersection(mentioned):
                    self._definers[name].append(path)
        return ((name, self._definers[name]) for name in names)

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self._project.cpp_files, self.content)

    def definitions_of(self, path: str) -> Definitions:
        if path not in self._definitions:
            self._definitions[path] = definitions_in(self.content(path))
        return self._definitions[path]

    def content(self, path: str) -> bytes:
        return self._sources[path].data
