"""Source files as lines, for the stages that quote them or read their comments."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from sycl_lint.diagnostics import Span
from sycl_lint.source.reading import UnreadableSource, read_source


class SourceText:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data

    @cached_property
    def _line_starts(self) -> list[int]:
        """Ends with the length of the data."""
        return list(accumulate(map(len, self.data.splitlines(keepends=True)), initial=0))

    def line(self, number: int) -> bytes:
        """Without its line ending. Empty past the end of the file."""
        return self.data[self.offset(number, 1) : self.offset(number + 1, 1)].rstrip(b"\r\n")

    def offset(self, line: int, column: int) -> int:
        return self._line_starts[min(line, len(self._line_starts)) - 1] + column - 1

    def offsets(self, span: Span) -> tuple[int, int]:
        return self.offset(span.line, span.column), self.offset(span.end_line, span.end_column)

    def position(self, offset: int) -> tuple[int, int]:
        line = max(1, bisect_right(self._line_starts, offset, hi=len(self._line_starts) - 1))
        return line, offset - self._line_starts[line - 1] + 1

    def span(self, start: int, end: int) -> Span:
        return Span(self.path, *self.position(start), *self.position(end))

    def text_before(self, line: int, column: int) -> str:
        """For formats that count columns in characters."""
        return self.line(line)[: column - 1].decode(errors="replace")


class Sources(dict[str, SourceText]):
    """Reads each file once. One that has become unreadable since its analysis is empty."""

    def __missing__(self, path: str) -> SourceText:
        try:
            data = read_source(path)
        except UnreadableSource:
            data = b""
        self[path] = SourceText(path, data)
        return self[path]
