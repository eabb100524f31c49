"""Code actions: a finding's fix-its, and the comments that silence it."""

from collections.abc import Iterator, Sequence

from lsprotocol import types

from sycl_lint.diagnostics import FixIt
from sycl_lint.output.escaping import printable
from sycl_lint.report.fixes import are_rivals
from sycl_lint.server.findings import Finding
from sycl_lint.server.suppression_comments import suppression


def actions_at(findings: Sequence[Finding], asked: types.Range) -> list[types.CodeAction]:
    """For the findings on these lines, so that the cursor need not be on the very word."""
    near = [each for each in findings if each.span.line - 1 <= asked.end.line and asked.start.line < each.span.end_line]
    return [action for make in (_fixes, _suppressions) for finding in near for action in make(finding)]


def _fixes(finding: Finding) -> Iterator[types.CodeAction]:
    fixits = finding.diagnostic.fixits
    if not fixits or not all(finding.places.is_current(fixit.span.path) for fixit in fixits):
        return
    # Fix-its are the parts of one cure, unless they are rival answers for one place.
    is_choice = are_rivals(fixits)
    for cure in [(fixit,) for fixit in fixits] if is_choice else [fixits]:
        action = _action(_title(cure, finding.diagnostic.rule), finding, cure)
        action.is_preferred = not is_choice and all(fixit.certain for fixit in cure)
        yield action


def _title(cure: Sequence[FixIt], rule: str) -> str:
    if len(cure) > 1 or not cure[0].replacement.strip():
        return f"Fix {rule}"
    span = cure[0].span
    return f"{'Insert' if span[1:3] == span[3:] else 'Change to'} '{cure[0].replacement.strip()}'"


def _suppressions(finding: Finding) -> Iterator[types.CodeAction]:
    rule, source = finding.diagnostic.rule, finding.places.texts[finding.span.path]
    for target in (None, *finding.diagnostic.targets):
        if edits := suppression(source, finding.span, rule, target):
            title = f"Suppress {rule} here" + (f" for {target}" if target else "")
            yield _action(title, finding, edits)


def _action(title: str, finding: Finding, edits: Sequence[FixIt]) -> types.CodeAction:
    changes: dict[str, list[types.TextEdit]] = {}
    for edit in edits:
        place = finding.places.location(edit.span)
        changes.setdefault(place.uri, []).append(types.TextEdit(place.range, edit.replacement))
    return types.CodeAction(
        title=printable(title),
        kind=types.CodeActionKind.QuickFix,
        diagnostics=[finding.for_editor()],
        edit=types.WorkspaceEdit(changes=changes),
    )
