"""What the two rules on divergent collectives share."""

from collections.abc import Iterator

from sycl_lint.analysis.kernel.events import Divergence
from sycl_lint.diagnostics import Note
from sycl_lint.ir.variables import Origin
from sycl_lint.program.scene import Scene
from sycl_lint.program.work_groups import Run


def witnessed(run: Run) -> Iterator[tuple[Origin, Divergence]]:
    """The first after each test that parts the work-items."""
    partings = set()
    for seen in run.evidence.divergences:
        if _does_harm(run, seen) and seen.parting not in partings:
            partings.add(seen.parting)
            yield seen.site.origin, seen


def _does_harm(run: Run, seen: Divergence) -> bool:
    """Lanes that keep step wait for nobody, so a shuffle among some of them works unless it reads one of the rest."""
    is_plain_exchange = seen.is_sub_group and seen.is_shuffle and run.target.keeps_step is not False
    return not is_plain_exchange or seen.site.origin in run.evidence.absent_lanes


def parting_notes(scene: Scene, seen: Divergence) -> list[Note]:
    return [scene.program.note_at(seen.parting, "the work-items part ways here")] if seen.parting else []
