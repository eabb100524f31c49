"""`--fix` and `--diff`. Fixes are made in memory, and a file is replaced only once its new text has been parsed."""

import os
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple, Protocol

from sycl_lint.config.options import Options
from sycl_lint.config.resolved import Settings
from sycl_lint.diagnostics import FixIt
from sycl_lint.errors import UsageError
from sycl_lint.report.contents import Report
from sycl_lint.report.fixes import Fix, FixOutcome, compatible, edited, fix_for
from sycl_lint.run.pipeline import settings_for
from sycl_lint.source.documents import relative_path, replace_file, was_written_since
from sycl_lint.source.files import Sources

_MAX_ROUNDS = 10
_MAX_RESTARTS = 3
_LINE_AND_COLUMN = r":\d+:\d+"

_Texts = Mapping[str, bytes]
"""By real path."""


class _Session(Protocol):
    def open_file(self, path: str, text: bytes) -> None: ...
    def close_file(self, path: str) -> None: ...
    def check(self, options: Options) -> Report: ...


class Changes(NamedTuple):
    report: Report
    """What is left once they are made."""
    files: dict[str, tuple[bytes, bytes]]
    """The old text and the new, by real path."""


class Fixer:
    def __init__(self, session: _Session, options: Options) -> None:
        self._session, self._options = session, options
        self._originals: dict[str, bytes] = {}
        self._refusals: dict[str, str] = {}

    def apply(self) -> Report:
        """Reports what is left."""
        for _ in range(_MAX_RESTARTS):
            started = time.time_ns()
            changes = self.find_changes()
            # A file that was saved meanwhile has other places by now.
            saved = [p for p, text in self._originals.items() if _read(p) != text or was_written_since(p, started)]
            if not saved:
                for path, (_, text) in changes.files.items():
                    replace_file(path, text)
                return changes.report
        raise UsageError(f"{relative_path(saved[0])}: cannot fix: another program keeps writing it")

    def find_changes(self) -> Changes:
        """Writes nothing."""
        self._originals, self._refusals = {}, {}
        before = self._check({})
        while True:
            after, texts = self._settle(before)
            if not texts or not (errors := new_errors(before, after)):
                return Changes(after, {path: (self._originals[path], text) for path, text in texts.items()})
            self._refusals |= self._blame(before, texts, errors)

    def outcome(self, report: Report) -> FixOutcome:
        fixable = len(self._fixes(report, self._allows_unsafe))
        at_most = len(self._fixes(report, lambda _: True))
        return FixOutcome(fixable, max(at_most - fixable, 0), tuple(sorted(self._refusals.items())))

    def _settle(self, before: Report) -> tuple[Report, _Texts]:
        """One fix may uncover another, so it fixes and checks until nothing changes."""
        report, texts, count = before, dict[str, bytes](), 0
        for _ in range(_MAX_ROUNDS):
            # Places in an editor's unsaved buffer say nothing about the file on disk.
            on_disk = (fix for fix in self._fixes(report, self._allows_unsafe) if not _is_unsaved(fix, before.sources))
            if not (fixes := compatible(on_disk)):
                break
            for path, edits in _by_file(fixes).items():
                if path not in self._originals:
                    self._originals[path] = _read(path)
                texts[path] = edited(texts.get(path, self._originals[path]), edits)
            report, count = self._check(texts), count + len(fixes)
        return report.with_counts(fixed=count), texts

    def _fixes(self, report: Report, allows_unsafe: Callable[[str], bool]) -> list[Fix]:
        fixes = (_at_real_paths(fix_for(diagnostic, allows_unsafe)) for diagnostic in report.diagnostics)
        return [fix for fix in fixes if fix and not any(edit.span.path in self._refusals for edit in fix)]

    def _blame(self, before: Report, texts: _Texts, errors: dict[str, str]) -> dict[str, str]:
        """The changed files that hold a new error; else those that bring one about alone; else all of them."""
        if holders := {path: error for path, error in errors.items() if path in texts}:
            return holders
        alone = ((path, new_errors(before, self._check({path: text}))) for path, text in texts.items())
        causes = {path: min(found.values()) for path, found in alone if found}
        return causes or dict.fromkeys(texts, min(errors.values()))

    def _check(self, texts: _Texts) -> Report:
        for path, text in texts.items():
            self._session.open_file(path, text)
        try:
            return self._session.check(self._options)
        finally:
            for path in texts:
                self._session.close_file(path)

    def _allows_unsafe(self, path: str) -> bool:
        asked = self._options.unsafe_fixes
        return self._settings.config_for(path).unsafe_fixes if asked is None else asked

    @cached_property
    def _settings(self) -> Settings:
        return settings_for(self._options, Sources())[0]


def new_errors(before: Report, after: Report) -> dict[str, str]:
    """The first in each file, by real path. Edits move errors, so they are told apart by their words and counted."""
    known = Counter(_errors(before))
    found: dict[str, str] = {}
    for path, message in _errors(after):
        known[path, message] -= 1
        if known[path, message] < 0:
            found.setdefault(path, message)
    return found


def _errors(report: Report) -> list[tuple[str, str]]:
    errors = (*((span.path if span else "", message) for span, message in report.clang_errors), *report.failures)
    return [(path and os.path.realpath(path), re.sub(_LINE_AND_COLUMN, "", message)) for path, message in errors]


def _at_real_paths(fix: Fix) -> Fix:
    return tuple(edit._replace(span=edit.span._replace(path=os.path.realpath(edit.span.path))) for edit in fix)


def _is_unsaved(fix: Fix, sources: Sources) -> bool:
    return any(sources.is_unsaved(edit.span.path) for edit in fix)


def _by_file(fixes: Iterable[Fix]) -> dict[str, list[FixIt]]:
    by_file: dict[str, list[FixIt]] = {}
    for edit in (edit for fix in fixes for edit in fix):
        by_file.setdefault(edit.span.path, []).append(edit)
    return by_file


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise UsageError(f"{relative_path(path)}: cannot fix: {error.strerror}") from error
