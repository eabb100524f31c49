"""Guesses from a name whether a value that comes from out of sight describes the device.

A hint only ever earns silence: `if (info.warpSize == 32)` is a guard even if another file fills `info`.
"""

import re
from functools import cache, reduce
from operator import or_

from sycl_lint.semantics import properties

_VENDOR = r"(amd|nvidia|intel|cuda|hip|rocm|cdna|rdna|level zero|xe)"
_HINTS = (
    (
        concerns.SUB_GROUP_SIZE,
        r"\b(warp|wave ?front|wave|sub ?group|simd|sg) ?(sizes?|widths?|sz|len|16|32|64)\b",
    ),
    (concerns.SUB_GROUP_SIZE, r"\b(execution width|(supports?|has) (sub ?group|warp|wave|width|lanes))\b"),
    (concerns.ANY, rf"\b(compute capability|gpu family|(is|on|use) {_VENDOR})\b"),
    # Only at the end, since a project may put "backend" in front of all its names.
    (concerns.ANY, rf"\b(vendor|backend|arch|architecture)( (id|type|name|kind|family|version|major|{_VENDOR}))? ?$"),
    (concerns.FP64, r"\b(fp ?64|(has|supports?) doubles?|doubles? support(ed)?)\b"),
    (concerns.FP16, r"\b(fp ?16|(has|supports?) half|half support(ed)?)\b"),
    (concerns.ATOMIC64, r"\batomics? ?64\b"),
    (
        concerns.WORK_GROUP_SIZE | concerns.GRID_SIZE,
        r"\bmax(imum)? (\w+ )?(work ?group|wgs?|threads?|block|work ?item|local|group|grid)"
        r"|\b(wg|group|dev|device|gpu|hw) (limits?|cap|max)\b",
    ),
    (concerns.LOCAL_MEMORY, r"\b(local ?mem(ory)?|shared mem(ory)?|slm|smem|lds) (size|limit|per)\b"),
)
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])|[\W_]+")
_CHECKER = re.compile(r"(?i)require|check|ensure|verify|assert|validate")
_DEVICE_HANDLE = re.compile(r"\bget_(device|info|backend|platform)\b")


@cache
def concern_of(name: str) -> int:
    words = _WORD_BREAK.sub(" ", name).lower()
    found = 0
    for concern, pattern in _HINTS:
        if re.search(pattern, words):
            found |= concern
    return found


def concern_of_code(text: str) -> int:
    """For an expression that Clang could not resolve."""
    if _DEVICE_HANDLE.search(text):
        return concerns.ANY
    return reduce(or_, map(concern_of, re.findall(r"\w+", text)), concern_of(text))


def may_refuse_device(function_name: str) -> bool:
    """Such as `require_sub_group_size`, which presumably throws."""
    return bool(_CHECKER.search(function_name))
