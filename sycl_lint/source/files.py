"""The source files as one run sees them: the disk, with unsaved buffers on top."""

import os
import stat
import sys
from collections.abc import Mapping

from sycl_lint.source.reading import UnreadableSource, as_source, read_source
from sycl_lint.source.text import SourceText


class Sources:
    """It remembers what it has seen of the disk, so each run needs a new one. Paths are absolute."""

    def __init__(
        self, buffers: Mapping[str, bytes] | None = None, committed: Mapping[str, bytes] | None = None
    ) -> None:
        """`committed` has files as an earlier revision had them."""
        self.buffers = {**(buffers or {}), **(committed or {})}
        """The text that is not on disk, by the path that it was opened under."""
        self._committed = set(map(os.path.realpath, committed or ()))
        self._by_real_path = {os.path.realpath(path): data for path, data in self.buffers.items()}
        self._unsaved_entries: dict[str, dict[str, bool]] = {}
        for path in self._by_real_path:
            is_folder = False
            while (folder := os.path.dirname(path)) != path:
                self._unsaved_entries.setdefault(folder, {})[os.path.basename(path)] = is_folder
                path, is_folder = folder, True
        self._real_paths: dict[str, str] = {}
        self._real_files: dict[str, str | None] = {}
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
        return as_source(self._by_real_path[self.real_path(path)]) if self.is_unsaved(path) else read_source(path)

    def size(self, path: str) -> int:
        """0 for a missing file."""
        if self.is_unsaved(path):
            return len(self._by_real_path[self.real_path(path)])
        try:
            return os.path.getsize(path)
        except OSError:
            return 0

    def is_unsaved(self, path: str) -> bool:
        return bool(self.buffers) and self.real_path(path) in self._by_real_path

    def is_draft(self, path: str) -> bool:
        """The next keystroke may change it."""
        return self.is_unsaved(path) and self.real_path(path) not in self._committed

    def real_file(self, path: str) -> str | None:
        """The real path of a regular file."""
        if path not in self._real_files:
            try:
                mode = os.lstat(path).st_mode
            except (OSError, ValueError):
                mode = stat.S_IFREG if self.is_unsaved(path) else 0
            if stat.S_ISREG(mode):
                folder, name = os.path.split(path)
                self._real_files[path] = os.path.join(self.real_path(folder), name)
            else:
                self._real_files[path] = self.real_path(path) if stat.S_ISLNK(mode) and self.is_file(path) else None
        return self._real_files[path]

    def is_file(self, path: str) -> bool:
        if path not in self._is_file:
            self._is_file[path] = os.path.isfile(path) or self.is_unsaved(path)
        return self._is_file[path]

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path) or bool(self.unsaved_entries(path))

    def unsaved_entries(self, folder: str) -> Mapping[str, bool]:
        """The names in a folder that are buffers or lead to one, and whether each is a folder."""
        return self._unsaved_entries.get(self.real_path(folder), {}) if self.buffers else {}

    def real_path(self, path: str) -> str:
        """It takes one system call for most, where `realpath` has one for each folder."""
        if path not in self._real_paths:
            folder, name = os.path.split(path)
            # Only on Windows does `realpath` respell a plain name.
            if name not in ("", os.curdir, os.pardir) and sys.platform != "win32" and not os.path.islink(path):
                self._real_paths[path] = os.path.join(self.real_path(folder), name)
            else:
                self._real_paths[path] = path if "\0" in path else os.path.realpath(path)
        return self._real_paths[path]
