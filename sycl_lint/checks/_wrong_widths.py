"""Says what goes wrong at a width, in the user's terms."""

from sycl_lint.analysis.detectors.faults import Element
from sycl_lint.analysis.detectors.widths import WrongWidth
from sycl_lint.checks._witnesses import Seen, element_name
from sycl_lint.wording import count_of


def effect_of(seen: Seen[WrongWidth]) -> str:
    fault = seen.fault
    effect = fault.effect.replace("{work_item}", seen.name(fault.participants[0]) if fault.participants else "")
    if fault.element:
        effect = effect.replace("{elements}", _stretch(fault.element, fault.last or fault.element))
        effect = effect.replace("{element}", element_name(fault.element))
    return f"with {count_of(seen.sighting.stage.sub_groups.size, 'lane')}, {effect}"


def _stretch(first: Element, last: Element) -> str:
    """With its verb."""
    allocation, one, other = first.allocation, element_name(first), element_name(last)
    size = allocation.element.bytes
    if one == other:
        return f"{one} is"
    if size and len(allocation.extents) <= 1 and one.count("[") == 1:
        return f"elements {first.offset // size} to {last.offset // size} of '{allocation.name}' are"
    return f"{one} to {other} are"
