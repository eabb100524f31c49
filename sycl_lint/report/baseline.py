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
        self._found_aliases: dict[BaselineKey, _Contexts] = {}
        """What it has for the others under another rule, or at another place."""
        self._unchecked: set[BaselineKey] = set()
        self._real_path: Callable[[str], str] = cache(os.path.realpath)
        if not for_writing and not os.path.exists(path):
            name = relative_path(path)
            raise UsageError(f"{name}: the baseline does not exist; create it with --write-baseline {name}")
        if not for_writing or (os.path.isfile(path) and os.path.getsize(path)):
            self._entries, self._spellings = read_baseline(path)
        self._paths_from_version_1 = {key.path for key in self._entries if key.is_from_version_1}
        self._values_by_rule: dict[str, set[int | None]] = {}
        for key in self._entries:
            self._values_by_rule.setdefault(key.rule, set()).add(key.value)

    def values_on_record(self, rule: str) -> Iterable[int | None]:
        return self._values_by_rule.get(rule, ())

    def has_entries_for(self, paths: Iterable[str]) -> bool:
        return not self._spellings.keys().isdisjoint(map(self._real_path, paths))

    def observe(self, occurrence: Occurrence, keys: SourceKeys) -> None:
        self._found.setdefault(self._key_of(occurrence, keys), {})[occurrence] = _context_of(occurrence, keys)

    def observe_alias(self, alias: Occurrence, keys: SourceKeys, *, is_enabled: bool) -> None:
        """Shows it a fault as an earlier release may have recorded it. A rewrite records only the present form."""
        if (alias.span and self._real_path(alias.span.path)) not in self._spellings:
            return
        key = self._key_of(alias, keys)
        if is_enabled:
            self._found_aliases.setdefault(key, {})[alias] = _context_of(alias, keys)
        else:
            self._unchecked.add(key)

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

    def known_aliases(self) -> set[Occurrence]:
        """They get the copies of an entry that the faults under its own rule and place leave over."""
        known = self.known()
        for key, aliases in self._found_aliases.items():
            own = self._found.get(key, {})
            if (entry := self._entries.get(key) or self._entry_of_an_instantiation(key)) and entry.copies > len(own):
                others = {alias: context for alias, context in aliases.items() if alias not in own}
                known.update(_match(others, entry._replace(copies=entry.copies - len(own))))
        return known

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
                return self._entries[key].copies > len(self._found.get(key, ()))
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

    def _key_of(self, occurrence: Occurrence, keys: SourceKeys) -> BaselineKey:
        key, kernel = self._key_of_place(occurrence, keys), occurrence.kernel
        home = self._real(kernel.source_file)
        return key._replace(kernel=kernel.name, kernel_path=None if home == key.path else home, cause=occurrence.cause)

    def _key_of_place(self, occurrence: Occurrence, keys: SourceKeys) -> BaselineKey:
        rule, span, value, target, *_ = occurrence
        return BaselineKey(
            self._real(span.path if span else None), rule, keys.text(span) if span else "", value, target
        )

    def _missing(self, key: BaselineKey) -> int:
        found = self._found_places if key.is_from_version_1 else self._found
        return self._entries[key].copies - len({*found.get(key, ()), *self._found_aliases.get(key, ())})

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


def _context_of(occurrence: Occurrence, keys: SourceKeys) -> str:
    if not occurrence.span:
        return ""
    return "-".join((keys.context(occurrence.span), *map(keys.kernel_context, occurrence.kernel.places[:1])))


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
