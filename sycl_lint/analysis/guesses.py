"""Every guess that the analysis makes, each with its name.

A guess applies only to what comes from out of sight, and it can only turn an open route into an unknown one:
`if (info.warpSize == 32)` is a guard even if another file fills `info`. No guess closes a route or causes a finding.
"""

import re
from functools import cache

from sycl_lint.analysis.doubts import Doubt
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import PointerType, RecordType
from sycl_lint.semantics import properties
from sycl_lint.semantics.runtime import DEVICE_HANDLES

_VENDOR = r"(amd|nvidia|intel|cuda|hip|rocm|cdna|rdna|level zero|xe)"
_HARDWARE = r"(gpu|device|dev|hw|sycl|target|compute|cuda|hip|get|current)"
_NAMES = {
    "a sub-group size": (
        properties.SUB_GROUP_SIZE,
        r"\b(warp|wave ?front|wave|sub ?group|simd|sg) ?(sizes?|widths?|sz|len|16|32|64)\b"
        r"|\b(execution width|(supports?|has) (sub ?group|warp|wave|width|lanes))\b",
    ),
    "a kind of device": (
        properties.ANY,
        rf"\b(compute capability|gpu family|(is|on|use) {_VENDOR})\b"
        # Only at the end, since a project may put "backend" in front of all its names.
        rf"|(\bvendor|(^ ?|\b{_HARDWARE} )(backend|arch|architecture))"
        rf"( (id|type|name|kind|family|version|major|{_VENDOR}))? ?$",
    ),
    "support for fp64": (properties.FP64, r"\b(fp ?64|(has|supports?) doubles?|doubles? support(ed)?)\b"),
    "support for fp16": (properties.FP16, r"\b(fp ?16|(has|supports?) half|half support(ed)?)\b"),
    "support for 64-bit atomics": (properties.ATOMIC64, r"\batomics? ?64\b"),
    "a limit on launches": (
        properties.WORK_GROUP_SIZE | properties.GRID_SIZE,
        r"\bmax(imum)? (\w+ )?(work ?group|wgs?\b|threads?\b|work ?item|(block|local|group|grid) (size|dim))"
        r"|\b(wg|group|dev|device|gpu|hw) (limits?|cap|max)\b",
    ),
    "a size of local memory": (
        properties.LOCAL_MEMORY,
        r"\b(local ?mem(ory)?|shared mem(ory)?|slm|smem|lds) (size|limit|per)\b",
    ),
}
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])|[\W_]+")
_CHECKER = re.compile(r"(?i)require|check|ensure|verify|assert|validate")
_ASKS_DEVICE = re.compile(r"\bget_(device|info|backend|platform)\b")


@cache
def guess_from_name(name: str) -> Doubt | None:
    """A parameter of an entry point, a member, a global or a function whose name describes a device."""
    words = _WORD_BREAK.sub(" ", name).lower()
    fitting = {subject: bits for subject, (bits, pattern) in _NAMES.items() if re.search(pattern, words)}
    bits = 0
    for each in fitting.values():
        bits |= each
    return Doubt(bits, f"'{name}' is out of sight, and its name suggests {next(iter(fitting))}") if bits else None


def guess_from_code(text: str) -> Doubt | None:
    """An expression that Clang could not resolve."""
    if _ASKS_DEVICE.search(text):
        return Doubt(properties.ANY, "code that Clang could not read asks about the device")
    guesses = list(filter(None, map(guess_from_name, re.findall(r"\w+", text))))
    bits = 0
    for guess in guesses:
        bits |= guess.properties
    return guesses[0]._replace(properties=bits) if guesses else None


def guess_from_signature(function: Function) -> Doubt | None:
    """A function that takes a device or a queue, and no data to work on, presumably asks the device."""
    has_data = any(
        isinstance(each.type, PointerType) and not isinstance(each.type.target, RecordType)
        for each in function.parameters
    )
    if has_data or not takes_device(function):
        return None
    return Doubt(properties.ANY, f"'{function.name}' is out of sight, and is given the device")


def takes_device(function: Function) -> bool:
    return any(each.class_name in DEVICE_HANDLES for each in function.parameters)


def is_named_like_a_check(name: str) -> bool:
    """Such as `require_sub_group_size`, which presumably throws."""
    return bool(_CHECKER.search(name))
