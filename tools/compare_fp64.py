"""Compares `unsupported-aspect` with the aspects that DPC++ records after optimising, kernel by kernel.

    python tools/compare_fp64.py --icpx PATH [--build=FLAGS]... FILE... [-- FLAGS OF EVERY BUILD]

By default there are two builds: one with no flag, and one with -O0. The linter reads each from a compilation database.
Each kernel lambda is made to require its line number as its sub-group size, which DPC++ records beside its aspects.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

_TARGET_WITHOUT_FP64 = "intel_gpu_dg2_g10"
_KERNEL_LAMBDA = re.compile(rb"\[=\]\s*\([^()]*\b(?:nd_item|item|id)\s*<[^()]*\)")
_REQUIRED_SIZE = re.compile(rb"\[\[\s*\w+::reqd_sub_group_size\s*\([^\]]*\]\]")
_FP64 = 6  # sycl::aspect::fp64
_LENGTH_BYTES = 8
_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"


def recorded_aspects(properties: str) -> list[int]:
    """An array of 32-bit numbers. LLVM's base 64 puts the lowest bits first, unlike the standard one."""
    found = re.search(r"^aspects=2\|([^=\n]*)", properties, re.MULTILINE)
    digits = found[1] if found else ""
    bits = sum(_DIGITS.index(digit) << 6 * at for at, digit in enumerate(digits))
    return [bits >> 8 * at & 0xFFFFFFFF for at in range(_LENGTH_BYTES, len(digits) * 6 // 8, 4)]


def compiler_says(icpx: str, path: Path, flags: list[str], folder: Path) -> dict[int, bool]:
    """By the line of each kernel lambda. Empty if the file does not compile."""
    source = _REQUIRED_SIZE.sub(lambda found: b"\n" * found[0].count(b"\n"), path.read_bytes())

    def marked(found: re.Match[bytes]) -> bytes:
        return found[0] + b" [[sycl::reqd_sub_group_size(%d)]]" % (source.count(b"\n", 0, found.start()) + 1)

    copy = folder / "marked.cpp"
    copy.write_bytes(_KERNEL_LAMBDA.sub(marked, source))
    split = ["-fsycl-device-code-split=per_kernel", "-fsycl-range-rounding=disable"]
    command = [icpx, "-fsycl", *split, "-fsycl-link", "-save-temps", "-w", f"-I{path.parent}", *flags, copy.name]
    compiled = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    needed: dict[int, bool] = {}
    for properties in map(Path.read_text, folder.glob("*.prop")):
        for line in map(int, re.findall(r"^reqd_sub_group_size=1\|(\d+)", properties, re.MULTILINE)):
            needed[line] = needed.get(line, False) or _FP64 in recorded_aspects(properties)
    if not needed:
        print(f"{path}: DPC++ recorded no kernel\n{compiled.stderr[-500:]}", file=sys.stderr)
    return needed


def linter_says(icpx: str, path: Path, flags: list[str], folder: Path) -> dict[int, bool]:
    """The same, for the kernels that it finds a way to."""
    entry = {"directory": str(folder), "file": str(path), "arguments": [icpx, "-fsycl", *flags, str(path)]}
    (folder / "compile_commands.json").write_text(json.dumps([entry]))
    options = ["--targets", _TARGET_WITHOUT_FP64, "-Wrequested-aspect", "--kernels", "--format=json", "-p", str(folder)]
    output = subprocess.run([sys.executable, "-m", "sycl_lint", path, *options], capture_output=True, check=False)
    rows = (row for row in json.loads(output.stdout)["kernels"] if path.samefile(row["path"]))
    verdicts = ((row["line"], row["targets"][_TARGET_WITHOUT_FP64]) for row in rows)
    return {
        line: "unsupported-aspect" in each["rules"] or "fp64" in each["status"]  # the latter for a requested one
        for line, each in verdicts
        if each["status"] != "not reached"
    }


def outcomes(icpx: str, path: Path, flags: list[str]) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        needed, reported = (says(icpx, path.resolve(), flags, Path(folder)) for says in (compiler_says, linter_says))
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
    parser.add_argument("--build", action="append", metavar="FLAGS", help="the flags of one build; repeatable")
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args(own)
    agrees = True
    for build in options.build or ("", "-O0"):
        every = [*flags, *shlex.split(build)]
        counts = Counter(outcome for path in options.files for outcome in outcomes(options.icpx, path, every))
        summary = ", ".join(f"{outcome}: {count}" for outcome, count in sorted(counts.items()))
        print(f"{build or 'default flags'}: {summary or 'no kernel was compared'}", flush=True)
        agrees &= bool(counts) and not any(outcome.startswith("only") for outcome in counts)
    return int(not agrees)


if __name__ == "__main__":
    sys.exit(main())
