"""Which macro names `##` can make of some words. Such a name is in no file's text."""

from collections import defaultdict


class PastedNames:
    def __init__(self) -> None:
        self._names: set[bytes] = set()
        self._by_start: dict[bytes, set[bytes]] = defaultdict(set)
        self._by_end: dict[bytes, set[bytes]] = defaultdict(set)

    def add(self, name: bytes) -> None:
        if name not in self._names:
            self._names.add(name)
            for cut in range(1, len(name)):
                self._by_start[name[:cut]].add(name)
                self._by_end[name[cut:]].add(name)

    def made_of(self, words: set[bytes]) -> set[bytes]:
        starting = set[bytes]().union(*map(self._by_start.__getitem__, self._by_start.keys() & words))
        ending = set[bytes]().union(*map(self._by_end.__getitem__, self._by_end.keys() & words))
        return {name for name in starting & ending if _is_made_of(name, words)}


def _is_made_of(name: bytes, words: set[bytes]) -> bool:
    cuts = {0}
    for start in range(len(name)):
        if start in cuts:
            cuts.update(end for end in range(start + 1, len(name) + 1) if name[start:end] in words)
    return len(name) in cuts
