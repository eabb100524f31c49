"""`missing-wait`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sycl_lint.checks._allocations import allocation_notes, name_of
from sycl_lint.checks._findings import finding
from sycl_lint.diagnostics import FixIt, Note
from sycl_lint.ir.variables import Origin
from sycl_lint.program.anchors import Anchored, AtMoment
from sycl_lint.program.scene import Scene
from sycl_lint.program.tracking import tracked_runs
from sycl_lint.semantics.commands import Use
from sycl_lint.source.text import Extent
from sycl_lint.targets.targets import Target

if TYPE_CHECKING:
    from sycl_lint.analysis.host.tracking.faults import Hazard
    from sycl_lint.analysis.host.tracking.places import Allocation

_BEFORE_A_STATEMENT = (b";", b"{", b"}", b")", b":", b"else", b"#endif")
_STILL = {Use.READ: "reading", Use.WRITE: "writing", Use.ATOMIC: "updating"}


def check(scene: Scene) -> Iterator[Anchored]:
    """Once for each command, at the first use that needs it to have ended."""
    for targets, run in tracked_runs(scene):
        firsts: dict[Origin, Origin] = {}
        for hazard in run.faults.hazards:
            origin = hazard.later.origin if hazard.later else hazard.access.origin
            origin = hazard.command.origin if hazard.ends_scope else origin
            if firsts.setdefault(hazard.command.origin, origin) == origin:
                is_direct = _is_submitted_by_caller(scene, hazard)
                failing = tuple(target for target in targets if not (is_direct and _is_waited_for(hazard, target)))
                yield finding(
                    scene.host,
                    "missing-wait",
                    origin,
                    _message(hazard),
                    failing,
                    anchor=AtMoment(*hazard.moment, failing),
                    notes=_notes(scene, hazard),
                    fixits=_fixits(scene, hazard),
                )


def _is_submitted_by_caller(scene: Scene, hazard: Hazard) -> bool:
    """Only then does a back end that blocks hold the program up."""
    macro = scene.unit.implementation.instant_submission_macro
    if not hazard.is_on_device or macro is None:
        return hazard.is_on_device
    given = [
        flag.partition("=")[2] or "1" for flag in scene.unit.flags.macros if flag.partition("=")[0] == f"-D{macro}"
    ]
    defined = [each.body.strip().decode(errors="replace") for each in scene.host.program.macros.named(macro)]
    return "1" in (*given, *defined) and not hazard.command.queue.is_out_of_order


def _is_waited_for(hazard: Hazard, target: Target) -> bool:
    """By the back end, though SYCL does not promise it."""
    is_freed = hazard.is_usm_free and not _may_be_pooled(hazard.access.place.allocation, target)
    return bool(
        (hazard.is_before_pageable_copy and target.waits_for_pageable_copies)
        or (is_freed and target.waits_before_freeing)
        or (hazard.is_after_free and target.free_waits_for_device)
    )


def _may_be_pooled(allocation: Allocation, target: Target) -> bool:
    pools = (largest for kind, largest in target.pooled_bytes if allocation.usm_kind in (kind, ""))
    return any((allocation.bytes or 0) <= largest for largest in pools)


def _message(hazard: Hazard) -> str:
    memory, command, use = name_of(hazard.access.place.allocation), hazard.command.noun, hazard.access.use
    still = f"may still be {_STILL[hazard.pending.use]}"
    if hazard.ends_scope:
        return f"this {command} {still} {memory} when that goes out of scope, so memory may be corrupted on {{targets}}"
    if hazard.later:
        return (
            f"this {hazard.later.noun} {use.value} {memory} while an earlier {command} {still} it, and the queue is "
            "out of order, so results may be wrong on {targets}"
        )
    outcome = "memory may be corrupted" if use is Use.FREE else "results may be wrong"
    return f"the host {use.value} {memory} while a {command} {still} it, so {outcome} on {{targets}}"


def _notes(scene: Scene, hazard: Hazard) -> list[Note]:
    note_at, command = scene.host.program.note_at, hazard.command
    notes = allocation_notes(scene, hazard.access.place.allocation)
    if hazard.later:
        notes.append(note_at(command.queue.origin, "the queue is made here, without 'property::queue::in_order'"))
    if command.origin != hazard.pending.origin:
        notes.append(note_at(hazard.pending.origin, f"the {command.noun} {hazard.pending.use.value} it here"))
    if not hazard.ends_scope:
        waits = "" if hazard.skipped_at else ", and nothing waits for it"
        when = ", in the round before" if command.is_repeated and not command.is_swept else ""
        notes.append(note_at(command.origin, f"the {command.noun} is submitted here{when}{waits}"))
    if hazard.skipped_at:
        notes.append(note_at(hazard.skipped_at, "whether it is waited for depends on this test"))
    return notes


def _fixits(scene: Scene, hazard: Hazard) -> tuple[FixIt, ...]:
    """With later commands, or on a queue that should be in order, another cure may be the better one."""
    program, submission = scene.host.program, hazard.command.submission
    extent = program.extent(submission)
    if hazard.later or not hazard.is_alone or not hazard.command.gives_event or not extent:
        return ()
    if not _is_statement(extent) or program.macros_behind(submission) or not extent.code.endswith(b")"):
        return ()
    # A kernel may be waiting for a later command, or for the host's signal, and would then never end.
    may_signal = hazard.command.noun == "kernel" and hazard.access.use is Use.WRITE and hazard.pending.use is Use.READ
    is_safe = hazard.is_latest and not may_signal and hazard.pending.use is not Use.ATOMIC
    return (FixIt(extent.text.span(extent.start, extent.end).at_end(), ".wait()", is_safe, unsafe=not is_safe),)


def _is_statement(extent: Extent) -> bool:
    before, after = extent.text.code[: extent.start].rstrip(), extent.text.code[extent.end :].lstrip()
    is_alternative = before.endswith(b":") and b"?" in before[before.rfind(b";") + 1 :]
    return before.endswith(_BEFORE_A_STATEMENT) and not is_alternative and after.startswith(b";")
