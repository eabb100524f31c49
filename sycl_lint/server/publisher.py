"""Tells the editor what has changed: diagnostics, and messages that it has not had yet."""

from collections.abc import Collection
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from sycl_lint.output.escaping import printable
from sycl_lint.server.documents import Documents
from sycl_lint.server.findings import SOURCE, Findings


class Publisher:
    def __init__(self, server: LanguageServer, documents: Documents, findings: Findings) -> None:
        self._server = server
        self._documents = documents
        self._findings = findings
        self._shown: dict[str, types.PublishDiagnosticsParams] = {}
        self._problems: set[str] = set()
        self._has_told_of_syntax = False

    def update(self, waiting: Collection[str]) -> None:
        """`waiting` has the open files whose own check is still to come."""
        self._tell_of_problems()
        names = self._findings.files()
        for key in sorted({*self._shown, *names, *self._documents}):
            diagnostics = [finding.for_editor() for finding in self._findings.in_file(key)]
            document, shown = self._documents.get(key), self._shown.get(key)
            if key in waiting and not diagnostics:  # Clearing them now would make them blink.
                continue
            if document:
                wanted = types.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
            elif diagnostics:
                wanted = types.PublishDiagnosticsParams(shown.uri if shown else Path(names[key]).as_uri(), diagnostics)
            else:
                wanted = None
            if shown and (wanted is None or wanted.uri != shown.uri):
                self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(shown.uri, []))
                del self._shown[key]
            if wanted and wanted != shown:
                self._server.text_document_publish_diagnostics(wanted)
                self._shown[key] = wanted

    def _tell_of_problems(self) -> None:
        """A problem is told again only if it went away in between."""
        outcomes = [check.outcome for check in self._findings.checks.values()]
        problems = {problem for outcome in outcomes for problem in outcome.problems}
        for problem in sorted(problems - self._problems):
            self._show(types.MessageType.Warning, problem)
        self._problems = problems
        # Code is half typed most of the time, so once is enough for the whole session.
        if not self._has_told_of_syntax and (error := next(filter(None, (o.syntax_error for o in outcomes)), None)):
            self._has_told_of_syntax = True
            self._show(types.MessageType.Info, f"code with errors is checked only as far as it can be read ({error})")

    def _show(self, kind: types.MessageType, text: str) -> None:
        # VS Code makes a link of `[text](target)`, even here.
        message = f"{SOURCE}: {printable(text).replace('](', '] (')}"
        self._server.window_show_message(types.ShowMessageParams(kind, message))
