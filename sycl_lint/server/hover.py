"""A kernel's status on each target. It is plain text, so that no name can be taken for Markdown."""

import re
from collections.abc import Iterable

from lsprotocol import types

from sycl_lint.diagnostics import Span
from sycl_lint.output.escaping import printable
from sycl_lint.report.contents import KernelRow, KernelStatus
from sycl_lint.server.places import Places
from sycl_lint.source.text import SourceText, closing_bracket

_OPENING = re.compile(rb"[({[;]")


def hover_at(kernels: Iterable[tuple[KernelRow, Places]], position: types.Position) -> types.Hover | None:
    for row, places in kernels:
        extent = places.range(_extent(places.texts[row.span.path], row.span))
        if extent.start <= position < extent.end:
            lines = (f"kernel {row.name}", *(f"{target}: {_words(each)}" for target, each in row.statuses.items()))
            return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, "\n".join(map(printable, lines))))
    return None


def _extent(text: SourceText, span: Span) -> Span:
    """A kernel ends with its first pair of braces."""
    start = end = text.offsets(span)[0]
    while (opening := _OPENING.search(text.code, end)) and opening[0] != b";":
        end = closing_bracket(text.code, opening.start())
        if opening[0] == b"{":
            break
    return text.span(start, end)


def _words(status: KernelStatus) -> str:
    return f"{status.status} ({', '.join(status.rules)})" if status.rules else status.status
