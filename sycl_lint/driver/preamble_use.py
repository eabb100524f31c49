"""Parses a unit on top of its preamble."""

from collections.abc import Callable, Sequence

from sycl_lint.driver.preamble_store import preamble_for
from sycl_lint.frontend.declarations import library_launches
from sycl_lint.frontend.parser import UnitParser
from sycl_lint.frontend.passes import Pass
from sycl_lint.frontend.preamble_state import ends_soundly
from sycl_lint.frontend.preambles import Preamble, PreamblePart
from sycl_lint.frontend.translation import Translation


def parse_with_preamble(
    parser: UnitParser,
    parts: Sequence[PreamblePart],
    view: Pass,
    later: Sequence[Pass],
    on_preamble: Callable[[Preamble], None],
) -> Translation | None:
    """None if the unit must be parsed in full. `on_preamble` is called just before Clang starts."""
    if "__BASE_FILE__" in parser.names:
        return None  # It would name a part's copy.
    way = [step for part in parts if part.descent for step in part.descent.way]
    if way and "__INCLUDE_LEVEL__" in parser.names:
        return None
    preamble = preamble_for(parser, parts, view, lambda: [preamble_for(parser, parts, each) for each in later[:1]])
    if preamble is None:
        return None
    on_preamble(preamble)
    translation = parser.parse(view, preamble)
    is_exact = ends_soundly(translation.messages, translation.main) and not translation.includes_main_file
    # A flag or the model may define an include guard, and the descent then leads nowhere.
    is_exact &= not any(translation.is_skipped(translation.place_at(*step)) for step in way)
    # A library that launches is read in full, and Clang lists no precompiled declarations.
    if not is_exact or translation.precompiled is None or library_launches(translation):
        translation.close()
        return None
    return translation
