"""Finding, by their text, the files whose analysis may take in what an edit has changed in another."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from sycl_lint.discovery.callees import Callees, Project
from sycl_lint.discovery.definitions import definitions_in
from sycl_lint.discovery.edits import Edit
from sycl_lint.discovery.pieces import Pieces, pieces_of
from sycl_lint.discovery.programs import Programs
from sycl_lint.discovery.surveyor import Surveyor
from sycl_lint.modules.limits import LIGHT_FILE_BYTES
from sycl_lint.source.endings import is_header, is_source
from sycl_lint.source.folder_index import FolderIndex
from sycl_lint.source.lexer import code_of

_MOST_STEPS = 3
"""Files between an edit and its importer."""
_MOST_RELAYS = 12
"""Functions that pass one name on. More are a library's common ground, and their users would cover a whole project."""
_DEVICE_OR_QUEUE = re.compile(rb"sycl|SYCL|queue")
_ASKS_OR_MAKES_QUEUE = re.compile(rb"\b(?:get_info|get_backend|has|ext_oneapi_architecture_is|queue|in_order)\b")
_LAUNCHES = re.compile(rb"\b(?:parallel_for\w*|single_task|nd_launch|submit)\b")
_STORED_TO = re.compile(
    rb"(?:[;{}).]|->|::|\belse) ?(\w+) ?(?:\[[^]]*\] ?)*(?:[-+*/|&]?=(?!=)|\.(?:reset|push_back|emplace|assign))"
)
_CONSTRUCTOR = re.compile(rb"[^(]*\b(\w+) ?:: ?\1 ?\(")


class Importers(NamedTuple):
    paths: set[str]
    names: set[bytes]
    """Those by which they may get at the edit."""


class _Lead(NamedTuple):
    """A function or variable that the edit bears on, and the file that has it."""

    name: bytes
    path: str
    is_passed_on: bool
    """Its users may hand what it does to their own. A function that launches and gives no result tells them little."""


class ImporterSearch:
    def __init__(self, project: Project, callees: Callees, surveyor: Surveyor) -> None:
        self._project, self._callees, self._surveyor = project, callees, surveyor
        self._pieces = cache(lambda path: pieces_of(callees.content(path)))
        self._may_be_imported, self._size = cache(self._is_light_or_sycl), cache(lambda p: len(callees.content(p)))
        self._called_by = cache(self._find_called)

    def of(
        self, edits: Mapping[str, Edit], analysed: Collection[str], is_felt: Callable[[str, bytes], bool]
    ) -> Importers:
        """Less the files that are analysed anyway. `is_felt` may clear a file's name, and is asked only if need be."""
        leads = {lead for path, edit in edits.items() for lead in self._edited(path, edit)}
        found = self._follow(leads, {*edits, *analysed})
        felt = {lead for lead in leads if is_felt(lead.path, lead.name)} if found.paths else leads
        return found if felt == leads else self._follow(felt, {*edits, *analysed})

    def of_functions(self, names: Mapping[str, Collection[bytes]]) -> Importers:
        """`names` has some functions of each file."""
        return self._follow({_Lead(name, path, True) for path in names for name in names[path]}, names)

    def _follow(self, leads: set[_Lead], edited: Collection[str]) -> Importers:
        paths: set[str] = set()
        seen = set(leads)
        for _ in range(_MOST_STEPS):
            further: set[_Lead] = set()
            for lead in leads:
                users = list(self._users(lead))
                paths.update(users)
                relays = self._relays(lead, users) if lead.is_passed_on else []
                further.update(each for path, names in relays for each in self._leads(path, names))
                paths.update(each for path, names in relays for each in self._given_values(path, names))
            leads = further - seen
            seen |= leads
        paths = {
            path for path in paths.difference(edited) if is_source(path) and self._surveyor.survey(path).may_hold_sycl
        }
        return Importers(paths, {lead.name for lead in seen})

    def _edited(self, path: str, edit: Edit) -> Iterator[_Lead]:
        if not (names := edit.names) or not (_DEVICE_OR_QUEUE.search(edit.old) or self._may_be_imported(path)):
            return
        for text, pieces in ((edit.old, edit.before), (edit.new, edit.after)):
            definitions = definitions_in(text)
            touched = _above(names, _less_idle_tables(definitions.uses, pieces, text))
            shared = (definitions.exported | pieces.linked_variables) & touched
            if _DEVICE_OR_QUEUE.search(text):
                code = (each for name in touched for each in pieces.functions.get(name, ()))
                if stored := {name for each in code for name in _stored_by(each, text)}:
                    shared |= stored & self._variables_in_sight(path, pieces)
            yield from (_Lead(name, path, _is_passed_on(name, pieces, text)) for name in shared if _is_name(name))

    def _relays(self, lead: _Lead, users: list[str]) -> list[tuple[str, set[bytes]]]:
        """The functions of each user that lead to it. None if there are too many."""
        relays, count = [], 0
        for path in users if len(users) <= _MOST_RELAYS else ():
            names = _above({lead.name}, self._callees.definitions_of(path).uses) - {lead.name}
            if len(names) <= _MOST_RELAYS:
                relays.append((path, names))
                count += len(names)
        return relays if count <= 2 * _MOST_RELAYS else []

    def _leads(self, path: str, names: set[bytes]) -> Iterator[_Lead]:
        pieces, text = self._pieces(path), self._callees.content(path)
        shared = (
            names
            if is_header(path)
            else names & (self._callees.definitions_of(path).exported | pieces.linked_variables)
        )
        return (_Lead(name, path, _is_passed_on(name, pieces, text)) for name in shared if _is_name(name))

    def _is_light_or_sycl(self, path: str) -> bool:
        if _DEVICE_OR_QUEUE.search(self._callees.content(path)):
            return True
        survey = self._surveyor.survey(path)
        return survey.includes_sycl or sum(map(self._size, survey.closure)) <= LIGHT_FILE_BYTES

    def _variables_in_sight(self, path: str, own: Pieces) -> set[bytes]:
        headers = self._surveyor.survey(path).closure - {path}
        return own.linked_variables.union(*(self._pieces(each).variables for each in headers))

    def _users(self, lead: _Lead) -> Iterator[str]:
        """Those that name it, and see a declaration that may be of the same thing."""
        in_sight = self._surveyor.survey(lead.path).closure
        mentioning = self._callees.files_with(lead.name)
        declaring = set(mentioning)
        if self._is_free_function(lead):  # A member or a local variable of that name is something else.
            declaring = {path for path in declaring if lead.name in self._callees.definitions_of(path).declared_free}
        for path in (each for each in mentioning if each != lead.path and declaring and self._may_be_imported(each)):
            closure = self._surveyor.survey(path).closure
            if is_header(lead.path):
                is_user = lead.path in closure
            else:
                is_user = not in_sight.isdisjoint(declaring & closure) or (
                    self._programs.are_one(path, lead.path) and self._declares(declaring & closure, lead)
                )
            if is_user:
                yield path

    def _is_free_function(self, lead: _Lead) -> bool:
        pieces, is_qualified = self._pieces(lead.path), re.compile(rb"[^(]*:: ?%b\b" % re.escape(lead.name)).match
        if lead.name not in pieces.functions or lead.name in pieces.variables or is_header(lead.path):
            return False
        is_exported = lead.name in self._callees.definitions_of(lead.path).exported
        return is_exported and not any(map(is_qualified, pieces.functions[lead.name]))

    def _declares(self, paths: Iterable[str], lead: _Lead) -> bool:
        """As a free function or a global: a member's class would be in a header that both files read."""
        extern = re.compile(rb"\bextern\b[^;(){}]*\b%b\b" % re.escape(lead.name))
        return any(
            lead.name in self._callees.definitions_of(path).declared or extern.search(self._callees.content(path))
            for path in paths
        )

    def _given_values(self, path: str, functions: Collection[bytes]) -> Iterator[str]:
        """The files that these functions lead to, which import them as callers."""
        called = {(path, name) for name in functions if not is_header(path)}
        for _ in range(_MOST_STEPS):
            called = {each for function in called for each in self._called_by(*function)}
            if len(called) > _MOST_RELAYS:
                return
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


def _less_idle_tables(uses: Mapping[bytes, set[bytes]], pieces: Pieces, text: bytes) -> dict[bytes, set[bytes]]:
    """A table of functions that its file only hands out takes no result of theirs to its users there."""

    def is_idle_table(name: bytes) -> bool:
        is_table = name in pieces.variables and not pieces.functions.keys().isdisjoint(uses[name])
        is_initialised_by_list = rb"\b%b\s*(?:\[[^]]*\]\s*)*=?\s*\{[^();]*\}\s*;" % re.escape(name)
        is_called = rb"\b%b\s*(?:\[[^]]*\]\s*|\.\w+\s*)+\(" % re.escape(name)
        return is_table and bool(re.search(is_initialised_by_list, code)) and not re.search(is_called, code)

    code = code_of(text)
    return {name: words for name, words in uses.items() if not is_idle_table(name)}


def _is_name(word: bytes) -> bool:
    return bool(word) and not word[:1].isdigit()


def _stored_by(function: bytes, file: bytes) -> list[bytes]:
    """What may come to hold a queue or an answer of the device."""
    if _CONSTRUCTOR.match(function):
        return re.findall(rb"[:,] ?(\w+) ?[({]", function) + _STORED_TO.findall(function)
    return _STORED_TO.findall(function) if _ASKS_OR_MAKES_QUEUE.search(file) and not _LAUNCHES.search(function) else []


def _is_passed_on(name: bytes, pieces: Pieces, file: bytes) -> bool:
    is_void = re.compile(rb"[^(]*\bvoid [\w:]+ ?\(").match
    return name not in pieces.functions or not (all(map(is_void, pieces.functions[name])) and _LAUNCHES.search(file))
