"""Inline assembly, of which only the barriers and fences are understood."""

from sycl_lint.analysis.executor import calls
from sycl_lint.analysis.executor.events import Operation
from sycl_lint.analysis.executor.machine import Machine
from sycl_lint.analysis.executor.numbers import mixture
from sycl_lint.analysis.executor.objects import NUMBERS, Datum
from sycl_lint.analysis.executor.synchronising import collective, fence, synchronise
from sycl_lint.analysis.gaps import GapKind
from sycl_lint.ir import nodes
from sycl_lint.semantics.groups import MAY_WAIT_IN_ASSEMBLY, WORK_GROUP_BARRIER_IN_ASSEMBLY


def run(machine: Machine, statement: nodes.Opaque, operands: list[Datum]) -> None:
    text = (statement.assembly or "").strip()
    if statement.clobbers_memory:
        fence(machine)
    if WORK_GROUP_BARRIER_IN_ASSEMBLY.fullmatch(text):
        collective(machine, statement.origin, "asm", Operation.BARRIER, is_sub_group=False)
    elif text:
        machine.gap(GapKind.UNSUPPORTED, statement.origin, "what this assembly does is not followed")
        if MAY_WAIT_IN_ASSEMBLY.search(text):
            synchronise(machine, is_sure=False)
        cause = mixture(machine.noise().bits, (each for each in operands if isinstance(each, NUMBERS)))
        for operand in operands:
            calls.lend(machine, operand, cause)
