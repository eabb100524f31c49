"""Compares `unsupported-aspect` with DPC++, kernel by kernel.

    python tools/compare_fp64.py --icpx PATH FILE... [-- COMPILER FLAGS]

Each kernel lambda of a file gets `[[sycl::device_has()]]`, which makes DPC++ name the aspects that it uses.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

_TARGET_WITHOUT_FP64 = "intel_gpu_dg2_g10"
_KERNEL_LAMBDA = re.compile(rb"\[=\]\s*\([^()]*\b(?:nd_item|item|id)\s*<[^()]*\)")
_USES_FP64 = re.compile(rb"<stdin>:(\d+):\d+: warning: .* uses aspect 'fp64'")


def compiler_says(icpx: str, path: Path, flags: list[str]) -> dict[int, bool]:
    """By the line of each kernel lambda. Empty if the file does not compile."""
    source = path.read_bytes()
    marked = _KERNEL_LAMBDA.sub(lambda found: found[0] + b" [[sycl::device_has()]]", source)
    command = [icpx, "-fsycl", "-fsycl-device-only", "-o", os.devnull, f"-I{path.parent}", *flags, "-x", "c++", "-"]
    compiled = subprocess.run(command, input=marked, capture_output=True, check=False)
    warned = set(map(int, _USES_FP64.findall(compiled.stderr)))
    spans = (found.span() for found in _KERNEL_LAMBDA.finditer(source) if not compiled.returncode)
    lines = ([source.count(b"\n", 0, offset) + 1 for offset in span] for span in spans)
    return {first: not warned.isdisjoint(range(first, last + 1)) for first, last in lines}


def linter_says(path: Path, flags: list[str]) -> dict[int, bool]:
    """The same, for the kernels that it finds a way to."""
    options = ["--targets", _TARGET_WITHOUT_FP64, "-Wrequested-aspect", "--kernels", "--format=json", *flags]
    output = subprocess.run([sys.executable, "-m", "sycl_lint", path, *options], capture_output=True, check=False)
    rows = (row for row in json.loads(output.stdout)["kernels"] if path.samefile(row["path"]))
    verdicts = ((row["line"], row["targets"][_TARGET_WITHOUT_FP64]) for row in rows)
    return {
        line: "unsupported-aspect" in each["rules"] or "fp64" in each["status"]  # the latter for a requested one
        for line, each in verdicts
        if each["status"] != "not reached"
    }


def outcomes(icpx: str, path: Path, flags: list[str]) -> Iterator[str]:
    needed, reported = compiler_says(icpx, path, flags), linter_says(path, flags)
    for line in sorted(needed.keys() & reported.keys()):
        if needed[line] == reported[line]:
            yield "both say fp64" if needed[line] else "neither says fp64"
        else:
            outcome = "only DPC++ says fp64" if needed[line] else "only sycl-lint says fp64"
            print(f"{path}:{line}: {outcome}", flush=True)
            yield outcome


def main() -> int:
    own, flags = sys.argv[1:], list[str]()
    if "--" in own:
        own, flags = own[: own.index("--")], own[own.index("--") + 1 :]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--icpx", default="icpx")
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args(own)
    counts = Counter(outcome for path in options.files for outcome in outcomes(options.icpx, path, flags))
    print(", ".join(f"{outcome}: {count}" for outcome, count in sorted(counts.items())) or "no kernel was compared")
    return int(not counts or any(outcome.startswith("only") for outcome in counts))


if __name__ == "__main__":
    sys.exit(main())
