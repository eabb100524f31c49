"""Where to write a comment that silences a finding. Each place is tried out on the reader of such comments."""

import re
from collections.abc import Iterator

from sycl_lint.config.target_lists import parse_targets
from sycl_lint.diagnostics import Span
from sycl_lint.report.control_comments import read_control_comments
from sycl_lint.source.text import SourceText

_Insertion = tuple[int, bytes]
_PROSE = re.compile(rb"\s*//(?!\s*(?:sycl-lint|NOLINT|$))")


def suppression(source: SourceText, span: Span, rule: str, target: str | None) -> tuple[Span, str] | None:
    """An empty span, and the text to put there."""
    selector = f"{rule}@{target}" if target else rule
    targets = parse_targets([target] if target else [])
    start = source.offset(span.line, span.column)
    for offset, text in _candidates(source, span, f"sycl-lint: ignore[{selector}]".encode()):
        edited = SourceText(source.path, source.data[:offset] + text + source.data[offset:])
        place = edited.span(start + len(text) if offset <= start else start)
        for comment in read_control_comments(edited, targets).valid:
            if offset <= edited.offsets(comment.span)[0] < offset + len(text) and comment.applies_at(place):
                at = source.span(offset)
                return at._replace(end_line=at.line, end_column=at.column), text.decode()
    return None


def _candidates(source: SourceText, span: Span, directive: bytes) -> Iterator[_Insertion]:
    """The tidiest first."""
    start, end = source.offsets(span)
    within = source.directive_at(start)
    # Above an `#elif`, the comment would belong to the branch before.
    if not (within and within.name.startswith("el")):
        yield from _above(source, source.span(within.start).line if within else span.line, directive)
    line_start, line = source.offset(span.line, 1), source.line(span.line)
    if not line.endswith(b"\\"):
        yield line_start + len(line), b" // " + directive
    for offset in (end, start):
        yield offset, b" /* " + directive + b" */ "


def _above(source: SourceText, number: int, directive: bytes) -> Iterator[_Insertion]:
    line = source.line(number)
    indent = line[: len(line) - len(line.lstrip())]
    while number > 1 and b"NOLINTNEXTLINE" in source.line(number - 1):
        number -= 1
    previous = source.line(number - 1) if number > 1 else b""
    if not previous.endswith(b"\\"):
        ending = b"\r\n" if b"\r\n" in source.data else b"\n"
        # clang-format may join a directive to the prose above it.
        gap = indent + b"//" + ending if _PROSE.match(previous) else b""
        yield source.offset(number, 1), gap + indent + b"// " + directive + ending
