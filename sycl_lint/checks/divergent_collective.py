"""`divergent-collective`."""

from collections.abc import Iterator
from functools import partial

from sycl_lint.analysis.detectors.divergence import UnevenSubGroupBarrier
from sycl_lint.checks._divergences import branch_notes, harmful
from sycl_lint.checks._witnesses import seen_once, witnessed
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties


def check(scene: Scene) -> Iterator[Anchored]:
    for seen in seen_once(scene, partial(harmful, scene)):
        fault = seen.fault
        arriving, absent = map(seen.name, fault.participants)
        lanes = f"with {seen.run.width} lanes, " if fault.is_sub_group else ""
        if isinstance(fault, UnevenSubGroupBarrier):
            message = (
                f"{arriving} gets to this sub-group barrier while {absent} waits at the work-group's; "
                "they are one barrier on {targets}, so that one is passed too soon"
            )
        else:
            message = (
                f"{lanes}{arriving} gets to this '{fault.name}' and {absent} of its {fault.group} "
                f"{'has returned' if fault.others_have_ended else 'does not'}; "
                "that is undefined, and may hang on {targets}"
            )
        concern = properties.SUB_GROUP_SIZE if fault.is_sub_group else 0
        yield witnessed(scene, seen, "divergent-collective", message, concern=concern, notes=branch_notes(scene, fault))
