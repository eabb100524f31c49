"""One fault of one kernel on one target: what a baseline counts."""

import re
from typing import NamedTuple

from sycl_lint.diagnostics import Span
from sycl_lint.program.kernel_labels import KernelLabel, decode_label
from sycl_lint.program.results import Finding

_BLIND_SPOT = "incomplete-analysis"
_QUOTED = re.compile(r"(?<!\w)'([^']+)'")
_FOLDERS_AND_LINES = re.compile(r"(?<![\w.])(?:[A-Z]:)?[/\\][^']*[/\\]|:\d+")
_NUMBER = re.compile(r"\b\d+\b")


class Occurrence(NamedTuple):
    rule: str
    span: Span | None
    value: int | None
    target: str | None
    kernel: KernelLabel = KernelLabel()
    cause: str = ""

    def as_in_version_1(self) -> "Occurrence":
        """That version knew a fault by its place alone."""
        return Occurrence(self.rule, self.span, self.value, self.target)


def occurrence_of(finding: Finding, target: str | None) -> Occurrence:
    cause = _cause(finding) if finding.rule == _BLIND_SPOT else finding.gap_kind
    return Occurrence(finding.rule, finding.span, finding.value, target, decode_label(finding.kernel), cause)


def occurrences_of(finding: Finding, target: str | None) -> list[Occurrence]:
    """Its own, then its repeats. So a new repeat is new, and an old one stays known when the first is mended."""
    own = occurrence_of(finding, target)
    return [own, *(own._replace(span=span) for span in finding.repeats)]


def _cause(finding: Finding) -> str:
    """Its `detail`, or else the names that it quotes ahead of its cure, which outlast its wording and its counts."""
    if finding.detail:
        return _FOLDERS_AND_LINES.sub("", finding.detail)
    complaint = _FOLDERS_AND_LINES.sub("", finding.message.partition("; ")[0])
    return ", ".join(sorted(set(_QUOTED.findall(complaint)))) or _NUMBER.sub("", complaint)
