"""From the results of all units to the report."""

from collections.abc import Callable, Collection, Iterable

from sycl_lint.program.results import Finding
from sycl_lint.report.baseline import Baseline, Occurrence
from sycl_lint.report.contents import BaselineKey, Counts, Report, WrittenBaseline
from sycl_lint.report.doubts import doubts
from sycl_lint.report.fallbacks import fallback_diagnostics
from sycl_lint.report.kernels import Kernels
from sycl_lint.report.merging import merge
from sycl_lint.report.scope import Scope
from sycl_lint.report.source_keys import SourceKeys
from sycl_lint.report.suppressions import Suppressions
from sycl_lint.report.verdicts import Judge, Verdict, without_contradictions


def decide(
    scope: Scope,
    baseline_for: Callable[[str | None], Baseline | None],
    checked_files: Collection[str],
    files_without_target: Collection[str] = (),
    may_write_baseline: bool = True,
) -> Report:
    """`checked_files` are those that were checked in full: a header only counts if all its includers were."""
    settings, sources = scope.settings, scope.sources
    suppressions, kernels = Suppressions(scope, sources), Kernels(scope)
    judge = Judge(scope, suppressions)
    verdicts = _judge_all(scope, judge, suppressions, kernels)
    enabled = [each for each in verdicts if settings.severity(each.finding.rule, each.finding.span.path, each.target)]
    active = [verdict for verdict in enabled if not verdict.is_suppressed]
    fallbacks = {Occurrence(each.rule, None, None, name): each for each, name in fallback_diagnostics(scope)}

    occurrences = dict.fromkeys(map(_occurrence, active))
    occurrences |= {key: None for key, diagnostic in fallbacks.items() if diagnostic.severity != "remark"}
    baselines = _observe(occurrences, baseline_for, checked_files, SourceKeys(sources))

    def was_checked(key: BaselineKey) -> bool:
        return _was_checked(key, scope, checked_files)

    written = None
    if settings.options.write_baseline and may_write_baseline:
        written = WrittenBaseline(baselines[0].path, *baselines[0].rewrite(was_checked, sources))
    known = {occurrence for baseline in baselines for occurrence in baseline.known()}

    shown = [verdict for verdict in active if _occurrence(verdict) not in known]
    incomplete = tuple(kernels.incomplete())
    doubtful, unread = tuple(doubts(scope, judge, verdicts)), scope.unread_kernel_files(checked_files)
    over_budget = tuple(sorted({span for result in scope.results for span in result.over_budget}))
    return Report(
        sources=sources,
        diagnostics=(*(each for key, each in fallbacks.items() if key not in known), *merge(shown, scope)),
        summary=Counts(
            kernels=len(kernels),
            kernels_incomplete=len(incomplete),
            kernels_uninstantiated=kernels.uninstantiated(),
            suppressed=len({each.fault for each in enabled if _occurrence(each) not in occurrences}),
            baselined=len({(each.rule, each.span or each.target, each.value) for each in known}),
            files_without_target=len({*files_without_target, *suppressions.files_left_without_target()}),
            doubtful=len(doubtful),
            files_unread=len(unread),
            functions_over_budget=len(over_budget),
        ),
        targets=tuple(target.spelling for target in scope.targets.values()),
        incomplete=incomplete,
        doubts=doubtful,
        unread_files=unread,
        over_budget=over_budget,
        kernel_table=tuple(kernels.table(verdicts, judge, suppressions)) if settings.options.list_kernels else None,
        stale=tuple(entry for baseline in baselines for entry in baseline.stale(was_checked)),
        written_baseline=written,
        clang_errors=tuple(dict.fromkeys(error for result in scope.results for error in result.clang_errors)),
    )


def _judge_all(scope: Scope, judge: Judge, suppressions: Suppressions, kernels: Kernels) -> list[Verdict]:
    def judged(findings: Iterable[Finding], unit: int = 0) -> list[Verdict]:
        return [verdict for finding in findings for verdict in judge.verdicts(finding, unit)]

    verdicts = [verdict for unit, result in enumerate(scope.results) for verdict in judged(result.findings, unit)]
    verdicts += judged(kernels.unanalysed_findings()) + judged(suppressions.invalid())
    # A commit's files are not the whole program, so a directive at a call may serve a kernel in another file.
    unfollowed = judge.routes.calls_leaving_the_run() if scope.settings.options.from_hook else ()
    verdicts += judged(suppressions.unused(span for edge in unfollowed for span in (edge.span, *edge.macro_spans)))
    return without_contradictions(verdicts)


def _occurrence(verdict: Verdict) -> Occurrence:
    return Occurrence(verdict.finding.rule, verdict.finding.span, verdict.finding.value, verdict.target_name)


def _observe(
    occurrences: Iterable[Occurrence],
    baseline_for: Callable[[str | None], Baseline | None],
    checked_files: Iterable[str],
    keys: SourceKeys,
) -> list[Baseline]:
    """Shows each occurrence to the baseline of its file. Returns all the baselines that bear on the run."""
    baselines = [baseline_for(path) for path in (None, *sorted(checked_files))]
    for occurrence in occurrences:
        if baseline := baseline_for(occurrence.span and occurrence.span.path):
            baseline.observe(occurrence, keys)
            baselines.append(baseline)
    return [baseline for baseline in dict.fromkeys(baselines) if baseline]


def _was_checked(key: BaselineKey, scope: Scope, checked_files: Collection[str]) -> bool:
    if key.path is None:
        targets = tuple(scope.targets.values())
    elif key.path in checked_files:
        # A file from which all SYCL has gone is in no unit.
        targets = scope.targets_in(key.path) or scope.settings.named_targets(key.path)
    else:
        return False
    return any(
        scope.settings.severity(key.rule, key.path, target) for target in targets if key.target in (None, target.name)
    )
