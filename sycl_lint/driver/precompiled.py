"""Where the precompiled model headers live, and that they are sound: Clang notices only some kinds of damage."""

import os
import time
from collections.abc import Callable
from contextlib import suppress

from sycl_lint.driver.pool import Pool
from sycl_lint.driver.store import cache_folder, evict, file_checksum, put_in_place
from sycl_lint.driver.worker import Prepare, Reply

MAX_PRECOMPILED_BYTES = 256 << 20
_SECONDS_IN_USE = 3600
"""A header that was used this recently is never evicted, since another run may be reading it."""


def prepare_headers(
    pool: Pool, standards: list[str | None], spare_folder: Callable[[], str]
) -> dict[str | None, Reply]:
    """From the cache folder if that works, even a read-only one; else built in the spare one."""
    folder = os.path.join(cache_folder(), "precompiled")
    existing = set()
    with suppress(OSError):
        os.makedirs(folder, exist_ok=True)
        existing = {entry.path for entry in os.scandir(folder)}
    replies = prepare_in(pool, standards, folder)

    doubtful = []
    for std, reply in replies.items():
        if not isinstance(reply.value, str) or (reply.value in existing and not _is_intact(reply.value)):
            doubtful.append(std)
        else:
            _seal(reply.value, is_new=reply.value not in existing)
    if doubtful:
        with suppress(OSError):
            for std, reply in prepare_in(pool, doubtful, spare_folder()).items():
                replies[std] = reply
                if isinstance(reply.value, str):
                    _repair(os.path.join(folder, os.path.basename(reply.value)), reply.value)
    with suppress(OSError):
        evict(folder, MAX_PRECOMPILED_BYTES, spare_seconds=_SECONDS_IN_USE)
    return replies


def prepare_in(pool: Pool, standards: list[str | None], folder: str) -> dict[str | None, Reply]:
    replies = pool.perform([Prepare(std, folder) for std in standards])
    return {standards[index]: reply for index, reply in replies if isinstance(reply, Reply)}


def _is_intact(path: str) -> bool:
    try:
        with open(f"{path}.crc", "rb") as file:
            return file.read() == file_checksum(path).encode()
    except OSError:
        return False


def _seal(path: str, *, is_new: bool) -> None:
    """Records the checksum of a new header, and the use of any."""
    with suppress(OSError):
        if is_new:
            checksum = file_checksum(path).encode()
            with open(f"{path}.crc", "wb") as file:
                file.write(checksum)
        for used in (path, f"{path}.crc"):
            os.utime(used, ns=(time.time_ns(), os.stat(used).st_mtime_ns))


def _repair(path: str, fresh: str) -> None:
    """By replacing and not removing, so that the path stays good for a run that is using it."""
    with suppress(OSError), open(fresh, "rb") as file:
        put_in_place(path, file.read())
        _seal(path, is_new=True)
