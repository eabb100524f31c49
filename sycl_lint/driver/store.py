"""The cache folder: checksummed entries within a size bound. A failure to read or write is only a miss."""

import hashlib
import os
import sys
import time
import zlib
from contextlib import suppress

MAX_RESULT_BYTES = 256 << 20
MAX_TRANSIENT_BYTES = 32 << 20
_SHARDS = 16
"""One for each first hex digit of a key. Each is bounded by itself, so that a write lists few files."""


class Store:
    """The cache folder, and memory for transient entries: each keystroke in an editor would evict one of use."""

    def __init__(self) -> None:
        self._transient: dict[str, bytes] = {}
        """The least recently used comes first."""

    def read(self, key: str) -> bytes | None:
        if key not in self._transient:
            return read_entry(key)
        self._transient[key] = self._transient.pop(key)
        return self._transient[key]

    def write(self, key: str, content: bytes, *, is_transient: bool) -> None:
        self._transient.pop(key, None)
        if not is_transient:
            write_entry(key, content)
            return
        self._transient[key] = content
        while sum(map(len, self._transient.values())) > MAX_TRANSIENT_BYTES:
            del self._transient[next(iter(self._transient))]


def cache_folder() -> str:
    if folder := os.environ.get("SYCL_LINT_CACHE_DIR"):
        return os.path.abspath(folder)
    base = os.environ.get("XDG_CACHE_HOME", "")
    if not os.path.isabs(base):
        usual = {"darwin": "~/Library/Caches", "win32": "~/AppData/Local"}.get(sys.platform, "~/.cache")
        base = os.path.expanduser(usual)
    return os.path.join(base, "sycl-lint")


def read_entry(key: str) -> bytes | None:
    path = _entry_path(key)
    try:
        with open(path, "rb") as file:
            checksum, _, content = file.read().partition(b"\n")
    except OSError:
        return None
    if checksum != _checksum(key, content):
        return None
    with suppress(OSError):
        os.utime(path)  # Eviction goes by last use.
    return content


def write_entry(key: str, content: bytes) -> None:
    path = _entry_path(key)
    with suppress(OSError):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        try:
            put_in_place(path, _checksum(key, content) + b"\n" + content)
        finally:
            evict(os.path.dirname(path), MAX_RESULT_BYTES // _SHARDS)


def put_in_place(path: str, content: bytes) -> None:
    """Another run sees all of the content or none, and a full disk keeps no draft."""
    draft = f"{path}.{os.urandom(6).hex()}.tmp"
    try:
        with open(draft, "xb") as file:
            file.write(content)
        os.replace(draft, path)
    except OSError:
        os.remove(draft)
        raise


def _entry_path(key: str) -> str:
    return os.path.join(cache_folder(), "results", key[0], key)


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).hexdigest().encode()


def identity_of(path: str) -> tuple[int, int] | None:
    """Its inode and date, which change when it is deleted, even if another run then builds it again."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def file_checksum(path: str) -> str:
    value = 0
    with open(path, "rb") as file:
        while block := file.read(1 << 22):
            value = zlib.crc32(block, value)
    return f"{value:08x}"


def evict(folder: str, limit: int, *, spare_seconds: float = 0) -> None:
    """Removes the least recently used files until the folder is within the limit."""
    files = []
    with os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):  # Another run may be evicting too.
                if entry.is_file(follow_symlinks=False):
                    status = entry.stat()
                    files.append((max(status.st_atime, status.st_mtime), status.st_size, entry.path))
    excess = sum(size for _, size, _ in files) - limit
    for last_used, size, path in sorted(files):
        if excess <= 0 or (spare_seconds and last_used > time.time() - spare_seconds):
            break
        with suppress(OSError):
            os.remove(path)
        excess -= size
