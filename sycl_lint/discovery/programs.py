"""Tells apart the programs of one tree, which may all use the same names."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from sycl_lint.source.documents import is_within

_MAIN = re.compile(rb"main\s*\([^;{}]*\{")


class Programs:
    def __init__(self, files_by_folder: Mapping[str, Sequence[str]], read: Callable[[str], bytes]) -> None:
        self._files_by_folder, self._read = files_by_folder, read
        self.has_main, self._root_of = cache(self._defines_main), cache(self._find_root)

    def are_one(self, path: str, other: str) -> bool:
        """Not if each has a `main` in its folder or above, and neither of those folders holds the other."""
        if self.has_main(path) and self.has_main(other):
            return False
        one, two = self._root_of(os.path.dirname(path)), self._root_of(os.path.dirname(other))
        return not (one and two) or is_within(one, two) or is_within(two, one)

    def _defines_main(self, path: str) -> bool:
        text = self._read(path)
        return any(text[each.start() - 1 : each.start()].isspace() for each in _MAIN.finditer(text))

    def _find_root(self, folder: str) -> str:
        if any(map(self.has_main, self._files_by_folder.get(folder, ()))):
            return folder
        return self._root_of(above) if (above := os.path.dirname(folder)) != folder else ""
