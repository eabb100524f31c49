"""Parses a unit on top of its preamble, and keeps the parse only if it is the one that Clang would give without."""

import hashlib
import json
from collections.abc import Sequence

from sycl_lint.driver.preamble_store import preamble_for
from sycl_lint.driver.store import read_entry, write_entry
from sycl_lint.frontend.declarations import library_launches
from sycl_lint.frontend.parser import ParseFailure, UnitParser, host_macro_flags
from sycl_lint.frontend.passes import Pass
from sycl_lint.frontend.replay import sees_same_macros
from sycl_lint.frontend.translation import Translation
from sycl_lint.ir.types import Home
from sycl_lint.targets.compiler import header_target_macros


def parse_with_preamble(parser: UnitParser, view: Pass, later: Sequence[Pass]) -> Translation | None:
    if not parser.names.isdisjoint(header_target_macros()):
        return None  # `<sycl/sycl.hpp>` defines those that the unit names, which a preamble cannot know.
    preamble = preamble_for(parser, view, meanwhile=lambda: [preamble_for(parser, each) for each in later[:1]])
    if preamble is None:
        return None
    try:
        translation = parser.parse(view, preamble)
    except ParseFailure:
        return None  # Another run may have evicted it.
    flags = parser.unit.flags
    macros = [*(f"-D{name}={value}" for name, value in view.macros), *flags.macros, *host_macro_flags(flags, view)]
    # A library that launches is read in full, and Clang lists no precompiled declarations.
    if _has_error_of_library(translation) or library_launches(translation) or not _keeps_macros(translation, macros):
        translation.close()
        return None
    return translation


def _has_error_of_library(translation: Translation) -> bool:
    """It may come from the order of the headers."""
    homes = translation.homes
    return any(all(homes.get(text) is not Home.PROJECT for text, _ in error.places) for error in translation.errors)


def _keeps_macros(translation: Translation, macros: list[str]) -> bool:
    """The answer is stored: an edit below the main file's last `#include` cannot change it."""
    preamble, main = translation.preamble, translation.main
    assert preamble
    last = max((each.end for each in main.directives if each.name.startswith("include")), default=0)
    digest = hashlib.sha256(json.dumps((preamble.path, macros, [text.path for text in translation.homes])).encode())
    for text in translation.homes:
        if text.path not in preamble.inclusions.entries:
            digest.update(text.data[: last if text is main else None] + b"\0")
    if (stored := read_entry(digest.hexdigest())) is None:
        write_entry(digest.hexdigest(), stored := bytes([sees_same_macros(translation, macros)]))
    return bool(stored[0])
