"""Discovery's view of the sources: one name for each file, and each file read once."""

import os
from collections.abc import Callable
from weakref import WeakKeyDictionary

from sycl_lint.discovery.outline import Outline, outline, shows_kernels
from sycl_lint.source.endings import is_header
from sycl_lint.source.files import Sources
from sycl_lint.source.reading import UnreadableSource

_OUTLINES: WeakKeyDictionary[Sources, dict[str, Outline]] = WeakKeyDictionary()
"""Several stages of a run look at the same thousands of headers."""


class Files:
    def __init__(self, sources: Sources, is_stray: Callable[[str], bool] | None = None) -> None:
        self.sources = sources
        self.is_stray = is_stray or (lambda _: False)
        """Whether a header is to be passed over wherever the code can do without it."""
        self.unreadable: dict[str, str] = {}
        """The cause, for each file that `outline` could not read."""
        self._located: dict[tuple[str, str], str | None] = {}
        self._first_spelling: dict[str, str] = {}
        self._outlines = _OUTLINES.setdefault(sources, {})
        self._holds_kernels: dict[str, bool] = {}

    def locate(self, path: str) -> str | None:
        """The name that this regular file was first seen under, or None. So a symlink loop yields no new names."""
        return self.locate_in(*os.path.split(path))

    def locate_in(self, folder: str, name: str) -> str | None:
        if (folder, name) not in self._located:
            self._located[folder, name] = self._locate(os.path.join(folder, name))
        return self._located[folder, name]

    def outline(self, path: str) -> Outline:
        if path not in self._outlines:
            try:
                self._outlines[path] = outline(self.sources.read(path), in_source=not is_header(path))
            except UnreadableSource as error:
                self.unreadable[path] = str(error)
                return Outline()
        return self._outlines[path]

    def holds_kernels(self, path: str) -> bool:
        """Apart from `outline`, since few runs ask."""
        if path not in self._holds_kernels:
            try:
                self._holds_kernels[path] = shows_kernels(self.sources.read(path))
            except UnreadableSource:
                self._holds_kernels[path] = False
        return self._holds_kernels[path]

    def _locate(self, path: str) -> str | None:
        if not (real := self.sources.real_file(path)):
            return None
        spelling = os.path.normpath(path)
        # After a symlink, `..` does not undo the step before it.
        if spelling != path and self.sources.real_path(os.path.dirname(spelling)) != os.path.dirname(real):
            spelling = real
        return self._first_spelling.setdefault(real, spelling)
