"""Builds the parts of preambles, and keeps them on disk under the content of all that went into them."""

import hashlib
import json
import os
import sys
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from typing import NamedTuple

from sycl_lint.driver.fingerprint import tool_fingerprint
from sycl_lint.driver.process_state import return_freed_memory
from sycl_lint.driver.serialise import decode
from sycl_lint.driver.store import cache_folder, evict, file_checksum, identity_of, read_entry, write_entry
from sycl_lint.frontend import libclang
from sycl_lint.frontend.declarations import library_launches
from sycl_lint.frontend.parser import ClangCommand, UnitParser
from sycl_lint.frontend.passes import Pass
from sycl_lint.frontend.preamble_state import final_counter
from sycl_lint.frontend.preambles import Preamble, PreamblePart, PreambleState
from sycl_lint.frontend.translation import Translation
from sycl_lint.ir.types import Home
from sycl_lint.source.openings import holds_only_directives

MAX_PREAMBLE_BYTES = 1 << 30


def preamble_for(
    parser: UnitParser, parts: Sequence[PreamblePart], view: Pass, meanwhile: Callable[[], object] = lambda: None
) -> Preamble | None:
    """As many of the parts as can be precompiled. `meanwhile` is done if another process is building one."""
    preamble, origin = None, parts[0].start
    with suppress(OSError, _Unfit):
        os.makedirs(_folder(), exist_ok=True)
        for part in parts:
            command = parser.preamble_command(view, part, preamble)
            key = _key(command, parser)
            if not (stored := _load(key)):
                with _lock(key, meanwhile):
                    stored = _load(key) or _build(key, command, parser, part, origin)
                return_freed_memory()
            state = stored.state.shifted(origin)
            state = state.descended(part.end, part.descent) if part.descent else state
            preamble = Preamble(_path(key, stored.checksum), part.end, command.copies, state, stored.counter)
    return preamble


class _Stored(NamedTuple):
    checksum: str
    state: PreambleState
    """Offsets in the main file count from its first directive, since units differ in the comments above."""
    counter: int


class _Unfit(Exception):
    """This part cannot be precompiled."""


def _folder() -> str:
    return os.path.join(cache_folder(), "preambles")


def _key(command: ClangCommand, parser: UnitParser) -> str:
    """A part is valid only on the very bytes below it, and their date. A lower part has its checksum in its name."""
    model = () if command.preamble else _model_version(parser.precompiled, identity_of(parser.precompiled))
    digest = hashlib.sha256(json.dumps((tool_fingerprint(), model, command.arguments, parser.unit.hidden)).encode())
    for path, data in command.contents.items():
        digest.update(b"%b\0%d\0" % (os.fsencode(path), len(data)) + data)
    return digest.hexdigest()


@cache
def _model_version(path: str, identity: tuple[int, int] | None) -> tuple[str, int | None]:
    return file_checksum(path), identity and identity[1]


def _load(key: str) -> _Stored | None:
    entry = read_entry(key)
    if entry is None:
        return None
    if not entry:
        raise _Unfit
    stored: _Stored = decode(_Stored, json.loads(zlib.decompress(entry)))
    path = _path(key, stored.checksum)
    if not os.path.exists(path) or file_checksum(path) != stored.checksum:
        return None
    _record_use(path)
    return stored


def _build(key: str, command: ClangCommand, parser: UnitParser, part: PreamblePart, origin: int) -> _Stored:
    if not os.access(_folder(), os.W_OK):
        raise _Unfit
    with closing(parser.precompile(command)) as translation:
        answers = [each for each in translation.messages if not translation.is_header_warning(each)]
        counter = final_counter(answers, command.pops, part.end)
        is_fit = counter is not None and _is_fit(translation, command, part)
        state = translation.preamble_state(adds_block=part.has_own_declarations) if is_fit else None
        if counter is None or state is None:
            write_entry(key, b"")
            raise _Unfit
        draft = _path(key, f"draft{os.getpid()}")
        if libclang.save(translation.handle, os.fsencode(draft), 0):
            raise _Unfit
    stored = _Stored(file_checksum(draft), state.shifted(-origin), counter)
    os.replace(draft, path := _path(key, stored.checksum))
    _record_use(path)
    write_entry(key, zlib.compress(json.dumps(stored).encode(), 1))
    evict(_folder(), MAX_PREAMBLE_BYTES)
    return stored


def _record_use(path: str) -> None:
    """For eviction. It gets no time of change: Clang refuses a part if that of the one below has moved."""
    with suppress(OSError):
        os.utime(path, (time.time(), 0))


def _is_fit(translation: Translation, command: ClangCommand, part: PreamblePart) -> bool:
    """Clang lists only what is written in a block. The key covers only the files that were foreseen."""
    if library_launches(translation) or translation.includes_main_file:
        return False
    return all(
        text.path in command.contents
        and (part.has_own_declarations or home is Home.LIBRARY or holds_only_directives(text))
        for text, home in translation.homes.items()
        if text is not translation.main
    )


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
