"""Compares the faults of a run with those on record."""

import os
from collections.abc import Callable, Iterable
from typing import NamedTuple

from sycl_lint.diagnostics import Span
from sycl_lint.errors import UsageError
from sycl_lint.report.baseline_file import Entries, read_baseline, write_baseline
from sycl_lint.report.contents import BaselineEntry, BaselineKey, StaleEntry
from sycl_lint.report.source_keys import SourceKeys
from sycl_lint.source.documents import relative_path
from sycl_lint.source.files import Sources


class Occurrence(NamedTuple):
    rule: str
    span: Span | None
    value: int | None
    target: str | None


class Baseline:
    def __init__(self, path: str, *, for_writing: bool) -> None:
        self.path = path
        self._entries: Entries = {}
        self._found: dict[BaselineKey, dict[Occurrence, str]] = {}
        """The context of each occurrence in this run."""
        if not for_writing and not os.path.exists(path):
            name = relative_path(path)
            raise UsageError(f"{name}: the baseline does not exist; create it with --write-baseline {name}")
        if not for_writing or (os.path.isfile(path) and os.path.getsize(path)):
            self._entries = read_baseline(path)

    def has_entries_for(self, paths: Iterable[str]) -> bool:
        return not {key.path for key in self._entries}.isdisjoint(paths)

    def observe(self, occurrence: Occurrence, keys: SourceKeys) -> None:
        rule, span, value, target = occurrence
        key = BaselineKey(span and span.path, rule, keys.text(span) if span else "", value, target)
        self._found.setdefault(key, {})[occurrence] = keys.context(span) if span else ""

    def known(self) -> set[Occurrence]:
        """The observed occurrences that are on record."""
        return {
            occurrence
            for key, contexts in self._found.items()
            if key in self._entries
            for occurrence in _match(contexts, self._entries[key])
        }

    def stale(self, was_checked: Callable[[BaselineKey], bool]) -> list[StaleEntry]:
        return [
            StaleEntry(self.path, key, missing)
            for key, entry in self._entries.items()
            if (missing := entry.copies - len(self._found.get(key, ()))) > 0 and was_checked(key)
        ]

    def rewrite(self, was_checked: Callable[[BaselineKey], bool], sources: Sources) -> tuple[int, int]:
        """Records this run. Returns the number of entries, and how many of them are kept from outside the run."""
        found = {key: BaselineEntry(len(seen), tuple(filter(None, seen.values()))) for key, seen in self._found.items()}
        kept = {
            key: entry
            for key, entry in self._entries.items()
            if entry.copies > len(self._found.get(key, ()))
            and (key.path is None or sources.is_file(key.path))
            and not was_checked(key)
        }
        self._entries = found | kept
        write_baseline(self.path, self._entries)
        return len(self._entries), len(kept)


def _match(contexts: dict[Occurrence, str], entry: BaselineEntry) -> Iterable[Occurrence]:
    """As many occurrences as the entry allows: first those whose surroundings are as recorded, then the earliest."""
    unmatched = sorted(contexts, key=lambda occurrence: occurrence.span or ())
    if len(unmatched) <= entry.copies:
        return unmatched
    matched = []
    records = list(entry.contexts)
    for equal_parts in (3, 2, 1):
        for record in list(records):
            fitting = (each for each in unmatched if _equal_parts(contexts[each], record) >= equal_parts)
            if occurrence := next(fitting, None):
                matched.append(occurrence)
                unmatched.remove(occurrence)
                records.remove(record)
    return (matched + unmatched)[: entry.copies]


def _equal_parts(context: str, record: str) -> int:
    return sum(ours == theirs for ours, theirs in zip(context.split("-"), record.split("-"), strict=False))
