"""Diagnostics as Clang prints them."""

from collections.abc import Iterable, Iterator

from sycl_lint.diagnostics import Diagnostic, Note, Span
from sycl_lint.output.colors import paint
from sycl_lint.output.escaping import printable, printable_path
from sycl_lint.output.snippets import snippet
from sycl_lint.report.contents import Report
from sycl_lint.source.files import Sources

_FLAG_BY_SEVERITY = {"remark": "-R", "warning": "-W", "error": "-Werror,-W"}


def render(report: Report, color: bool = False) -> str:
    sources = report.sources
    return as_text(line for diagnostic in report.diagnostics for line in _lines(diagnostic, sources, color))


def as_text(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def place_text(span: Span | None) -> str:
    return f"{printable_path(span.path)}:{span.line}:{span.column}" if span else "sycl-lint"


def headline(place: str, level: str, message: str, color: bool) -> str:
    text = printable(message) if level == "note" else paint(printable(message), "bold", color)
    return f"{paint(f'{place}:', 'bold', color)} {paint(f'{level}:', level, color)} {text}"


def _lines(diagnostic: Diagnostic, sources: Sources, color: bool) -> Iterator[str]:
    message = f"{diagnostic.message} [{_FLAG_BY_SEVERITY[diagnostic.severity]}{diagnostic.rule}]"
    steps = [(diagnostic.severity, Note(diagnostic.span, message)), *(("note", note) for note in diagnostic.notes)]
    quoted = {note.span[:2] for _, note in steps if note.span}
    for fixit in diagnostic.fixits:
        if fixit.span[:2] not in quoted:
            steps.append(("note", Note(fixit.span, "suggested change")))
            quoted.add(fixit.span[:2])
    fixits = list(diagnostic.fixits)
    for level, (span, text) in steps:
        yield headline(place_text(span), level, text, color)
        if span:
            yield from snippet(sources[span.path], span, [each for each in fixits if each.span[:2] == span[:2]], color)
            fixits = [each for each in fixits if each.span[:2] != span[:2]]
