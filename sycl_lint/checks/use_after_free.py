"""`use-after-free`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sycl_lint.checks._allocations import allocation_notes, name_of
from sycl_lint.checks._findings import finding
from sycl_lint.diagnostics import Note, Witness
from sycl_lint.program.anchors import Anchor, Anchored, AtMoment
from sycl_lint.program.scene import Scene
from sycl_lint.program.tracking import launches_at, tracked_runs
from sycl_lint.semantics.commands import PAGEABLE, Use
from sycl_lint.targets.targets import Target
from sycl_lint.wording import count_of

if TYPE_CHECKING:
    from sycl_lint.analysis.host.tracking.faults import ForeignAccess, StaleUse
    from sycl_lint.analysis.host.tracking.lifetimes import Release

_RULE = "use-after-free"
_MOST_FURTHER_USES = 4


def check(scene: Scene) -> Iterator[Anchored]:
    """Once for each free, at the first use after it."""
    for targets, run in tracked_runs(scene):
        by_release: dict[Release, list[StaleUse]] = {}
        for use in run.faults.stale_uses:
            by_release.setdefault(use.release, []).append(use)
        for uses in by_release.values():
            yield from _stale(scene, uses, targets)
        for free in run.faults.invalid_frees:
            yield _invalid(scene, free, targets)


def _stale(scene: Scene, uses: list[StaleUse], targets: list[Target]) -> Iterator[Anchored]:
    moment, access, release, user, site = uses[0]
    name = name_of(release.allocation)
    if access.use is Use.FREE:
        message = f"{name} is freed a second time, so the program may crash or free other memory on {{targets}}"
    else:
        message = (
            f"the {user} {access.use.value} {name} after it is freed, so it may fault or use other data on {{targets}}"
        )
    witness = Witness((), element=release.allocation.name or None)
    anchors: list[Anchor] = [*launches_at(scene, site, *moment, targets)] if site else [AtMoment(*moment, (*targets,))]
    for anchor in anchors:
        yield finding(
            scene.host,
            _RULE,
            access.origin,
            message,
            targets,
            anchor=anchor,
            notes=_notes(scene, uses),
            witness=witness,
        )


def _notes(scene: Scene, uses: list[StaleUse]) -> list[Note]:
    note_at, release, first = scene.host.program.note_at, uses[0].release, uses[0].access.origin
    is_same = release.origin == first
    notes = [note_at(release.origin, "it has been freed here before" if is_same else "it is freed here")]
    if release.owner not in (None, release.origin):
        notes.append(note_at(release.owner, "its owner lets go of it here, or as this variable's scope ends"))
    further = {use.access.origin: use.access.use for use in uses if use.access.origin not in (first, release.origin)}
    later = [
        note_at(origin, "it is freed again here" if use is Use.FREE else "it is also used here")
        for origin, use in [*further.items()][:_MOST_FURTHER_USES]
    ]
    return [*notes, *allocation_notes(scene, release.allocation), *later]


def _invalid(scene: Scene, free: ForeignAccess, targets: list[Target]) -> Anchored:
    place = free.access.place
    distance = f"{count_of(abs(place.offset), 'byte')} {'past' if place.offset > 0 else 'before'}"
    where = (
        f"to {place.allocation.space.value}" if place.space in PAGEABLE else f"{distance} the start of its allocation"
    )
    return finding(
        scene.host,
        _RULE,
        free.access.origin,
        f"sycl::free is given a pointer {where}, so the program may crash on {{targets}}",
        targets,
        anchor=AtMoment(*free.moment, (*targets,)),
        notes=allocation_notes(scene, place.allocation),
    )
