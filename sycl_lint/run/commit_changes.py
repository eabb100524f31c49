"""What a commit changes in the code, as far as the old and the new text tell."""

import os
from functools import cache, cached_property
from typing import NamedTuple

from sycl_lint.config.units import Unit
from sycl_lint.discovery import Plan
from sycl_lint.discovery.edits import Edit
from sycl_lint.discovery.importers import Importers, ImporterSearch
from sycl_lint.modules.questions import entry_key, function_name
from sycl_lint.run.commit import Commit
from sycl_lint.run.reliance import Reliance
from sycl_lint.run.stages import Stages
from sycl_lint.source.documents import is_within
from sycl_lint.source.endings import is_cpp, is_header, is_other_language, is_source
from sycl_lint.source.files import Sources


class _Answers(NamedTuple):
    kept: set[str]
    """The keys of those that are as before."""
    changed: set[str] | None
    """Those of its functions and stored values that differ. None if there is nothing to compare."""


class CommitChanges:
    def __init__(self, commit: Commit) -> None:
        self.commit = commit
        self._answers = cache(self._compare_answers)

    @cached_property
    def edits(self) -> dict[str, Edit]:
        """Of the files that were there before."""
        return {
            change.path: Edit(old, b"" if change.is_deleted else self.commit.callees.content(change.path))
            for change, old in self.commit.old_contents.items()
        }

    @cached_property
    def changes_code(self) -> bool:
        edits = (
            edit for path, edit in self.edits.items() if is_cpp(path) or is_other_language(path) or self.commit.readers
        )
        return bool(self._new_files or (self._new_headers and self.commit.readers)) or any(
            edit.changes_code for edit in edits
        )

    def is_new(self, path: str) -> bool:
        """Said of a unit's file that has nothing to be compared with."""
        return path in self._new_files

    def may_call_otherwise(self, unit: Unit, symbol: str) -> bool:
        """With other values, or without a directive that was on the way."""
        edits = [self.edits[path] for path in (unit.path, *unit.headers) if path in self.edits]
        if self.is_new(unit.path) or any(edit.loses_a_directive for edit in edits):
            return True
        may_differ = any(edit.names for edit in edits) or self._reads_a_change_unseen(unit.path)
        return may_differ and entry_key("callers", symbol) not in self._answers(unit.path).kept

    def _compare_answers(self, path: str) -> _Answers:
        """Other files learn of a file's code only from the answers that it offers them."""
        now, before = (
            [*map(dict.items, stages.digests(_units_of(path, stages)))]
            for stages in (self.commit.stages, self.stages_before)
        )
        if len(now) != len(before) or not all((*now, *before)):
            return _Answers(set(), None)
        pairs = [*zip(now, before, strict=True)]
        changed = {key for new, old in pairs for key, _ in new ^ old}
        kept = {key for each in now for key, _ in each} - changed
        return _Answers(kept, {key for key in changed if not key.startswith(entry_key("callers", ""))})

    @cached_property
    def files_no_longer_called(self) -> dict[bytes, list[str]]:
        """By the name of each function that lost a call. If that was its last, no guard is left above it."""
        lost: set[bytes] = set()
        for change, old in self.commit.old_contents.items():
            if (is_cpp(change.path) or is_other_language(change.path)) and self.edits[change.path].changes_code:
                lost |= self.commit.callees.calls_lost(old, None if change.is_deleted else change.path)
        return self.commit.callees.definers_of(lost)

    @cached_property
    def importers(self) -> Importers:
        """The other files that may take in code that has changed. A changed header changes all of each reader."""
        if not (self.commit.is_partial and self.changes_code):
            return Importers(set(), set())
        edits = {path: edit for path, edit in self.edits.items() if is_source(path)}
        headers = {path for path, edit in self.edits.items() if not is_source(path) and edit.changes_code}
        headers |= self._new_headers
        for path in (each for each in (*self.commit.readers, *self.commit.plan.checked_files) if not is_header(each)):
            is_new = self.commit.holds(path) and path not in self.edits
            if is_new or self._reads_a_change_unseen(path) or headers & self.commit.surveyor.survey(path).closure:
                edits[path] = Edit(b"", self.commit.callees.content(path))
        analysed = [unit.path for unit in self.commit.plan.units]

        def is_felt(path: str, name: bytes) -> bool:
            """The text claims too much, and two parses of a file cost less than the analysis of its importers."""
            changed = self._answers(path).changed if edits[path].old and edits[path].new else None
            return changed is None or any(os.fsdecode(name) in _names_in(key) for key in changed)

        return ImporterSearch(self.commit, self.commit.callees, self.commit.surveyor).of(edits, analysed, is_felt)

    @cached_property
    def stages_before(self) -> Stages:
        """For the project as it was without the commit."""
        old = {path: edit.old for path, edit in self.edits.items()}
        absent = dict.fromkeys(filter(is_source, self.commit.files), b"")
        stages = self.commit.stages._replace(
            sources=Sources(self.commit.stages.sources.buffers, absent | old), reliance=Reliance()
        )
        return stages.linked_to(lambda: self.cpp_files_before, Plan((), (), (), ()))

    @cached_property
    def cpp_files_before(self) -> list[str]:
        return [
            *self.commit.cpp_files,
            *(each.path for each in self.commit.changes if each.is_deleted and is_cpp(each.path)),
        ]

    def _reads_a_change_unseen(self, path: str) -> bool:
        """As through a header that a macro names, or one that is gone."""
        return path in self.commit.readers and self.commit.files.isdisjoint(self.commit.surveyor.survey(path).closure)

    @cached_property
    def _new_headers(self) -> set[str]:
        return {path for path in self.commit.files if path not in self.edits and not is_source(path)}

    @cached_property
    def _new_files(self) -> set[str]:
        """A file that is named and is the same as before counts as new. So do such a header's unedited readers."""
        units = self.commit.plan.units
        return {
            *(path for path in self.commit.files if path not in self.edits and is_source(path)),
            *(unit.path for unit in units if any(is_within(unit.path, folder) for folder in self.commit.folders)),
            *(
                unit.path
                for unit in units
                if unit.path not in self.edits and not self._new_headers.isdisjoint((unit.path, *unit.headers))
            ),
        }


def _names_in(key: str) -> tuple[str | None, str]:
    """The function that it is about, or the variable."""
    return function_name(key), key.rpartition("@")[2]


def _units_of(path: str, stages: Stages) -> list[Unit]:
    return [unit for unit in stages.plan([path], even_without_sycl=True).units if unit.path == path]
