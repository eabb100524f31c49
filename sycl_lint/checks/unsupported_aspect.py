"""`unsupported-aspect`."""

from collections.abc import Iterable, Iterator

from sycl_lint.checks._aspect_findings import UNSUPPORTED, aspect_finding
from sycl_lint.checks._aspect_needs import Need, aspect_needs
from sycl_lint.diagnostics import FixIt, Note, Span
from sycl_lint.ir.aspects import Builds, Leak
from sycl_lint.ir.functions import Function
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.scene import Scene

_WHEN = {Builds.UNOPTIMISED: "at -O0 ", Builds.PRECISE: "at -O0 or with -fp-model=precise ", Builds.ALL: ""}


def check(scene: Scene) -> Iterator[Anchored]:
    for need in aspect_needs(scene):
        for function in need.uses:
            if function not in need.owners:
                yield _leak(scene, need, function)
            elif not need.is_requested:
                yield _design(scene, need, function)


def _consequence(need: Need, builds: Builds = Builds.ALL) -> str:
    return f"so {_WHEN[builds]}the kernel needs {need.aspect} and its launch throws on {{targets}}"


def _leak(scene: Scene, need: Need, function: Function) -> Anchored:
    leaks = need.uses[function].leaks
    worst = max(leaks, key=lambda leak: leak.builds)
    others = _notes(scene, (leak for leak in leaks if leak is not worst))
    return aspect_finding(
        scene,
        UNSUPPORTED,
        need,
        function,
        worst.origin,
        f"{worst.reason}, {_consequence(need, worst.builds)}",
        notes=others,
        repeats=_places(others),
        fixits=_fixits(leaks),
    )


def _design(scene: Scene, need: Need, function: Function) -> Anchored:
    owner, use = need.owners[function], need.uses[function]
    # Instantiations agree on one place, so that they make one diagnostic.
    same = (cause for each, cause in need.plainest.causes.items() if each.instance.source == owner.instance.source)
    cause = next(same, need.causes[owner])
    leaks = [leak for leak in use.leaks if leak.touches_float]
    notes = _notes(scene, leaks)
    further = {"repeats": _places(notes), "fixits": _fixits(leaks)}
    first = next((each for each in need.declaring if need.owners.get(each) is owner), None)
    if function is first and owner not in need.declaring:
        notes = (scene.program.note_at(*use.declared[0]), *notes)
    message = f"{cause.reason}, {_consequence(need)}"
    return aspect_finding(scene, UNSUPPORTED, need, function, cause.origin, message, notes=notes, **further)


def _notes(scene: Scene, leaks: Iterable[Leak]) -> tuple[Note, ...]:
    return tuple(scene.program.note_at(leak.origin, f"here too, {leak.reason}") for leak in leaks)


def _places(notes: Iterable[Note]) -> tuple[Span, ...]:
    return tuple(note.span for note in notes if note.span)


def _fixits(leaks: Iterable[Leak]) -> tuple[FixIt, ...]:
    return tuple(dict.fromkeys(fixit for leak in leaks for fixit in leak.fixits))
