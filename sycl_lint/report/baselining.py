"""Takes the verdicts of a run to the baselines of their files."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

from sycl_lint.diagnostics import Note
from sycl_lint.discovery.walk import cpp_files
from sycl_lint.report.baseline import Baseline
from sycl_lint.report.contents import BaselineKey, StaleEntry, WrittenBaseline
from sycl_lint.report.occurrences import Occurrence, occurrence_of, occurrences_of
from sycl_lint.report.scope import Scope
from sycl_lint.report.source_keys import SourceKeys
from sycl_lint.report.verdicts import Judge, Verdict
from sycl_lint.source.endings import is_source


class Baselines:
    def __init__(
        self, scope: Scope, baseline_for: Callable[[str | None], Baseline | None], checked_files: Collection[str]
    ) -> None:
        self._scope, self._baseline_for, self._checked_files = scope, baseline_for, checked_files
        self._keys = SourceKeys(scope.sources)
        self._in_use = dict.fromkeys(filter(None, map(baseline_for, (None, *sorted(checked_files)))))
        self._places: dict[Occurrence, set[Occurrence]] = {}
        """Of each occurrence: all that version 1 may have known it as."""
        self._aliases: dict[Occurrence, set[Occurrence]] = {}
        """Of each occurrence that has no entry of its own: the others that stand for it."""

    def observe(self, verdicts: Iterable[Verdict], placeless: Iterable[Occurrence]) -> None:
        for verdict in verdicts:
            occurrences = occurrences_of(verdict.finding, verdict.target_name)
            aliases = self._aliases_of(verdict)
            self._aliases.setdefault(occurrences[0], set()).update(aliases)
            places = {each.as_in_version_1() for each in (occurrences[0], *aliases)}
            for occurrence in occurrences:
                self._places.setdefault(occurrence, set()).update(places)
        self._places.update({occurrence: {occurrence} for occurrence in placeless})
        for occurrence in self._places:
            if baseline := self._baseline_of(occurrence):
                baseline.observe(occurrence, self._keys)
        self._observe_places({place for places in self._places.values() for place in places}, is_enabled=True)
        # What has its own entry must not use up another's as well.
        known = {occurrence for baseline in self._in_use for occurrence in baseline.known()}
        self._aliases = {each: aliases for each, aliases in self._aliases.items() if each not in known}
        self._observe_aliases({alias for aliases in self._aliases.values() for alias in aliases}, is_enabled=True)

    def observe_disabled(self, verdicts: Iterable[Verdict]) -> None:
        aliases = {alias for verdict in verdicts for alias in self._aliases_of(verdict)}
        self._observe_places({alias.as_in_version_1() for alias in aliases}, is_enabled=False)
        self._observe_aliases(aliases, is_enabled=False)

    def rewrite(self) -> WrittenBaseline:
        baseline = next(iter(self._in_use))
        counts = baseline.rewrite(self._was_checked, self._may_serve_others, self._scope.sources)
        return WrittenBaseline(baseline.path, *counts)

    def known(self) -> set[Occurrence]:
        known_places = {place for baseline in self._in_use for place in baseline.known_places()}
        by_place = {each for each, places in self._places.items() if not places.isdisjoint(known_places)}
        known_aliases = {alias for baseline in self._in_use for alias in baseline.known_aliases()}
        by_alias = {each for each, aliases in self._aliases.items() if not aliases.isdisjoint(known_aliases)}
        return by_place.union(by_alias, *(baseline.known() for baseline in self._in_use))

    def stale(self) -> tuple[StaleEntry, ...]:
        return tuple(entry for baseline in self._in_use for entry in baseline.stale(self._was_checked))

    def _baseline_of(self, occurrence: Occurrence) -> Baseline | None:
        if baseline := self._baseline_for(occurrence.span and occurrence.span.path):
            self._in_use[baseline] = None
        return baseline

    def _aliases_of(self, verdict: Verdict) -> set[Occurrence]:
        own, found = _occurrence(verdict), set()
        for rule, span in verdict.finding.aliases:
            # A fault in a layer or a foreign header is on record where it is shown, which is at the call.
            for place in (span, own.span) if verdict.is_at_a_call else (span,):
                alias = own._replace(rule=rule, span=place)
                if rule == own.rule:
                    found.add(alias)
                elif baseline := self._baseline_of(alias):
                    # Each rule has its own meaning for the value.
                    found.update(alias._replace(value=value) for value in baseline.values_on_record(rule))
        return found

    def _observe_aliases(self, aliases: Iterable[Occurrence], *, is_enabled: bool) -> None:
        for alias in aliases:
            if baseline := self._baseline_of(alias):
                baseline.observe_alias(alias, self._keys, is_enabled=is_enabled)

    def _observe_places(self, places: Iterable[Occurrence], *, is_enabled: bool) -> None:
        for place in places:
            if baseline := self._baseline_of(place):
                baseline.observe_place(place, self._keys, is_enabled=is_enabled)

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
        folder = os.path.dirname(next(iter(self._in_use)).path)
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
