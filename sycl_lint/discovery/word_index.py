"""Which of some files hold a word."""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache, cached_property

from sycl_lint.discovery.definitions import words_in

_SEARCHES_PER_INDEX = 100
"""So many searches through all texts cost about as much as cutting them into words."""


class WordIndex:
    """A commit looks for a few words, and a run over a whole project for thousands."""

    def __init__(self, paths: Collection[str], read: Callable[[str], bytes]) -> None:
        self._paths, self._read = paths, read
        self._found: dict[bytes, list[str]] = {}
        self.words = cache(lambda path: frozenset(words_in(read(path))))

    def files_with(self, word: bytes) -> list[str]:
        if word not in self._found:
            if len(self._found) >= _SEARCHES_PER_INDEX:
                return self._by_word.get(word, [])
            self._found[word] = [path for path in self._paths if word in self._read(path) and word in self.words(path)]
        return self._found[word]

    @cached_property
    def _by_word(self) -> dict[bytes, list[str]]:
        found = defaultdict(list)
        for path in self._paths:
            for word in self.words(path):
                found[word].append(path)
        return found
