"""`non-uniform-range`."""

from collections.abc import Iterator
from dataclasses import replace

from sycl_lint.analysis.host.quotients import Quotient
from sycl_lint.analysis.host.values import Value
from sycl_lint.checks._findings import finding
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.launches import Launch
from sycl_lint.program.scene import Scene
from sycl_lint.program.tracking import launches_at, tracked_runs
from sycl_lint.semantics import properties


def check(scene: Scene) -> Iterator[Anchored]:
    for launch in (*scene.launches, *_with_symbols(scene)):
        if not (launch.kernel and launch.kernel.function.is_pattern) and (found := _fault(scene, launch)):
            yield found


def _with_symbols(scene: Scene) -> Iterator[Launch]:
    """The run that follows memory also tells sizes apart that only run time knows."""
    for targets, run in tracked_runs(scene):
        for activation in run.activations:
            for reached in activation.launches:
                extents = Launch(reached.site, None, targets, activation, True, reached.arguments).global_extents
                if any(type(extent.provenance) is Quotient for extent in extents):
                    found = launches_at(scene, reached.site, activation, reached.condition, targets)
                    yield from (replace(launch, arguments=reached.arguments) for launch in found)


def _fault(scene: Scene, launch: Launch) -> Anchored | None:
    pairs = [*zip(launch.global_extents, launch.local_extents, strict=False)]
    for axis, (whole, local) in enumerate(pairs):
        where = f" in dimension {axis}" if len(pairs) > 1 else ""
        is_ragged, count = _is_ragged(whole, local), _count_of_groups(whole, local)
        notes = []
        if count and count.factor > 1:
            message = (
                f"the global range{where} is a count of work-groups times {count.factor}, not times the work-group's "
                f"{local.data}, so the launch throws for many sizes"
            )
            notes = [scene.host.program.note_at(count.origin, "the work-groups are counted here")]
        elif count:
            outcome = "throws" if is_ragged else "has too few work-items" if whole.numbers else "throws for most sizes"
            message = f"the global range{where} is a count of work-groups, not of work-items, so the launch {outcome}"
            notes = [scene.host.program.note_at(count.origin, "the size is divided by the work-group's here")]
        elif is_ragged:
            message = (
                f"the work-group's {local.numbers[0]} does not divide the global range of {whole.numbers[0]}{where}, "
                "so the launch throws"
            )
        if (count or is_ragged) and launch.shape and not scene.differences_from_host(launch):
            return finding(
                scene.host,
                "non-uniform-range",
                launch.shape.global_origin,
                f"{message} on {{targets}}",
                launch.targets,
                anchor=launch,
                concern=properties.WORK_GROUP_SIZE,
                notes=notes,
            )
    return None


def _is_ragged(whole: Value, local: Value) -> bool:
    """Where run time picks among constants, it may pick them together."""
    is_known = whole.numbers and local.numbers and not (whole.doubts or local.doubts)
    return bool(is_known) and all(edge > 0 and size % edge for size in whole.numbers for edge in local.numbers)


def _count_of_groups(whole: Value, local: Value) -> Quotient | None:
    found, edge = whole.provenance, local.data if type(local.data) is int else local.provenance
    if type(found) is not Quotient or not found.is_rounded_up or not edge:
        return None
    if found.factor > 1 and type(edge) is int and type(found.divisor) is int and not local.doubts:
        return found if not found.divisor % edge and found.factor % edge else None
    return found if found.factor == 1 and found.divisor == edge else None
