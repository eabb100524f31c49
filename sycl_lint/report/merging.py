"""Makes one diagnostic of all the verdicts on one rule, place and value."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from sycl_lint.diagnostics import Diagnostic, Note
from sycl_lint.discovery.provided import is_in_model
from sycl_lint.report.scope import Scope
from sycl_lint.report.verdicts import Fault, Verdict
from sycl_lint.wording import count_of, join_with_and

_ONCE_PER_CAUSE = "incomplete-analysis"
_MAX_FINDING_NOTES = 12
_MAX_ROUTE_NOTES = 8
_MAX_OTHER_PLACES = 5


def merge(verdicts: Iterable[Verdict], scope: Scope) -> list[Diagnostic]:
    """In the order of their places."""
    by_fault: dict[Fault, list[Verdict]] = {}
    for verdict in verdicts:
        by_fault.setdefault(verdict.fault, []).append(verdict)
    groups: dict[Fault | str, list[list[Verdict]]] = {}
    for fault in sorted(by_fault, key=lambda fault: (fault[0], fault[1], fault[2] is not None, fault[2] or 0)):
        same = sorted(by_fault[fault], key=lambda verdict: verdict.finding.message)
        first = same[0].finding
        groups.setdefault(first.detail or first.message if first.rule == _ONCE_PER_CAUSE else fault, []).append(same)
    return [_diagnostic(places, scope) for places in groups.values()]


def _diagnostic(places: Sequence[Sequence[Verdict]], scope: Scope) -> Diagnostic:
    here = places[0]
    first = here[0].finding
    everywhere = [verdict for verdicts in places for verdict in verdicts]
    details = _details(everywhere, scope)
    severities = {scope.settings.severity(first.rule, each.finding.span.path, each.target) for each in everywhere}
    own_notes = dict.fromkeys(note for verdict in here for note in verdict.finding.notes)
    notes = [*own_notes][:_MAX_FINDING_NOTES]
    noted = {first.span[:3], *(note.span[:3] for note in notes if note.span)}
    notes += _route_notes(here, scope, noted) + _other_places(places[1:], first.message)
    notes = [note for note in notes if not (note.span and is_in_model(note.span.path))]
    return Diagnostic(
        rule=first.rule,
        severity="error" if "error" in severities else "warning",
        message=_message(here, details, scope),
        span=first.span,
        value=first.value,
        targets=tuple(details),
        notes=tuple(
            note._replace(message=note.message.replace("{targets}", join_with_and([*details]))) for note in notes
        ),
        fixits=tuple(dict.fromkeys(fixit for verdict in here for fixit in verdict.finding.fixits)),
    )


def _message(here: Sequence[Verdict], details: dict[str, str], scope: Scope) -> str:
    """Where the build fails for only some targets, the others' consequence comes first."""
    building = [verdict for verdict in here if verdict.finding.at_build_time]
    unbuilt = _details(building, scope)
    running = [verdict for verdict in here if verdict.target and verdict.target.spelling not in unbuilt]
    if not (building and running):
        return (building or here)[0].finding.message.replace("{targets}", _target_list(details))
    at_launch, at_build = running[0].finding.message, building[0].finding.message
    at_launch = at_launch[: at_launch.rfind("{targets}") + len("{targets}")]
    shared = list(takewhile(lambda pair: pair[0] == pair[1], zip(at_launch.split(), at_build.split(), strict=False)))
    rest = " ".join(at_build.split()[len(shared) :]).replace("{targets}", _target_list(unbuilt))
    return f"{at_launch.replace('{targets}', _target_list(_details(running, scope)))}, and {rest}"


def _details(verdicts: Sequence[Verdict], scope: Scope) -> dict[str, str]:
    """What each target offers, by its spelling and in the user's order."""
    details = {verdict.target_name: verdict.finding.detail for verdict in reversed(verdicts)}
    return {target.spelling: details[name] for name, target in scope.targets.items() if name in details}


def _target_list(details: dict[str, str]) -> str:
    groups: dict[str, list[str]] = {}
    for spelling, detail in details.items():
        groups.setdefault(detail, []).append(spelling)
    return join_with_and(
        [f"{', '.join(names)} ({detail})" if detail else join_with_and(names) for detail, names in groups.items()]
    )


def _route_notes(verdicts: Sequence[Verdict], scope: Scope, noted: set[tuple[str, int, int]]) -> list[Note]:
    """One route for each target is enough, however many instantiations there are."""
    takers: dict[Note, list[Verdict]] = {}
    first_by_target: dict[str | None, Verdict] = {}
    for verdict in verdicts:
        first_by_target.setdefault(verdict.target_name, verdict)
    for verdict in first_by_target.values():
        for edge in verdict.route:
            if edge.span[:3] not in noted:
                takers.setdefault(Note(edge.span, edge.message), []).append(verdict)
    return [
        step._replace(message=step.message.replace("{targets}", join_with_and([*_details(taken_by, scope)])))
        for step, taken_by in [*takers.items()][:_MAX_ROUTE_NOTES]
    ]


def _other_places(places: Sequence[Sequence[Verdict]], said: str) -> list[Note]:
    """Those that have something new to say come first."""
    news, repeats, messages = [], [], {said}
    for finding in (verdicts[0].finding for verdicts in places):
        if finding.message in messages:
            repeats.append(Note(finding.span, "also here, for the same cause"))
        else:
            news.append(Note(finding.span, finding.message))
        messages.add(finding.message)
    notes = [*news, *repeats][:_MAX_OTHER_PLACES]
    if left_out := len(places) - len(notes):
        notes[-1] = notes[-1]._replace(message=f"also here, and in {count_of(left_out, 'more place')}")
    return notes
