"""The part of `out-of-bounds` that is about the sizes of copies and fills."""

from collections.abc import Iterator

from sycl_lint.analysis.inputs.overruns import TransferOverrun, overrun_of
from sycl_lint.analysis.terms.walker import SeenTransfer
from sycl_lint.checks._findings import finding
from sycl_lint.diagnostics import Witness
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.scene import Scene
from sycl_lint.wording import count_of, join_with_and


def copies_out_of_bounds(scene: Scene) -> Iterator[Anchored]:
    """Once for each place and allocation. The host's pass reports for every target."""
    if scene.host is not scene:
        return
    walks, reported = scene.host_side.walks_to_copies(), set()
    for transfer in walks.transfers():
        key = transfer.origin, transfer.cell.origin or transfer.cell
        if key not in reported and (overrun := overrun_of(walks.world.algebra, transfer)):
            reported.add(key)
            yield _finding(scene, transfer, overrun)


def _finding(scene: Scene, transfer: SeenTransfer, overrun: TransferOverrun) -> Anchored:
    cell = transfer.cell
    name = f"'{cell.name}'" if cell.name else "its memory"
    values = join_with_and([f"{each} = {number}" for each, number in overrun.inputs]) if overrun.inputs else ""
    start = f" from byte {overrun.start}" if overrun.start else ""
    allocated = f"{count_of(overrun.capacity, 'byte')} {'is' if overrun.capacity == 1 else 'are'} allocated here"
    return finding(
        scene,
        "out-of-bounds",
        transfer.origin,
        f"{f'with {values}, ' if values else ''}the {transfer.noun} {transfer.use.value} "
        f"{count_of(overrun.bytes, 'byte')}{start} of {name}, which has {overrun.capacity}, so it may fault or get at "
        "other data on {targets}",
        scene.unit.targets,
        notes=[scene.program.note_at(cell.origin, allocated)] if cell.origin else [],
        witness=Witness(overrun.inputs, element=cell.name or None),
    )
