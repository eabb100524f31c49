"""Chooses the library headers to precompile: first those that most units share, then those of fewer."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sycl_lint.config.units import CompileFlags, PreamblePart, Unit
from sycl_lint.discovery.files import Files
from sycl_lint.discovery.libraries import Libraries
from sycl_lint.driver.store import read_entry, write_entry
from sycl_lint.source.documents import is_within
from sycl_lint.source.files import Sources
from sycl_lint.targets.implementations import DEFAULT

SMALLEST_PART_BYTES = 512 << 10
"""About half a second's parsing. Less is not worth loading."""
_MOST_UNITS_OF_AN_EDIT = 4
"""In so small a run the same files will come again, so even what they do not share is precompiled."""
_MOST_REMEMBERED = 64

_Recipe = tuple[tuple[str, ...], ...]
"""The headers that each part includes."""


class _Opening(NamedTuple):
    headers: list[str]
    certain: frozenset[str]
    possible: frozenset[str]


def with_preambles(units: Mapping[int, Unit], sources: Sources, sizes: Mapping[str, int]) -> dict[int, Unit]:
    by_flags: dict[CompileFlags, dict[int, Unit]] = defaultdict(dict)
    for key, unit in units.items():
        if _may_have_preamble(unit, sizes):
            by_flags[unit.flags][key] = unit
    planned, files = dict(units), Files(sources)
    for flags, alike in by_flags.items():
        planned |= _Planner(Libraries(files, flags), sizes, alike).plan(flags, len(units) <= _MOST_UNITS_OF_AN_EDIT)
    return planned


def _may_have_preamble(unit: Unit, sizes: Mapping[str, int]) -> bool:
    flags = unit.flags
    if not flags.system_dirs or flags.forced_includes or unit.implementation.name != DEFAULT:
        return False
    of_libraries = (path for path in unit.headers if any(is_within(path, folder) for folder in flags.system_dirs))
    return sum(map(sizes.__getitem__, of_libraries)) >= SMALLEST_PART_BYTES


class _Planner:
    def __init__(self, libraries: Libraries, sizes: Mapping[str, int], units: Mapping[int, Unit]) -> None:
        self._libraries, self._sizes, self._units = libraries, sizes, units
        self._recipes: dict[int, _Recipe] = {}
        self._possible: dict[tuple[str, ...], frozenset[str]] = {}
        self._openings: dict[int, _Opening] = {}
        for key, unit in units.items():
            headers = libraries.opening(unit.path)
            self._openings[key] = _Opening(headers, frozenset(libraries.certain(headers)), self._covered([headers]))

    def plan(self, flags: CompileFlags, is_edit: bool) -> dict[int, Unit]:
        """Each unit starts from the most that an earlier run has precompiled for it."""
        memory = hashlib.sha256(json.dumps(("preambles", flags)).encode()).hexdigest()
        remembered: list[_Recipe] = [tuple(map(tuple, each)) for each in json.loads(read_entry(memory) or b"[]")]
        known = dict.fromkeys(recipe[:length] for recipe in remembered for length in range(1, len(recipe) + 1))
        starts: dict[_Recipe, list[int]] = defaultdict(list)
        for key, opening in self._openings.items():
            usable = (each for each in known if all(map(opening.certain.issuperset, each)))
            starts[max(usable, key=lambda each: self._bytes(self._covered(each)), default=())].append(key)
        for recipe, group in starts.items():
            self._divide(group, recipe, 1 if is_edit else 2)
        in_use = list(dict.fromkeys(filter(None, (*self._recipes.values(), *remembered))))[:_MOST_REMEMBERED]
        if set(in_use) != set(remembered):
            write_entry(memory, json.dumps(in_use).encode())
        return {key: unit._replace(preamble=self._parts(key)) for key, unit in self._units.items()}

    def _divide(self, group: list[int], recipe: _Recipe, fewest_users: int) -> None:
        """Gives a further part to the units for which that saves most, and so on with them and with the rest."""
        covered = self._covered(recipe)
        while users := self._best_users(group, covered, fewest_users):
            shared = frozenset(self._libraries.guarded).intersection(*(self._openings[key].certain for key in users))
            entered = self._libraries.certain(self._openings[users[0]].headers, stop_at=shared)
            roots = tuple(header for header in entered if header in shared and header not in covered)
            if self._bytes(self._covered([roots]) - covered) >= SMALLEST_PART_BYTES:
                self._divide(users, (*recipe, roots), fewest_users)
            else:
                self._recipes |= dict.fromkeys(users, recipe)
            group = [key for key in group if key not in users]
        self._recipes |= dict.fromkeys(group, recipe)

    def _best_users(self, group: list[int], covered: frozenset[str], fewest: int) -> list[int]:
        """A set of units is a bit mask."""
        users: dict[str, int] = defaultdict(int)
        for position, key in enumerate(group):
            for header in self._openings[key].possible - covered:
                users[header] |= 1 << position
        sizes: dict[int, int] = defaultdict(int)
        for header, mask in users.items():
            sizes[mask] += self._sizes.get(header, 0)
        shared = {mask: sum(size for other, size in sizes.items() if other & mask == mask) for mask in sorted(sizes)}
        worthy = (mask for mask, size in shared.items() if mask.bit_count() >= fewest and size >= SMALLEST_PART_BYTES)
        best = max(worthy, key=lambda mask: (mask.bit_count() - 1) * shared[mask], default=0)
        return [key for position, key in enumerate(group) if best >> position & 1]

    def _parts(self, key: int) -> tuple[PreamblePart, ...]:
        parts: list[PreamblePart] = []
        recipe, own = self._recipes[key], set(self._units[key].headers)
        for depth, roots in enumerate(recipe):
            headers = self._covered([roots]) - self._covered(recipe[:depth])
            if not (headers <= own and self._libraries.is_foreseeable(headers)):
                break
            parts.append(PreamblePart(tuple(self._libraries.names[root] for root in roots), tuple(sorted(headers))))
        return tuple(parts)

    def _covered(self, recipe: Iterable[Iterable[str]]) -> frozenset[str]:
        roots = tuple(header for part in recipe for header in part)
        if roots not in self._possible:
            self._possible[roots] = frozenset(self._libraries.possible(roots))
        return self._possible[roots]

    def _bytes(self, headers: Iterable[str]) -> int:
        return sum(self._sizes.get(header, 0) for header in headers)
