"""The `sycl-lint:` and NOLINT comments of one file, each with the text that it covers."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from sycl_lint.diagnostics import Note, Span
from sycl_lint.report.directive_syntax import Selector, Written, parse_directives
from sycl_lint.source.text import SourceText
from sycl_lint.targets.targets import Target

if TYPE_CHECKING:
    from sycl_lint.source.comments import Comment

_MARK = re.compile(rb"sycl-lint|NOLINT")
_BEGIN_BY_END = {"ignore-end": "ignore-begin", "NOLINTEND": "NOLINTBEGIN"}


class ControlComment(NamedTuple):
    """An `ignore` has selectors, and a `targets` has globs."""

    span: Span
    covers: Span
    selectors: tuple[Selector, ...]
    target_globs: tuple[str, ...] = ()

    def applies_at(self, place: Span) -> bool:
        covers = self.covers
        return (covers.line, covers.column) <= (place.line, place.column) < (covers.end_line, covers.end_column)


class ControlComments(NamedTuple):
    valid: list[ControlComment]
    problems: list[Note]
    by_line: dict[int, list[ControlComment]]
    """The valid ones that cover some of each line."""


def read_control_comments(
    source: SourceText, in_use: Sequence[Target], is_skipped: Callable[[Span], bool] = lambda _: False
) -> ControlComments:
    found = ControlComments([], [], {})
    bounds = []
    for comment in _comments(source):
        for written in parse_directives(comment.text, in_use):
            span = source.span(comment.start + written.start, comment.start + written.end)
            if is_skipped(span):
                continue
            if written.problems:
                found.problems.append(Note(span, "; ".join(written.problems)))
            if written.verb in (*_BEGIN_BY_END, *_BEGIN_BY_END.values()):
                bounds.append((written, span))
            elif written.selectors or written.target_globs:
                covers = _coverage(source, comment, written.verb, span)
                found.valid.append(ControlComment(span, covers, written.selectors, written.target_globs))
    for item in _ranges(bounds):
        if isinstance(item, ControlComment):
            found.valid.append(item)
        else:
            found.problems.append(item)
    for directive in found.valid:
        for line in range(directive.covers.line, directive.covers.end_line + 1):
            found.by_line.setdefault(line, []).append(directive)
    return found


def _comments(source: SourceText) -> list["Comment"]:
    if not source.may_hold_suppressions:
        return []
    from sycl_lint.source.comments import read_comments

    return read_comments(source, _MARK)


def _coverage(source: SourceText, comment: "Comment", verb: str, span: Span) -> Span:
    if verb.endswith("-file"):
        return source.span(0, len(source.data))
    if not verb.startswith("NOLINT"):
        return source.span(*comment.covers)
    # clang-tidy's line, and the rest of the statement, to which clang-format may move the fault.
    line = span.end_line + 1 if verb == "NOLINTNEXTLINE" else span.line
    start, end = source.offset(line, 1), source.offset(line + 1, 1)
    if comment.follows_code == (verb == "NOLINT"):
        start, end = min(start, comment.head[0]), max(end, comment.head[1])
    return source.span(start, end)


def _ranges(bounds: Sequence[tuple[Written, Span]]) -> Iterator[ControlComment | Note]:
    """Pairs each selector of a begin with the next end that names it. One that stays open silences nothing."""
    begins: dict[tuple[str, Selector], list[Span]] = {}
    for written, span in bounds:
        if written.verb not in _BEGIN_BY_END:
            for selector in written.selectors:
                begins.setdefault((written.verb, selector), []).append(span)
            continue
        begin_verb = _BEGIN_BY_END[written.verb]
        closed: dict[Span, tuple[Selector, ...]] = {}
        for selector in written.selectors:
            if stack := begins.get((begin_verb, selector)):
                begin = stack.pop()
                closed[begin] = (*closed.get(begin, ()), selector)
            else:
                yield Note(span, f"'{written.verb}' for '{selector}' has no '{begin_verb}' before it")
        for begin, selectors in closed.items():
            yield ControlComment(begin, begin._replace(end_line=span.end_line, end_column=span.end_column), selectors)
    end_by_begin = {begin: end for end, begin in _BEGIN_BY_END.items()}
    for (verb, selector), stack in begins.items():
        for span in stack:
            yield Note(span, f"'{verb}' for '{selector}' has no '{end_by_begin[verb]}' after it")
