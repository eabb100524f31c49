"""From one of Clang's errors to what the user must mend."""

import re
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sycl_lint.checks._build_macros import hinted_values, named_in_flags
from sycl_lint.checks._selections import selector_of
from sycl_lint.checks._undeclared import is_used_as_value, skipped_declarations, undeclared_in
from sycl_lint.diagnostics import Note
from sycl_lint.ir.unit import Message
from sycl_lint.program.scene import Scene
from sycl_lint.source.missing_headers import library_of

_WORD = re.compile(r"[a-z][a-z0-9]+")
_MOST_OTHER_HEADERS = 8
_MOST_ALTERNATIVES = 3
_MOST_NAMES_SOUGHT = 8
_FIND_HEADER = "add its folder with -I, or pass -p BUILD_DIR"


class Cause(NamedTuple):
    key: str
    """The same for all that it costs, in every file. Baselines store it."""
    advice: str
    notes: tuple[Note, ...]


class _Cure(NamedTuple):
    alternatives: tuple[str, ...]
    """Each is one or more flags."""
    is_guess: bool = False
    """Only the name's capitals speak for it."""
    notes: tuple[Note, ...] = ()


_CURES: WeakKeyDictionary[Scene, dict[str, _Cure | None]] = WeakKeyDictionary()


def cause_of(scene: Scene, error: Note) -> Cause:
    """While a header is missing, any error may follow from that."""
    errors = scene.program.translation.errors
    original = next((each for each in errors if error.message.endswith(each.text)), None)
    name, cure = undeclared_in(error.message), _cure_of(scene, original) if original else None
    if scene.blind_spots.missing_headers():
        header, cause = missing_header_behind(scene, "" if " named '" in error.message else name)
        flags = _with_other_cures(scene, cure, with_guesses=False) if cure else ""
        if cure and cure.is_guess:
            cause = cause._replace(advice=f"{cause.advice}; if '{name}' is a macro of the build, pass {flags}")
        elif cure and original:
            advice = f"{original.text}; pass {flags}, or -p BUILD_DIR; '{header}' was not found either"
            cause = cause._replace(advice=advice, notes=(*cure.notes, *cause.notes))
        is_news = error.span and error not in cause.notes
        return cause._replace(notes=(*cause.notes, error)) if is_news else cause
    text = original.text if original else error.message
    notes = (Note(error.span, "Clang's error is here"),) if error.span else ()
    if cure:
        return Cause(
            text,
            f"{text}; pass {_with_other_cures(scene, cure, with_guesses=True)}, or -p BUILD_DIR",
            (*notes, *cure.notes),
        )
    return Cause(text, f"{text}; mend that, or pass the build's flags with -D and -I, or -p BUILD_DIR", notes)


def _with_other_cures(scene: Scene, cure: _Cure, *, with_guesses: bool) -> str:
    """One error hides the next, so the flags for the unit's other undeclared names are given too."""
    by_name = {undeclared_in(each.text): each for each in reversed(scene.program.translation.errors)}
    errors = [error for name, error in reversed(by_name.items()) if name]
    sought = errors[:_MOST_NAMES_SOUGHT]
    found = [_cure_of(scene, each) for each in sought]
    found += (_by_build_file(scene, undeclared_in(each.text), each) for each in errors[len(sought) :])
    cures = [cure, *(each for each in found if each and (with_guesses or not each.is_guess))]
    flags: dict[str, str] = {}
    for each in cures:
        if not any(_macro_of(flag) in flags for choice in each.alternatives[1:] for flag in choice.split()):
            flags |= {_macro_of(flag): flag for flag in each.alternatives[0].split() if _macro_of(flag) not in flags}
    others = list(flags.values())[len(cure.alternatives[0].split()) :]
    return " or ".join(" ".join((choice, *others)) for choice in cure.alternatives)


def _macro_of(flag: str) -> str:
    return flag.partition("=")[0]


def _cure_of(scene: Scene, error: Message) -> _Cure | None:
    known = _CURES.setdefault(scene, {})
    if error.text not in known:
        name = undeclared_in(error.text)
        by_name = name and (_by_build_file(scene, name, error) or _by_selection(scene, name, error))
        known[error.text] = by_name or _by_error_directive(scene, error) or _by_capitals(scene, name, error)
    return known[error.text]


def _by_build_file(scene: Scene, name: str, error: Message) -> _Cure | None:
    """A macro that pastes may leave its own name undeclared, for want of one that it names."""
    macros, hints, texts = scene.program.macros, hinted_values(scene), scene.program.project_texts
    words = sorted(word.decode() for macro in macros.reached_from([name.encode()]) for word in macro.words)
    for each in (name, *words) if " named '" not in error.text else ():
        if each in hints and each not in named_in_flags(scene) and not macros.named(each):
            # A bare -DMPI does not declare the namespace `MPI`.
            values = [value for value in hints[each] if not value.isdigit() or is_used_as_value(each, texts)]
            if values:
                return _Cure(tuple(f"-D{each}={value}" for value in values[:_MOST_ALTERNATIVES]))
    return None


def _by_selection(scene: Scene, name: str, error: Message) -> _Cure | None:
    selector = selector_of(scene)
    places = skipped_declarations(selector.directives, name, next(iter(error.places), None))
    ways = {selector.flags(way): place for way, place in selector.reading(places) if way.macros}
    best = list(ways.items())[:_MOST_ALTERNATIVES]
    notes = tuple(Note(text.span(offset), f"with {flags}, '{name}' is declared here") for flags, (text, offset) in best)
    return _Cure(tuple(flags for flags, _ in best), notes=notes) if best else None


def _by_error_directive(scene: Scene, error: Message) -> _Cure | None:
    """It explains no other error while a header is missing."""
    selector = selector_of(scene)
    directives = (text.directive_at(offset) for text, offset in error.places[:1])
    if scene.blind_spots.missing_headers() and not any(each and each.name == "error" for each in directives):
        return None
    return _Cure((selector.flags(selector.past_errors),)) if selector.past_errors else None


def _by_capitals(scene: Scene, name: str, error: Message) -> _Cure | None:
    program = scene.program
    if not name.isupper() or "undeclared identifier" not in error.text or program.macros.named(name):
        return None
    is_type = any(each.text == f"unknown type name '{name}'" for each in program.translation.errors)
    is_constant = not is_type and is_used_as_value(name, program.translation.homes)
    return _Cure((f"-D{name}=...",), is_guess=True) if is_constant else None


def missing_header_behind(scene: Scene, name: str) -> tuple[str, Cause]:
    """Blames the header whose path has a word of the undeclared name, or else the first. Notes give the others."""
    missing = dict(reversed(scene.blind_spots.missing_headers()))
    headers = list(reversed(missing))
    words = set(_WORD.findall(name.lower()))
    header = next((each for each in headers if words.intersection(_WORD.findall(each.lower()))), headers[0])
    others = [each for each in headers if each != header][:_MOST_OTHER_HEADERS]
    notes = tuple(missing[each] for each in (header, *others))
    return header, Cause(library_of(header), f"'{header}' was not found; {_FIND_HEADER}", notes)
