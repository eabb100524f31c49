"""Finding, by their text, the files whose analysis may take in what an edit has changed in another."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from sycl_lint.discovery.callees import Callees, Project
from sycl_lint.discovery.definitions import Pieces, definitions_in, pieces_of
from sycl_lint.discovery.programs import Programs
from sycl_lint.discovery.surveyor import Surveyor
from sycl_lint.source.endings import is_header
from sycl_lint.source.folder_index import FolderIndex

_MOST_STEPS = 4
"""Files between an edit and its importer. With no bound, the names of callers soon cover a whole project."""
_DEVICE_OR_QUEUE = re.compile(rb"sycl|SYCL|queue")
_STORED_TO = re.compile(rb"(\w+)\s*(?:\[[^]]*\]\s*)*(?:[-+*/|&]?=(?!=)|[({]|\.(?:reset|push_back|emplace|assign))")


class Importers(NamedTuple):
    paths: set[str]
    names: set[bytes]
    """Those by which they may get at the edit."""


class _Lead(NamedTuple):
    """A function or variable that the edit bears on, and the file that has it."""

    name: bytes
    path: str
    is_value: bool


class ImporterSearch:
    def __init__(self, project: Project, callees: Callees, surveyor: Surveyor) -> None:
        self._project, self._callees, self._surveyor = project, callees, surveyor
        self._pieces = cache(lambda path: pieces_of(callees.content(path)))
        self._called_by = cache(self._find_called)

    def of(self, edits: Mapping[str, bytes]) -> Importers:
        """`edits` has the old text of each file, which is empty if all of it counts as new."""
        return self._follow({lead for path, old in edits.items() for lead in self._edited(path, old)}, edits)

    def of_functions(self, names: Mapping[str, Collection[bytes]]) -> Importers:
        """`names` has some functions of each file."""
        return self._follow({_Lead(name, path, False) for path in names for name in names[path]}, names)

    def _follow(self, leads: set[_Lead], edited: Collection[str]) -> Importers:
        paths: set[str] = set()
        seen = set(leads)
        for _ in range(_MOST_STEPS):
            further: set[_Lead] = set()
            for lead in leads:
                for path in self._users(lead):
                    users = _above({lead.name}, self._callees.definitions_of(path).uses) - {lead.name}
                    further.update(self._leads(path, users, self._pieces(path)))
                    if not is_header(path):
                        paths.add(path)
                        paths.update(self._given_values(path, users) if lead.is_value else ())
            leads = further - seen
            seen |= leads
        paths = {path for path in paths.difference(edited) if self._surveyor.survey(path).may_hold_sycl}
        return Importers(paths, {lead.name for lead in seen})

    def _edited(self, path: str, old: bytes) -> Iterator[_Lead]:
        new = self._callees.content(path)
        before, after = pieces_of(old), self._pieces(path)
        names = {*before.functions, *after.functions}
        if before.rest == after.rest:
            names = {name for name in names if before.functions.get(name) != after.functions.get(name)}
        else:
            names |= before.variables | after.variables
        for text, pieces in ((old, before), (new, after)):
            definitions = definitions_in(text)
            touched = _above(names, definitions.uses)
            shared = (definitions.exported | pieces.variables) & touched
            if _DEVICE_OR_QUEUE.search(text):
                code = b" ".join(each for name in touched for each in pieces.functions.get(name, ()))
                shared |= self._variables_in_sight(path, pieces).intersection(_STORED_TO.findall(code))
            yield from (_Lead(name, path, _is_value(name, pieces)) for name in shared)

    def _leads(self, path: str, names: set[bytes], pieces: Pieces) -> Iterator[_Lead]:
        shared = names if is_header(path) else names & (self._callees.definitions_of(path).exported | pieces.variables)
        return (_Lead(name, path, _is_value(name, pieces)) for name in shared if name)

    def _variables_in_sight(self, path: str, own: Pieces) -> set[bytes]:
        return own.variables.union(*(self._pieces(each).variables for each in self._surveyor.survey(path).closure))

    def _users(self, lead: _Lead) -> Iterator[str]:
        """Those that name it, and see a declaration that may be of the same thing."""
        in_sight = self._surveyor.survey(lead.path).closure
        mentioning = self._callees.files_with(lead.name)
        declaring = {path for path in mentioning if path in in_sight}
        for path in (each for each in mentioning if each != lead.path):
            closure = self._surveyor.survey(path).closure
            if is_header(lead.path):
                is_user = lead.path in closure
            else:
                is_user = not declaring.isdisjoint(closure) or (
                    self._programs.are_one(path, lead.path) and self._declares(closure.intersection(mentioning), lead)
                )
            if is_user:
                yield path

    def _declares(self, paths: Iterable[str], lead: _Lead) -> bool:
        """As a free function or a global: a member's class would be in a header that both files read."""
        extern = re.compile(rb"\bextern\b[^;(){}]*\b%b\b" % re.escape(lead.name))
        return any(
            lead.name in self._callees.definitions_of(path).declared or extern.search(self._callees.content(path))
            for path in paths
        )

    def _given_values(self, path: str, functions: Collection[bytes]) -> Iterator[str]:
        """The files that these functions lead to, which import them as callers."""
        called = {(path, name) for name in functions}
        for _ in range(_MOST_STEPS):
            called = {each for function in called for each in self._called_by(*function)}
            yield from (definer for definer, _ in called)

    def _find_called(self, path: str, function: bytes) -> list[tuple[str, bytes]]:
        words, folder = self._callees.definitions_of(path).uses[function], os.path.dirname(path)
        return [
            (definer, name)
            for name, definers in self._callees.called_by(path, words).items()
            for definer in FolderIndex((os.path.dirname(each), each) for each in definers).nearest(folder)
        ]

    @cached_property
    def _programs(self) -> Programs:
        by_folder = defaultdict(list)
        for path in self._project.cpp_files:
            by_folder[os.path.dirname(path)].append(path)
        return Programs(by_folder, self._callees.content)


def _above(names: set[bytes], uses: Mapping[bytes, set[bytes]]) -> set[bytes]:
    """With the definitions of one file that lead to them."""
    found, fresh = set(names), names
    while fresh := {name for name, words in uses.items() if name not in found and not words.isdisjoint(fresh)}:
        found |= fresh
    return found


def _is_value(name: bytes, pieces: Pieces) -> bool:
    """A variable, or a function with a result."""
    is_void = re.compile(rb"[^(]*\bvoid [\w:]+ ?\(").match
    return name not in pieces.functions or not all(map(is_void, pieces.functions[name]))
