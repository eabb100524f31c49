"""Every guess that the analysis makes, each with its name.

A guess applies only to what comes from out of sight, and it can only turn an open route into an unknown one:
`if (info.warpSize == 32)` is a guard even if another file fills `info`. No guess closes a route.
Only `wrapped_member` gives a value, and so may lead to a finding.
"""

import re
from collections.abc import Iterable
from functools import cache

from sycl_lint.analysis.doubts import Doubt, guessed
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import BOOL, FloatType, Home, IntegerType, PointerType, RecordType, without_reference
from sycl_lint.ir.variables import Variable
from sycl_lint.semantics import properties
from sycl_lint.semantics.runtime import DEVICE_HANDLES, holds_device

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
_CHECKER = re.compile(r"(?i)require|check|ensure|verify|assert|validate|expect|enforce")
_GIVES_UP = re.compile(
    r"\b(skip|fatal|abort|die|exit|quit|panic|terminate|throw|raise|bail|give up|crash|halt|stop|unreachable)\b"
)
_FAILS = re.compile(
    r"\b(fail(ed|ure)?|err(or)?|assert(ion)?|require|refuse|reject|unsupported|unimplemented|not \w+ed)\b"
)
_LOGS = re.compile(r"\b(\w*log(ger|ging|f)?|\w?printf?|warn(ing)?|trace|debug|info|note|write|record)\b")
_ASKS = re.compile(
    r"\b(is|has|have|can|should|needs?|use|(un)?support\w*|suit\w*|\w*compatible|capab\w+|fits?|allow\w*|usable"
    r"|check|verify|validate|require|ensure|query|detect|probe)\b"
)
_ACTS = re.compile(
    r"\b(init\w*|set ?up|prepare|create|open|start|alloc\w*|reserve|(up|down)?load|copy|read|write|fill|run|launch"
    r"|submit|execute|warm ?up|wait|sync\w*|flush|finish|reset|register|attach|bind|log|print)\b"
)
_NUMBERS_DEVICES = re.compile(r"\b(index|idx|ordinal|rank|handle|(dev|device|gpu|queue|stream) (id|number|count))\b")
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
    return guessed(bits, f"'{name}' is out of sight, and its name suggests {next(iter(fitting))}") if bits else None


def guess_from_code(text: str) -> Doubt | None:
    """An expression that Clang could not resolve."""
    guesses = list(filter(None, map(guess_from_name, re.findall(r"\w+", text))))
    if _ASKS_DEVICE.search(text):
        is_vague = all(each.is_vague for each in guesses)
        return Doubt(properties.ANY, "code that Clang could not read asks about the device", is_vague)
    bits = 0
    for guess in guesses:
        bits |= guess.properties
    return guessed(bits, guesses[0].reason) if guesses else None


def guess_from_signature(function: Function) -> Doubt | None:
    """A function that takes a device or a queue, and no data to work on, presumably asks the device.

    Not so one that is named for an action, or that gives a handle or an index.
    """
    has_data = any(
        isinstance(each.type, PointerType) and not isinstance(each.type.target, RecordType)
        for each in function.parameters
    )
    has_real = any(
        isinstance(without_reference(t), FloatType) for t in (function.result, *(p.type for p in function.parameters))
    )
    if has_data or has_real or not takes_device(function):
        return None
    words, result = _words(function.name), without_reference(function.result)
    asks = bool(_ASKS.search(words))
    is_handle = holds_device(result) or isinstance(result, PointerType)
    if not asks and (is_handle or _NUMBERS_DEVICES.search(words) or _ACTS.search(words)):
        return None
    guess = guessed(properties.ANY, f"'{function.name}' is out of sight, and is given the device")
    return guess._replace(may_be_status=not asks and isinstance(result, IntegerType) and result is not BOOL)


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


def speak_of_giving_up(names: Iterable[str]) -> bool:
    """`fatal` and `report_error` do, and `log_error` does not."""
    words = " ".join(map(_words, names))
    return bool(_GIVES_UP.search(words) or (_FAILS.search(words) and not _LOGS.search(words)))


def is_named_like_logging(name: str) -> bool:
    return bool(_LOGS.search(_words(name)))


def is_named_like_a_check(name: str) -> bool:
    """Such as `require_sub_group_size`, which presumably throws."""
    return bool(_CHECKER.search(name))
