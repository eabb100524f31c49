"""Where to write a comment that silences a finding. Each place is tried out on the reader of such comments."""

import re
from collections.abc import Iterator

from sycl_lint.config.target_lists import parse_targets
from sycl_lint.diagnostics import FixIt, Span
from sycl_lint.report.control_comments import read_control_comments
from sycl_lint.source.text import Directive, SourceText

_Insertion = tuple[int, bytes]
_PROSE = re.compile(rb"\s*//(?!\s*(?:sycl-lint|NOLINT|$))")


def suppression(source: SourceText, span: Span, rule: str, target: str | None) -> list[FixIt]:
    """The insertions, or none if no place will do."""
    selector = f"{rule}@{target}" if target else rule
    targets = parse_targets([target] if target else [])
    start = source.offset(span.line, span.column)
    if (within := source.directive_at(start)) and within.name.startswith("el"):
        return [_fixit(source, *each) for each in _around_chain(source, within, selector.encode())]
    for offset, text in _candidates(source, span, f"sycl-lint: ignore[{selector}]".encode()):
        edited = SourceText(source.path, source.data[:offset] + text + source.data[offset:])
        place = edited.span(start + len(text) if offset <= start else start)
        for comment in read_control_comments(edited, targets).valid:
            if offset <= edited.offsets(comment.span)[0] < offset + len(text) and comment.applies_at(place):
                return [_fixit(source, offset, text)]
    return []


def _fixit(source: SourceText, offset: int, text: bytes) -> FixIt:
    at = source.span(offset)
    return FixIt(at.at_start(), text.decode())


def _around_chain(source: SourceText, branch: Directive, selector: bytes) -> list[_Insertion]:
    """A comment on an `#elif` line, or above it, may count as part of a branch that is not taken."""
    openings: list[Directive] = []
    for each in source.directives:
        if each.name.startswith("if"):
            openings.append(each)
        elif each.name == "endif" and openings and (first := openings.pop()).start < branch.start < each.start:
            last_line = source.span(each.start, each.end).end_line
            end = source.offset(last_line, 1) + len(source.line(last_line))
            begin = _above(source, source.span(first.start).line, b"sycl-lint: ignore-begin[%b]" % selector)
            return [*begin, (end, _line_ending(source) + b"// sycl-lint: ignore-end[%b]" % selector)]
    return []


def _line_ending(source: SourceText) -> bytes:
    return b"\r\n" if b"\r\n" in source.data else b"\n"


def _candidates(source: SourceText, span: Span, directive: bytes) -> Iterator[_Insertion]:
    """The tidiest first."""
    start, end = source.offsets(span)
    within = source.directive_at(start)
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
        ending = _line_ending(source)
        # clang-format may join a directive to the prose above it.
        gap = indent + b"//" + ending if _PROSE.match(previous) else b""
        yield source.offset(number, 1), gap + indent + b"// " + directive + ending
