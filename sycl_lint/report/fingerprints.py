"""What a baseline records of each copy of a fault, in `contexts`: checksums joined by hyphens."""

from collections.abc import Iterable, Sequence

from sycl_lint.report.namesakes import Identity, Namesakes
from sycl_lint.report.occurrences import Occurrence
from sycl_lint.report.source_keys import SourceKeys

_PARTS_AHEAD_OF_IDENTITY = 7
"""Three for the fault's place and four for its kernel's. A fingerprint may end after either."""


class Fingerprints:
    def __init__(self, keys: SourceKeys, namesakes: Namesakes) -> None:
        self._keys, self._namesakes = keys, namesakes

    def of(self, occurrence: Occurrence) -> str:
        span, kernel = occurrence.span, occurrence.kernel
        if not span:
            return ""
        of_kernel = (*map(self._keys.kernel_context, kernel.places[:1]), *(self._namesakes.identity(kernel) or ()))
        return "-".join((self._keys.context(span), *of_kernel))

    def pair(self, occurrences: Iterable[Occurrence], recorded: Sequence[str]) -> dict[Occurrence, str]:
        """Gives each copy to one occurrence in its kernel: to the most alike, and then to the earliest."""
        ordered = sorted(occurrences, key=lambda occurrence: (occurrence.span or (), occurrence.kernel))
        claims = sorted(
            (-_equal_parts(own, copy), rank, number)
            for rank, own in enumerate(map(self.of, ordered))
            for number, copy in enumerate(recorded)
            if self._namesakes.may_be(ordered[rank].kernel, identity_in(copy))
        )
        pairs: dict[Occurrence, str] = {}
        taken = set()
        for _, rank, number in claims:
            if ordered[rank] not in pairs and number not in taken:
                pairs[ordered[rank]] = recorded[number]
                taken.add(number)
        return pairs


def identity_in(fingerprint: str) -> Identity | None:
    parts = fingerprint.split("-")[_PARTS_AHEAD_OF_IDENTITY:]
    return Identity(*parts[:2]) if len(parts) >= 2 else None


def _equal_parts(one: str, other: str) -> int:
    return sum(ours == theirs for ours, theirs in zip(one.split("-"), other.split("-"), strict=False))
