"""The launches that are skipped with no error, for want of a `-D` or by a header that discovery guessed."""

import os
from collections.abc import Iterator
from itertools import pairwise

from sycl_lint.checks._build_macros import is_predefined, named_in_flags
from sycl_lint.checks._directives import Directives, Inclusion, Setting, Test
from sycl_lint.checks._selections import Selection, Selector, selector_of
from sycl_lint.checks._trial_builds import TrialBuild
from sycl_lint.diagnostics import Note, Span
from sycl_lint.ir.types import Home
from sycl_lint.program.results import Finding
from sycl_lint.program.scene import Scene, names
from sycl_lint.semantics.runtime import LAUNCH_CALL
from sycl_lint.semantics.written_launches import launches_in
from sycl_lint.source.conditionals import chains_around, read_chain
from sycl_lint.source.conditions import Conditional
from sycl_lint.source.text import Place, SourceText
from sycl_lint.wording import join_with_and

_RULE = "incomplete-analysis"


def switched_off_launches(scene: Scene) -> list[Finding]:
    """A condition on the build's own macros hides the launches in every pass, so the host's speaks for all."""
    if scene.host is not scene:
        return []
    has_own_kernel = any(scene.program.header_place(function) is None for function in scene.kernels)
    is_total = not has_own_kernel and scene.blind_spots.conditional_hiding_all_launches() is not None
    found = [*_by_undefined_macro(scene, _main_launches(selector_of(scene).directives))] if is_total else []
    return found or [*_by_guessed_header(scene, is_total=is_total)]


def _main_launches(directives: Directives) -> dict[Place, Place]:
    """The main file's, or else those of the headers that it skips. Each with its place in that file."""
    main = directives.files.main
    return {place: place for place in launches_in(main)} or {
        launch: inclusion.place
        for header, inclusions in directives.inclusions.items()
        for inclusion in inclusions
        if inclusion.place.text is main and header not in directives.files.homes
        for launch in launches_in(header)
    }


def _by_undefined_macro(scene: Scene, hidden: dict[Place, Place]) -> Iterator[Finding]:
    for selection, launch in selector_of(scene).reading(hidden)[:1]:
        conditional = _skipping(scene, hidden[launch])
        tested = sorted(conditional.macros()) if conditional else []
        if not conditional or (not selection.is_sure and any(map(is_predefined, tested))):
            continue
        undefined = [
            name for name in tested if name not in named_in_flags(scene) and not scene.program.macros.named(name)
        ]
        if not (selection.macros or undefined):
            continue
        message = f"no kernel in this file is checked, because {_lack(scene, selection, undefined)}"
        if missing := scene.blind_spots.missing_headers():
            message += f"; '{missing[0][0]}', which may define it, was not found"
        # Baselines store the detail, so it must not hang on which of the chain's macros is advised.
        detail = (undefined or selection.names)[0]
        yield Finding(_RULE, conditional.branches[0].span, message, names(scene.unit.targets), detail=detail)


def _lack(scene: Scene, selection: Selection, undefined: list[str]) -> str:
    lacking = selection.names or undefined
    quoted = join_with_and([f"'{name}'" for name in lacking])
    state = "left at its default" if any(map(scene.program.macros.named, lacking)) else "not defined"
    flags = selector_of(scene).flags(selection) or "the build's macros with -D"
    return (
        f"{quoted} {'is' if len(lacking) == 1 else 'are'} {state}; "
        f"pass {flags} or -p BUILD_DIR, or -U{lacking[0]} if the build leaves it undefined"
    )


def _skipping(scene: Scene, place: Place) -> Conditional | None:
    """The chain at which the preprocessor turned away from a place."""
    files, text = scene.program.translation, place.text
    reached = (each for each in chains_around(*place) if not files.is_skipped(Place(text, each.directives[0].start)))
    return next((read_chain(files, text, chain) for chain in reached), None)


def _by_guessed_header(scene: Scene, *, is_total: bool) -> Iterator[Finding]:
    """A sound guess that leaves some kernels is taken for the project's own configuration."""
    flags = scene.unit.flags
    if not flags.guessed_dirs:
        return
    selector = selector_of(scene)
    homes = scene.program.translation.homes
    texts = (text for text in selector.directives.texts if homes.get(text, Home.PROJECT) is Home.PROJECT)
    launches = [place for text in texts for place in launches_in(text) if not selector.directives.was_read(place)]
    if not launches:
        return
    guessed = _guessed_headers(selector.directives, flags.guessed_dirs)
    as_parsed, reported = TrialBuild(selector.actual, {}), set[Place]()
    for launch in launches if guessed else ():
        for test, name, setting in _switches(selector, as_parsed, launch, guessed):
            folder, inclusion = guessed[setting.place.text]
            is_by_chance = (
                folder in flags.unrelated_dirs and os.sep not in inclusion.name and not _has_stand_in(scene, test)
            )
            is_suspect = is_total or not scene.kernels or is_by_chance or name in named_in_flags(scene)
            if is_suspect and test.place not in reported and selector.reading([launch], [setting.place.text]):
                reported.add(test.place)
                yield _guess_finding(scene, test, name, setting, inclusion)


def _switches(
    selector: Selector, build: TrialBuild, launch: Place, guessed: dict[SourceText, tuple[str, Inclusion]]
) -> Iterator[tuple[Test, str, Setting]]:
    """The directives of guessed headers that decide a test against the launch."""
    for test in selector.actual.tests_before(launch):
        for name in selector.actual.inputs(test).macros if test.outcome is (not test.wanted) else ():
            if (setting := build.setting_at(name, test.place)) and setting.place.text in guessed:
                yield test, name, setting


def _has_stand_in(scene: Scene, test: Test) -> bool:
    """The branch that was taken launches a kernel too."""
    text, marks = test.place.text, chains_around(*test.place)[0].directives
    return any(
        LAUNCH_CALL.search(text.code, start.end, end.start)
        for start, end in pairwise(marks)
        if not scene.program.translation.is_skipped(Place(text, end.start))
    )


def _guessed_headers(directives: Directives, folders: tuple[str, ...]) -> dict[SourceText, tuple[str, Inclusion]]:
    """Each with the folder and the `#include` of the guess that brought it in."""
    found: dict[SourceText, tuple[str, Inclusion]] = {}
    for header in directives.files.homes:
        read = (each for each in directives.inclusions.get(header, ()) if directives.was_read(each.place))
        for inclusion in sorted(read, key=lambda each: directives.position(each.place))[:1]:
            includer = inclusion.place.text
            for folder in (os.path.dirname(includer.path), *folders):
                if os.path.normpath(os.path.join(folder, inclusion.name)) == header.path:
                    is_beside = folder == os.path.dirname(includer.path)
                    if guess := found.get(includer) if is_beside else (folder, inclusion):
                        found[header] = guess
                    break
    return found


def _guess_finding(scene: Scene, test: Test, name: str, setting: Setting, inclusion: Inclusion) -> Finding:
    verb = "defines" if setting.definition else "undefines"
    message = (
        f"a launch in the text that is skipped here is not checked: '{inclusion.name}' was found by a guess, "
        f"and {verb} '{name}'; pass the build's include folders with -I, or -p BUILD_DIR"
    )
    notes = (
        Note(setting.place.text.span(setting.place.offset), f"the guessed header {verb} it here"),
        Note(_directive_span(inclusion.place), "no such file is beside this one, and no -I is given"),
    )
    targets = names(scene.unit.targets)
    return Finding(_RULE, _directive_span(test.place), message, targets, detail=inclusion.name, notes=notes)


def _directive_span(place: Place) -> Span:
    directive = place.text.directive_at(place.offset)
    return place.text.span(place.offset, directive.end if directive else None)
