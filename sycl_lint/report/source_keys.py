"""Names a place by its text, so that the name survives moved lines, new comments and clang-format."""

import re
import zlib
from bisect import bisect_right

from sycl_lint.diagnostics import Span
from sycl_lint.source.files import Sources
from sycl_lint.source.lexer import as_baseline_format_1

_FUNCTION_NAME = rb"\n(?:\w[^\n(]*\W)?(\w+) ?\("  # on a line that is not indented
_NAME_WINDOW = 20_000
_MAX_TEXT = 200
_CONTEXT = 160
_CONTEXT_WINDOW = 2000


class SourceKeys:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._contexts: dict[Span, str] = {}
        self._files: dict[str, tuple[bytes, list[tuple[int, int]]]] = {}

    def text(self, span: Span) -> str:
        """The statement up to the end of the place. The place alone is often just `32`, and a line is unstable."""
        code, preprocessor_lines = self._code(span.path)
        start, end = self._sources[span.path].offsets(span)
        if code[start : start + 1].isspace():  # a directive, in a comment
            return _fold(re.sub(rb"\n\s*(//+|\*+)", b" ", self._sources[span.path].data[start:end]))
        before = bisect_right(preprocessor_lines, (start, len(code)))
        line_start, line_end = preprocessor_lines[before - 1] if before else (0, 0)
        if start < line_end:
            first = line_start
        else:
            first = max(line_end, *(code.rfind(mark, line_end, start) + 1 for mark in (b";", b"{", b"}")))
        return _fold(code[first:start] + code[start:end].partition(b"{")[0])[-_MAX_TEXT:]

    def context(self, span: Span) -> str:
        """Checksums of the code on either side and of the function's name, to tell which of equal faults is new."""
        if span not in self._contexts:
            self._contexts[span] = self._context(span)
        return self._contexts[span]

    def kernel_context(self, span: Span) -> str:
        """With a checksum of the kernel's own start, as a lambda that is put ahead of it inherits its surroundings."""
        code, _ = self._code(span.path)
        start, _ = self._sources[span.path].offsets(span)
        opening = b"".join(code[start : start + _CONTEXT_WINDOW].partition(b"}")[0].split())
        return f"{self.context(span)}-{_checksum(opening[:_CONTEXT])}"

    def _context(self, span: Span) -> str:
        code, _ = self._code(span.path)
        start, _ = self._sources[span.path].offsets(span)
        before = b"".join(code[max(0, start - _CONTEXT_WINDOW) : start].split())[-2 * _CONTEXT :]
        after = b"".join(code[start : start + _CONTEXT_WINDOW].split())[:_CONTEXT]
        names = re.findall(_FUNCTION_NAME, code[max(0, start - _NAME_WINDOW) : start]) or [b""]
        return "-".join(map(_checksum, (before, after, names[-1])))

    def _code(self, path: str) -> tuple[bytes, list[tuple[int, int]]]:
        """The file with its comments blanked, and the extents of its preprocessor lines."""
        if path not in self._files:
            self._files[path] = as_baseline_format_1(self._sources[path].data)
        return self._files[path]


def _checksum(code: bytes) -> str:
    return f"{zlib.crc32(code) & 0xFFFFFF:06x}"


def _fold(code: bytes) -> str:
    """Keeps a space only between two words."""
    text = " ".join(re.sub(rb"\\\r?\n", b" ", code).decode(errors="replace").split())
    return re.sub(r"(?<!\w) | (?!\w)", "", text)
