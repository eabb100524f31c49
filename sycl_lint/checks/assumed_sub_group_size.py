"""`assumed-sub-group-size`."""

from collections.abc import Iterator

from sycl_lint.analysis.kernel.events import Assumption
from sycl_lint.checks._findings import finding
from sycl_lint.checks._witnesses import has_memory_fault, note_at, sightings, widths_detail
from sycl_lint.ir.variables import Origin
from sycl_lint.program.anchors import Anchored, InKernel
from sycl_lint.program.scene import Scene
from sycl_lint.program.work_groups import Run
from sycl_lint.semantics import properties
from sycl_lint.wording import count_of


def check(scene: Scene) -> Iterator[Anchored]:
    implementation = scene.unit.implementation
    lack = (
        "the kernel does not require"
        if implementation.honours_required_size
        else f"{implementation.title} does not ensure"
    )
    for run, seen, widths in sightings(scene, _assumptions):
        yield finding(
            scene,
            "assumed-sub-group-size",
            seen.site.origin,
            f"with {count_of(run.width, 'lane')}, {seen.witness}: that assumes sub-group size {seen.width}, "
            f"which {lack}, so results are wrong on {{targets}}",
            [run.target],
            value=seen.width,
            detail=widths_detail(run, widths),
            anchor=InKernel(run.kernel, seen.site.function),
            concern=properties.SUB_GROUP_SIZE,
            notes=note_at(scene, seen.exchange, "the lanes exchange values here", seen.site.origin)
            + note_at(scene, seen.result, "the result is handed on here", seen.site.origin),
        )


def _assumptions(run: Run) -> Iterator[tuple[Origin, Assumption]]:
    """Where the wrong width shows as a fault of memory or of a mask, that rule says more."""
    evidence = run.evidence
    if has_memory_fault(evidence) or evidence.narrow_masks:
        return
    firsts = {each.site.function: each for each in reversed(evidence.assumptions) if not evidence.uncollected}
    yield from ((each.site.origin, each) for each in firsts.values())
    for store, read, count in evidence.uncollected:
        lanes = next(each for each in (2 * run.width, 4 * run.width, 8 * run.width) if count * run.width <= each * each)
        witness = f"{count} sub-groups store a result and only {run.width} are read here"
        yield read.origin, Assumption(read, lanes, witness, store)
