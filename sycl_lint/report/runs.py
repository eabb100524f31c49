"""Sums up the runs of each kernel definition, over its instantiations and the targets that reach them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sycl_lint.program.results import GapRecord, KernelRecord
from sycl_lint.report.contents import KernelGaps


class Runs(NamedTuple):
    run_count: int
    """Of the kernels that were run, with or without gaps."""
    not_run: tuple[KernelGaps, ...]
    partly_checked: tuple[KernelGaps, ...]


def sum_up(definitions: Iterable[Sequence[Sequence[KernelRecord]]]) -> Runs:
    """Each definition has, for each target, the records that the target reaches."""
    count, not_run, partly_checked = 0, [], []
    for by_target in definitions:
        records = [record for reached in by_target for record in reached]
        if causes := _in_order(gap for reached in by_target for gap in why_not_run(reached)):
            not_run.append(KernelGaps(records[0].span, records[0].name, causes))
        elif any(record.is_run for record in records):
            count += 1
            if gaps := gaps_in(records):
                partly_checked.append(KernelGaps(records[0].span, records[0].name, gaps))
    return Runs(count, tuple(not_run), tuple(partly_checked))


def gaps_in(records: Iterable[KernelRecord]) -> tuple[GapRecord, ...]:
    return _in_order(gap for record in records for gap in record.gaps)


def why_not_run(reached: Sequence[KernelRecord]) -> list[GapRecord]:
    """Empty if one of the instantiations was run, or if no run was called for."""
    if any(record.is_run for record in reached):
        return []
    return [gap for record in reached for gap in [each for each in record.gaps if each.is_fatal] or record.gaps]


def _in_order(gaps: Iterable[GapRecord]) -> tuple[GapRecord, ...]:
    return tuple({(gap.span[:3], gap.kind, gap.message): gap for gap in sorted(gaps)}.values())
