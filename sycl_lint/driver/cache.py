"""Results by the content of everything that went into them."""

import hashlib
import json
import os
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from sycl_lint.config.effort import DEFAULT_EFFORT
from sycl_lint.config.units import Unit
from sycl_lint.driver.fingerprint import tool_fingerprint
from sycl_lint.driver.lookups import Lookups, Mentions, mentions_in
from sycl_lint.driver.relocation import Mooring
from sycl_lint.driver.serialise import decode
from sycl_lint.driver.store import Store
from sycl_lint.modules.questions import Module, Question
from sycl_lint.program.results import UnitResult
from sycl_lint.source.files import Sources
from sycl_lint.source.reading import UnreadableSource

_CLOCK_TICK_NS = 10_000_000
"""File times come from a clock that may lag by this much."""


class _FileState(NamedTuple):
    digest: str
    mentions: Mentions
    stamp: tuple[int, ...]


class Imported(NamedTuple):
    """What an analysis took from other files."""

    questions: tuple[Question, ...] = ()
    digest: str = ""
    """Of the answers."""
    pointed_into: tuple[tuple[str, str], ...] = ()
    """Path and digest of each other file in which the result has a place."""
    moorings: tuple[Mooring, ...] = ()
    fixed: tuple[str, ...] = ()
    """Those of the files in which it has a place with no mooring."""


class _Inputs(NamedTuple):
    unpredicted: tuple[tuple[str, str], ...]
    """Path and digest of each file that Clang read though discovery did not foresee it."""
    listing: str


class ResultCache:
    """For one run: it remembers each file as it was when first looked at, and stores nothing if that has changed."""

    def __init__(self, store: Store, sources: Sources) -> None:
        self._store = store
        self._sources = sources
        self._started_ns = time.time_ns()
        self._states: dict[str, _FileState] = {}
        self._lookups = Lookups(sources)

    def load(self, unit: Unit) -> tuple[UnitResult, Imported] | None:
        """The result holds only if the other files still give those answers."""
        found = self._load(unit, tuple[UnitResult, Imported])
        return found[0] if found else None

    def store(self, unit: Unit, result: UnitResult, imported: Imported, providers: Iterable[str]) -> None:
        """`providers` are the files behind the answers."""
        is_transient = any(map(self._sources.is_draft, providers))
        self._save(unit, (result, imported), result.files, is_transient)

    def load_module(self, unit: Unit) -> tuple[Module, Callable[[], str]] | None:
        """Its text comes apart, and is unpacked on demand: a cached result needs only the digests."""
        found = self._load(_as_module(unit), Module)
        return (found[0], cache(lambda: zlib.decompress(found[1]).decode(errors="surrogatepass"))) if found else None

    def store_module(self, unit: Unit, module: Module) -> None:
        text = zlib.compress(module.text.encode(errors="surrogatepass"), 1)
        self._save(_as_module(unit), module._replace(text=""), module.files, False, text)

    def digest_of(self, path: str) -> str:
        return self._state(path).digest

    def _load(self, unit: Unit, kind: Any) -> tuple[Any, bytes] | None:
        """With the entry's appendix."""
        self._listing(unit, ())  # As it is before the analysis, for `_save`.
        content = self._store.read(self._key(unit))
        if content is None:
            return None
        unpacker = zlib.decompressobj()
        try:
            inputs, outcome = decode(tuple[_Inputs, kind], json.loads(unpacker.decompress(content)))
        except (ValueError, TypeError, zlib.error):
            return None
        if any(self._state(path).digest != digest for path, digest in inputs.unpredicted):
            return None
        is_current = inputs.listing == self._listing(unit, tuple(dict(inputs.unpredicted)))
        return (outcome, unpacker.unused_data) if is_current else None

    def _save(
        self, unit: Unit, outcome: object, files: Sequence[str], is_transient: bool, appendix: bytes = b""
    ) -> None:
        predicted = {unit.path, *unit.headers}
        unpredicted = tuple(sorted(set(files) - predicted))
        digests = tuple((path, self._state(path).digest) for path in unpredicted)
        unsaved = set(filter(self._sources.is_unsaved, (*predicted, *unpredicted)))
        if any(_stamp(path) != self._state(path).stamp for path in predicted.union(unpredicted) - unsaved):
            return
        # Nobody saw these before the analysis, so only their dates can show that it read what is there now.
        stamps = (_stamp(path) for path in unpredicted if path not in unsaved)
        if any(not stamp or stamp[0] > self._started_ns - _CLOCK_TICK_NS for stamp in stamps):
            return
        if (listing := self._listing(unit, unpredicted)) is not None:
            inputs = _Inputs(digests, listing)
            content = zlib.compress(json.dumps((inputs, outcome), separators=(",", ":")).encode(), 1) + appendix
            self._store.write(
                self._key(unit), content, is_transient=is_transient or any(map(self._sources.is_draft, unsaved))
            )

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


def _as_module(unit: Unit) -> Unit:
    """No rule and no budget bears on a module."""
    return unit._replace(needs=("module",), effort=DEFAULT_EFFORT)


def _stamp(path: str) -> tuple[int, ...]:
    """The time of the last change comes first. Empty for a missing file."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    # On Windows, `st_ctime` is the time of creation.
    changed_ns = max(status.st_ctime_ns, status.st_mtime_ns) if sys.platform == "win32" else status.st_ctime_ns
    return changed_ns, status.st_mtime_ns, status.st_size, status.st_ino
