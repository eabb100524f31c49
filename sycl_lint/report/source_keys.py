"""Names a place by its text, so that the name survives moved lines, new comments and clang-format."""

import re
import zlib
from bisect import bisect_right

from sycl_lint.diagnostics import Span
from sycl_lint.source.files import Sources
from sycl_lint.source.lexer import as_baseline_format_1
from sycl_lint.source.text import closing_bracket

_FUNCTION_NAME = rb"\n(?:\w[^\n(]*\W)?(\w+) ?\("  # on a line that is not indented
_OPENING = re.compile(rb"[({[;]")
_TOKEN = re.compile(rb"\w+|\S")
_SPACING = rb"(?:\s|\\\r?\n)*"
_UNDECODED = (b"\xef", b"\xbf", b"\xbd")  # what `_fold` makes of bytes that are not UTF-8
_NAME_WINDOW = 20_000
_MAX_TEXT = 200
_CONTEXT = 160
_CONTEXT_WINDOW = 2000


class SourceKeys:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._contexts: dict[Span, str] = {}
        self._bodies: dict[Span, str] = {}
        self._found: dict[tuple[str, str, str | None], list[Span]] = {}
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

    def body(self, kernel: Span) -> str:
        """A checksum of its first pair of braces."""
        if kernel not in self._bodies:
            text = self._sources[kernel.path]
            start = end = text.offsets(kernel)[0]
            while (opening := _OPENING.search(text.code, end)) and opening[0] != b";":
                start, end = opening.start(), closing_bracket(text.code, opening.start())
                if opening[0] == b"{":
                    break
            self._bodies[kernel] = _checksum(b"".join(text.code[start:end].split()))
        return self._bodies[kernel]

    def find(self, path: str, text: str, context: str | None = None) -> list[Span]:
        """Where a name that `text` gave is now. With a context, only where the code on either side is unchanged."""
        if (path, text, context) not in self._found:
            code, _ = self._code(path)
            found = [match.span() for match in re.finditer(_pattern_of(text), code)]
            if context is not None:
                sides = context.split("-")[:2]
                found = [
                    (start, end)
                    for first, end in found
                    for start in _possible_starts(code, first, end, is_cut=len(text) >= _MAX_TEXT)
                    if _sides(code, start) == sides
                ]
            self._found[path, text, context] = [self._sources[path].span(*extent) for extent in found]
        return self._found[path, text, context]

    def _context(self, span: Span) -> str:
        code, _ = self._code(span.path)
        start, _ = self._sources[span.path].offsets(span)
        names = re.findall(_FUNCTION_NAME, code[max(0, start - _NAME_WINDOW) : start]) or [b""]
        return "-".join((*_sides(code, start), _checksum(names[-1])))

    def _code(self, path: str) -> tuple[bytes, list[tuple[int, int]]]:
        """The file with its comments blanked, and the extents of its preprocessor lines."""
        if path not in self._files:
            self._files[path] = as_baseline_format_1(self._sources[path].data)
        return self._files[path]


def _sides(code: bytes, start: int) -> list[str]:
    before = b"".join(code[max(0, start - _CONTEXT_WINDOW) : start].split())[-2 * _CONTEXT :]
    after = b"".join(code[start : start + _CONTEXT_WINDOW].split())[:_CONTEXT]
    return [_checksum(before), _checksum(after)]


def _pattern_of(text: str) -> bytes:
    """Any spacing will do, but the last word must end: `0.1f` is not `0.1`."""
    tokens = _TOKEN.findall(text.encode(errors="replace"))
    if not tokens:  # the place was a block
        return rb"\{"
    pattern = _SPACING.join(map(re.escape, tokens)).replace(_SPACING.join(_UNDECODED), rb"[\x80-\xff]+")
    return pattern + (rb"\b" if re.match(rb"\w", tokens[-1]) else b"")


def _possible_starts(code: bytes, first: int, end: int, *, is_cut: bool) -> list[int]:
    """Of a place whose text is this. If that was cut short, the place may start ahead of it."""
    if is_cut:
        first = max(code.rfind(mark, 0, first) + 1 for mark in (b";", b"{", b"}"))
    return [token.start() for token in _TOKEN.finditer(code, first, end)]


def _checksum(code: bytes) -> str:
    return f"{zlib.crc32(code) & 0xFFFFFF:06x}"


def _fold(code: bytes) -> str:
    """Keeps a space only between two words."""
    text = " ".join(re.sub(rb"\\\r?\n", b" ", code).decode(errors="replace").split())
    return re.sub(r"(?<!\w) | (?!\w)", "", text)
