#!/usr/bin/env python3
"""Measure how processor time and peak memory grow from a program of N files that call each other to one of 10 N.

    tools/benchmark_programs.py --files 10 star chain limits

Each file launches one kernel, whose work-group size comes from another file. One size in each program is too large for
the targets. "Faults" counts the findings, so a run that is quick because it does not look across files shows 0.
"Cut" counts the functions at which a budget ran out, as one does in a long chain.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from peer import TWO_TARGETS

GROWTH = 10
FITS, TOO_LARGE = 128, 2048
INCLUDE = "#include <sycl/sycl.hpp>\n"
PARAMETERS = "sycl::queue &q, float *data, size_t width"


class Cost(NamedTuple):
    seconds: float
    peak_mib: float
    faults: int
    cut: int


def stage(number: int, *, declarations: str = "", before: str = "", after: str = "") -> str:
    return f"""{INCLUDE}{declarations}
void stage_{number}({PARAMETERS}) {{
  {before}
  q.submit([&](sycl::handler &h) {{
    sycl::local_accessor<float, 1> tile(width, h);
    h.parallel_for(sycl::nd_range<1>(4 * width, width), [=](sycl::nd_item<1> it) {{
      const size_t local = it.get_local_id(0);
      tile[local] = data[it.get_global_id(0)] * {number}.5f;
      sycl::group_barrier(it.get_group());
      data[it.get_global_id(0)] = tile[width - 1 - local];
    }});
  }}).wait();
  {after}
}}
"""


def main_file(widths: dict[int, int], setup: str = "") -> str:
    """It calls these stages."""
    declarations = "".join(f"void stage_{number}({PARAMETERS});\n" for number in widths)
    calls = "".join(f"  stage_{number}(q, data, {width});\n" for number, width in widths.items())
    return f"""{INCLUDE}{declarations}
int main() {{
  sycl::queue q;
  {setup}
  float *data = sycl::malloc_device<float>({4 * TOO_LARGE}, q);
{calls}}}
"""


def star(count: int) -> list[str]:
    """`main` calls every other file."""
    widths = dict.fromkeys(range(count - 1), FITS) | {0: TOO_LARGE}
    return [main_file(widths), *map(stage, widths)]


def chain(count: int) -> list[str]:
    """Each file passes the size on to the next, and the last multiplies it."""
    last = count - 2
    links = (
        stage(n, declarations=f"void stage_{n + 1}({PARAMETERS});", after=f"stage_{n + 1}(q, data, width);")
        for n in range(last)
    )
    return [main_file({0: FITS}), *links, stage(last, before=f"width *= {TOO_LARGE // FITS};")]


def limits(count: int) -> list[str]:
    """One file caches the device's limit, and every launch but one keeps to it."""
    cache = f"""{INCLUDE}
static size_t limit;
void read_limit(sycl::queue &q) {{ limit = q.get_device().get_info<sycl::info::device::max_work_group_size>(); }}
size_t capped(size_t width) {{ return std::min(width, limit); }}
size_t uncapped(size_t width) {{ return std::max(width, limit); }}
"""
    widths = dict.fromkeys(range(count - 2), TOO_LARGE)
    helpers = dict.fromkeys(widths, "capped") | {0: "uncapped"}
    stages = (
        stage(number, declarations=f"size_t {helper}(size_t);", before=f"width = {helper}(width);")
        for number, helper in helpers.items()
    )
    return [main_file(widths, "void read_limit(sycl::queue &);\n  read_limit(q);"), cache, *stages]


SHAPES: dict[str, Callable[[int], list[str]]] = {"star": star, "chain": chain, "limits": limits}


def measure(sources: list[str], cache: str, jobs: int) -> Cost:
    """The time is that of all processes, and the memory that of the largest."""
    command = [sys.executable, "-m", "sycl_lint", ".", f"--targets={TWO_TARGETS}", "--format=json", f"-j{jobs}"]
    environment = {**os.environ, "SYCL_LINT_CACHE_DIR": cache}
    with (
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryFile() as report,
        tempfile.TemporaryFile("w+") as errors,
    ):
        for number, source in enumerate(sources):
            Path(folder, f"file_{number}.cpp").write_text(source)
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=report, stderr=errors) as run:
            _, status, usage = os.wait4(run.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            errors.seek(0)
            sys.exit(f"sycl-lint failed on {len(sources)} files:\n{errors.read()}")
        report.seek(0)
        found = json.load(report)
    peak_mib = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
    return Cost(usage.ru_utime + usage.ru_stime, peak_mib, len(found["diagnostics"]), len(found["over_budget"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"of {', '.join(SHAPES)} (default all)")
    parser.add_argument("--files", type=int, default=10, metavar="N", help="at least 3 (default 10)")
    parser.add_argument("-j", "--jobs", type=int, default=1)
    options = parser.parse_args()
    if unknown := [name for name in options.shapes if name not in SHAPES]:
        parser.error(f"no such shape: {', '.join(unknown)}")
    if options.files < 3:
        parser.error("a program needs at least 3 files")
    print("| Shape | Files | Faults | Cut | Processor time | Ratio | Peak memory | Ratio |\n" + "|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as cache:
        measure([stage(0)], cache, options.jobs)  # Precompiles the model, which is then no part of any time.
        for name in options.shapes or SHAPES:
            few, many = options.files, GROWTH * options.files
            small, large = (measure(SHAPES[name](count), cache, options.jobs) for count in (few, many))
            print(
                f"| {name} | {few}, {many} | {small.faults}, {large.faults} | {small.cut}, {large.cut} "
                f"| {small.seconds:.1f} s, {large.seconds:.1f} s | {large.seconds / small.seconds:.1f} "
                f"| {small.peak_mib:.0f} MiB, {large.peak_mib:.0f} MiB | {large.peak_mib / small.peak_mib:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
