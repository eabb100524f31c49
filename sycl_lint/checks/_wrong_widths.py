"""Says what goes wrong at a width, in the user's terms."""

from dataclasses import replace

from sycl_lint.analysis.detectors.faults import Element
from sycl_lint.analysis.detectors.widths import Effect, WrongWidth
from sycl_lint.analysis.launch_runs import Sighting
from sycl_lint.checks._witnesses import element_name, work_item_name
from sycl_lint.diagnostics import Note
from sycl_lint.program.scene import Scene
from sycl_lint.wording import count_of

_MOST_CONSTANTS = 3
_WORDS = {
    Effect.MISSING_LANE: "{work_item} reads lane {number} in '{shuffle}'",
    Effect.LACKING_LANE: "{work_item} reads lane {number} in '{shuffle}'",
    Effect.LEFT_OUT: "{elements} left out of the results",
    Effect.COUNTED_TWICE: "{elements} counted {times}",
    Effect.NEVER_STORED: "{elements} never stored",
    Effect.DONE_TWICE: "work is done twice, and {elements} stored past the last result",
    Effect.STORED_TOO: "{elements} stored too",
    Effect.OTHER_VALUE: "{elements} given another value",
    Effect.OVERWRITTEN: "{elements} stored by two work-items with different values",
    Effect.OTHER_INPUTS: "{elements} made from the wrong inputs",
    Effect.LOOP_REPEATS: "a loop takes elements twice",
    Effect.LOOP_SKIPS: "a loop skips elements",
}


def effect_of(fault: WrongWidth, sighting: Sighting) -> str:
    effect = _WORDS[fault.effect].format(
        work_item=work_item_name(fault, sighting, fault.participants[0]) if fault.participants else "",
        number=fault.number,
        times="twice" if fault.number == 2 else f"{fault.number} times",
        shuffle=fault.shuffle,
        elements=_stretch(fault.element, fault.last or fault.element) if fault.element else "",
    )
    return f"with {count_of(sighting.stage.sub_groups.size, 'lane')}, {effect}"


def _stretch(first: Element, last: Element) -> str:
    """With its verb."""
    allocation, one, other = first.allocation, element_name(first), element_name(last)
    size = allocation.element.bytes
    if one == other:
        return f"{one} is"
    if size and len(allocation.extents) <= 1 and one.count("[") == 1:
        return f"elements {first.offset // size} to {last.offset // size} of '{allocation.name}' are"
    return f"{one} to {other} are"


def at_its_constant(scene: Scene, fault: WrongWidth) -> WrongWidth:
    """It stays at a shuffle whose distances are wrong, and in its own file."""
    first, program = next(iter(fault.assumptions), None), scene.program
    if first is None or fault.team or fault.shuffle or first.is_on_host or 2 * first.value == fault.width:
        return fault
    here, there = program.extent(fault.site.origin), program.extent(first.origin)
    return (
        replace(fault, site=fault.site._replace(origin=first.origin))
        if here and there and here.text is there.text
        else fault
    )


def assumption_notes(scene: Scene, fault: WrongWidth) -> list[Note]:
    """A default argument has no place."""
    return [
        (scene.host.program if each.is_on_host else scene.program).note_at(
            each.origin, f"{each.value} here assumes sub-groups of {fault.width}"
        )
        for each in fault.assumptions[:_MOST_CONSTANTS]
        if each.is_on_host or scene.program.extent(each.origin)
    ]
