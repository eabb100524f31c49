"""The ways in which programs take a device's version apart. It is kept as a sequence of characters."""

import re

from sycl_lint.analysis.doubts import BY_BACK_END, doubted
from sycl_lint.analysis.host import memory, operators
from sycl_lint.analysis.host.library.containers import inside, length
from sycl_lint.analysis.host.library.devices import as_characters
from sycl_lint.analysis.host.library.invocation import Invocation, models
from sycl_lint.analysis.host.values import Datum, DeviceName, Handle, Pointer, Real, Sequence, Value, mixture
from sycl_lint.ir.types import SIZE, FloatType, IntegerType
from sycl_lint.semantics import devices, properties
from sycl_lint.semantics.runtime import Runtime
from sycl_lint.semantics.standard import Standard

_FEATURES = re.compile(r"xnack|sramecc")
"""What the machine's settings add to an AMD GPU's version."""
_CLASSES = {"isdigit": str.isdigit, "isalpha": str.isalpha, "isspace": str.isspace}


def _text(invocation: Invocation, position: int) -> str | None:
    """An operand that is a character, a literal, a version or a pointer into one."""
    value, start = invocation.operands[position], 0
    if type(value.data) is int and isinstance(invocation.types[position], IntegerType):
        return chr(value.data) if invocation.types[position].bytes == 1 and value.data > 0 else None
    if type(value.data) is Pointer and value.data.path and type(last := value.data.path[-1]) is int:
        value, start = memory.load(invocation.state, Value(Pointer(value.data.cell, value.data.path[:-1]))), last
    if type(value.data) is not Sequence:
        return value.data if isinstance(value.data, str) else None
    codes = [item.data for item in value.data.items if type(item.data) is int and item.data > 0]
    is_known = value.depends_on_device and value.data.rest is None and start <= len(codes) == len(value.data.items)
    return "".join(map(chr, codes[start:])) if is_known else None


def _version(invocation: Invocation, position: int = 0) -> str | None:
    return _text(invocation, position) if isinstance(invocation.operands[position].data, Sequence | Pointer) else None


def _index(invocation: Invocation, position: int, default: int) -> int | None:
    """An argument that the call leaves out has its default."""
    data = invocation.operands[position].data if position < len(invocation.operands) else default
    return data if type(data) is int else None


def _result(invocation: Invocation, data: Datum) -> Value:
    return memory.reachable(invocation.state, invocation.operands).becomes(data)


def _answer(invocation: Invocation, data: Datum) -> Value:
    """Only the likely one, if another back end gives another version."""
    varies = invocation.state.frame.machine.device.ask(devices.has_several_versions).value
    return _result(invocation, data).marked(doubts=doubted(properties.ANY if varies else 0, BY_BACK_END))


def _search(invocation: Invocation) -> tuple[str, str] | None:
    if len(invocation.operands) < 2 or (text := _version(invocation)) is None:
        return None
    wanted = _text(invocation, 1)
    return None if wanted is None or _FEATURES.search(wanted) else (text, wanted)


@models(Standard.FIND_CHARACTER)
def find(invocation: Invocation) -> Value | None:
    name, search = invocation.callee.name, _search(invocation)
    is_backwards = name == "rfind" or "_last_" in name
    start = _index(invocation, 2, SIZE.high if is_backwards else 0)
    if search is None or start is None or len(invocation.operands) > 3:
        return None
    text, wanted = search
    places = range(min(start, len(text) - 1), -1, -1) if is_backwards else range(min(start, len(text)), len(text))
    if name.endswith("_of"):
        found = (at for at in places if (text[at] in wanted) != ("_not_" in name))
        return _result(invocation, next(found, SIZE.high))
    make = _answer if len(wanted) > 1 else _result
    return make(invocation, next((at for at in places if text.startswith(wanted, at)), SIZE.high))


def holds(invocation: Invocation) -> Value | None:
    if (search := _search(invocation)) is None or not isinstance(invocation.result_type, IntegerType):
        return None
    text, wanted = search
    return _answer(invocation, int(text.startswith(wanted) if "starts" in invocation.callee.name else wanted in text))


def version_equals(invocation: Invocation) -> Value | None:
    """Not for iterators, nor for an order."""
    if len(invocation.operands) != 2 or invocation.callee.name not in ("operator==", "operator!="):
        return None
    if not any(type(operand.data) is Sequence for operand in invocation.operands):
        return None
    one, other = _text(invocation, 0), _text(invocation, 1)
    is_text = any(isinstance(operand.data, str) for operand in invocation.operands)
    if not is_text or one is None or other is None or _FEATURES.search(one + other):
        return None
    return _answer(invocation, int(one == other))


def copied(invocation: Invocation) -> Value | None:
    """A string that is made from a pointer into a version."""
    text = _version(invocation) if type(invocation.operands[0].data) is Pointer else None
    return None if text is None else _result(invocation, as_characters(text).data)


def layout(invocation: Invocation) -> Value | None:
    name, whole = invocation.callee.name, invocation.operands[0]
    if (text := _version(invocation)) is None:
        return None
    if name in ("begin", "data", "end"):
        return inside(invocation.given[0], len(text) if name == "end" else 0, mixture((whole,)))
    return whole.becomes(int(not text)) if name == "empty" else length(whole)


@models(Standard.CHARACTER_AT)
def _character_at(invocation: Invocation) -> Value | None:
    index = _index(invocation, 1, 0)
    if _version(invocation) is None or index is None:
        return None
    return inside(invocation.given[0], index, *invocation.operands[1:])


@models(Standard.PART_OF_TEXT)
def _part(invocation: Invocation) -> Value | None:
    if type(invocation.operands[0].data) is DeviceName and _index(invocation, 1, 0) == 0:
        return invocation.operands[0]  # a vendor's name is taken to come first
    text, start, count = _version(invocation), _index(invocation, 1, 0), _index(invocation, 2, SIZE.high)
    if text is None or start is None or count is None or start > len(text):
        return None
    return _result(invocation, as_characters(text[start:][:count]).data)


@models(Standard.READ_NUMBER)
def _read_number(invocation: Invocation) -> Value | None:
    """In base 10."""
    text, result = _version(invocation), invocation.result_type
    if text is None or _index(invocation, 2, 10) != 10:
        return None
    for stop in (each for each in invocation.operands[1:2] if type(each.data) is Pointer):
        memory.forget(invocation.state, stop, _result(invocation, None))
    if isinstance(result, FloatType):
        found = re.match(r"\s*\d+(\.\d*)?", text)
        return found and operators.convert(_answer(invocation, Real(float(found[0]))), result)
    found = re.match(r"\s*\d+", text)
    if not found and invocation.callee.name.startswith("sto"):
        return None  # it throws
    return _answer(invocation, int(found[0]) if found else 0)


@models(Runtime.VERSION_NUMBER)
def _version_number(invocation: Invocation) -> Value | None:
    """As `parse_version_string` in SYCLcompat's `device.hpp` reads it."""
    text = invocation.state.frame.machine.device.ask(devices.version).value
    found = re.search(r"(\d+)(?:[^.]*\.(\d+))?", text) if isinstance(text, str) else None
    if not found or invocation.operands[0].data is Handle.OTHER:
        return None
    return _answer(invocation, int(found[1] if "major" in invocation.callee.name else found[2] or 0)).marked(
        properties.ANY
    )


@models(Standard.CLASSIFY_CHARACTER)
def _classify(invocation: Invocation) -> Value | None:
    character = invocation.operands[0]
    if len(invocation.operands) != 1 or type(character.data) is not int or not 0 <= character.data < 128:
        return None
    return character.becomes(int(_CLASSES[invocation.callee.name](chr(character.data))))
