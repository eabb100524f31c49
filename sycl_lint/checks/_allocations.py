"""What the rules on pointers and waits share in naming memory."""

from typing import TYPE_CHECKING

from sycl_lint.diagnostics import Note
from sycl_lint.program.scene import Scene
from sycl_lint.semantics.commands import Space

if TYPE_CHECKING:
    from sycl_lint.analysis.host.tracking.places import Allocation


def name_of(allocation: "Allocation") -> str:
    return f"'{allocation.name}'" if allocation.name and not allocation.is_stand_in else "memory"


def allocation_notes(scene: Scene, allocation: "Allocation") -> list[Note]:
    if allocation.space is Space.UNKNOWN or allocation.origin is None:
        return []
    if allocation.space is Space.OBJECT:
        return [scene.host.program.note_at(allocation.origin, "the object holds this member, so it is not in USM")]
    subject = f"'{allocation.name}'" if allocation.name else "the memory"
    return [scene.host.program.note_at(allocation.origin, f"{subject} is allocated here")]
