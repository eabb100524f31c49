"""Every guess that the analysis makes, each with its name.

A guess applies only to what comes from out of sight, and it can only turn an open route into an unknown one:
`if (info.warpSize == 32)` is a guard even if another file fills `info`. No guess closes a route.
Only `wrapped_member` gives a value, and so may lead to a finding.
"""

import re
from functools import cache

from sycl_lint.analysis.doubts import Doubt
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home, IntegerType, PointerType, RecordType, without_reference
from sycl_lint.ir.variables import Variable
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
_MISSES_EXCEPTION = re.compile(r"\bunexpected\b.*\b(not thrown|no throw)|\bmissing exception|\bshould have thrown")
_WELCOMES_EXCEPTION = re.compile(r"\b(caught|thrown|threw|got) (as )?expected\b")
_ASKS_DEVICE = re.compile(r"\bget_(device|info|backend|platform)\b")


@cache
def guess_from_name(name: str) -> Doubt | None:
    """A parameter of an entry point, a member, a global or a function whose name describes a device."""
    words = _words(name)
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


def wrapped_member(function: Function) -> Variable | None:
    """The member that a maker such as `Bytes make_bytes(size_t)` fills with its argument.

    The class has that one integer and a constructor from it, and the function is named after the class.
    """
    made = function.result
    if function.owner or len(function.parameters) != 1 or not isinstance(made, RecordType) or made.home is Home.BUILTIN:
        return None
    given = without_reference(function.parameters[0].type)
    if not isinstance(given, IntegerType) or made.bases or [field.type for field in made.fields] != [given]:
        return None
    constructors = ([without_reference(p.type) for p in m.parameters] for m in made.methods if m.is_constructor)
    words = [word for word in _words(function.name).split() if word != "make"]
    is_named_after = words and words == _words(made.name).split()[: len(words)]
    return made.fields[0] if is_named_after and any(each == [given] for each in constructors) else None


def _words(name: str) -> str:
    return _WORD_BREAK.sub(" ", name).lower()


def takes_device(function: Function) -> bool:
    return any(each.class_name in DEVICE_HANDLES for each in function.parameters)


def is_named_like_a_missed_exception(name: str) -> bool:
    """What a test calls when the code before it should have thrown."""
    return bool(_MISSES_EXCEPTION.search(_words(name)))


def is_named_like_a_welcome_exception(name: str) -> bool:
    """What a test's handler calls or sets when the exception is the one that it wants."""
    return bool(_WELCOMES_EXCEPTION.search(_words(name)))


def is_named_like_a_check(name: str) -> bool:
    """Such as `require_sub_group_size`, which presumably throws."""
    return bool(_CHECKER.search(name))
