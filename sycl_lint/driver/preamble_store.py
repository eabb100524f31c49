"""Builds the parts of preambles, and keeps them on disk under the content of all that went into them."""

import hashlib
import json
import os
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

from sycl_lint.driver.fingerprint import tool_fingerprint
from sycl_lint.driver.store import cache_folder, evict, file_checksum, read_entry, write_entry
from sycl_lint.frontend import libclang
from sycl_lint.frontend.declarations import library_launches
from sycl_lint.frontend.inclusions import Inclusions, Preamble
from sycl_lint.frontend.parser import Command, ParseFailure, UnitParser
from sycl_lint.frontend.passes import Pass
from sycl_lint.frontend.translation import Translation

MAX_PREAMBLE_BYTES = 1 << 30


def preamble_for(parser: UnitParser, view: Pass, meanwhile: Callable[[], object] = lambda: None) -> Preamble | None:
    """As many of the unit's parts as can be precompiled. `meanwhile` is done if another process is building one."""
    preamble = None
    with suppress(OSError, ParseFailure, _Unfit):
        os.makedirs(_folder(), exist_ok=True)
        for part in parser.unit.preamble:
            command = parser.preamble_command(view, part, preamble)
            key = _key(command, parser)
            if not (found := _load(key, command)):
                with _lock(key, meanwhile):
                    found = _load(key, command) or _build(key, command, parser)
            preamble = found
    return preamble


class _Unfit(Exception):
    """These headers cannot be precompiled."""


def _folder() -> str:
    return os.path.join(cache_folder(), "preambles")


def _key(command: Command, parser: UnitParser) -> str:
    """A part is valid only on the very bytes below it, and their date. A lower part has its checksum in its name."""
    model = () if command.preamble else (file_checksum(parser.precompiled), os.stat(parser.precompiled).st_mtime_ns)
    digest = hashlib.sha256(json.dumps((tool_fingerprint(), model, command.arguments, parser.unit.hidden)).encode())
    for path, data in command.contents.items():
        digest.update(b"%b\0%d\0" % (os.fsencode(path), len(data)) + data)
    return digest.hexdigest()


def _load(key: str, command: Command) -> Preamble | None:
    entry = read_entry(key)
    if entry is None:
        return None
    if not entry:
        raise _Unfit
    checksum, targets, entries = json.loads(zlib.decompress(entry))
    path = _path(key, checksum)
    if not os.path.exists(path) or file_checksum(path) != checksum:
        return None
    _record_use(path)
    return _on_top(command, path, Inclusions({file: dict(each) for file, each in targets.items()}, entries))


def _build(key: str, command: Command, parser: UnitParser) -> Preamble:
    if not os.access(_folder(), os.W_OK):
        raise _Unfit
    with closing(parser.precompile(command)) as translation:
        if not _is_fit(translation, command):
            write_entry(key, b"")
            raise _Unfit
        draft = _path(key, f"draft{os.getpid()}")
        if libclang.save(translation.handle, os.fsencode(draft), 0):
            raise _Unfit
        inclusions = translation.own_inclusions
    checksum = file_checksum(draft)
    os.replace(draft, path := _path(key, checksum))
    _record_use(path)
    targets = {file: list(each.items()) for file, each in inclusions.targets.items()}
    write_entry(key, zlib.compress(json.dumps((checksum, targets, inclusions.entries)).encode(), 1))
    evict(_folder(), MAX_PREAMBLE_BYTES)
    return _on_top(command, path, inclusions)


def _record_use(path: str) -> None:
    """For eviction. It gets no time of change: Clang refuses a part if that of the one below has moved."""
    with suppress(OSError):
        os.utime(path, (time.time(), 0))


def _is_fit(translation: Translation, command: Command) -> bool:
    """A precompiled header keeps no diagnostics, and so no probes. The key covers only the files that were foreseen."""
    read = [command.contents.get(text.path) for text in translation.homes]
    return not (
        translation.errors or library_launches(translation) or any(data is None or b"_SL_" in data for data in read)
    )


def _on_top(command: Command, path: str, inclusions: Inclusions) -> Preamble:
    base, root = command.preamble, command.texts[0]
    if base is None:
        return Preamble(path, (root.path,), inclusions)
    return Preamble(path, (*base.roots, root.path), base.inclusions.followed_by(inclusions))


def _path(key: str, checksum: str) -> str:
    return os.path.join(_folder(), f"{key}-{checksum}.pch")


@contextmanager
def _lock(key: str, meanwhile: Callable[[], object]) -> Iterator[None]:
    """It only saves work: two processes may build the same part without harm."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    with open(path := os.path.join(_folder(), f"{key}.lock"), "wb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            meanwhile()
            fcntl.flock(file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            with suppress(OSError):
                os.remove(path)
