"""Results by the content of everything that went into them."""

import hashlib
import json
import os
import time
from typing import NamedTuple

from sycl_lint.config.units import Unit
from sycl_lint.driver.fingerprint import tool_fingerprint
from sycl_lint.driver.lookups import Lookups, Mentions, mentions_in
from sycl_lint.driver.serialise import decode
from sycl_lint.driver.store import Store
from sycl_lint.program.results import UnitResult
from sycl_lint.source.files import Sources
from sycl_lint.source.reading import UnreadableSource

_CLOCK_TICK_NS = 10_000_000
"""File times come from a clock that may lag by this much."""


class _FileState(NamedTuple):
    digest: str
    mentions: Mentions
    stamp: tuple[int, ...]


class _Entry(NamedTuple):
    unpredicted: tuple[tuple[str, str], ...]
    """Path and digest of each file that Clang read though discovery did not foresee it."""
    listing: str
    result: UnitResult


class ResultCache:
    """For one run: it remembers each file as it was when first looked at, and stores nothing if that has changed."""

    def __init__(self, store: Store, sources: Sources) -> None:
        self._store = store
        self._sources = sources
        self._started_ns = time.time_ns()
        self._states: dict[str, _FileState] = {}
        self._lookups = Lookups(sources)

    def load(self, unit: Unit) -> UnitResult | None:
        self._listing(unit, ())  # As it is before the analysis, for `store`.
        content = self._store.read(self._key(unit))
        if content is None:
            return None
        try:
            entry: _Entry = decode(_Entry, json.loads(content))
        except (ValueError, TypeError):
            return None
        if any(self._state(path).digest != digest for path, digest in entry.unpredicted):
            return None
        return entry.result if entry.listing == self._listing(unit, tuple(dict(entry.unpredicted))) else None

    def store(self, unit: Unit, result: UnitResult) -> None:
        predicted = {unit.path, *unit.headers}
        unpredicted = tuple(sorted(set(result.files) - predicted))
        digests = tuple((path, self._state(path).digest) for path in unpredicted)
        unsaved = set(filter(self._sources.is_unsaved, (*predicted, *unpredicted)))
        if any(_stamp(path) != self._state(path).stamp for path in predicted.union(unpredicted) - unsaved):
            return
        # Nobody saw these before the analysis, so only their dates can show that it read what is there now.
        stamps = (_stamp(path) for path in unpredicted if path not in unsaved)
        if any(not stamp or stamp[0] > self._started_ns - _CLOCK_TICK_NS for stamp in stamps):
            return
        if (listing := self._listing(unit, unpredicted)) is not None:
            content = json.dumps(_Entry(digests, listing, result), separators=(",", ":")).encode()
            self._store.write(self._key(unit), content, is_transient=bool(unsaved))

    def _key(self, unit: Unit) -> str:
        """A header that appears, vanishes or shadows another changes `unit.headers`, and so the key."""
        targets = [target._replace(spelling="") for target in unit.targets]
        # Clang finds a buffer under more spellings once its file is on disk.
        contents = [
            (path, self._state(path).digest, bool(self._state(path).stamp)) for path in (unit.path, *unit.headers)
        ]
        return hashlib.sha256(
            json.dumps(
                (tool_fingerprint(), unit.flags, unit.needs, unit.effort, unit.hidden, targets, contents)
            ).encode()
        ).hexdigest()

    def _listing(self, unit: Unit, unpredicted: tuple[str, ...]) -> str | None:
        files = (unit.path, *unit.headers, *unpredicted)
        return self._lookups.digest(unit, {path: self._state(path).mentions for path in files})

    def _state(self, path: str) -> _FileState:
        if path not in self._states:
            stamp = _stamp(path)
            try:
                data = self._sources.read(path)
                self._states[path] = _FileState(hashlib.sha256(data).hexdigest(), mentions_in(data), stamp)
            except UnreadableSource:
                self._states[path] = _FileState(repr(stamp), Mentions(), stamp)
        return self._states[path]


def _stamp(path: str) -> tuple[int, ...]:
    """The time of the last change comes first. Empty for a missing file."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino
