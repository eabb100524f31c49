"""Runs DPC++'s device passes on the files that sycl-lint would parse, with the flags that it works out."""

import json
import shlex
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path

from sycl_lint import discovery
from sycl_lint.config.command_line import parse_command_line
from sycl_lint.config.resolved import Settings
from sycl_lint.config.units import Unit
from sycl_lint.run.paths import paths_to_check, project_root
from sycl_lint.source.files import Sources

TWO_TARGETS = "amd_gpu_gfx90a,nvidia_gpu_sm_80"
PEER_FLAGS = ("-fsycl", "-fsycl-device-only", "-fsyntax-only", "-nogpulib", "-fno-sycl-libspirv")


def check_syntax(
    icpx: str, folder: Path, units: Sequence[Unit], jobs: int
) -> list[tuple[Unit, str, subprocess.CompletedProcess[bytes]]]:
    """One run for each file and target, which comes with it."""

    def run(unit: Unit, target: str) -> tuple[Unit, str, subprocess.CompletedProcess[bytes]]:
        command = [icpx, *PEER_FLAGS, f"-fsycl-targets={target}", *compiler_arguments(unit)]
        return unit, target, subprocess.run(command, cwd=folder, capture_output=True, check=False)

    with ThreadPoolExecutor(jobs) as pool:
        runs = [pool.submit(run, unit, target.name) for unit in units for target in unit.targets]
    return [each.result() for each in runs]


def planned_units(folder: Path, arguments: Sequence[str]) -> Sequence[Unit]:
    with chdir(folder):
        settings = Settings(parse_command_line([*arguments, "--targets", TWO_TARGETS]).options)
        sources = Sources()
        paths = paths_to_check(settings, sources)
        return discovery.plan(paths, settings.is_excluded, settings.builds_for, project_root(settings), sources).units


def compiler_arguments(unit: Unit) -> list[str]:
    flags = unit.flags
    return [
        *([f"-std={flags.std}"] if flags.std else []),
        *flags.macros,
        *(f"-iquote{folder}" for folder in flags.quote_dirs),
        *(f"-I{folder}" for folder in flags.include_dirs),
        *(f"-isystem{folder}" for folder in flags.system_dirs),
        *(word for header in flags.forced_includes for word in ("-include", header)),
        *("-x", "c++", unit.path),
    ]


def expand_records(arguments: str) -> list[str]:
    expanded: list[str] = []
    for word in shlex.split(arguments):
        record = json.loads(Path(word).read_text()) if word.endswith(".json") and Path(word).is_file() else None
        expanded += record["arguments"] if isinstance(record, dict) and "arguments" in record else [word]
    return expanded
