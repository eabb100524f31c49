"""`unsupported-aspect`."""

from collections.abc import Iterable, Iterator

from sycl_lint.checks._aspect_findings import UNSUPPORTED, aspect_finding
from sycl_lint.checks._aspect_needs import Need, aspect_needs
from sycl_lint.checks._build_failures import UNFILTERED_FAILURE
from sycl_lint.checks._extension_needs import extension_findings
from sycl_lint.diagnostics import FixIt, Note, Span
from sycl_lint.ir.aspects import Builds, Leak
from sycl_lint.ir.functions import Function
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.scene import Scene


def check(scene: Scene) -> Iterator[Anchored]:
    yield from extension_findings(scene)
    for need in aspect_needs(scene):
        for function in need.uses:
            if function not in need.owners:
                yield _leak(scene, need, function)
            elif not need.is_requested:
                yield _design(scene, need, function)


def _consequence(need: Need, builds: Builds) -> str:
    outcome = UNFILTERED_FAILURE if need.is_given_to_compiler else "its launch throws on {targets}"
    return f"so {need.precision.condition(builds)}the kernel needs {need.aspect} and {outcome}"


def _leak(scene: Scene, need: Need, function: Function) -> Anchored:
    leaks = need.uses[function].leaks
    worst = max(leaks, key=lambda leak: 2 if need.precision.is_certain(leak.builds) else Builds.PRECISE in leak.builds)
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
    message = f"{cause.reason}, {_consequence(need, need.design_builds)}"
    return aspect_finding(scene, UNSUPPORTED, need, function, cause.origin, message, notes=notes, **further)


def _notes(scene: Scene, leaks: Iterable[Leak]) -> tuple[Note, ...]:
    return tuple(scene.program.note_at(leak.origin, f"here too, {leak.reason}") for leak in leaks)


def _places(notes: Iterable[Note]) -> tuple[Span, ...]:
    return tuple(note.span for note in notes if note.span)


def _fixits(leaks: Iterable[Leak]) -> tuple[FixIt, ...]:
    return tuple(dict.fromkeys(fixit for leak in leaks for fixit in leak.fixits))
