"""Finding, among things that live in folders, those nearest to a folder."""

import os
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

_Item = TypeVar("_Item")


class FolderIndex(Generic[_Item]):
    def __init__(self, items: Iterable[tuple[str, _Item]]) -> None:
        """Each item comes with its folder."""
        self._below: dict[str, list[_Item]] = {}
        for folder, item in items:
            for above in _and_above(folder):
                self._below.setdefault(above, []).append(item)

    def nearest(self, folder: str) -> list[_Item]:
        """Those that share the most leading folders with this one."""
        return next((self._below[above] for above in _and_above(folder) if above in self._below), [])


def _and_above(folder: str) -> Iterator[str]:
    yield folder
    while folder != (folder := os.path.dirname(folder)):
        yield folder
