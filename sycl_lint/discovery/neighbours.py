"""Finds, by their text, the other files that may answer a unit's question. Their modules then settle it."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property

from sycl_lint.config.units import Unit
from sycl_lint.discovery.definitions import may_export, words_in
from sycl_lint.discovery.programs import Programs
from sycl_lint.discovery.surveyor import Surveyor
from sycl_lint.modules.limits import LIGHT_FILE_BYTES, MOST_CALLING_FILES, MOST_SETTING_FILES
from sycl_lint.modules.questions import Question
from sycl_lint.source.endings import is_source
from sycl_lint.source.files import Sources
from sycl_lint.source.folder_index import FolderIndex
from sycl_lint.source.reading import UnreadableSource

_ASKS_OR_MAKES_QUEUE = frozenset(
    {b"get_info", b"get_backend", b"has", b"ext_oneapi_architecture_is", b"queue", b"device"}
)
_LAUNCH_WORDS = frozenset({b"parallel_for", b"single_task", b"parallel_for_work_group", b"nd_launch", b"submit"})
_IS_SET = rb"\s*(?:\[[^]]*\]\s*)*(?:=(?!=)|\.(?:reset|push_back|emplace|assign))"


class Neighbours:
    def __init__(
        self, files: Callable[[], Sequence[str]], planned: Sequence[Unit], surveyor: Surveyor, sources: Sources
    ) -> None:
        """`files` are all that the program may be made of."""
        self._list_files, self._surveyor, self._sources = files, surveyor, sources
        self._planned: dict[str, list[Unit]] = defaultdict(list)
        for unit in planned:
            self._planned[unit.path].append(unit)
        self._included = {header for unit in planned for header in unit.headers}
        self._text, self._words = cache(self._read), cache(self._read_words)
        self._defines, self._units_of = cache(self._may_define), cache(self._units)
        self._sycl_definers, self._sycl_callers = cache(self._index_definers), cache(self._index_callers)

    def is_planned(self, unit: Unit) -> bool:
        return self._planned.get(unit.path) == [unit]

    def providers(self, unit: Unit, question: Question) -> tuple[Unit, ...] | None:
        """None if there are too many."""
        if question.kind in ("definition", "helper"):
            paths = self._definers(unit, question)  # One that is included stands under an `#if` that does not hold.
        else:
            paths = self._callers(unit, question) if question.kind == "callers" else self._setters(unit, question)
            parts = {*unit.headers, *self._included.intersection(paths).difference(self._planned)}
            paths = [path for path in dict.fromkeys(paths) if path != unit.path and path not in parts]
        if question.kind == "setters" and len(paths) > MOST_SETTING_FILES:
            return ()  # So many set it that no one value holds.
        if question.kind == "callers" and (
            len(paths) > MOST_CALLING_FILES or not all(map(self._is_worth_a_parse, paths))
        ):
            return None
        wanted = {target.name for target in unit.targets}
        builds = (
            [each for each in self._units_of(path) if any(target.name in wanted for target in each.targets)]
            for path in filter(self._is_worth_a_parse, paths)
        )
        # In the asker's standard, whose model is precompiled already.
        return tuple(
            each._replace(flags=each.flags._replace(std=unit.flags.std)) for units in builds for each in units[:1]
        )

    # Definitions

    def _definers(self, unit: Unit, question: Question) -> list[str]:
        name, owner, folder = os.fsencode(question.name), os.fsencode(question.owner), os.path.dirname(unit.path)
        found = [
            *self._sycl_definers(
                name, owner, question.is_device_code, unit.path if question.is_device_code else ""
            ).nearest(folder),
            *(path for path in self._plain_files_near(unit, question) if self._defines(path, name, owner)),
        ]
        found = [path for path in found if path != unit.path and self._may_link(unit, path, question)]
        nearest = FolderIndex((os.path.dirname(path), path) for path in found).nearest(folder)
        return [path for path in nearest if not question.is_task or self._words(path).isdisjoint(_LAUNCH_WORDS)]

    def _index_definers(self, name: bytes, owner: bytes, is_device_code: bool, but: str) -> FolderIndex[str]:
        """A macro may well write a device function, so any mention counts if no file plainly defines it."""
        mentioning = [path for path in self._sycl_files_with.get(name, ()) if path != but]
        found = [path for path in mentioning if self._defines(path, name, owner)]
        return FolderIndex((os.path.dirname(path), path) for path in found or (mentioning if is_device_code else ()))

    def _may_define(self, path: str, name: bytes, owner: bytes) -> bool:
        words = self._words(path)
        if name not in words or (owner and owner not in words):
            return False
        initialises = rb"(?m)^[ \t]*+(?!static\b|return\b|else\b)\w[^\n(#=]*[\s*&:]%b\s*[={]" % re.escape(name)
        return may_export(self._text(path), name) or bool(re.search(initialises, self._text(path)))

    # Callers

    def _callers(self, unit: Unit, question: Question) -> list[str]:
        name, owner = os.fsencode(question.name), os.fsencode(question.owner)
        definer = question.definer or unit.path
        found = [
            *self._sycl_callers(name, owner).get(definer, ()),
            *(path for path in self._plain_files_near(unit, question) if self._may_call(path, name, owner)),
        ]
        return [path for path in found if path not in (unit.path, definer) and self._may_link(unit, path, question)]

    def _index_callers(self, name: bytes, owner: bytes) -> dict[str, list[str]]:
        """By the file whose definition is the nearest."""
        definers, found = self._sycl_definers(name, owner, False, ""), defaultdict(list)
        for path in self._sycl_files_with.get(name, ()):
            if self._may_call(path, name, owner):
                for definer in definers.nearest(os.path.dirname(path)):
                    found[definer].append(path)
        return found

    def _may_call(self, path: str, name: bytes, owner: bytes) -> bool:
        """One that defines a method of that name may call another class's."""
        return name in self._words(path) and (bool(owner) or not self._defines(path, name, owner))

    # Members and globals

    def _setters(self, unit: Unit, question: Question) -> list[str]:
        name, owner = re.escape(os.fsencode(question.name)), re.escape(os.fsencode(question.owner))
        from_outside = re.compile((rb"(?:\.|->)\s*%b" if owner else rb"\b%b") % name + _IS_SET)
        from_inside = re.compile(rb"\b%b\b(?:%b|\s*[({])" % (name, _IS_SET))
        method = re.compile(rb"\b%b\s*::" % owner)

        def sets(text: bytes) -> bool:
            return bool(from_outside.search(text) or (owner and method.search(text) and from_inside.search(text)))

        mentioning = self._asking_files_with(os.fsencode(question.name), unit, question)
        listing = self._asking_files_with(b"get_devices", unit, question) if owner else ()
        making = [path for path in listing if os.fsencode(question.owner) in self._words(path)]
        return [*(path for path in mentioning if path != unit.path and sets(self._text(path))), *making]

    def _asking_files_with(self, name: bytes, unit: Unit, question: Question) -> Iterable[str]:
        """A member can only be set by a file that sees its class."""
        if question.header == unit.path:
            if question.owner:
                return ()
            return (path for path in self._sycl_files_with.get(name, ()) if self._programs.are_one(unit.path, path))
        seeing = self._asking_includers.get(question.header, ())
        return (path for path in seeing if name in self._words(path) and self._programs.are_one(unit.path, path))

    @cached_property
    def _asking_includers(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._sycl_files:
            if not self._words(path).isdisjoint(_ASKS_OR_MAKES_QUEUE):
                for header in self._headers_of(path):
                    found[header].append(path)
        return found

    # The files

    def _may_link(self, unit: Unit, path: str, question: Question) -> bool:
        if self._programs.are_one(unit.path, path):
            return True
        shared = set(unit.headers).intersection(self._headers_of(path))
        is_declared_in_both = any(os.fsencode(question.name) in self._words(header) for header in shared)
        return is_declared_in_both and not (self._programs.has_main(unit.path) and self._programs.has_main(path))

    def _plain_files_near(self, unit: Unit, question: Question) -> list[str]:
        """Beside the unit, or beside the header that declares what it asks for."""
        folders = dict.fromkeys(map(os.path.dirname, (unit.path, question.header)))
        return [path for folder in folders for path in self._by_folder.get(folder, ()) if path not in self._sycl_files]

    def _is_worth_a_parse(self, path: str) -> bool:
        if path in self._sycl_files:
            return True
        survey = self._surveyor.survey(path)
        return survey.includes_sycl or sum(map(self._sources.size, survey.closure)) <= LIGHT_FILE_BYTES

    def _units(self, path: str) -> list[Unit]:
        return self._planned.get(path) or self._surveyor.units(path)

    def _headers_of(self, path: str) -> Collection[str]:
        return self._planned[path][0].headers if self._planned.get(path) else self._surveyor.survey(path).closure

    @cached_property
    def _files(self) -> list[str]:
        return sorted(filter(is_source, {*self._list_files(), *self._planned}))

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._files:
            found[os.path.dirname(path)].append(path)
        return found

    @cached_property
    def _programs(self) -> Programs:
        return Programs(self._by_folder, self._text)

    @cached_property
    def _sycl_files(self) -> dict[str, None]:
        """By their own text, so that every kind of run agrees on them."""
        return dict.fromkeys(path for path in self._files if re.search(rb"sycl|SYCL|queue", self._text(path)))

    @cached_property
    def _sycl_files_with(self) -> dict[bytes, list[str]]:
        found = defaultdict(list)
        for path in self._sycl_files:
            for word in self._words(path):
                found[word].append(path)
        return found

    def _read(self, path: str) -> bytes:
        with suppress(UnreadableSource):
            return self._sources.read(path)
        return b""

    def _read_words(self, path: str) -> frozenset[bytes]:
        return frozenset(words_in(self._text(path)))
