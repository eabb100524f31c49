"""Which file the preprocessor took for each `#include`. Unlike its order of reading, that holds for any unit."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple


class Inclusions(NamedTuple):
    targets: Mapping[str, Mapping[int, str]]
    """For each file, by the offset of the directive. A file that is not entered again counts too."""
    entries: Mapping[str, int]
    """How often each file was entered."""

    def followed_by(self, later: "Inclusions") -> "Inclusions":
        return Inclusions({**later.targets, **self.targets}, Counter(self.entries) + Counter(later.entries))

    def first_entries(self, main: str) -> Iterator[tuple[str, tuple[tuple[str, int], ...]]]:
        """Each file with the directives that lead to it, in the order in which a parse with no preamble reads them."""
        entered = set()

        def enter(path: str, way: tuple[tuple[str, int], ...]) -> Iterator[tuple[str, tuple[tuple[str, int], ...]]]:
            entered.add(path)
            yield path, way
            for offset, target in self.targets.get(path, {}).items():
                if target not in entered:
                    yield from enter(target, (*way, (path, offset)))

        return enter(main, ())


class Preamble(NamedTuple):
    """A precompiled header with some of a unit's library headers, on top of the model."""

    path: str
    roots: tuple[str, ...]
    """The file of includes that each part was built from."""
    inclusions: Inclusions
