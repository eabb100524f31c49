"""The files, other than code, that decide what a check reports."""

import os
from collections.abc import Iterable
from functools import cache

from sycl_lint.config.config import Config, config_in, load_config
from sycl_lint.config.database import database_file
from sycl_lint.config.options import Options
from sycl_lint.errors import UsageError
from sycl_lint.source.documents import absolute_path


def settings_files(options: Options, workspace: str, sources: Iterable[str] = ()) -> frozenset[str]:
    """The configurations, baselines and databases of the workspace and these source files. They need not exist."""

    @cache
    def nearest(folder: str) -> Config | None:
        parent = os.path.dirname(folder)
        return config_in(folder) or (nearest(parent) if parent != folder else None)

    def config_for(folder: str) -> Config | None:
        try:
            return load_config(absolute_path(options.config, workspace)) if options.config else nearest(folder)
        except UsageError:  # The check reports it.
            return None

    folders = {workspace} if options.config else {workspace, *map(os.path.dirname, sources)}
    files, databases = [options.config, options.baseline], [options.compile_commands]
    for config in filter(None, map(config_for, folders)):
        files += (config.path, config.baseline)
        databases += (layer.compile_commands for layer in config.layers)
    paths = [absolute_path(name, workspace) for name in files if name]
    paths += (database_file(absolute_path(name, workspace)) for name in databases if name)
    return frozenset((*paths, *map(os.path.realpath, paths)))
