"""Asks the editor to report changes to the files that the checks read."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from sycl_lint.config.cmake_cache import CMAKE_CACHE
from sycl_lint.config.config import CONFIG_NAMES
from sycl_lint.server.findings import SOURCE
from sycl_lint.source.documents import is_within
from sycl_lint.source.endings import ENDINGS

_USUAL_NAMES = (*CONFIG_NAMES, "compile_commands.json", CMAKE_CACHE)
_USUAL_CODE = f"*.{{{','.join(sorted(ending[1:] for ending in ENDINGS))}}}"

_Pattern = tuple[str | None, str]
"""A folder, or None for anywhere in the workspace, and a glob for the name."""


class Watcher:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._watched: set[_Pattern] = set()

    def watch(self, workspace: str, settings: Iterable[str], code: Iterable[str] = ()) -> None:
        """Adds to what is watched. Code outside the workspace is a library's, and is left out."""
        tops = (workspace, os.path.realpath(workspace))

        def is_inside(path: str) -> bool:
            return any(is_within(path, top) for top in tops)

        unusual_code = (path for path in code if os.path.splitext(path)[1] not in ENDINGS and is_inside(path))
        patterns: set[_Pattern] = {(None, glob) for glob in (*_USUAL_NAMES, _USUAL_CODE)}
        for path in (*settings, *unusual_code):
            folder, name = os.path.split(path)
            patterns.add((None if is_inside(path) else folder, _as_glob(name)))
        if new := patterns - self._watched:
            self._watched |= new
            self._register(new)

    def _register(self, patterns: Iterable[_Pattern]) -> None:
        workspace = self._server.client_capabilities.workspace
        offered = workspace.did_change_watched_files if workspace else None
        if not (offered and offered.dynamic_registration):
            return
        globs = (_for_editor(each, bool(offered.relative_pattern_support)) for each in sorted(patterns, key=str))
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(glob) for glob in globs])
        wish = types.Registration(f"{SOURCE}-{len(self._watched)}", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        self._server.client_register_capability(types.RegistrationParams([wish]))


def _for_editor(pattern: _Pattern, takes_relative_patterns: bool) -> str | types.RelativePattern:
    folder, name = pattern
    if folder is None:
        return f"**/{name}"
    if takes_relative_patterns:
        return types.RelativePattern(Path(folder).as_uri(), name)
    return f"{_as_glob(Path(folder).as_posix()).rstrip('/')}/{name}"


def _as_glob(text: str) -> str:
    """The protocol's globs have no escapes. To match a file too many costs only a check."""
    return re.sub(r"[][{}*,\\]", "?", text)
