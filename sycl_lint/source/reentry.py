"""Tells the entries into one header apart. Clang lists the skipped branches of them all together."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from sycl_lint.source.text import SourceText

INCLUDE_GUARD = re.compile(rb"#\s*(?:ifndef\s+|if\s*!\s*defined[\s(]*)(\w+)[\s)]*#\s*define\s+\1\b")


class Reading(NamedTuple):
    skipped: list[range]
    """On the first entry."""
    guarded: list[range]
    """What only the first entry reads. The later ones read the rest as it does."""


def reading_of(text: SourceText, skips: Mapping[range, int], entries: int) -> Reading | None:
    """From how often each branch was skipped. None if the entries differ by more than an include guard."""
    guarded: list[range] = []
    for branch in sorted(skips, key=lambda each: each.start):
        if any(branch.start in guard for guard in guarded):
            if skips[branch] != 1:
                return None
        elif skips[branch] == entries - 1 and INCLUDE_GUARD.match(text.code, branch.start):
            guarded.append(branch)
        elif skips[branch] != entries:
            return None
    return Reading([branch for branch in skips if branch not in guarded], guarded)
