"""Finds the faults that a release reports at another place in their kernel, or under a related rule.

A copy on record has moved if its code is still there, unchanged, and no longer has the finding. If the user has changed
that code, the fault was mended, and it excuses no other. A fault that is mended from afar, as through a constant in
another file, looks like a move: it can excuse one related fault of the same kernel.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from sycl_lint.diagnostics import Span
from sycl_lint.program.kernel_labels import LAUNCHED_AS, KernelLabel, decode_code
from sycl_lint.report.contents import BaselineKey, Copy
from sycl_lint.report.fingerprints import identity_in
from sycl_lint.report.namesakes import Namesakes
from sycl_lint.report.occurrences import Occurrence
from sycl_lint.report.related_rules import are_related, comes_from_a_run
from sycl_lint.report.source_keys import SourceKeys
from sycl_lint.report.verdicts import Verdict


class Moves:
    def __init__(self, keys: SourceKeys, namesakes: Namesakes) -> None:
        self._keys, self._namesakes = keys, namesakes
        self._real_path = cache(os.path.realpath)

    def find(
        self, unknown: Mapping[Occurrence, Verdict], unused: Sequence[Copy], used: Iterable[Copy]
    ) -> dict[Occurrence, Copy]:
        """The copy that each fault has moved from. A copy serves one fault, the nearest.

        One from version 1 stands for a place in every kernel. So it serves one fault in each, and even if it is in
        use, any fault that points at its place.
        """
        copies = dict.fromkeys((copy for copy in used if copy.key.is_from_version_1), True)
        copies |= dict.fromkeys(unused, False)
        by_target: dict[str | None, list[tuple[int, Copy]]] = {}
        for number, copy in enumerate(copies):
            by_target.setdefault(copy.key.target, []).append((number, copy))
        claims = []
        for occurrence, verdict in unknown.items():
            for number, copy in by_target.get(occurrence.target, ()):
                if _may_become(copy.key, occurrence) and self._fits_kernel(copy, occurrence.kernel):
                    for place in self._places(copy, occurrence, verdict, is_in_use=copies[copy]):
                        order = (_distance(place, verdict.finding.span), copy.key.rule != occurrence.rule)
                        claims.append(((*order, verdict.finding.span, occurrence.kernel, number), occurrence, copy))
        moved: dict[Occurrence, Copy] = {}
        taken = set()
        for _, occurrence, copy in sorted(claims, key=lambda claim: claim[0]):
            share = (copy, occurrence.kernel if copy.key.is_from_version_1 else None)
            if occurrence not in moved and share not in taken:
                moved[occurrence] = copy
                taken.add(share)
        return moved

    def _fits_kernel(self, copy: Copy, kernel: KernelLabel) -> bool:
        """A release may come to see the user's callable behind a wrapper, so either's name will do."""
        key = copy.key
        if not key.kernel or not kernel.name:
            return True
        one, other = (set(name.split(LAUNCHED_AS)) for name in (key.kernel, kernel.name))
        if not (one <= other or other <= one):
            return False
        # A wrapper in a header is on record without the source file of a callable that was not seen.
        source_file = kernel.source_file if key.kernel_path or not one < other else None
        if source_file and self._real_path(source_file) != (key.kernel_path or key.path):
            return False
        recorded, present = identity_in(copy.fingerprint), self._namesakes.identity(kernel)
        is_edited = recorded and present and one == other and recorded.body != present.body
        return not is_edited and self._namesakes.may_be(kernel, recorded)

    def _is_sure_of_kernel(self, copy: Copy, kernel: KernelLabel) -> bool:
        """Otherwise only the place of a copy can say whose it is."""
        if not copy.key.kernel or not kernel.name:
            return False
        if identity_in(copy.fingerprint) or not self._namesakes.has_any(kernel):
            return True
        return self._keys.kernel_context(kernel.places[0]) in copy.fingerprint

    def _places(self, copy: Copy, occurrence: Occurrence, verdict: Verdict, *, is_in_use: bool) -> Iterator[Span]:
        """Where the copy's code is now, if that has to do with the fault."""
        key, kernel, finding = copy.key, occurrence.kernel, verdict.finding
        assert key.path
        is_named = self._is_sure_of_kernel(copy, kernel)
        parts = [finding.span, *finding.macro_spans, *finding.repeats, *(note.span for note in finding.notes)]
        if not is_in_use:
            parts += (*decode_code(finding.kernel), *(edge.span for edge in verdict.route))
        own = [part for part in parts if part and self._real_path(part.path) == key.path]
        if not own and not is_named:
            return
        places = self._keys.find(key.path, key.text, copy.fingerprint)
        if not places and key.is_from_version_1 and len(anywhere := self._keys.find(key.path, key.text)) == 1:
            places = anywhere
        for place in places:
            if is_in_use and key.rule == finding.rule and _overlap(place, finding.span) and own[0] == finding.span:
                continue  # a further copy, which the entry's count has refused
            if is_named or any(_overlap(place, part) for part in own):
                yield place


def _may_become(key: BaselineKey, occurrence: Occurrence) -> bool:
    if key.path is None or not are_related(key.rule, occurrence.rule):
        return False
    if key.cause and occurrence.cause and key.cause != occurrence.cause:
        return False
    return key.value == occurrence.value or None in (key.value, occurrence.value) or comes_from_a_run(key.rule)


def _overlap(one: Span, other: Span) -> bool:
    return one[1:3] < other[3:] and other[1:3] < one[3:]


def _distance(one: Span, other: Span) -> tuple[bool, int]:
    return os.path.basename(one.path) != os.path.basename(other.path), abs(one.line - other.line)
