"""Compares the faults of a run with those on record."""

import os
from collections.abc import Callable, Iterable
from functools import cache

from sycl_lint.errors import UsageError
from sycl_lint.program.kernel_labels import templates_in
from sycl_lint.report.baseline_file import Entries, read_baseline, write_baseline
from sycl_lint.report.contents import BaselineEntry, BaselineKey, StaleEntry
from sycl_lint.report.occurrences import Occurrence
from sycl_lint.report.source_keys import SourceKeys
from sycl_lint.source.documents import relative_path
from sycl_lint.source.files import Sources

_Contexts = dict[Occurrence, str]
_KeyTest = Callable[[BaselineKey], bool]


class Baseline:
    def __init__(self, path: str, *, for_writing: bool) -> None:
        self.path = path
        self._entries: Entries = {}
        self._spellings: dict[str, str] = {}
        """By real path."""
        self._found: dict[BaselineKey, _Contexts] = {}
        self._found_places: dict[BaselineKey, _Contexts] = {}
        """What this run has for the entries from version 1."""
        self._unchecked: set[BaselineKey] = set()
        self._real_path: Callable[[str], str] = cache(os.path.realpath)
        if not for_writing and not os.path.exists(path):
            name = relative_path(path)
            raise UsageError(f"{name}: the baseline does not exist; create it with --write-baseline {name}")
        if not for_writing or (os.path.isfile(path) and os.path.getsize(path)):
            self._entries, self._spellings = read_baseline(path)
        self._paths_from_version_1 = {key.path for key in self._entries if key.is_from_version_1}

    def has_entries_for(self, paths: Iterable[str]) -> bool:
        return not self._spellings.keys().isdisjoint(map(self._real_path, paths))

    def observe(self, occurrence: Occurrence, keys: SourceKeys) -> None:
        span, kernel = occurrence.span, occurrence.kernel
        key = self._key_of_place(occurrence, keys)
        home = self._real(kernel.source_file)
        key = key._replace(kernel=kernel.name, kernel_path=None if home == key.path else home, cause=occurrence.cause)
        contexts = [keys.context(span), *map(keys.kernel_context, kernel.places[:1])] if span else []
        self._found.setdefault(key, {})[occurrence] = "-".join(contexts)

    def observe_place(self, place: Occurrence, keys: SourceKeys, *, is_enabled: bool) -> None:
        """Shows it a fault as version 1 knew it. One whose present rule is off has not gone."""
        if (place.span and self._real_path(place.span.path)) not in self._paths_from_version_1:
            return
        key = self._key_of_place(place, keys)
        if is_enabled:
            self._found_places.setdefault(key, {})[place] = keys.context(place.span) if place.span else ""
        else:
            self._unchecked.add(key)

    def known(self) -> set[Occurrence]:
        """The observed occurrences that are on record."""
        return self._known_among(self._found)

    def known_places(self) -> set[Occurrence]:
        return self._known_among(self._found_places)

    def stale(self, was_checked: _KeyTest) -> list[StaleEntry]:
        return [
            StaleEntry(self.path, key, missing)
            for key in self._entries
            if (missing := self._missing(key)) > 0 and key not in self._unchecked and was_checked(key)
        ]

    def rewrite(self, was_checked: _KeyTest, may_serve_others: _KeyTest, sources: Sources) -> tuple[int, int]:
        """Records this run. Returns the number of entries, and how many of them are kept from outside the run."""

        def is_kept(key: BaselineKey) -> bool:
            if not all(sources.is_file(path) for path in (key.path, key.kernel_path) if path):
                return False
            if key in self._unchecked:
                return True
            # An entry from version 1 does not say whose kernels it covers.
            return not was_checked(key) and (
                self._missing(key) > 0 or (key.is_from_version_1 and may_serve_others(key))
            )

        found = {key: BaselineEntry(len(seen), tuple(filter(None, seen.values()))) for key, seen in self._found.items()}
        kept = {key: entry for key, entry in self._entries.items() if is_kept(key)}
        self._entries = found | kept
        write_baseline(self.path, self._entries, self._spellings)
        return len(self._entries), len(kept)

    def _real(self, path: str | None) -> str | None:
        if path is None:
            return None
        self._spellings.setdefault(self._real_path(path), path)
        return self._real_path(path)

    def _key_of_place(self, occurrence: Occurrence, keys: SourceKeys) -> BaselineKey:
        rule, span, value, target, *_ = occurrence
        return BaselineKey(
            self._real(span.path if span else None), rule, keys.text(span) if span else "", value, target
        )

    def _missing(self, key: BaselineKey) -> int:
        found = self._found_places if key.is_from_version_1 else self._found
        return self._entries[key].copies - len(found.get(key, ()))

    def _known_among(self, found: dict[BaselineKey, _Contexts]) -> set[Occurrence]:
        return {
            occurrence
            for key, contexts in found.items()
            if (entry := self._entries.get(key) or self._entry_of_an_instantiation(key))
            for occurrence in _match(contexts, entry)
        }

    def _entry_of_an_instantiation(self, key: BaselineKey) -> BaselineEntry | None:
        """A run over some files sees a template as written, where the whole run saw its instantiations."""
        if not key.kernel or "<>" not in key.kernel or templates_in(key.kernel) != [key.kernel]:
            return None

        def fits(other: BaselineKey) -> bool:
            _, *wrappers = templates = templates_in(other.kernel or "")
            if key.kernel in wrappers:  # its fault is on record at the call into the layer
                return (other.rule, other.value, other.target) == (key.rule, key.value, key.target)
            return key.kernel in templates and other._replace(kernel=key.kernel, kernel_path=key.kernel_path) == key

        fitting = (entry for other, entry in self._entries.items() if fits(other))
        return max(fitting, default=None)


def _match(contexts: _Contexts, entry: BaselineEntry) -> Iterable[Occurrence]:
    """As many occurrences as the entry allows: first those whose surroundings are as recorded, then the earliest."""
    unmatched = sorted(contexts, key=lambda occurrence: (occurrence.span or (), occurrence.kernel))
    if len(unmatched) <= entry.copies:
        return unmatched
    matched = []
    records = list(entry.contexts)
    for equal_parts in range(max((record.count("-") + 1 for record in records), default=0), 0, -1):
        for record in list(records):
            fitting = (each for each in unmatched if _equal_parts(contexts[each], record) >= equal_parts)
            if occurrence := next(fitting, None):
                matched.append(occurrence)
                unmatched.remove(occurrence)
                records.remove(record)
    return (matched + unmatched)[: entry.copies]


def _equal_parts(context: str, record: str) -> int:
    return sum(ours == theirs for ours, theirs in zip(context.split("-"), record.split("-"), strict=False))
