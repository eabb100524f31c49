"""From one of Clang's errors to what the user must mend."""

import re
from typing import NamedTuple

from sycl_lint.diagnostics import Note
from sycl_lint.program.scene import Scene
from sycl_lint.source.missing_headers import library_of

_UNDECLARED = re.compile(r"(?:use of undeclared identifier|unknown type name|function-like macro) '(\w+)'")
_WORD = re.compile(r"[a-z][a-z0-9]+")
_MOST_OTHER_HEADERS = 8


class Cause(NamedTuple):
    key: str
    """The same for all that it costs, in every file."""
    advice: str
    notes: tuple[Note, ...]


def cause_of(scene: Scene, error: Note) -> Cause:
    """While a header is missing, any error may follow from that."""
    undeclared = _UNDECLARED.search(error.message)
    name = undeclared[1] if undeclared else ""
    is_constant = name.isupper() and not _is_called(scene, error, name)
    if scene.blind_spots.missing_headers():
        cause = missing_header_behind(scene, name, is_constant=is_constant)
        is_news = error.span and error not in cause.notes
        return cause._replace(notes=(*cause.notes, error)) if is_news else cause
    text = next((e.text for e in scene.program.translation.errors if error.message.endswith(e.text)), error.message)
    cure = _definition(name) if is_constant else "mend that, or "
    advice = f"{text}; {cure}pass the build's flags with -D and -I, or -p BUILD_DIR"
    return Cause(text, advice, (Note(error.span, "Clang's error is here"),) if error.span else ())


def _is_called(scene: Scene, error: Note, name: str) -> bool:
    """A macro with arguments comes from a header, not from -D."""
    places = (
        place for each in scene.program.translation.errors if each.text == error.message for place in each.places[:1]
    )
    call = re.compile(rb"%b\s*\(" % name.encode())
    return any(call.match(text.code, offset) for text, offset in places)


def missing_header_behind(scene: Scene, name: str, *, is_constant: bool = True) -> Cause:
    """Blames the header whose path has a word of the undeclared name, or else the first. Notes give the others."""
    missing = dict(reversed(scene.blind_spots.missing_headers()))
    headers = list(reversed(missing))
    words = set(_WORD.findall(name.lower()))
    header = next((each for each in headers if words.intersection(_WORD.findall(each.lower()))), headers[0])
    others = [each for each in headers if each != header][:_MOST_OTHER_HEADERS]
    reason, definition = (f"'{name}' is not declared and ", _definition(name)) if is_constant else ("", "")
    advice = f"{reason}'{header}' was not found; {definition}add its folder with -I, or pass -p BUILD_DIR"
    return Cause(library_of(header), advice, tuple(missing[each] for each in (header, *others)))


def _definition(name: str) -> str:
    return f"define it with -D{name}=..., or "
