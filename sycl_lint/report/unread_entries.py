"""Says whether a fault on record may still be there, in code that this run could not read."""

import os
import re
from collections.abc import Collection
from functools import cached_property

from sycl_lint.analysis.gaps import GapKind
from sycl_lint.program.results import KernelRecord, UnitResult
from sycl_lint.report.contents import BaselineKey, Copy
from sycl_lint.report.related_rules import are_related, comes_from_a_run
from sycl_lint.report.scope import Scope
from sycl_lint.report.source_keys import SourceKeys
from sycl_lint.source.endings import is_source
from sycl_lint.source.missing_headers import MISSING_HEADER

_BLIND_SPOT = "incomplete-analysis"


class UnreadEntries:
    def __init__(self, scope: Scope, keys: SourceKeys, checked_files: Collection[str]) -> None:
        self._scope, self._keys, self._checked_files = scope, keys, checked_files

    def is_awaited(self, path: str) -> bool:
        """The file is absent but still included, as a generated header is before the build."""
        return os.path.basename(path) in self._missing_names

    def hides(self, copy: Copy) -> bool:
        key = copy.key
        if key.path is None:
            return False
        if not self._scope.sources.is_file(key.path):
            return self.is_awaited(key.path)
        if not self._keys.find(key.path, key.text):
            return False
        owner = key.kernel_path or key.path
        if owner in self._skipped_files:
            return True
        readers = self._readers.get(owner, [])
        if not any(is_source(path) for each in readers for path in each.files[:1]):
            # The way to it from a source file may lead through a header that is missing.
            readers = [*readers, *(each for each in self._scope.results if _missing_headers(each))]
        if are_related(key.rule, _BLIND_SPOT):
            # One blind spot may lie behind another, but it has gone with its cause.
            errors = (error.message for each in readers for error in each.clang_errors)
            if not (key.cause and any(key.cause in error for error in errors)):
                return False
        if any(_is_blind(each, key) for each in readers):
            return True
        # A missing header changes macros and constants without any error in the kernel.
        return any(map(_missing_headers, readers)) and bool(self._keys.find(key.path, key.text, copy.fingerprint))

    @cached_property
    def _readers(self) -> dict[str, list[UnitResult]]:
        found: dict[str, list[UnitResult]] = {}
        for result in self._scope.results:
            for path in result.files:
                found.setdefault(path, []).append(result)
        by_real_path: dict[str, list[UnitResult]] = {}
        for path, results in found.items():
            by_real_path.setdefault(os.path.realpath(path), []).extend(results)
        return by_real_path

    @cached_property
    def _skipped_files(self) -> set[str]:
        return set(map(os.path.realpath, self._scope.unread_kernel_files(self._checked_files)))

    @cached_property
    def _missing_names(self) -> set[str]:
        return {os.path.basename(name) for result in self._scope.results for name in _missing_headers(result)}


def _missing_headers(result: UnitResult) -> list[str]:
    return [found[1] for error in result.clang_errors if (found := MISSING_HEADER.match(error.message))]


def _is_blind(result: UnitResult, key: BaselineKey) -> bool:
    """A launch or a call was lost, or the entry's kernel was, or that kernel was not read or run to its end."""
    if any(finding.rule == _BLIND_SPOT and not finding.kernel for finding in result.findings):
        return True
    own = [record for record in result.kernels if _may_be_its_kernel(record, key)]
    if not own:
        return bool(result.clang_errors)
    return any(record.incomplete or (_was_cut_short(record) and comes_from_a_run(key.rule)) for record in own)


def _was_cut_short(record: KernelRecord) -> bool:
    return any(not record.is_run or gap.is_fatal or gap.kind == GapKind.BUDGET.value for gap in record.gaps)


def _may_be_its_kernel(record: KernelRecord, key: BaselineKey) -> bool:
    name = record.name.partition("<")[0].rpartition("::")[2]
    return not key.kernel or name in re.findall(r"\w+", key.kernel)
