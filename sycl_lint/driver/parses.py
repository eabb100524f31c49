"""Parses a unit once for each pass that reads other text, the host's first."""

from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing, suppress
from typing import TYPE_CHECKING, NamedTuple

from sycl_lint.frontend.alike_passes import absorb_alike, is_told_apart_by
from sycl_lint.frontend.inventory import take_inventory
from sycl_lint.frontend.parser import UnitParser
from sycl_lint.frontend.passes import Pass
from sycl_lint.frontend.preambles import Preamble, PreamblePart
from sycl_lint.frontend.translation import Translation

if TYPE_CHECKING:
    from concurrent.futures import Future


MANY_FUNCTIONS = 2500
"""With so many instantiations, two whole parses and their analysis take well over a GiB."""


class Parse(NamedTuple):
    translation: Translation
    view: Pass
    is_last: bool


class Parses:
    def __init__(
        self, parser: UnitParser, preamble: Sequence[PreamblePart], passes: list[Pass], *, may_absorb: bool = True
    ) -> None:
        self._parser, self._whole_preamble, self._may_absorb = parser, preamble, may_absorb
        self._preamble: Sequence[PreamblePart] = [part for part in preamble if not part.is_unshared]
        self._left = passes
        self._second: Future[Translation] | None = None

    def in_turn(self) -> Generator[Parse, None, None]:
        """Each stays open until the next is asked for."""
        while self._left:
            second, self._second = self._second, None
            with closing(second.result() if second else self._parse(self._left)) as translation:
                yield self._taken(translation)

    def beside_the_host(self) -> Generator[Parse, None, None]:
        """The host's stays open to the end. So Clang may as well parse the second while that one is examined."""
        with ExitStack() as until_end:
            until_end.callback(self._drop_second)
            translation = until_end.enter_context(closing(self._parse(self._left, self._start_second_if_certain)))
            host = self._taken(translation)
            if self._left and self._has_unshared_part and _is_crowded(translation):
                self._preamble = self._whole_preamble
            self._start_second(self._left)
            yield host
            yield from self.in_turn()

    @property
    def _has_unshared_part(self) -> bool:
        return len(self._preamble) < len(self._whole_preamble)

    def _taken(self, translation: Translation) -> Parse:
        view, *self._left = self._left
        if self._may_absorb:
            view, self._left = absorb_alike(self._parser.unit, translation, view, self._left)
        return Parse(translation, view, is_last=not self._left)

    def _parse(self, passes: list[Pass], on_preamble: Callable[[Preamble], None] = lambda _: None) -> Translation:
        """The first of them."""
        if self._preamble:
            from sycl_lint.driver.preamble_use import parse_with_preamble

            if translation := parse_with_preamble(self._parser, self._preamble, passes[0], passes[1:], on_preamble):
                return translation
        return self._parser.parse(passes[0])

    def _start_second_if_certain(self, preamble: Preamble) -> None:
        host, *others = self._left
        if (
            others
            and not self._has_unshared_part
            and is_told_apart_by(preamble.state, self._parser.texts, host, others[0])
        ):
            self._start_second(others)

    def _start_second(self, passes: list[Pass]) -> None:
        if passes and not self._second:
            from concurrent.futures import ThreadPoolExecutor

            thread = ThreadPoolExecutor(1)
            self._second = thread.submit(self._parse, passes)
            thread.shutdown(wait=False)

    def _drop_second(self) -> None:
        """After an error, which one of its own must not hide."""
        with suppress(Exception):
            if self._second:
                self._second.result().close()


def _is_crowded(translation: Translation) -> bool:
    return len(take_inventory(translation).functions) > MANY_FUNCTIONS
