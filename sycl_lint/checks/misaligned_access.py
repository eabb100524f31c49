"""`misaligned-access`."""

from collections.abc import Iterator

from sycl_lint.analysis.detectors.alignment import Misalignment
from sycl_lint.checks._witnesses import faults_in, seen_once, witnessed
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.scene import Scene


def check(scene: Scene) -> Iterator[Anchored]:
    for seen in seen_once(scene, lambda run: faults_in(run, Misalignment)):
        fault, stops = seen.fault, seen.run.target.stops_at_misaligned_access
        (who,), element = fault.participants, fault.element
        assert element
        if stops is None or scene.program.has_lowered_alignment(fault.site.origin):
            continue
        allocation, read = element.allocation, scene.host_side.terms.world.read_addresses
        if not (allocation.is_local or fault.is_for_any_start or read.isdisjoint((None, allocation.origin))):
            continue  # the host may have tested or mended the alignment
        memory = f"'{allocation.name}'" if allocation.name else f"{'local' if allocation.is_local else 'global'} memory"
        yield witnessed(
            scene,
            seen,
            "misaligned-access",
            f"{seen.name(who)} {who.verb} {fault.size} bytes at byte {element.offset} of {memory}, but their type "
            f"needs a multiple of {fault.alignment}; that is undefined on {{targets}}",
            detail="can end the kernel" if stops else "may give wrong results",
        )
