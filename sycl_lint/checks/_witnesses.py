"""What the rules that read the runs of work-groups share in telling what was seen."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from math import prod
from typing import TypeVar

from sycl_lint.analysis.kernel.events import Element, Evidence, Site
from sycl_lint.checks._findings import listed
from sycl_lint.diagnostics import Note
from sycl_lint.ir.types import ArrayType
from sycl_lint.ir.variables import Origin
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.scene import Scene
from sycl_lint.program.widths import possible_widths
from sycl_lint.program.work_groups import Run
from sycl_lint.targets.targets import Target
from sycl_lint.wording import count_of

_Event = TypeVar("_Event")


def sightings(
    scene: Scene, events: Callable[[Run], Iterable[tuple[Origin, _Event]]]
) -> Iterator[tuple[Run, _Event, list[int]]]:
    """Once for each kernel, target and place: the widest run that shows it, and all the widths that do."""
    found: dict[tuple[Kernel, Target, Origin], dict[int, tuple[Run, _Event]]] = {}
    for run in scene.work_groups.runs:
        for origin, event in events(run):
            found.setdefault((run.kernel, run.target, origin), {}).setdefault(run.width, (run, event))
    return ((*by_width[max(by_width)], sorted(by_width)) for by_width in found.values())


def with_lanes(run: Run, does_width_matter: bool = False) -> str:
    return f"with {count_of(run.width, 'lane')}, " if run.evidence.uses_lanes or does_width_matter else ""


def widths_detail(run: Run, widths: list[int]) -> str:
    return f"{'may choose' if len(possible_widths(run.kernel, run.target)) > 1 else 'runs with'} {listed(widths)}"


def has_memory_fault(evidence: Evidence) -> bool:
    return bool(evidence.overruns or evidence.blank_reads)


def element_name(element: Element) -> str:
    """As the user would write it, such as `tile[2][16]`."""
    allocation, held = element.allocation, element.allocation.element
    extents = [*allocation.extents]
    while isinstance(held, ArrayType):
        extents, held = [*extents, held.length or 1], held.element
    if not allocation.name:
        return f"byte {element.offset} of the local memory"
    if not extents and allocation.is_local and 0 <= element.offset < (held.bytes or 1):
        return f"'{allocation.name}'"
    index, subscripts = element.offset // (held.bytes or 1), []
    for axis in range(max(1, len(extents))):
        row = prod(extents[axis + 1 :]) or 1
        subscripts.append(f"[{index // row}]")
        index %= row
    return f"'{allocation.name}{''.join(subscripts)}'"


def allocation_notes(scene: Scene, element: Element) -> list[Note]:
    """An accessor is made in the host's pass, and other local memory in the kernel's."""
    allocation = element.allocation
    program = scene.host.program if allocation.is_from_host else scene.program
    what = f"{allocation.bytes} bytes are" if allocation.bytes else "it is"
    text = f"{what} allocated here" if allocation.is_local else "this accessor discards what the buffer held"
    return [program.note_at(allocation.origin, text)] if allocation.origin else []


def note_at(scene: Scene, site: Site | None, text: str, unless_at: Origin = None) -> list[Note]:
    return [scene.program.note_at(site.origin, text)] if site and site.origin not in (None, unless_at) else []
