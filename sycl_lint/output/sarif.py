"""SARIF 2.1.0, within what GitHub code scanning accepts."""

import os
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from sycl_lint.config.rules import Rule, all_rules, rule_names
from sycl_lint.diagnostics import Diagnostic, FixIt, Span
from sycl_lint.output.escaping import json_text, printable
from sycl_lint.output.fingerprints import with_fingerprints
from sycl_lint.output.json_report import witness_object
from sycl_lint.output.repository_paths import repository_path
from sycl_lint.report.contents import Report
from sycl_lint.source.files import Sources
from sycl_lint.version import VERSION

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"remark": "note", "warning": "warning", "error": "error"}

_Object = dict[str, Any]


def render(report: Report) -> str:
    sources = report.sources
    notifications = [
        {"level": "error", "message": _message(text), "locations": [{"physicalLocation": _file(path)}]}
        for path, text in report.failures
    ]
    run = {
        "tool": {"driver": {"name": "sycl-lint", "version": VERSION, "rules": [_rule(rule) for rule in all_rules()]}},
        "invocations": [{"executionSuccessful": not report.failures, "toolExecutionNotifications": notifications}],
        "columnKind": "utf16CodeUnits",
        "results": [
            _result(diagnostic, fingerprint, report.anchor, sources)
            for diagnostic, fingerprint in with_fingerprints(report.diagnostics, sources)
        ],
    }
    return json_text({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(rule: Rule) -> _Object:
    return {
        "id": rule.name,
        "name": rule.name.title().replace("-", ""),
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.summary},
        "help": {"text": rule.page, "markdown": rule.page},
        "defaultConfiguration": {"enabled": rule.default == "on", "level": "warning"},
        "properties": {"tags": ["sycl", *filter(None, [rule.group])]},
    }


def _result(diagnostic: Diagnostic, fingerprint: str, anchor: str | None, sources: Sources) -> _Object:
    # GitHub refuses a whole upload if one result has no place.
    span = diagnostic.span or (Span(anchor, 1, 1, 1, 1) if anchor else None)
    notes = [(note.span or span, note.message) for note in diagnostic.notes]
    witness = witness_object(diagnostic.witness, lambda place: _location(place, sources) if place else {})
    result = {
        "ruleId": diagnostic.rule,
        "ruleIndex": rule_names().index(diagnostic.rule),
        "level": _LEVELS[diagnostic.severity],
        "message": _message(diagnostic.message),
        "locations": [_location(span, sources)] if span else [],
        "relatedLocations": [
            {"id": number, **_location(place, sources), "message": _message(text)}
            for number, (place, text) in enumerate(notes, 1)
            if place
        ],
        "partialFingerprints": {"syclLint/v1": fingerprint},
        "properties": {"targets": diagnostic.targets, "value": diagnostic.value, "witness": witness},
    }
    if diagnostic.fixits:
        result["fixes"] = [_fix(diagnostic.fixits, sources)]
    return result


def _fix(fixits: Sequence[FixIt], sources: Sources) -> _Object:
    """One for all the edits: SARIF's fixes are alternatives."""
    by_file: dict[str, list[_Object]] = {}
    for fixit in sorted(fixits):
        replacement = {"deletedRegion": _region(fixit.span, sources), "insertedContent": {"text": fixit.replacement}}
        by_file.setdefault(fixit.span.path, []).append(replacement)
    return {"artifactChanges": [{**_file(path), "replacements": edits} for path, edits in by_file.items()]}


def _message(text: str) -> _Object:
    # `[text](target)` would be a link, and `{0}` a placeholder.
    return {"text": printable(text).replace("](", "\\](").replace("{", "{{").replace("}", "}}")}


def _location(span: Span, sources: Sources) -> _Object:
    return {"physicalLocation": {**_file(span.path), "region": _region(span, sources)}}


def _file(path: str) -> _Object:
    return {"artifactLocation": {"uri": quote(os.fsencode(repository_path(path))), "uriBaseId": "%SRCROOT%"}}


def _region(span: Span, sources: Sources) -> _Object:
    def utf16_column(line: int, column: int) -> int:
        return len(sources[span.path].text_before(line, column).encode("utf-16-le")) // 2 + 1

    return {
        "startLine": span.line,
        "startColumn": utf16_column(span.line, span.column),
        "endLine": span.end_line,
        "endColumn": utf16_column(span.end_line, span.end_column),
    }
