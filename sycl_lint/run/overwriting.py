"""Keeps `--output` and `--write-baseline` off the files that a run reads, under any of their names."""

import os
from collections.abc import Iterable
from contextlib import suppress

from sycl_lint.config.config import CONFIG_NAMES
from sycl_lint.config.resolved import Settings
from sycl_lint.errors import UsageError
from sycl_lint.source.endings import is_cpp


def refuse_overwriting(settings: Settings, source_files: Iterable[str]) -> None:
    """Raises UsageError. It is asked again whenever the run has come to know more files."""
    options = settings.options
    if not options.output and not options.write_baseline:
        return
    inputs = dict.fromkeys(source_files, "a source file") | settings.documents()
    baselines = dict.fromkeys(settings.baselines(), "a baseline")
    _refuse("--output", options.output, inputs | baselines, settings)
    _refuse("--write-baseline", options.write_baseline, inputs, settings)


def _refuse(option: str, name: str | None, inputs: dict[str, str], settings: Settings) -> None:
    if name and (kind := _kind_of(name, inputs, settings)):
        raise UsageError(f"{option} would overwrite {name}, which is {kind}; name another file")


def _kind_of(name: str, inputs: dict[str, str], settings: Settings) -> str | None:
    real = os.path.realpath(name)
    if not os.path.exists(real):  # it may be a baseline that this run is to write
        return next((kind for path, kind in inputs.items() if os.path.realpath(path) == real), None)
    if not os.path.isfile(real):
        return None
    for path, kind in inputs.items():
        with suppress(OSError):
            if os.path.samefile(path, real):
                return kind
    # Discovery reads these all over the project, to decide what to check.
    if is_cpp(real):
        return "a source file"
    if os.path.basename(real) in (*CONFIG_NAMES, ".gitignore"):
        return "a configuration file"
    is_response_file = any(map(settings.is_part_of_a_database, {real, os.path.abspath(name)}))
    return "part of a compilation database" if is_response_file else None
