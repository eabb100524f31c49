"""A stand-in for an editor, on pygls's client. The server's tests and its benchmark drive it."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.client import LanguageClient

_PATIENCE_SECONDS = 120
"""Only so that a hang ends."""


class Editor(LanguageClient):
    def __init__(self, root: Path) -> None:
        super().__init__("editor", "1")
        self.root = root
        self.texts: dict[str, str] = {}
        self.versions: dict[str, int] = {}
        self.published: list[types.PublishDiagnosticsParams] = []
        self.messages: list[str] = []
        self.registrations: list[types.Registration] = []
        self._news = asyncio.Event()
        self._on(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, self.published.append)
        self._on(types.WINDOW_SHOW_MESSAGE, lambda params: self.messages.append(params.message))
        self._on(types.CLIENT_REGISTER_CAPABILITY, lambda params: self.registrations.extend(params.registrations))

    @property
    def process(self) -> asyncio.subprocess.Process:
        assert self._server
        return self._server

    def uri(self, name: str) -> str:
        return (self.root / name).as_uri()

    def type(self, name: str, text: str) -> None:
        """Opens the file with this text, or changes it."""
        version = self.versions[name] = self.versions.get(name, 0) + 1
        if name in self.texts:
            document = types.VersionedTextDocumentIdentifier(version, self.uri(name))
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        else:
            item = types.TextDocumentItem(self.uri(name), "cpp", version, text)
            self.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[name] = text

    def close(self, name: str) -> None:
        del self.texts[name]
        self.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(self.uri(name))))

    def shown(self, name: str) -> Sequence[types.Diagnostic] | None:
        """None while nothing has been published for the present text."""
        last = next((each for each in reversed(self.published) if each.uri == self.uri(name)), None)
        return last.diagnostics if last and (name not in self.texts or last.version == self.versions[name]) else None

    async def check(self, name: str, text: str) -> Sequence[types.Diagnostic]:
        self.type(name, text)
        await self.until(lambda: self.shown(name) is not None)
        return self.shown(name) or []

    async def until(self, condition: Callable[[], object]) -> None:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while not condition():
                if self.process.returncode is not None:
                    raise RuntimeError(f"the server ended with status {self.process.returncode}")
                self._news.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._news.wait(), 0.1)

    def _on(self, method: str, note: Callable[..., None]) -> None:
        def handle(params: Any) -> None:
            note(params)
            self._news.set()

        self.feature(method)(handle)


@asynccontextmanager
async def editing(
    root: Path, *arguments: str, environment: Mapping[str, str] | None = None, encoding: str | None = None
) -> AsyncIterator[Editor]:
    editor = Editor(root)
    await editor.start_io(sys.executable, "-m", "sycl_lint", "--server", *arguments, env=environment)
    try:
        watching = types.DidChangeWatchedFilesClientCapabilities(dynamic_registration=True)
        capabilities = types.ClientCapabilities(
            workspace=types.WorkspaceClientCapabilities(did_change_watched_files=watching),
            general=types.GeneralClientCapabilities(position_encodings=[encoding] if encoding else None),
        )
        await editor.initialize_async(types.InitializeParams(capabilities, root_uri=root.as_uri()))
        editor.initialized(types.InitializedParams())
        yield editor
        if editor.process.returncode is None:
            await editor.shutdown_async(None)
            editor.exit(None)
            await asyncio.wait_for(editor.process.wait(), _PATIENCE_SECONDS)
    finally:
        if editor.process.returncode is None:
            editor.process.kill()
        await editor.stop()  # type: ignore[no-untyped-call]


def process_tree(pid: int) -> list[int]:
    """The process and all below it, parents first. Linux only."""
    children: list[int] = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            children += map(int, listing.read_text().split())
    return [pid, *(each for child in children for each in process_tree(child))]
