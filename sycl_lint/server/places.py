"""Spans, whose columns count bytes, as the protocol's ranges, whose columns count the units that the editor chose."""

import codecs
import os
from collections.abc import Mapping

from lsprotocol import types

from sycl_lint.diagnostics import Span
from sycl_lint.server.documents import Documents, uri_of
from sycl_lint.source.text import SourceText


class Places:
    """In the texts that one check saw."""

    def __init__(self, texts: Mapping[str, bytes], documents: Documents, encoding: str) -> None:
        self.texts = {path: SourceText(path, data) for path, data in texts.items()}
        self.keys = {path: os.path.realpath(path) for path in texts}
        self._documents = documents
        self._were_open = set(documents)
        self._encoding = encoding

    def is_current(self, path: str) -> bool:
        """A file that has been closed since may have lost its edits."""
        document = self._documents.get(self.keys[path])
        return document.reads_as(self.texts[path].data) if document else self.keys[path] not in self._were_open

    def location(self, span: Span) -> types.Location:
        return types.Location(uri_of(span.path, self._documents), self.range(span))

    def range(self, span: Span) -> types.Range:
        return types.Range(
            self._position(span.path, span.line, span.column), self._position(span.path, span.end_line, span.end_column)
        )

    def _position(self, path: str, line: int, column: int) -> types.Position:
        before = self.texts[path].line(line)[: column - 1]
        # Most editors hide a byte-order mark. One that sends it counts it too.
        document = self._documents.get(self.keys[path])
        if line == 1 and document and document.data.startswith(codecs.BOM_UTF8):
            before = codecs.BOM_UTF8 + before
        return types.Position(line - 1, self._units(before))

    def _units(self, data: bytes) -> int:
        if self._encoding == types.PositionEncodingKind.Utf8:
            return len(data)
        try:
            text = data.decode(errors="surrogatepass")
        except UnicodeDecodeError:
            text = data.decode(errors="replace")
        if self._encoding == types.PositionEncodingKind.Utf32:
            return len(text)
        return len(text.encode("utf-16-le", "surrogatepass")) // 2
