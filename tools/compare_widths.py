"""Compares where sycl-lint says that a kernel is wrong with where it is wrong on DPC++'s CPU device.

    python tools/compare_widths.py --icpx PATH [FILE...]

The files default to tests/fixtures/widths/*.cpp. Each is built with -DSELF_CHECK and run at each sub-group size, and
linted with -DREQUIRED_SIZE for each. Exit status 1 if the two differ for any kernel and size.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

_FIXTURES = Path(__file__).parent.parent / "tests" / "fixtures" / "widths"
_TARGET_BY_SIZE = {8: "intel_gpu_dg2_g10", 16: "intel_gpu_dg2_g10", 32: "intel_gpu_dg2_g10", 64: "amd_gpu_gfx90a"}
_KERNEL = re.compile(r"^void (\w+)\(sycl::queue .*?^}", re.MULTILINE | re.DOTALL)
_TIMEOUT_SECONDS = 300


def output_of(command: list[str], environment: Mapping[str, str] | None = None) -> str:
    try:
        run = subprocess.run(
            command, env=environment, capture_output=True, text=True, timeout=_TIMEOUT_SECONDS, check=False
        )
    except subprocess.TimeoutExpired as error:
        sys.exit(str(error))
    if run.returncode:
        sys.exit(f"{shlex.join(command)} ended with status {run.returncode}:\n{run.stderr}")
    return run.stdout


def kernel_lines(path: Path) -> dict[str, range]:
    """A kernel's lines start after the previous kernel, so that they hold the helpers written for it."""
    text, first = path.read_text(), 1
    lines = {}
    for found in _KERNEL.finditer(text):
        end = text.count("\n", 0, found.end()) + 2
        lines[found[1]], first = range(first, end), end
    return lines


def build(icpx: Path, path: Path, folder: Path) -> Path:
    program, libraries = folder / path.stem, icpx.parent.parent / "lib"
    output_of([str(icpx), "-fsycl", "-DSELF_CHECK", str(path), f"-Wl,-rpath,{libraries}", "-o", str(program)])
    return program


def wrong_on_device(program: Path, size: int, kernels: Mapping[str, range]) -> set[str]:
    output = output_of([str(program)], {**os.environ, "CL_CONFIG_CPU_VECTORIZER_MODE": str(size)})
    results = [line.split() for line in output.splitlines()]
    if unmatched := kernels.keys() ^ {name for name, _, _ in results}:
        sys.exit(f"{program.name}: the kernels and their checks do not match: {', '.join(sorted(unmatched))}")
    for name, actual_size, _ in results:
        if int(actual_size) != size:
            sys.exit(f"{program.name}: {name} ran with {actual_size} lanes, not {size}")
    return {name for name, _, verdict in results if verdict == "wrong"}


def reported_by_linter(path: Path, size: int, kernels: Mapping[str, range]) -> set[str]:
    options = ["--targets", _TARGET_BY_SIZE[size], f"-DREQUIRED_SIZE={size}", "--format=json"]
    report = json.loads(output_of([sys.executable, "-m", "sycl_lint", str(path), *options]))
    if report["incomplete"]:
        sys.exit(f"{path}: not fully analysed: {report['incomplete'][0]['message']}")
    if report["not_run"]:
        sys.exit(f"{path}: a kernel was not run: {report['not_run'][0]['message']}")
    places = (place for each in report["diagnostics"] for place in (each, *each["notes"]))
    reported = {place["line"] for place in places if place["path"] and path.samefile(place["path"])}
    return {name for name, lines in kernels.items() if not reported.isdisjoint(lines)}


def outcome(*, is_wrong: bool, is_reported: bool) -> str:
    if is_wrong:
        return "wrong" if is_reported else "MISSED"
    return "FALSE" if is_reported else "right"


def outcomes(icpx: Path, path: Path) -> dict[str, list[str]]:
    """By kernel, one for each size."""
    kernels = kernel_lines(path)
    rows: dict[str, list[str]] = {name: [] for name in kernels}
    with tempfile.TemporaryDirectory() as folder:
        program = build(icpx, path, Path(folder))
        for size in _TARGET_BY_SIZE:
            wrong, reported = wrong_on_device(program, size, kernels), reported_by_linter(path, size, kernels)
            for name, row in rows.items():
                row.append(outcome(is_wrong=name in wrong, is_reported=name in reported))
    return rows


def print_row(label: str, cells: list[str]) -> None:
    print(f"{label:<52}", *(f"{cell:>6}" for cell in cells), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--icpx", default="icpx", metavar="PATH")
    parser.add_argument("files", nargs="*", type=Path, default=sorted(_FIXTURES.glob("*.cpp")))
    options = parser.parse_args()
    if not (icpx := shutil.which(options.icpx)):
        parser.error(f"cannot run {options.icpx}")
    if missing := [str(path) for path in options.files if not path.is_file()]:
        parser.error(f"no such file: {', '.join(missing)}")
    print_row("kernel", [str(size) for size in _TARGET_BY_SIZE])
    cells: list[str] = []
    for path in options.files:
        for name, row in outcomes(Path(icpx).absolute(), path).items():
            print_row(f"{path.stem}: {name}", row)
            cells += row
    missed, false_alarms = cells.count("MISSED"), cells.count("FALSE")
    print(
        f"Of {len(cells)} runs, {cells.count('wrong') + missed} are wrong. The linter misses {missed} of those"
        f" (MISSED), and reports {false_alarms} that are right (FALSE)."
    )
    return int(not cells or bool(missed or false_alarms))


if __name__ == "__main__":
    sys.exit(main())
