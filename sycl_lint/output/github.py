"""GitHub Actions workflow commands, which become annotations."""

from sycl_lint.diagnostics import Diagnostic
from sycl_lint.output.escaping import printable
from sycl_lint.output.repository_paths import repository_path
from sycl_lint.output.text import as_text, place_text
from sycl_lint.report.contents import Report
from sycl_lint.source.files import Sources

_LEVELS = {"remark": "notice", "warning": "warning", "error": "error"}


def render(report: Report) -> str:
    sources = report.sources
    annotations = [_annotation(diagnostic, sources) for diagnostic in report.diagnostics]
    for path, message in report.failures:
        annotations.append(_command("error", {"file": repository_path(path), "title": "sycl-lint"}, [message]))
    return as_text(annotations)


def _annotation(diagnostic: Diagnostic, sources: Sources) -> str:
    properties: dict[str, object] = {}
    if span := diagnostic.span:
        source = sources[span.path]
        properties = {"file": repository_path(span.path), "line": span.line}
        # GitHub rejects columns on an annotation that spans lines.
        if span.end_line == span.line:
            properties["col"] = len(source.text_before(span.line, span.column)) + 1
            properties["endColumn"] = len(source.text_before(span.line, span.end_column)) + 1
        properties["endLine"] = span.end_line
    properties["title"] = f"sycl-lint ({diagnostic.rule})"
    # The log shows only the message, so it repeats the place.
    lines = [f"{place_text(span)}: {diagnostic.message} [-W{diagnostic.rule}]"]
    lines += (f"{place_text(note.span)}: note: {note.message}" for note in diagnostic.notes)
    return _command(_LEVELS[diagnostic.severity], properties, lines)


def _command(level: str, properties: dict[str, object], lines: list[str]) -> str:
    settings = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}" for name, value in properties.items()
    )
    return f"::{level} {settings}::" + "%0A".join(_escaped(printable(line)) for line in lines)


def _escaped(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
