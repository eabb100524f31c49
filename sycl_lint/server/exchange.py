"""What the server and its checker say to each other, and how."""

import pickle
from collections.abc import Mapping
from typing import IO, Any, NamedTuple

from sycl_lint.diagnostics import Diagnostic
from sycl_lint.report.contents import KernelRow

_LENGTH_BYTES = 8


class Request(NamedTuple):
    """Each gets one answer: an Outcome, or None if the server cancelled it in time by sending None."""

    path: str
    buffers: dict[str, bytes]
    expected_seconds: float


class Outcome(NamedTuple):
    """The check of one open file."""

    diagnostics: tuple[Diagnostic, ...] = ()
    """Each has a place."""
    kernels: tuple[KernelRow, ...] = ()
    texts: Mapping[str, bytes] = {}
    """Of every file that those point into."""
    inputs: frozenset[str] = frozenset()
    """The real paths of the files that were analysed or imported from."""
    sought: frozenset[bytes] = frozenset()
    """The names that were looked for in the other files."""
    settings_files: frozenset[str] = frozenset()
    """The configurations, baselines and databases that apply to those."""
    problems: tuple[str, ...] = ()
    """What went wrong at no place in the code."""
    syntax_error: str | None = None
    """The first in the file itself."""
    seconds: float = 0


def send(stream: IO[bytes], message: Request | Outcome | None) -> None:
    data = pickle.dumps(message)
    stream.write(len(data).to_bytes(_LENGTH_BYTES) + data)
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    """Raises EOFError if the other side has ended."""
    return pickle.loads(_read(stream, int.from_bytes(_read(stream, _LENGTH_BYTES))))


def _read(stream: IO[bytes], size: int) -> bytearray:
    data = bytearray()
    while len(data) < size:
        if not (part := stream.read(size - len(data))):
            raise EOFError
        data += part
    return data
