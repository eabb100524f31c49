"""`incomplete-analysis`. Findings with the same message have one cause, and are reported once."""

import re
from collections.abc import Iterator

from sycl_lint.checks._findings import finding
from sycl_lint.checks._foreign_macros import OTHER_COMPILERS
from sycl_lint.checks.incorrect_sub_group_size import lacks
from sycl_lint.diagnostics import Note
from sycl_lint.ir.unit import SizeProbe
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.results import Finding
from sycl_lint.program.scene import Scene, names
from sycl_lint.program.sizes import Standing
from sycl_lint.semantics import properties

_RULE = "incomplete-analysis"
_UNDECLARED = re.compile(r"use of undeclared identifier '(\w+)'")
_COMPILERS_OWN = re.compile(r"_[_A-Z]|SYCL_|NDEBUG\Z")


def check(scene: Scene) -> Iterator[Finding | Anchored]:
    for probe in scene.unevaluated_sizes:
        cause, notes = _cause(scene, probe)
        message = f"cannot evaluate the required sub-group size, so the kernel is not checked: {cause}"
        yield finding(scene, _RULE, probe.extent, message, scene.targets, notes=notes)
    for size in scene.sizes:
        if size.standing is Standing.UNSURE and size.probe and scene.program.translation.errors:
            cause, notes = _cause(scene, size.probe)
            yield finding(
                scene,
                _RULE,
                size.origin,
                f"cannot tell whether a launch with an unsupported sub-group size is guarded: {cause}",
                (target for target in scene.targets if lacks(target, size.value)),
                notes=notes,
                anchor=size.anchor,
                concern=properties.SUB_GROUP_SIZE,
                muted_by_pragma=size.is_muted,
            )
    yield from _hidden_launches(scene)


def _cause(scene: Scene, probe: SizeProbe) -> tuple[str, list[Note]]:
    program, spots = scene.program, scene.blind_spots
    if probe.is_unreadable:
        return "a macro pastes the attribute's name together; write the name out", []
    own = [program.note(error) for error in program.errors_in(probe.extent)]
    nearest = own[0] if own else spots.cause_of_loss(probe.place) or program.note(program.translation.errors[0])
    undeclared = _UNDECLARED.match(nearest.message)
    definition = f"define it with -D{undeclared[1]}=..., or " if undeclared and undeclared[1].isupper() else ""
    if missing := spots.missing_headers():
        header, note = missing[0]
        reason = f"'{undeclared[1]}' is not declared and " if undeclared and definition else ""
        return f"{reason}'{header}' was not found; {definition}add its folder with -I, or pass -p BUILD_DIR", [note]
    notes = [] if own else [Note(nearest.span, "Clang's error is here")]
    return f"{nearest.message}; {definition}pass the build's flags with -D and -I, or -p BUILD_DIR", notes


def _hidden_launches(scene: Scene) -> Iterator[Finding]:
    """A condition on the build's own macros hides the launches in every pass, so the host's speaks for all."""
    conditional = scene.blind_spots.conditional_hiding_all_launches() if scene.host is scene else None
    if not conditional or any(scene.program.header_place(function) is None for function in scene.kernels):
        return
    tested = sorted(conditional.macros())
    given = {flag[2:].partition("=")[0] for flag in scene.unit.flags.macros}
    if any(OTHER_COMPILERS.match(name) or _COMPILERS_OWN.match(name) for name in tested):
        return
    undefined = [name for name in tested if name not in given and not scene.program.macros.named(name)]
    if undefined:
        message = (
            f"no kernel in this file is checked, because '{undefined[0]}' is not defined; "
            f"pass -D{undefined[0]} or -p BUILD_DIR, or -U{undefined[0]} if the build leaves it undefined"
        )
        yield Finding(_RULE, conditional.branches[0].span, message, names(scene.unit.targets))
