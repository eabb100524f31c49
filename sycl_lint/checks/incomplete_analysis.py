"""`incomplete-analysis`. Findings with the same `detail` have one cause, and are reported once."""

from collections.abc import Iterator

from sycl_lint.checks._build_macros import undefined_among
from sycl_lint.checks._causes import Cause, cause_of, missing_header_behind
from sycl_lint.checks._conditions import place_of
from sycl_lint.checks._findings import finding
from sycl_lint.checks._foreign_macros import OTHER_COMPILERS
from sycl_lint.checks._selections import selector_of
from sycl_lint.checks._switched_off import switched_off_launches
from sycl_lint.checks.incorrect_sub_group_size import lacks
from sycl_lint.diagnostics import Note, Span
from sycl_lint.ir.unit import SizeProbe
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.kernel_records import problem_of
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.results import Alias, Finding
from sycl_lint.program.scene import Scene, names
from sycl_lint.program.sizes import Standing
from sycl_lint.semantics import properties
from sycl_lint.source.text import Place

_RULE = "incomplete-analysis"


def check(scene: Scene) -> Iterator[Finding | Anchored]:
    yield from _sizes(scene)
    hidden = switched_off_launches(scene)
    yield from hidden
    if scene.program.translation.errors and scene.targets:
        yield from _kernels(scene)
        yield from _launches_and_calls(scene)
        yield from () if hidden else _skipped_launches(scene)


def _sizes(scene: Scene) -> Iterator[Anchored]:
    for probe in scene.unevaluated_sizes:
        cause = _cause_at(scene, probe)
        message = f"cannot evaluate the required sub-group size, so the kernel is not checked: {cause.advice}"
        yield finding(scene, _RULE, probe.extent, message, scene.targets, notes=cause.notes, detail=cause.key)
    for size in scene.sizes:
        if size.standing is Standing.UNSURE and size.probe and scene.program.translation.errors:
            cause = _cause_at(scene, size.probe)
            yield finding(
                scene,
                _RULE,
                size.origin,
                f"cannot tell whether a launch with an unsupported sub-group size is guarded: {cause.advice}",
                (target for target in scene.targets if lacks(target, size.value)),
                notes=cause.notes,
                detail=cause.key,
                anchor=size.anchor,
                concern=properties.SUB_GROUP_SIZE,
                muted_by_pragma=size.is_muted,
            )


def _cause_at(scene: Scene, probe: SizeProbe) -> Cause:
    program = scene.program
    if probe.is_unreadable:
        advice = "a macro pastes the attribute's name together; write the name out"
        return Cause(advice, advice, ())
    own = [program.note(error) for error in program.errors_in(probe.extent)]
    lost = scene.blind_spots.cause_of_loss(probe.place)
    return cause_of(scene, own[0] if own else lost or program.note(program.translation.errors[0]))


def _kernels(scene: Scene) -> Iterator[Anchored]:
    for function, kernel in scene.kernels.items():
        problem = problem_of(scene, kernel)
        if problem and not _has_own_rule(scene, problem) and not _has_unevaluated_size(scene, kernel):
            span = scene.program.span(function.origin)
            found = _loss(scene, span, "the kernel is not fully checked", cause_of(scene, problem))
            aliases = (Alias("unanalysed-kernel", span),)
            yield Anchored(found._replace(aliases=aliases), None if function.is_pattern else kernel)


def _has_unevaluated_size(scene: Scene, kernel: Kernel) -> bool:
    extent = scene.program.extent(kernel.function.origin)
    return bool(extent and any(extent.holds(probe.place) for probe in scene.unevaluated_sizes))


def _has_own_rule(scene: Scene, problem: Note) -> bool:
    """`unknown-architecture` reports the error, with a better cure."""
    unknown = (each for each in scene.blind_spots.unknown_sycl_names() if "architecture" in each.scope)
    return any(f"'{each.name}'" in problem.message for each in unknown)


def _launches_and_calls(scene: Scene) -> Iterator[Finding]:
    for span, error in scene.blind_spots.lost_launches():
        found = _loss(scene, span, "this launch is not checked", cause_of(scene, error))
        yield found._replace(aliases=(Alias("unanalysed-kernel", span),))
    for span, error in scene.blind_spots.unread_ranges():
        yield _loss(scene, span, "the range of this launch is not checked", cause_of(scene, error))
    for name, place, error in scene.blind_spots.unread_calls():
        loss = f"the call of '{name}' may lead to a kernel, and is not checked"
        yield _loss(scene, place.text.span(place.offset), loss, cause_of(scene, error))


def _skipped_launches(scene: Scene) -> Iterator[Finding]:
    loss = "a launch in the text that is skipped here is not checked"
    for span, tested, error, follows_missing_header in scene.blind_spots.skipped_launches():
        undefined = [name for name in undefined_among(scene, tested) if not OTHER_COMPILERS.match(name)]
        start = Place(*place_of(scene, span))
        if error:
            yield _loss(scene, span, loss, cause_of(scene, error))
        elif undefined and follows_missing_header and (ways := selector_of(scene).reading([start])):
            selection = ways[0][0]
            header, cause = missing_header_behind(scene, undefined[0])
            name, flags = (selection.names or undefined)[0], selector_of(scene).flags(selection)
            advice = (
                f"'{name}' is not defined and '{header}' was not found; add its folder with -I, "
                f"or pass {flags or 'the macros with -D'} or -p BUILD_DIR, or -U{name} if the build leaves it undefined"
            )
            yield _loss(scene, span, loss, cause._replace(advice=advice))


def _loss(scene: Scene, span: Span, loss: str, cause: Cause) -> Finding:
    return Finding(_RULE, span, f"{loss}: {cause.advice}", names(scene.targets), detail=cause.key, notes=cause.notes)
