"""`assumed-sub-group-size`."""

from collections.abc import Iterable, Iterator

from sycl_lint.analysis.detectors.bounds import Overrun
from sycl_lint.analysis.detectors.uninitialised import UndefinedValue
from sycl_lint.analysis.detectors.widths import WrongWidth
from sycl_lint.analysis.launch_runs import Sighting
from sycl_lint.checks._witnesses import faults_in, note_at, seen_once, witnessed
from sycl_lint.checks._wrong_widths import effect_of
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.kernel_runs import KernelRun
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties


def check(scene: Scene) -> Iterator[Anchored]:
    implementation = scene.unit.implementation
    lack = (
        "the kernel does not require"
        if implementation.honours_required_size
        else f"{implementation.title} does not ensure"
    )
    for seen in seen_once(scene, _wrong_widths):
        fault, origin = seen.fault, seen.fault.site.origin
        yield witnessed(
            scene,
            seen,
            "assumed-sub-group-size",
            f"{effect_of(seen)}: that assumes sub-group size {fault.width}, which {lack}, "
            "so results are wrong on {targets}",
            value=fault.width,
            detail=seen.widths_detail,
            concern=properties.SUB_GROUP_SIZE,
            notes=note_at(scene, fault.exchange, "the lanes exchange values here", origin)
            + note_at(scene, fault.local_read, "what the sub-groups have stored is read here", origin)
            + note_at(scene, fault.result, "the result is handed on here", origin),
        )


def _wrong_widths(run: KernelRun) -> Iterable[tuple[WrongWidth, Sighting]]:
    """The first in each function. Where the width shows as a fault of memory or of a mask, that rule says more."""
    if any(isinstance(each.fault, Overrun | UndefinedValue) for each in run.evidence.sightings):
        return ()
    return {fault.site.function: (fault, each) for fault, each in reversed(faults_in(run, WrongWidth))}.values()
