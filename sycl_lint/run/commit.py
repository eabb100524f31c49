"""From the files of a commit to the files whose compilation it changes."""

import os
from functools import cached_property

from sycl_lint.config.config import CONFIG_NAMES
from sycl_lint.discovery import Failure, Plan
from sycl_lint.discovery.callees import Callees
from sycl_lint.discovery.files import Files
from sycl_lint.discovery.importers import Importers, ImporterSearch
from sycl_lint.discovery.readers import suspected_readers
from sycl_lint.discovery.repository import Change, Repository
from sycl_lint.discovery.surveyor import Surveyor
from sycl_lint.discovery.walk import is_checkable
from sycl_lint.run.paths import paths_to_check, project_root
from sycl_lint.run.reliance import Reliance
from sycl_lint.run.stages import Stages
from sycl_lint.source.documents import is_within
from sycl_lint.source.endings import is_cpp, is_header, is_other_language, is_source
from sycl_lint.source.files import Sources


class Commit:
    """It relies on no other process having seen the rest of the commit: pre-commit splits a long list of files."""

    def __init__(self, stages: Stages, repository: Repository) -> None:
        self._stages, self._repository = stages, repository
        settings, sources = stages.settings, stages.sources
        self._root = project_root(settings)
        self._named = repository.staged() if settings.options.from_index else settings.options.paths
        self._files = set(filter(sources.is_file, map(os.path.abspath, self._named)))
        self._surveyor = Surveyor(Files(sources, repository.is_stray), settings.builds_for, self._root, ())
        self.callees = Callees(self, self._surveyor, sources)

    @cached_property
    def cpp_files(self) -> list[str]:
        """Those of the whole project."""
        found = self._repository.files_in(self._root)
        return [path for path in found if is_cpp(path) or is_other_language(path) if self._is_checked(path)]

    @cached_property
    def _paths(self) -> list[str]:
        stages = self._stages
        return paths_to_check(stages.settings, stages.sources, self._named) + self._folders_that_lost_a_config()

    @property
    def _is_partial(self) -> bool:
        return self._root not in map(os.path.abspath, self._paths)

    @cached_property
    def plan(self) -> Plan:
        stages = self._stages
        if not self._is_partial:
            return stages.plan(self._paths)
        paths, readers = self._paths, self._readers
        plan = stages.plan([*paths, *readers])
        parsed = {file for unit in plan.units for file in (unit.path, *unit.headers)}
        plain = sorted({*plan.checked_files, *readers} - parsed - {failure.path for failure in plan.failures})
        callers = stages.plan(list(filter(self.callees.may_call_sycl, plain)), even_without_sycl=True)
        return plan._replace(units=(*plan.units, *(unit for unit in callers.units if unit.path not in parsed)))

    @cached_property
    def files_no_longer_called(self) -> dict[bytes, list[str]]:
        """By the name of each function that lost a call. If that was its last, no guard is left above it."""
        lost: set[bytes] = set()
        for change, old in self._old_contents.items():
            if is_cpp(change.path) or is_other_language(change.path):
                lost |= self.callees.calls_lost(old, None if change.is_deleted else change.path)
        return self.callees.definers_of(lost)

    @cached_property
    def importers(self) -> Importers:
        """The other files that may take in code that has changed. A changed header changes all of each reader."""
        if not self._is_partial:
            return Importers(set(), set())
        old = self._old_texts
        headers = {path for path in old if not is_source(path)}
        edits = {path: text for path, text in old.items() if is_source(path)}
        readers = (path for path in (*self._readers, *self.plan.checked_files) if not is_header(path))
        edits |= {path: b"" for path in readers if path not in old or headers & self._surveyor.survey(path).closure}
        return ImporterSearch(self, self.callees, self._surveyor).of(edits)

    def stages_before(self) -> Stages:
        """For the project as it was without the commit."""
        sources = Sources(self._stages.sources.buffers | self._old_texts)
        deleted = [change.path for change in self._changes if change.is_deleted and is_cpp(change.path)]
        stages = self._stages._replace(sources=sources, reliance=Reliance())
        return stages.linked_to(lambda: [*self.cpp_files, *deleted], Plan((), (), (), ()))

    @cached_property
    def _old_texts(self) -> dict[str, bytes]:
        """A source file that is named and has no older text counts as new."""
        old = {change.path: text for change, text in self._old_contents.items()}
        return dict.fromkeys(filter(is_source, self._files), b"") | old

    @cached_property
    def _old_contents(self) -> dict[Change, bytes]:
        return dict(zip(self._changes, self._repository.old_contents(self._changes), strict=True))

    @cached_property
    def _changes(self) -> list[Change]:
        """No hook is told of deleted files."""
        return [
            change
            for change in self._repository.changes
            if change.path in self._files or (change.is_deleted and is_within(change.path, self._root))
            if not self._stages.settings.is_excluded(change.path)
        ]

    def _folders_that_lost_a_config(self) -> list[str]:
        changes = [change for change in self._changes if os.path.basename(change.path) in CONFIG_NAMES]
        return [
            folder
            for change, old in zip(changes, self._repository.old_contents(changes), strict=True)
            if os.path.basename(change.path) == CONFIG_NAMES[0] or b"tool.sycl-lint" in old
            if os.path.isdir(folder := os.path.dirname(change.path))
        ]

    @cached_property
    def _readers(self) -> list[str]:
        """The files that read a changed one that is no source file, or did before it was deleted."""
        stages = self._stages
        deleted = {change.path for change in self._repository.changes if change.is_deleted}
        changed = {path for path in self._files | deleted if not is_source(path)}
        if not changed:
            return []
        project = self._repository.files_in(self._root)
        for path in project:
            if os.path.basename(path) in CONFIG_NAMES and not stages.is_left_out(path):
                stages.settings.config_for(path)  # so that its flags are known
        flags = stages.settings.flags_text()
        by_name, by_macro = suspected_readers(changed, project, flags, stages.sources)
        real = set(map(os.path.realpath, changed))
        names = set(map(os.path.basename, changed))

        def holds_a_change(files: tuple[str, ...]) -> bool:
            return any(os.path.realpath(file) in real for file in files if os.path.basename(file) in names)

        suspects = sorted(filter(self._is_checked, by_name))
        readers = {path for path in suspects if any(holds_a_change(u.headers) for u in self._surveyor.units(path))}
        if gone := changed & deleted:
            readers.update(filter(self._is_checked, suspected_readers(gone, project, flags, stages.sources).by_name))
        plan = stages.plan(sorted(filter(self._is_checked, by_macro - readers)))
        outcomes = stages.linked_to(lambda: self.cpp_files, plan).run(plan.units)
        for unit, outcome in zip(plan.units, outcomes, strict=True):
            if isinstance(outcome, Failure) or holds_a_change(outcome.files):
                readers.add(unit.path)
        return sorted(readers)

    def _is_checked(self, path: str) -> bool:
        sources = self._stages.sources
        return is_checkable(path, sources) and sources.is_file(path) and not self._stages.is_left_out(path)
