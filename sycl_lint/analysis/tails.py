"""Finds misaligned accesses for the sizes that a kernel's scalar tail invites.

Code that only an odd size reaches shows that its author expects one. If a size that mends the alignment reaches that
code too, it is the edge of a tile, and promises nothing.
"""

from collections.abc import Iterator, Set

from sycl_lint.analysis.detectors.alignment import Alignment
from sycl_lint.analysis.detectors.coverage import Coverage
from sycl_lint.analysis.detectors.faults import Needs
from sycl_lint.analysis.executor.layout import size_of
from sycl_lint.analysis.inputs.choosing import Choice, Chooser
from sycl_lint.analysis.launch_runs import Sighting
from sycl_lint.analysis.limits import MOST_TAILS
from sycl_lint.analysis.runs import Runner
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import PointerType
from sycl_lint.ir.walk import walk

_REMAINDERS = (2, 4, 8, 16)
"""In elements, what a vector may need."""


def has_widening_cast(function: Function) -> bool:
    return any(
        type(node) is nodes.Convert
        and type(node.source) is PointerType
        and type(node.type) is PointerType
        and size_of(node.type.target) > size_of(node.source.target)
        for node in walk(function.body)
    )


def misalignments_beside_tails(runner: Runner, width: int, missed: Set[nodes.Statement]) -> Iterator[Sighting]:
    """`missed` are the arms that no other run of the launch took."""
    chooser = runner.chooser
    first = chooser.friendliest()
    even = runner.run(first, width)
    steering = dict.fromkeys(each.inputs for arm, each in even[Coverage].missed.items() if arm in missed)
    for inputs in [*steering][:MOST_TAILS] if not chooser.objections(first) else ():
        odd = runner.run(_grown(chooser, first, inputs, 1), width)
        tails = odd[Coverage].taken & missed
        for key, fault in odd[Alignment].faults.items() if tails and not odd.is_void else ():
            if fault.needs is Needs.MORE or key in even[Alignment].faults:
                continue
            others = (runner.run(_grown(chooser, first, inputs, more), width) for more in _REMAINDERS)
            mended = next((each for each in others if key not in each[Alignment].faults), None)
            if mended and mended.choice.values != first.values and not tails <= mended[Coverage].taken:
                yield Sighting(fault, odd.stage, chooser.named(odd.choice))


def _grown(chooser: Chooser, choice: Choice, inputs: int, more: int) -> Choice:
    """Each of some sizes, if the launch stays valid."""
    wanted = chooser.adjustable(choice) & inputs
    for size in (each for each in chooser.free if chooser.bits[each] & wanted and not each.is_from_device):
        tried = Choice({**choice.values, size: choice.values[size] + more})
        choice = choice if chooser.objections(tried) else tried
    return choice
