"""One run, stage by stage: settings, discovery, analysis, report."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from sycl_lint import discovery
from sycl_lint.config.options import Options
from sycl_lint.config.resolved import Settings
from sycl_lint.discovery import Failure, Plan
from sycl_lint.driver import Runner
from sycl_lint.report.contents import Report
from sycl_lint.run.paths import paths_to_check, project_root
from sycl_lint.source.files import Sources

if TYPE_CHECKING:
    from sycl_lint.config.units import Unit
    from sycl_lint.program.results import UnitResult
    from sycl_lint.report.baseline import Baseline
    from sycl_lint.report.scope import Scope

_BaselineFor = Callable[[str | None], "Baseline | None"]
_MOST_OUTSIDE_CALLERS = 24
"""Above a real fault there is no guard, and the search would go on through the whole project."""


def check(options: Options, sources: Sources, runner: Runner) -> Report:
    """Raises UsageError for anything that the user must mend before a run makes sense."""
    settings = Settings(options)
    plan = _plan(paths_to_check(settings, sources), settings, sources)
    settings.require_targets(plan.files_without_target, plan.checked_files)
    # Read before the long work, and even with nothing to check: a broken file must never give a pass.
    settings.load_databases()
    baseline_for = _baseline_loader(settings)
    baselines = dict.fromkeys(filter(None, map(baseline_for, (None, *plan.checked_files))))

    if plan.units or options.write_baseline or any(each.has_entries_for(plan.checked_files) for each in baselines):
        report = _analyse(plan, settings, sources, runner, baseline_for)
    else:
        report = Report(sources, failures=plan.failures).with_counts(
            files=len(plan.checked_files), files_without_target=len(plan.files_without_target)
        )
    return report._replace(anchor=settings.config_for(None).path or next((unit.path for unit in plan.units), None))


def _plan(paths: Sequence[str], settings: Settings, sources: Sources, *, even_without_sycl: bool = False) -> Plan:
    return discovery.plan(
        paths,
        settings.is_excluded,
        settings.builds_for,
        project_root(settings),
        sources,
        from_hook=settings.options.from_hook,
        is_built_without_sycl=settings.is_built_without_sycl,
        even_without_sycl=even_without_sycl,
    )


def _run(units: Sequence["Unit"], settings: Settings, sources: Sources, runner: Runner) -> list["UnitResult | Failure"]:
    options = settings.options
    units = [unit._replace(needs=settings.needs_of(unit)) for unit in units]
    return runner.run(
        units, sources, jobs=options.jobs, use_cache=options.use_cache, show_progress=options.show_progress
    )


def _analyse(plan: Plan, settings: Settings, sources: Sources, runner: Runner, baseline_for: _BaselineFor) -> Report:
    from sycl_lint.report.decide import decide
    from sycl_lint.report.scope import Scope

    units, results, failures = [], [], set(plan.failures)
    checked = set(plan.checked_files)
    failed_headers: set[str] = set()
    for unit, outcome in zip(plan.units, _run(plan.units, settings, sources, runner), strict=True):
        if isinstance(outcome, Failure):
            failures.add(outcome)
            checked.discard(unit.path)
            failed_headers.update(unit.headers)
        else:
            units.append(unit)
            results.append(outcome)
    scope = Scope(settings, sources, units, results)
    if callers := _callers_outside(plan, scope, runner):
        scope = Scope(settings, sources, units, results, callers)
    report = decide(scope, baseline_for, checked - failed_headers, plan.files_without_target, not failures)
    return report._replace(failures=tuple(sorted(failures))).with_counts(files=len(checked))


def _callers_outside(plan: Plan, scope: "Scope", runner: Runner) -> list["UnitResult"]:
    from sycl_lint.run.outside_callers import outside_callers

    settings, sources = scope.settings, scope.sources
    analysed = {unit.path for unit in plan.units}
    planned = len(analysed)

    def analyse(paths: list[str]) -> list["UnitResult"]:
        further = _plan(paths, settings, sources, even_without_sycl=True)
        units = [unit for unit in further.units if unit.path not in analysed]
        analysed.update(unit.path for unit in units)
        # All of a function's callers or none: a few careful ones would hide a careless one.
        if len(analysed) - planned > _MOST_OUTSIDE_CALLERS:
            return []
        return [outcome for outcome in _run(units, settings, sources, runner) if not isinstance(outcome, Failure)]

    # A baseline remembers what it is shown, so this trial gets its own.
    return outside_callers(scope, plan.checked_files, _baseline_loader(settings), analyse)


def _baseline_loader(settings: Settings) -> _BaselineFor:
    @cache
    def load(path: str) -> "Baseline":
        from sycl_lint.report.baseline import Baseline

        return Baseline(path, for_writing=settings.options.write_baseline is not None)

    return lambda file: load(path) if (path := settings.baseline_for(file)) else None
