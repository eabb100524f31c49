"""The source files that a program may be made of, with the words in each. They are read only if a unit asks."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cache, cached_property

from sycl_lint.config.units import Unit
from sycl_lint.discovery.programs import Programs
from sycl_lint.discovery.surveyor import Surveyor
from sycl_lint.discovery.word_index import WordIndex
from sycl_lint.modules.limits import LIGHT_FILE_BYTES
from sycl_lint.source.endings import is_source
from sycl_lint.source.files import Sources

_SYCL_WORDS = (b"sycl", b"SYCL", b"queue")


class ProgramFiles:
    def __init__(
        self, files: Callable[[], Sequence[str]], planned: Sequence[Unit], surveyor: Surveyor, sources: Sources
    ) -> None:
        """`files` are all that the program may be made of."""
        self._list_files, self._surveyor, self._sources = files, surveyor, sources
        self._planned: dict[str, list[Unit]] = defaultdict(list)
        for unit in planned:
            self._planned[unit.path].append(unit)
        self._included = {header for unit in planned for header in unit.headers}
        self.units_of = cache(self._units)

    def is_planned(self, unit: Unit) -> bool:
        return self._planned.get(unit.path) == [unit]

    def stands_alone(self, path: str) -> bool:
        """It is not only included by another."""
        return path in self._planned or path not in self._included

    def is_worth_a_parse(self, path: str) -> bool:
        if path in self.sycl_files:
            return True
        survey = self._surveyor.survey(path)
        return survey.includes_sycl or sum(map(self._sources.size, survey.closure)) <= LIGHT_FILE_BYTES

    def _units(self, path: str) -> list[Unit]:
        return self._planned.get(path) or self._surveyor.units(path)

    def headers_of(self, path: str) -> Collection[str]:
        return self._planned[path][0].headers if self._planned.get(path) else self._surveyor.survey(path).closure

    @cached_property
    def _files(self) -> list[str]:
        return sorted(filter(is_source, {*self._list_files(), *self._planned}))

    @cached_property
    def by_folder(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._files:
            found[os.path.dirname(path)].append(path)
        return found

    @cached_property
    def programs(self) -> Programs:
        return Programs(self.by_folder, self.text)

    @cached_property
    def sycl_files(self) -> dict[str, None]:
        """By their own text, so that every kind of run agrees on them."""
        return dict.fromkeys(path for path in self._files if any(map(self.text(path).__contains__, _SYCL_WORDS)))

    def sycl_files_with(self, word: bytes) -> list[str]:
        return self._index.files_with(word)

    def words(self, path: str) -> frozenset[bytes]:
        return self._index.words(path)

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self.sycl_files, self.text)

    def text(self, path: str) -> bytes:
        return self._sources[path].data
