"""Finds, by their text, the other files that may answer a unit's question. Their modules then settle it."""

import os
import re
from collections import defaultdict
from functools import cache

from sycl_lint.config.units import Unit
from sycl_lint.discovery.definitions import may_export, starts_of
from sycl_lint.discovery.outline import names_headers_by_macro
from sycl_lint.discovery.program_files import ProgramFiles
from sycl_lint.modules.limits import MOST_CALLING_FILES, MOST_SETTING_FILES
from sycl_lint.modules.questions import Question
from sycl_lint.source.folder_index import FolderIndex

_ASKS_OR_MAKES_QUEUE = frozenset(
    {b"get_info", b"get_backend", b"has", b"ext_oneapi_architecture_is", b"queue", b"device"}
)
_LAUNCH_WORDS = frozenset({b"parallel_for", b"single_task", b"parallel_for_work_group", b"nd_launch", b"submit"})
_EXPLICIT_INSTANTIATION = re.compile(rb"\n[ \t]*+template[ \t]+\w[^(){};]*")
_IS_SET = re.compile(rb"\s*(?:\[[^]]*\]\s*)*(?:=(?!=)|\.(?:reset|push_back|emplace|assign))")
_IS_BUILT, _IS_SCOPE = re.compile(rb"\s*[({]"), re.compile(rb"\s*::")
_HAS_VALUE = re.compile(rb"\s*[={]")
_LOOK_BACK = 1000


class Neighbours:
    def __init__(self, files: ProgramFiles) -> None:
        self.files = files
        self._defines, self._sees, self._sets = cache(self._may_define), cache(self._may_see), cache(self._may_set)
        self._is_spelt_out = cache(self._is_in_a_header)
        self._less_instantiations = cache(lambda path: _EXPLICIT_INSTANTIATION.sub(b"", b"\n" + files.text(path)))
        self._sycl_definers, self._sycl_callers = cache(self._index_definers), cache(self._index_callers)

    def providers(self, unit: Unit, question: Question) -> tuple[Unit, ...] | None:
        """None if there are too many."""
        if question.kind in ("definition", "helper"):
            paths = self._definers(unit, question)  # One that is included stands under an `#if` that does not hold.
        else:
            paths = self._callers(unit, question) if question.kind == "callers" else self._setters(unit, question)
            others = (path for path in dict.fromkeys(paths) if path != unit.path and path not in unit.headers)
            paths = list(filter(self.files.stands_alone, others))
        if question.kind == "setters" and len(paths) > MOST_SETTING_FILES:
            return ()  # So many set it that no one value holds.
        if question.kind == "callers" and (
            len(paths) > MOST_CALLING_FILES or not all(map(self.files.is_worth_a_parse, paths))
        ):
            return None
        paths = [path for path in paths if self._is_worth_asking(path, unit, question)]
        wanted = {target.name for target in unit.targets}
        builds = (
            [each for each in self.files.units_of(path) if any(target.name in wanted for target in each.targets)]
            for path in filter(self.files.is_worth_a_parse, paths)
        )
        # In the asker's standard, whose model is precompiled already.
        return tuple(
            each._replace(flags=each.flags._replace(std=unit.flags.std)) for units in builds for each in units[:1]
        )

    def _is_worth_asking(self, path: str, unit: Unit, question: Question) -> bool:
        """A closer look at the few files that are left, since each costs a parse."""
        name, owner = os.fsencode(question.name), os.fsencode(question.owner)
        if question.kind == "callers" and owner:
            # A macro may paste the name.
            return not self._is_spelt_out(question.definer or unit.path, owner) or self._sees(path, owner)
        if question.kind in ("definition", "helper") and not question.is_device_code:
            # The body of a template that it only instantiates is a header's, and no file offers those.
            return name in self._less_instantiations(path)
        return True

    def _is_in_a_header(self, path: str, class_name: bytes) -> bool:
        return any(class_name in self.files.text(each) for each in self.files.headers_of(path) if each != path)

    def _may_see(self, path: str, class_name: bytes) -> bool:
        texts = [self.files.text(each) for each in (path, *self.files.headers_of(path))]
        return any(class_name in text for text in texts) or any(map(names_headers_by_macro, texts))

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
        return [path for path in nearest if not question.is_task or self.files.words(path).isdisjoint(_LAUNCH_WORDS)]

    def _index_definers(self, name: bytes, owner: bytes, is_device_code: bool, but: str) -> FolderIndex[str]:
        """A macro may well write a device function, so any mention counts if no file plainly defines it."""
        mentioning = [path for path in self.files.sycl_files_with(name) if path != but]
        found = [path for path in mentioning if self._defines(path, name, owner)]
        return FolderIndex((os.path.dirname(path), path) for path in found or (mentioning if is_device_code else ()))

    def _may_define(self, path: str, name: bytes, owner: bytes) -> bool:
        words = self.files.words(path)
        if name not in words or (owner and owner not in words):
            return False
        text = self.files.text(path)
        initialises = rb"(?m)^[ \t]*+(?!static\b|return\b|else\b)\w[^\n(#=]*[\s*&:]%b\s*[={]" % re.escape(name)
        has_value = any(_HAS_VALUE.match(text, start + len(name)) for start in starts_of(name, text))  # far quicker
        return may_export(text, name) or (has_value and bool(re.search(initialises, text)))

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
        for path in self.files.sycl_files_with(name):
            if self._may_call(path, name, owner):
                for definer in definers.nearest(os.path.dirname(path)):
                    found[definer].append(path)
        return found

    def _may_call(self, path: str, name: bytes, owner: bytes) -> bool:
        """One that defines a method of that name may call another class's."""
        return name in self.files.words(path) and (bool(owner) or not self._defines(path, name, owner))

    # Members and globals

    def _setters(self, unit: Unit, question: Question) -> list[str]:
        name, owner = os.fsencode(question.name), os.fsencode(question.owner)
        with_word = self.files.sycl_files_with
        setting = (path for path in with_word(name) if path != unit.path and self._sets(path, name, owner))
        listing = with_word(b"get_devices") if owner else ()
        making = (path for path in listing if owner in self.files.words(path))
        return [path for path in (*setting, *making) if self._may_share(unit, path, question)]

    def _may_set(self, path: str, name: bytes, owner: bytes) -> bool:
        """A member is set through an object, or in a file that defines a method of its class."""
        text, is_set_inside = self.files.text(path), False
        for start in starts_of(name, text):
            if _IS_SET.match(text, start + len(name)):
                if not owner or text[max(0, start - _LOOK_BACK) : start].rstrip().endswith((b".", b"->")):
                    return True
                is_set_inside = True
            elif _IS_BUILT.match(text, start + len(name)):
                is_set_inside = True
        is_scope = (_IS_SCOPE.match(text, start + len(owner)) for start in starts_of(owner, text))
        return bool(owner) and is_set_inside and any(is_scope)

    def _may_share(self, unit: Unit, path: str, question: Question) -> bool:
        """A member can only be set by a file that sees its class. To list a file's headers is slow, so that is last."""
        if not self.files.programs.are_one(unit.path, path):
            return False
        if question.header == unit.path:
            return not question.owner
        is_asking = not self.files.words(path).isdisjoint(_ASKS_OR_MAKES_QUEUE)
        return is_asking and question.header in self.files.headers_of(path)

    # Which files may be linked

    def _may_link(self, unit: Unit, path: str, question: Question) -> bool:
        if self.files.programs.are_one(unit.path, path):
            return True
        shared = set(unit.headers).intersection(self.files.headers_of(path))
        is_declared_in_both = any(os.fsencode(question.name) in self.files.words(header) for header in shared)
        return is_declared_in_both and not (
            self.files.programs.has_main(unit.path) and self.files.programs.has_main(path)
        )

    def _plain_files_near(self, unit: Unit, question: Question) -> list[str]:
        """Beside the unit, or beside the header that declares what it asks for."""
        folders = dict.fromkeys(map(os.path.dirname, (unit.path, question.header)))
        return [
            path
            for folder in folders
            for path in self.files.by_folder.get(folder, ())
            if path not in self.files.sycl_files
        ]
