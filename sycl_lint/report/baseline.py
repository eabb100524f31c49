"""Compares the faults of a run with those that one baseline has on record."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import cache

from sycl_lint.errors import UsageError
from sycl_lint.program.kernel_labels import templates_in
from sycl_lint.report.baseline_file import Entries, read_baseline, write_baseline
from sycl_lint.report.contents import BaselineEntry, BaselineKey, Copy
from sycl_lint.report.fingerprints import Fingerprints
from sycl_lint.report.occurrences import Occurrence
from sycl_lint.report.source_keys import SourceKeys
from sycl_lint.source.documents import relative_path


class Baseline:
    def __init__(self, path: str, *, for_writing: bool) -> None:
        self.path = path
        self._entries: Entries = {}
        self._spellings: dict[str, str] = {}
        """By real path."""
        self._real_path: Callable[[str], str] = cache(os.path.realpath)
        if not for_writing and not os.path.exists(path):
            name = relative_path(path)
            raise UsageError(f"{name}: the baseline does not exist; create it with --write-baseline {name}")
        if not for_writing or (os.path.isfile(path) and os.path.getsize(path)):
            self._entries, self._spellings = read_baseline(path)

    def has_entries_for(self, paths: Iterable[str]) -> bool:
        return not self._spellings.keys().isdisjoint(map(self._real_path, paths))

    def copies(self) -> list[Copy]:
        return [
            Copy(key, number, fingerprint)
            for key, entry in self._entries.items()
            for number, fingerprint in enumerate(_fingerprints(entry))
        ]

    def match(
        self, occurrences: Collection[Occurrence], keys: SourceKeys, fingerprints: Fingerprints
    ) -> tuple[dict[Occurrence, BaselineKey], set[Copy]]:
        """The occurrences that are on record under their own rule and place, and the copies that they use."""
        known: dict[Occurrence, BaselineKey] = {}
        used: set[Copy] = set()

        def pair(key: BaselineKey, found: Iterable[Occurrence]) -> Collection[Occurrence]:
            recorded = _fingerprints(self._entries[key])
            pairs = fingerprints.pair(found, recorded)
            wanted = Counter(pairs.values())
            for number, fingerprint in enumerate(recorded):
                if wanted[fingerprint]:
                    wanted[fingerprint] -= 1
                    used.add(Copy(key, number, fingerprint))
            return pairs

        at_places: dict[BaselineKey, list[Occurrence]] = {}
        for key, found in self._by_key(occurrences, keys).items():
            if key in self._entries:
                known |= dict.fromkeys(pair(key, found), key)
            elif entry := self._entry_of_an_instantiation(key):
                known |= dict.fromkeys(fingerprints.pair(found, [""] * entry.copies), key)
            if (place := key._replace(kernel=None, kernel_path=None, cause="")) in self._entries:
                at_places.setdefault(place, []).extend(found)
        for key, found in at_places.items():
            places = pair(key, {each.as_in_version_1() for each in found})
            known |= {each: key for each in found if each.as_in_version_1() in places}
        return known, used

    def rewrite(
        self, occurrences: Collection[Occurrence], kept: Collection[Copy], keys: SourceKeys, fingerprints: Fingerprints
    ) -> tuple[int, int]:
        """Returns the number of entries, and how many of them hold a kept copy."""
        copies = {key: list(map(fingerprints.of, found)) for key, found in self._by_key(occurrences, keys).items()}
        for copy in kept:
            copies.setdefault(copy.key, []).append(copy.fingerprint)
        self._entries = {key: BaselineEntry(len(each), tuple(filter(None, each))) for key, each in copies.items()}
        write_baseline(self.path, self._entries, self._spellings)
        return len(self._entries), len({copy.key for copy in kept})

    def _by_key(self, occurrences: Iterable[Occurrence], keys: SourceKeys) -> dict[BaselineKey, list[Occurrence]]:
        found: dict[BaselineKey, list[Occurrence]] = {}
        for occurrence in occurrences:
            found.setdefault(self._key_of(occurrence, keys), []).append(occurrence)
        return found

    def _real(self, path: str | None) -> str | None:
        if path is None:
            return None
        self._spellings.setdefault(self._real_path(path), path)
        return self._real_path(path)

    def _key_of(self, occurrence: Occurrence, keys: SourceKeys) -> BaselineKey:
        rule, span, value, target, kernel, cause = occurrence
        path, home = self._real(span.path if span else None), self._real(kernel.source_file)
        text = keys.text(span) if span else ""
        return BaselineKey(path, rule, text, value, target, kernel.name, None if home == path else home, cause)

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


def _fingerprints(entry: BaselineEntry) -> list[str]:
    """One for each copy, empty where the file has none."""
    return [*entry.contexts[: entry.copies], *[""] * (entry.copies - len(entry.contexts))]
