"""Chooses how much of each unit's opening to precompile, and where to cut it so that units share the parts."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cache

from sycl_lint.config.units import CompileFlags, Unit
from sycl_lint.discovery.files import Files
from sycl_lint.driver.preamble_prefixes import Openings, Prefix
from sycl_lint.frontend.preambles import PreamblePart
from sycl_lint.source.files import Sources
from sycl_lint.targets.implementations import DEFAULT

SMALLEST_PART_BYTES = 512 << 10
"""About half a second's parsing. Less is not worth loading."""
_MOST_UNITS_OF_AN_EDIT = 4
"""In so small a run the same files will come again, so each has all precompiled that it can."""


class PreamblePlan:
    def __init__(self, sources: Sources, size_of: Callable[[str], int]) -> None:
        files, self._size_of = Files(sources), size_of
        self._openings = cache(lambda flags: Openings(files, flags))
        self._users: Counter[tuple[CompileFlags, Hashable]] = Counter()
        self._partings: set[tuple[CompileFlags, Hashable]] = set()
        """The prefixes that several units have, and after which some of them part."""

    def of_all(self, units: Mapping[int, Unit]) -> dict[int, tuple[PreamblePart, ...]]:
        prefixes = {key: self._counted_prefixes(unit) for key, unit in units.items()}
        if len(units) <= _MOST_UNITS_OF_AN_EDIT:
            return {key: tuple(self._parts(_lasting(each))) for key, each in prefixes.items()}
        for key, each in prefixes.items():
            self._note_partings(units[key].flags, each)
        return {key: self._shared(units[key].flags, each) for key, each in prefixes.items()}

    def of_latecomer(self, unit: Unit) -> tuple[PreamblePart, ...]:
        """For a file that another has asked for: what it shares with those so far."""
        prefixes = self._counted_prefixes(unit)
        self._note_partings(unit.flags, prefixes)
        return self._shared(unit.flags, prefixes)

    def _counted_prefixes(self, unit: Unit) -> list[Prefix]:
        prefixes = list(self._openings(unit.flags).prefixes(unit)) if self._may_have_preamble(unit) else []
        self._users.update((unit.flags, each.identity) for each in prefixes)
        return prefixes

    def _may_have_preamble(self, unit: Unit) -> bool:
        flags = unit.flags
        if not flags.system_dirs or flags.forced_includes or unit.implementation.name != DEFAULT:
            return False
        if any("__has_include" in macro for macro in (*flags.macros, *flags.host_macros)):
            return False
        return sum(map(self._size_of, filter(flags.is_library, unit.headers))) >= SMALLEST_PART_BYTES

    def _note_partings(self, flags: CompileFlags, prefixes: list[Prefix]) -> None:
        """The libraries' part outlasts an edit to the project's headers, so it is cut off too."""
        for each in (_of_libraries(prefixes), prefixes):
            counts = [*(self._users[flags, prefix.identity] for prefix in each), 0]
            parted = (prefix for at, prefix in enumerate(each) if counts[at] > max(counts[at + 1], 1))
            self._partings.update((flags, prefix.identity) for prefix in parted)

    def _shared(self, flags: CompileFlags, prefixes: list[Prefix]) -> tuple[PreamblePart, ...]:
        """With the rest of the opening on top."""
        cuts = [each for each in prefixes if (flags, each.identity) in self._partings]
        shared = tuple(self._parts(cuts))
        rest = [*self._parts([*cuts, *prefixes[-1:]])][len(shared) :]
        return (*shared, *(part._replace(is_unshared=True) for part in rest))

    def _parts(self, cuts: Iterable[Prefix]) -> Iterator[PreamblePart]:
        """A part on top of a descent keeps the way of it, which is the same only where the main file's text is."""
        below: Prefix | None = None
        for cut in cuts:
            added = cut.headers - below.headers if below else cut.headers
            is_second_descent = below and below.descent and cut.descent and cut.data == below.data
            if sum(map(self._size_of, added)) >= SMALLEST_PART_BYTES and not is_second_descent:
                above = below.data if below else b""
                start, end = cut.start + len(above), cut.start + len(cut.data)
                line = cut.line and cut.line + above.count(b"\n")
                headers = tuple(sorted(cut.headers))
                yield PreamblePart(start, end, cut.folder, line, headers, cut.has_own_declarations, cut.descent)
                below = cut


def _of_libraries(prefixes: list[Prefix]) -> list[Prefix]:
    return [each for each in prefixes if not each.has_own_declarations]


def _lasting(prefixes: list[Prefix]) -> list[Prefix]:
    """The whole opening, and below it those that outlast an edit to a header, or serve the next file too."""
    descents = [each for each in prefixes if each.descent and each.has_own_declarations]
    return [*_of_libraries(prefixes)[-1:], *descents, *prefixes[-1:]]
