"""The protocol's requests and notifications. None of them waits for an analysis."""

import os
from collections.abc import Callable, Sequence
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from sycl_lint.config.options import Options
from sycl_lint.server.actions import actions_at
from sycl_lint.server.agenda import Agenda
from sycl_lint.server.checker_link import CheckerLink
from sycl_lint.server.documents import Document, Documents, key_of, path_of
from sycl_lint.server.exchange import Outcome
from sycl_lint.server.findings import SOURCE, Check, Findings
from sycl_lint.server.hover import hover_at
from sycl_lint.server.places import Places
from sycl_lint.server.publisher import Publisher
from sycl_lint.server.settings_files import settings_files
from sycl_lint.server.watcher import Watcher
from sycl_lint.source.endings import is_cpp
from sycl_lint.version import VERSION


class Server(LanguageServer):
    def __init__(self, arguments: Sequence[str], options: Options) -> None:
        # Whole texts: pygls would apply a partial change wrongly after a form feed, which it takes to end a line.
        super().__init__(SOURCE, VERSION, types.TextDocumentSyncKind.Full)
        self.was_shut_down = False
        self._options = options
        self._watcher = Watcher(self)
        self._documents: Documents = {}
        self._findings = Findings()
        self._link = CheckerLink(arguments)
        self._agenda = Agenda(self._link, self._documents, self._findings, self._record)
        self._publisher = Publisher(self, self._documents, self._findings)
        self._on(types.INITIALIZE, self._initialize)
        self._on(types.INITIALIZED, self._watch_files)
        self._on(types.SHUTDOWN, self._shut_down)
        self._on(types.TEXT_DOCUMENT_DID_OPEN, self._opened)
        self._on(types.TEXT_DOCUMENT_DID_CHANGE, self._changed)
        self._on(types.TEXT_DOCUMENT_DID_CLOSE, self._closed)
        self._on(types.TEXT_DOCUMENT_DID_SAVE, lambda _: self._agenda.anything_changed())
        self._on(types.WORKSPACE_DID_CHANGE_CONFIGURATION, lambda _: self._agenda.anything_changed())
        self._on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, self._disk_changed)
        self._on(types.TEXT_DOCUMENT_HOVER, self._hover)
        self._on(
            types.TEXT_DOCUMENT_CODE_ACTION, self._actions, types.CodeActionOptions([types.CodeActionKind.QuickFix])
        )

    def close(self) -> None:
        self._link.stop()

    def _on(self, method: str, handler: Callable[[Any], object], options: object = None) -> None:
        # pygls sets attributes on a handler, which a bound method does not allow.
        self.feature(method, options)(lambda params: handler(params))

    def _initialize(self, params: types.InitializeParams) -> None:
        uris = (params.root_uri, *(folder.uri for folder in params.workspace_folders or ()))
        folders = (path_of(uri) for uri in uris if uri)
        self._link.folder = next((folder for folder in folders if folder and os.path.isdir(folder)), self._link.folder)

    def _watch_files(self, _: object) -> None:
        self._watcher.watch(self._link.folder, settings_files(self._options, self._link.folder))

    def _shut_down(self, _: object) -> None:
        self.was_shut_down = True
        self._agenda.stop()
        self.close()

    def _opened(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        if (path := path_of(item.uri)) and not os.path.isdir(path):
            self._set(Document(item.uri, path, item.version, b"", item.language_id), item.text)
            if not os.path.exists(path):  # It may be a header that was missing.
                self._agenda.anything_changed()

    def _changed(self, params: types.DidChangeTextDocumentParams) -> None:
        item = params.text_document
        if (path := path_of(item.uri)) and not os.path.isdir(path) and params.content_changes:
            opened = self._documents.get(os.path.realpath(path))
            language = opened.language if opened else ""
            self._set(Document(item.uri, path, item.version, b"", language), params.content_changes[-1].text)
            self._agenda.interrupt()

    def _set(self, document: Document, text: str) -> None:
        key = os.path.realpath(document.path)
        # An editor may hold half of a surrogate pair.
        self._documents[key] = document._replace(data=text.encode(errors="surrogatepass"))
        self._agenda.file_changed(key)

    def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        uri = params.text_document.uri
        for key in [key for key, document in self._documents.items() if document.uri == uri]:
            del self._documents[key]
            self._findings.checks.pop(key, None)
            self._agenda.file_changed(key)
            self._agenda.interrupt(only=key)
            self._publisher.update(self._agenda.waiting)

    def _disk_changed(self, params: types.DidChangeWatchedFilesParams) -> None:
        for change in params.changes:
            key = key_of(change.uri)
            if key and is_cpp(key) and change.type == types.FileChangeType.Changed:
                if key not in self._documents:
                    self._agenda.file_changed(key)
            else:
                self._agenda.anything_changed()

    def _record(self, key: str, outcome: Outcome) -> None:
        encoding = self.workspace.position_encoding or types.PositionEncodingKind.Utf16
        self._findings.checks[key] = Check(outcome, Places(outcome.texts, self._documents, encoding))
        self._watcher.watch(self._link.folder, outcome.settings_files, outcome.inputs)
        self._publisher.update(self._agenda.waiting)

    def _hover(self, params: types.HoverParams) -> types.Hover | None:
        key = key_of(params.text_document.uri)
        return hover_at(self._findings.kernels_in(key), params.position) if key else None

    def _actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        key, kinds = key_of(params.text_document.uri), params.context.only
        is_wanted = not kinds or types.CodeActionKind.QuickFix in kinds
        return actions_at(self._findings.in_file(key), params.range) if key and is_wanted else []
