"""The JSON format."""

from collections.abc import Callable
from typing import Any

from sycl_lint.diagnostics import Diagnostic, Note, Span, Witness
from sycl_lint.output.escaping import json_text
from sycl_lint.report.contents import IncompleteKernel, KernelRow, KernelStatus, Report
from sycl_lint.source.documents import relative_path

VERSION = 1


def render(report: Report) -> str:
    document = {
        "version": VERSION,
        "diagnostics": [_diagnostic(diagnostic) for diagnostic in report.diagnostics],
        "incomplete": [_incomplete(kernel) for kernel in report.incomplete],
        "not_run": [
            _incomplete(IncompleteKernel(span, name, Note(causes[0].span, causes[0].message)))
            for span, name, causes in report.not_run
        ],
        "doubtful": [
            {
                **_place(span),
                "rule": rule,
                "targets": targets,
                "guarded_call": _place(call),
                "guard": {**_place(guard.span), "message": guard.reason},
            }
            for span, rule, targets, call, guard, _ in report.doubts
        ],
        "over_budget": [_place(span) for span in report.over_budget],
        "unread_files": [relative_path(path) for path in report.unread_files],
        "failures": [{"path": relative_path(path), "message": message} for path, message in report.failures],
        "stale_baseline_entries": [
            {
                **key._asdict(),
                "path": key.path and relative_path(key.path),
                "kernel_path": key.kernel_path and relative_path(key.kernel_path),
                "count": missing,
            }
            for _, key, missing in report.stale
        ],
        "targets": report.targets,
        "summary": report.summary._asdict(),
    }
    if report.kernel_table is not None:
        document["kernels"] = [_kernel(row) for row in report.kernel_table]
    return json_text(document)


def _diagnostic(diagnostic: Diagnostic) -> dict[str, Any]:
    return {
        "rule": diagnostic.rule,
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        **_range(diagnostic.span),
        "value": diagnostic.value,
        "targets": diagnostic.targets,
        "notes": [{**_place(note.span), "message": note.message} for note in diagnostic.notes],
        "fixits": [
            {
                **_range(fixit.span),
                "replacement": fixit.replacement,
                "certain": fixit.certain,
                "applicability": fixit.applicability,
            }
            for fixit in diagnostic.fixits
        ],
        "witness": witness_object(diagnostic.witness, _place),
    }


def witness_object(witness: Witness | None, place: Callable[[Span | None], dict[str, Any]]) -> dict[str, Any] | None:
    """`place` gives the fields that stand for a work-item's span."""
    if witness is None:
        return None
    work_items = [
        {"group": each.group, "local_id": each.local_id, "action": each.action, **place(each.span)}
        for each in witness.work_items
    ]
    return {**witness._asdict(), "inputs": dict(witness.inputs), "work_items": work_items}


def _incomplete(kernel: IncompleteKernel) -> dict[str, Any]:
    span, name, cause = kernel
    return {**_place(span), "name": name, "message": cause.message, "cause": _place(cause.span)}


def _kernel(row: KernelRow) -> dict[str, Any]:
    targets = {target: _status(status) for target, status in row.statuses.items()}
    return {"name": row.name, **_place(row.span), "targets": targets}


def _status(status: KernelStatus) -> dict[str, Any]:
    gaps = [
        {"kind": gap.kind, "message": gap.message, "cure": gap.cure or None, **_place(gap.span)} for gap in status.gaps
    ]
    return {"status": status.status, "rules": status.rules, "gaps": gaps}


def _place(span: Span | None) -> dict[str, Any]:
    return {"path": span and relative_path(span.path), "line": span and span.line, "column": span and span.column}


def _range(span: Span | None) -> dict[str, Any]:
    return {**_place(span), "end_line": span and span.end_line, "end_column": span and span.end_column}
