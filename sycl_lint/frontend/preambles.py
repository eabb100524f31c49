"""A preamble: the first directives of a main file, precompiled, and what a parse on top cannot learn from Clang."""

from collections.abc import Callable, Mapping
from typing import NamedTuple


class Descent(NamedTuple):
    """From an `#include` of the main file to a header, through others that each begin by including the next."""

    header: str
    way: tuple[tuple[str, int], ...]
    """Each file on the way with the offset of the name that it includes, the main file first."""


class PreamblePart(NamedTuple):
    """A stretch of the main file, which is precompiled on top of all that is above it."""

    start: int
    end: int
    folder: str | None
    """The main file's, if a header may be looked for there."""
    line: int | None
    """Its first, if a condition may ask."""
    headers: tuple[str, ...]
    """Every file that the main file may include or test for, down to `end`."""
    has_own_declarations: bool
    """The project may have some down to there."""
    descent: Descent | None = None
    """The header that Clang would read next. It follows the stretch, which may then be empty."""
    is_unshared: bool = False
    """No other unit of the run has it, so it saves memory and no time."""


class Header(NamedTuple):
    """As the preprocessor first read it."""

    path: str
    is_library: bool
    include_offsets: tuple[int, ...]
    """Of the directives that lead to it, from the main file's on."""
    skipped: tuple[tuple[int, int], ...]


class HeaderWarning(NamedTuple):
    text: str
    places: tuple[tuple[str, int], ...]
    """Each is a path and an offset."""


class Instantiations(NamedTuple):
    """Functions of the project that Clang had to instantiate within a preamble."""

    user: tuple[int, ...]
    """The declaration that leads to them: its position in the blocks, and then in each scope."""
    names: tuple[str, ...]
    """Clang's unique ones, in the order in which it would list them."""


class PreambleState(NamedTuple):
    """What Clang has done by the end of some text."""

    headers: tuple[Header, ...]
    entries: tuple[tuple[str, int], ...]
    """How often it entered each header."""
    sycl_included_at: tuple[int, ...] | None
    warnings: tuple[HeaderWarning, ...]
    blocks: int
    """How many parts hold declarations of the project."""
    instantiations: tuple[Instantiations, ...]

    def shifted(self, distance: int) -> "PreambleState":
        """For a main file in which the same text lies that much further on."""
        return self._moved(lambda offsets: (offsets[0] + distance, *offsets[1:]))

    def descended(self, start: int, descent: Descent) -> "PreambleState":
        """What the part includes from `start` on, the main file gets to by that way."""
        way = [offset for _, offset in descent.way]
        return self._moved(lambda offsets: (*way, *offsets[1:]) if offsets[0] >= start else offsets)

    def _moved(self, move: Callable[[tuple[int, ...]], tuple[int, ...]]) -> "PreambleState":
        headers = tuple(each._replace(include_offsets=move(each.include_offsets)) for each in self.headers)
        return self._replace(headers=headers, sycl_included_at=self.sycl_included_at and move(self.sycl_included_at))


class Preamble(NamedTuple):
    path: str
    end: int
    """The offset in the main file at which Clang goes on."""
    copies: Mapping[str, int]
    """The file that each part was copied to, and what to add to an offset in it to get one in the main file."""
    state: PreambleState
    counter: int
    """The next value of `__COUNTER__`."""
