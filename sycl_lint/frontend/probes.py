"""What Clang's warnings say about each required sub-group size, even where the syntax tree is lost.

`prelude.hpp` raises the warnings.
"""

import re

from sycl_lint.frontend.attributes import SIZE_ATTRIBUTE
from sycl_lint.frontend.translation import Translation
from sycl_lint.ir.types import Home
from sycl_lint.ir.unit import SizeProbe
from sycl_lint.source.text import Extent, Place, closing_bracket

_VALUE = re.compile(r"'__sycl_lint_size<(-?\d+)L*>' is deprecated")
_UNKNOWN_ATTRIBUTE = re.compile(r"unknown attribute '[\w:]*reqd_sub_group_size'")
_MARK = "multi-character character constant"
_NAME_AND_OPENING = re.compile(rb"(\w+)\s*(\()\s*")


def _extent(place: Place) -> Extent:
    """The attribute's argument, or the whole use of the macro."""
    text, offset = place
    call = _NAME_AND_OPENING.match(text.code, offset)
    if not call:
        return Extent(text, offset, text.token_end(offset))
    end = closing_bracket(text.code, call.start(2))
    is_attribute = call[1].islower() and SIZE_ATTRIBUTE.search(call[1])
    return Extent(text, call.end(), end - 1) if is_attribute else Extent(text, offset, end)


def read_probes(translation: Translation) -> dict[Place, SizeProbe]:
    probes: dict[Place, SizeProbe] = {}

    def probe_at(place: Place) -> SizeProbe:
        if place not in probes:
            # Clang gives no mark in a system header, pragma or not.
            probes[place] = SizeProbe(
                place, _extent(place), is_muted=translation.homes.get(place.text) is not Home.LIBRARY
            )
        return probes[place]

    for message in translation.messages:
        if message.is_error or not message.places:
            continue
        place, *requests = message.places
        if value := _VALUE.match(message.text):
            probe_at(place).values.setdefault(int(value[1]), []).extend(requests)
        elif message.text == _MARK and not place.text.data.startswith(b"'", place.offset):
            probe_at(place).is_muted = False
        elif _UNKNOWN_ATTRIBUTE.match(message.text):
            probe_at(place).is_unreadable = True
    return probes
