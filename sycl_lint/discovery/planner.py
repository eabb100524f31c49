"""Chooses the fewest files to parse that cover all the SYCL in a selection."""

import os
from collections.abc import Callable, Sequence

from sycl_lint.discovery.files import Files
from sycl_lint.discovery.includers import find_includers
from sycl_lint.discovery.plans import Failure, Plan
from sycl_lint.discovery.selection import select
from sycl_lint.discovery.surveyor import BuildsFor, Surveyor
from sycl_lint.source.documents import is_within
from sycl_lint.source.endings import is_header
from sycl_lint.source.files import Sources


def plan(
    paths: Sequence[str],
    is_excluded: Callable[[str], bool],
    builds_for: BuildsFor,
    root: str,
    sources: Sources,
    *,
    from_hook: bool = False,
    is_built_without_sycl: Callable[[str], bool] = lambda _: False,
    even_without_sycl: bool = False,
    is_stray: Callable[[str], bool] | None = None,
) -> Plan:
    """The callables are given the absolute path of a file. Raises UsageError for a path with nothing to check."""
    root = os.path.abspath(root)
    files = Files(sources, is_stray)
    selection = select(paths, files, is_excluded, root, from_hook=from_hook)
    surveyor = Surveyor(files, builds_for, root, selection.folders)

    fragments = {path for path in sorted(selection.named) if _needs_includers(path, surveyor, selection.folders)}
    includers = find_includers(fragments, files, surveyor, is_excluded, root) if fragments else set()
    outermost = _outermost(selection.files | includers, surveyor)

    read = set[str]().union(*(surveyor.survey(path).closure for path in outermost))
    unreadable = read & files.unreadable.keys()
    wanted = [path for path in outermost if path not in unreadable]
    if not even_without_sycl:
        wanted = [path for path in wanted if surveyor.survey(path).may_hold_sycl]
        wanted = _without_bystanders(wanted, is_built_without_sycl, files, surveyor)
        wanted = _without_mere_mentions(wanted, files, surveyor)
    units = [unit for path in wanted for unit in surveyor.units(path)]
    parsed = {file for unit in units for file in (unit.path, *unit.headers)}
    unbuilt = {path for path in wanted if not surveyor.survey(path).builds}
    left_out = set[str]().union(*(surveyor.survey(path).closure for path in unbuilt)) - parsed
    return Plan(
        units=tuple(units),
        checked_files=tuple(sorted((selection.files | {unit.path for unit in units}) - unreadable - left_out)),
        failures=tuple(sorted({*selection.failures, *(Failure(path, files.unreadable[path]) for path in unreadable)})),
        files_without_target=tuple(sorted(unbuilt)),
    )


def _needs_includers(path: str, surveyor: Surveyor, walked_folders: Sequence[str]) -> bool:
    """A header does, even with no SYCL of its own: it may set a size. So does SYCL code that includes no SYCL."""
    if any(is_within(surveyor.project_of(path), folder) for folder in walked_folders):
        return False
    if is_header(path):
        return True
    survey = surveyor.survey(path)
    return survey.may_hold_sycl and not survey.includes_sycl


def _without_bystanders(
    paths: list[str], is_built_without_sycl: Callable[[str], bool], files: Files, surveyor: Surveyor
) -> list[str]:
    """Drops the plain C++ files that only share headers with SYCL ones.

    One that speaks of SYCL itself stays, as it may guard a launch. So does one that leads to a kernel no other does.
    """
    plain = {path for path in paths if not files.outline(path).mentions_sycl and is_built_without_sycl(path)}
    if not plain:
        return paths
    seen = set[str]().union(*(surveyor.survey(path).closure for path in paths if path not in plain))
    return [
        path
        for path in paths
        if path not in plain or any(map(files.holds_kernels, surveyor.survey(path).closure - seen))
    ]


def _without_mere_mentions(paths: list[str], files: Files, surveyor: Surveyor) -> list[str]:
    """Drops the files whose headers only name SYCL, as in `namespace sycl { class queue; }`, and hold no kernel.

    Enough of them stay for each such header to be read.
    """

    def is_remote(path: str) -> bool:
        survey = surveyor.survey(path)
        return not (
            files.outline(path).mentions_sycl or survey.includes_sycl or any(map(files.holds_kernels, survey.closure))
        )

    kept = {path for path in paths if not is_remote(path)}
    seen = set[str]().union(*(surveyor.survey(path).closure for path in kept))
    for path in paths:
        if path not in kept and any(files.outline(file).mentions_sycl for file in surveyor.survey(path).closure - seen):
            kept.add(path)
            seen |= surveyor.survey(path).closure
    return [path for path in paths if path in kept]


def _outermost(paths: set[str], surveyor: Surveyor) -> list[str]:
    """The files that no other includes, sorted. Of an include cycle, one is taken."""
    chosen = []
    covered: set[str] = set()
    for wants_headers in (False, True):
        surveys = {path: surveyor.survey(path) for path in sorted(paths - covered) if is_header(path) == wants_headers}
        # An includer's closure is larger than that of what it includes. One with a target is worth more than any other.
        for path, survey in sorted(surveys.items(), key=lambda item: (not item[1].builds, -len(item[1].closure))):
            if path not in covered:
                chosen.append(path)
                # The `#if` may never hold, as in a library that can be built header-only.
                whole_sources = {file for file in survey.optional_sources if surveyor.survey(file).includes_sycl}
                covered |= survey.closure - whole_sources
    return sorted(chosen)
