"""Takes the verdicts of a run to the baselines of their files."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property

from sycl_lint.diagnostics import Note
from sycl_lint.discovery.walk import cpp_files
from sycl_lint.report.baseline import Baseline
from sycl_lint.report.contents import BaselineKey, Copy, StaleEntry, WrittenBaseline
from sycl_lint.report.fingerprints import Fingerprints
from sycl_lint.report.moves import Moves
from sycl_lint.report.namesakes import Namesakes
from sycl_lint.report.occurrences import Occurrence, occurrence_of, occurrences_of
from sycl_lint.report.scope import Scope
from sycl_lint.report.source_keys import SourceKeys
from sycl_lint.report.unread_entries import UnreadEntries
from sycl_lint.report.verdicts import Judge, Verdict
from sycl_lint.source.endings import is_source


class Baselines:
    def __init__(
        self, scope: Scope, baseline_for: Callable[[str | None], Baseline | None], checked_files: Collection[str]
    ) -> None:
        self._scope, self._baseline_for, self._checked_files = scope, baseline_for, checked_files
        self._keys = SourceKeys(scope.sources)
        namesakes = Namesakes(scope, self._keys)
        self._fingerprints, self._moves = Fingerprints(self._keys, namesakes), Moves(self._keys, namesakes)
        self._unread = UnreadEntries(scope, self._keys, checked_files)
        in_use = filter(None, map(baseline_for, (None, *sorted(checked_files))))
        self._present: dict[Baseline, set[Occurrence]] = {baseline: set() for baseline in in_use}
        self._unused: dict[Baseline, list[Copy]] = {}
        """The copies on record for which this run has no fault."""
        self._dormant: set[Copy] = set()
        """Those whose fault has moved to a rule that is off."""
        self.known: set[Occurrence] = set()

    def compare(
        self,
        active: Sequence[Verdict],
        placeless: Iterable[Occurrence],
        suppressed: Sequence[Verdict],
        disabled: Sequence[Verdict],
    ) -> None:
        for occurrence in (*_occurrences(active), *placeless):
            if baseline := self._baseline_for(occurrence.span and occurrence.span.path):
                self._present.setdefault(baseline, set()).add(occurrence)
        used: dict[Baseline, set[Copy]] = {}
        for baseline, present in self._present.items():
            known, used[baseline] = baseline.match(present, self._keys, self._fingerprints)
            self._admit(known, active)
        for baseline in self._present:
            self._unused[baseline] = [copy for copy in baseline.copies() if copy not in used[baseline]]
            # A fault that is silenced where it stands has not moved.
            silent = _occurrences((*suppressed, *disabled)) if self._unused[baseline] else set()
            silenced, staying = baseline.match(silent, self._keys, self._fingerprints)
            free = [copy for copy in self._unused[baseline] if copy not in staying]
            moved = self._follow_moves(active, free, used[baseline])
            unknown = {each: v for v in disabled if (each := _occurrence(v)) not in silenced} if free else {}
            self._dormant.update(self._moves.find(unknown, [c for c in free if c not in moved], ()).values())
            self._unused[baseline] = [copy for copy in self._unused[baseline] if copy not in moved]

    def rewrite(self) -> WrittenBaseline:
        baseline, present = next(iter(self._present.items()))
        unused = set(self._unused[baseline])

        def is_kept(copy: Copy) -> bool:
            key = copy.key
            if any(map(self._is_deleted, filter(None, (key.path, key.kernel_path)))):
                return False
            if copy in unused:
                return not self._has_gone(copy)
            # An entry from version 1 does not say whose kernels it covers.
            if not key.is_from_version_1:
                return False
            return self._unread.hides(copy) or (not self._was_checked(key) and self._may_serve_others(key))

        kept = list(filter(is_kept, baseline.copies()))
        counts = baseline.rewrite(present, kept, self._keys, self._fingerprints)
        self.known, self._unused = set(present), {}
        return WrittenBaseline(baseline.path, *counts)

    def stale(self) -> tuple[StaleEntry, ...]:
        gone = ((each.path, copy.key) for each in self._unused for copy in filter(self._has_gone, self._unused[each]))
        return tuple(StaleEntry(*entry, missing) for entry, missing in Counter(gone).items())

    def _follow_moves(self, verdicts: Sequence[Verdict], free: Sequence[Copy], used: Collection[Copy]) -> set[Copy]:
        """Makes the moved faults known. Returns the copies that they have moved from."""
        unknown = {
            occurrence: verdict._replace(finding=verdict.finding._replace(span=occurrence.span))
            for verdict in verdicts
            for occurrence in occurrences_of(verdict.finding, verdict.target_name)
            if occurrence.span and occurrence not in self.known
        }
        moved = self._moves.find(unknown, free, used)
        self._admit({occurrence: copy.key for occurrence, copy in moved.items()}, verdicts)
        return set(moved.values())

    def _admit(self, entries: Mapping[Occurrence, BaselineKey], verdicts: Sequence[Verdict]) -> None:
        """Version 1 did not count repeats, so its entry at any place of a fault covers them all."""
        self.known.update(entries)
        for verdict in (each for each in verdicts if each.finding.repeats):
            occurrences = occurrences_of(verdict.finding, verdict.target_name)
            if any(entries[each].is_from_version_1 for each in occurrences if each in entries):
                self.known.update(occurrences)

    def _has_gone(self, copy: Copy) -> bool:
        if copy in self._dormant or not self._was_checked(copy.key):
            return False
        return not self._unread.hides(copy) and not self._may_be_an_outsiders(copy)

    def _may_be_an_outsiders(self, copy: Copy) -> bool:
        """Its header is unchanged there, so its kernel may be one that only a file outside the run instantiates."""
        key = copy.key
        if key.path is None or key.kernel_path or is_source(key.path):
            return False
        return bool(self._keys.find(key.path, key.text, copy.fingerprint)) and self._leaves_out_sources

    def _is_deleted(self, path: str) -> bool:
        """A header may only be missing, for all that a run over some of the files can tell."""
        if self._scope.sources.is_file(path):
            return False
        return is_source(path) or not (self._unread.is_awaited(path) or self._leaves_out_sources)

    @cached_property
    def _checked_by_real_path(self) -> dict[str, str]:
        return {os.path.realpath(path): path for path in self._checked_files}

    def _was_checked(self, key: BaselineKey) -> bool:
        scope, checked = self._scope, self._checked_by_real_path
        # A header's fault in a source file's kernel comes and goes with that file.
        owner = key.kernel_path if key.kernel_path and scope.sources.is_file(key.kernel_path) else key.path
        if owner is None:
            targets = tuple(scope.targets.values())
        elif owner in checked:
            # A file from which all SYCL has gone is in no unit.
            targets = scope.targets_in(checked[owner]) or scope.settings.named_targets(checked[owner])
        else:
            return False
        path = key.path and checked.get(key.path, key.path)
        return any(scope.settings.severity(key.rule, path, each) for each in targets if key.target in (None, each.name))

    def _may_serve_others(self, key: BaselineKey) -> bool:
        return bool(key.path and not is_source(key.path) and self._leaves_out_sources)

    @cached_property
    def _leaves_out_sources(self) -> bool:
        """The baseline's folder holds a source file that this run did not check."""
        folder = os.path.dirname(next(iter(self._present)).path)
        return any(
            is_source(path)
            and not self._scope.settings.is_excluded(path)
            and os.path.realpath(path) not in self._checked_by_real_path
            for path in cpp_files(folder, folder, self._scope.sources)[0]
        )


def count_known(verdicts: Iterable[Verdict], known: set[Occurrence]) -> int:
    """The diagnostics that the baseline spares some target."""
    spared = (each for each in verdicts if known.issuperset(occurrences_of(each.finding, each.target_name)))
    return len({each.fault for each in spared}) + sum(each.span is None for each in known)


def new_verdicts(verdicts: Sequence[Verdict], known: set[Occurrence], judge: Judge) -> list[Verdict]:
    """Where a fault is known for other kernels, the new ones are pointed out."""
    known_faults = {(each.rule, each.span) for each in known}
    return [
        _with_its_kernel(each, known, judge) if (each.finding.rule, each.finding.span) in known_faults else each
        for each in verdicts
        if not known.issuperset(occurrences_of(each.finding, each.target_name))
    ]


def _with_its_kernel(verdict: Verdict, known: set[Occurrence], judge: Judge) -> Verdict:
    finding, kernel = verdict.finding, _occurrence(verdict).kernel
    if not kernel.places or _occurrence(verdict) in known:
        return verdict
    route = verdict.route
    # The one route that a fault is given may have gone to a known kernel.
    if not route and verdict.origin and verdict.target and not verdict.instead_of:
        edges = judge.routes.find(*verdict.origin, judge.edge_test_for(finding, verdict.target)) or ()
        route = tuple(edge for edge in edges if edge.message)
    note = Note(kernel.places[0], f"the baseline does not have this for kernel '{kernel.name}'")
    return verdict._replace(finding=finding._replace(notes=(*finding.notes, note)), route=route)


def _occurrence(verdict: Verdict) -> Occurrence:
    return occurrence_of(verdict.finding, verdict.target_name)


def _occurrences(verdicts: Iterable[Verdict]) -> set[Occurrence]:
    return {each for verdict in verdicts for each in occurrences_of(verdict.finding, verdict.target_name)}
