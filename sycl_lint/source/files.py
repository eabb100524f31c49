"""The source files as one run sees them: the disk, with unsaved buffers on top."""

import os
from collections.abc import Mapping

from sycl_lint.source.reading import UnreadableSource, as_source, read_source
from sycl_lint.source.text import SourceText


class Sources:
    """It remembers what it has seen of the disk, so each run needs a new one. Paths are absolute."""

    def __init__(self, buffers: Mapping[str, bytes] | None = None) -> None:
        self.buffers = dict(buffers or {})
        """The unsaved text, by the path that it was opened under."""
        self._by_real_path = {os.path.realpath(path): data for path, data in self.buffers.items()}
        self._unsaved_entries: dict[str, dict[str, bool]] = {}
        for path in self._by_real_path:
            is_folder = False
            while (folder := os.path.dirname(path)) != path:
                self._unsaved_entries.setdefault(folder, {})[os.path.basename(path)] = is_folder
                path, is_folder = folder, True
        self._real_paths: dict[str, str] = {}
        self._is_file: dict[str, bool] = {}
        self._texts: dict[str, SourceText] = {}

    def __getitem__(self, path: str) -> SourceText:
        """Read once, and kept. An unreadable file is empty: discovery is the stage that reports it."""
        if path not in self._texts:
            try:
                data = self.read(path)
            except UnreadableSource:
                data = b""
            self._texts[path] = SourceText(path, data)
        return self._texts[path]

    def read(self, path: str) -> bytes:
        """Keeps nothing, since discovery reads whole trees. Raises UnreadableSource."""
        return as_source(self._by_real_path[self._real(path)]) if self.is_unsaved(path) else read_source(path)

    def size(self, path: str) -> int:
        """0 for a missing file."""
        if self.is_unsaved(path):
            return len(self._by_real_path[self._real(path)])
        try:
            return os.path.getsize(path)
        except OSError:
            return 0

    def is_unsaved(self, path: str) -> bool:
        return bool(self.buffers) and self._real(path) in self._by_real_path

    def is_file(self, path: str) -> bool:
        if path not in self._is_file:
            self._is_file[path] = os.path.isfile(path) or self.is_unsaved(path)
        return self._is_file[path]

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path) or bool(self.unsaved_entries(path))

    def unsaved_entries(self, folder: str) -> Mapping[str, bool]:
        """The names in a folder that are buffers or lead to one, and whether each is a folder."""
        return self._unsaved_entries.get(self._real(folder), {}) if self.buffers else {}

    def _real(self, path: str) -> str:
        if path not in self._real_paths:
            self._real_paths[path] = path if "\0" in path else os.path.realpath(path)
        return self._real_paths[path]
