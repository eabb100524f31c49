"""From the paths that the user or a hook names to those that discovery is given."""

import os
from collections.abc import Iterable

from sycl_lint.config.config import CONFIG_NAMES, config_in
from sycl_lint.config.resolved import Settings
from sycl_lint.config.work_tree import work_tree_of
from sycl_lint.discovery.walk import is_checkable
from sycl_lint.source.endings import is_cpp
from sycl_lint.source.files import Sources


def project_root(settings: Settings) -> str:
    """Where headers and their includers are looked for."""
    config, here = settings.config_for(None).path, os.getcwd()
    if config and settings.options.config is None:
        return os.path.dirname(config)
    return work_tree_of(here) or here


def paths_to_check(settings: Settings, sources: Sources, named: Iterable[str] | None = None) -> list[str]:
    """A configuration, a baseline or a hook's compilation database stands for all the files that it governs."""
    paths = []
    for given in settings.options.paths if named is None else named:
        path = os.path.abspath(given)
        if not sources.is_file(path):
            paths.append(given)
        elif settings.is_excluded(path):
            continue
        elif folder := _folder_governed_by(path, settings):
            paths.append(folder)
        elif not settings.options.from_hook or is_checkable(path, sources):
            paths.append(given)
    return list(dict.fromkeys(paths))


def _folder_governed_by(path: str, settings: Settings) -> str | None:
    if is_cpp(path):
        return None
    folder, name = os.path.split(path)
    if path in (settings.config_for(None).path, settings.baseline_for(None)):
        return project_root(settings)
    if settings.options.from_hook and settings.is_part_of_a_database(path):
        return project_root(settings)
    if name in CONFIG_NAMES and (config := config_in(folder)) and config.path == path:
        return folder
    nearest = settings.config_for(path)
    return os.path.dirname(nearest.path) if nearest.path and nearest.baseline == path else None
