"""From a file and its builds to its units, with the include folders that they need."""

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sycl_lint.config.units import CompileFlags, Unit
from sycl_lint.config.work_tree import work_tree_of
from sycl_lint.discovery.files import Files
from sycl_lint.discovery.includes import Guess, IncludeGraph
from sycl_lint.discovery.lookup import HeaderLookup, nearness
from sycl_lint.discovery.provided import holds_sycl_header
from sycl_lint.source.documents import is_within
from sycl_lint.source.files import Sources
from sycl_lint.targets.targets import Target

BuildsFor = Callable[[str], Sequence[tuple[CompileFlags, tuple[Target, ...]]]]


class Survey(NamedTuple):
    """What one file would bring in if it were parsed."""

    closure: set[str]
    """Itself and all that it includes, in any of its builds."""
    may_hold_sycl: bool
    includes_sycl: bool
    optional_sources: set[str]
    """Those of the closure that are source files included inside an `#if`."""
    builds: Sequence[tuple[CompileFlags, tuple[Target, ...]]]


class Surveyor:
    def __init__(self, files: Files, builds_for: BuildsFor, root: str, named_folders: Sequence[str]) -> None:
        self._files = files
        self._builds_for = builds_for
        # Nobody means the whole disk as a project.
        self._roots = [folder for folder in (root, *sorted(named_folders)) if folder != os.path.dirname(folder)]
        self._projects: dict[str, str] = {}
        self._lookups: dict[str, HeaderLookup] = {}
        self._graphs: dict[tuple[CompileFlags, HeaderLookup | None], IncludeGraph] = {}
        self._surveys: dict[str, Survey] = {}

    def project_of(self, path: str) -> str:
        """The folder in which to look for the file's headers and includers."""
        folder = os.path.dirname(path)
        if folder not in self._projects:
            project = next((root for root in self._roots if is_within(folder, root)), folder)
            is_main_root = [project] == self._roots[:1]
            self._projects[folder] = project if is_main_root else work_tree_of(folder) or project
        return self._projects[folder]

    def survey(self, path: str) -> Survey:
        if path not in self._surveys:
            builds = [(flags, targets) for flags, targets in self._builds_for(path) if targets]
            graphs = {self._graph(flags, self._lookup(path, flags)) for flags, _ in builds or [(CompileFlags(), ())]}
            closures = [(graph, graph.closure(path)) for graph in graphs]
            self._surveys[path] = Survey(
                closure=set[str]().union(*(closure for _, closure in closures)),
                may_hold_sycl=any(graph.may_hold_sycl(closure) for graph, closure in closures),
                includes_sycl=any(graph.forces_sycl or closure & graph.including_sycl for graph, closure in closures),
                optional_sources=set[str]().union(*(closure & graph.optional_sources for graph, closure in closures)),
                builds=builds,
            )
        return self._surveys[path]

    def units(self, path: str) -> list[Unit]:
        return [self._unit(path, flags, targets) for flags, targets in self.survey(path).builds]

    def _unit(self, path: str, flags: CompileFlags, targets: tuple[Target, ...]) -> Unit:
        lookup, given = self._lookup(path, flags), flags
        # A guessed folder serves every include of the unit, which may change what the others find.
        while True:
            graph = self._graph(flags, lookup)
            closure = graph.closure(path)
            extended = _with_guessed_folders(flags, graph.guesses_for(path, closure), os.path.dirname(path))
            if extended == flags:
                break
            flags = extended
        headers = closure.union(*(graph.probed[file] for file in closure & graph.probed.keys())) - {path}
        flags = _without_implementations(flags, headers, self._files.sources)
        flags = _with_provenance(flags, given, lookup, os.path.dirname(path)) if lookup else flags
        hidden = set[str]().union(*(graph.passed_over[file] for file in closure & graph.passed_over.keys())) - closure
        return Unit(path, flags, targets, tuple(sorted(headers)), hidden=tuple(sorted(hidden)))

    def _lookup(self, path: str, flags: CompileFlags) -> HeaderLookup | None:
        if flags.include_dirs:
            return None
        project = self.project_of(path)
        if project not in self._lookups:
            self._lookups[project] = HeaderLookup(project, self._files.sources, self._files.is_stray)
        return self._lookups[project]

    def _graph(self, flags: CompileFlags, lookup: HeaderLookup | None) -> IncludeGraph:
        key = (flags._replace(macros=(), host_macros=(), std=None, default_sub_group_size=None), lookup)
        if key not in self._graphs:
            self._graphs[key] = IncludeGraph(self._files, flags, lookup)
        return self._graphs[key]


def _with_guessed_folders(flags: CompileFlags, found: set[Guess], origin: str) -> CompileFlags:
    guesses = sorted(found)
    guesses.sort(key=lambda guess: nearness(guess.folder, origin), reverse=True)
    return flags._replace(
        quote_dirs=tuple(dict.fromkeys((*flags.quote_dirs, *(g.folder for g in guesses if not g.is_angled)))),
        include_dirs=tuple(dict.fromkeys((*flags.include_dirs, *(g.folder for g in guesses if g.is_angled)))),
    )


def _with_provenance(flags: CompileFlags, given: CompileFlags, lookup: HeaderLookup, origin: str) -> CompileFlags:
    guessed = tuple(each for each in (*flags.quote_dirs, *flags.include_dirs) if each not in given.quote_dirs)
    unrelated = tuple(each for each in guessed if not lookup.is_related(each, origin))
    # Only units with equal flags share a preamble of their system headers.
    macros = () if flags.system_dirs else lookup.macros_for(origin)
    return flags._replace(guessed_dirs=guessed, unrelated_dirs=unrelated, hinted_macros=macros)


def _without_implementations(flags: CompileFlags, headers: set[str], sources: Sources) -> CompileFlags:
    """Drops each folder that has a SYCL header, unless the unit takes some other header from it."""

    def needed(folders: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(
            folder
            for folder in folders
            if not holds_sycl_header(folder, sources) or any(is_within(header, folder) for header in headers)
        )

    return flags._replace(
        include_dirs=needed(flags.include_dirs),
        quote_dirs=needed(flags.quote_dirs),
        system_dirs=needed(flags.system_dirs),
    )
