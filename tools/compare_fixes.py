"""Runs sycl-lint before and after each public fix of tools/fixes.toml, and prints the findings that the fix removes.

    python tools/compare_fixes.py CHECKOUTS --clone ggml-org/ggml=../ggml [--only COMMIT] [-- FLAGS]

Both sides are unpacked into CHECKOUTS. FLAGS go to sycl-lint: torch-xpu-ops needs `-isystem` for PyTorch's headers.
Whether a removed finding is the fault that was fixed is left to the reader.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from checkouts import unpack

_FIXES = Path(__file__).with_name("fixes.toml")
_TARGETS = "intel_gpu_pvc"


class Fix(NamedTuple):
    commit: str
    repository: str
    fault: str
    rules: str
    paths: str
    arguments: str


def public_fixes() -> list[Fix]:
    return [Fix(commit, **fields) for commit, fields in tomllib.loads(_FIXES.read_text()).items()]


def removed_findings(before: list[dict[str, Any]], after: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A fix moves lines, so a finding stays while its file has one of that rule on a line with the same text."""
    left = Counter((each["path"], each["rule"], each["text"]) for each in after)
    removed = []
    for each in before:
        key = each["path"], each["rule"], each["text"]
        left[key] -= 1
        if left[key] < 0:
            removed.append(each)
    return removed


def _findings(fix: Fix, checkout: Path, flags: list[str]) -> list[dict[str, Any]]:
    rules = fix.rules.split()
    arguments = [*shlex.split(fix.arguments), "-DUSE_GPU", f"--targets={_TARGETS}", "--format=json"]
    warnings = ["-Wno-everything", *(f"-W{rule}" for rule in rules)]
    command = [sys.executable, "-P", "-m", "sycl_lint", *arguments, *warnings, *flags]
    run = subprocess.run(command, cwd=checkout, capture_output=True, text=True)
    if not run.stdout:
        sys.exit(f"{checkout}: {run.stderr.strip()}")
    findings = (each for each in json.loads(run.stdout)["diagnostics"] if each["rule"] in rules)
    return [{**each, "text": _line_of(checkout / each["path"], each["line"])} for each in findings]


def _line_of(path: Path, number: int) -> str:
    return path.read_bytes().splitlines()[number - 1].strip().decode(errors="replace")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("flags", nargs="*")
    parser.add_argument("--clone", action="append", default=[], metavar="OWNER/NAME=FOLDER")
    parser.add_argument("--only", action="append", choices=[fix.commit for fix in public_fixes()], metavar="COMMIT")
    options = parser.parse_intermixed_args()
    clones = {repository: Path(folder) for repository, _, folder in (each.partition("=") for each in options.clone)}
    for fix in (each for each in public_fixes() if not options.only or each.commit in options.only):
        sides = {f"{fix.commit}^": f"before-{fix.commit}", fix.commit: f"after-{fix.commit}"}
        for revision, name in sides.items():
            if not (checkout := options.checkouts / name).is_dir():
                if fix.repository not in clones:
                    parser.error(f"{checkout} is missing: pass --clone {fix.repository}=FOLDER")
                unpack(clones[fix.repository], revision, fix.paths.split(), checkout)
        before, after = (_findings(fix, options.checkouts / name, options.flags) for name in sides.values())
        print(f"## {fix.repository} {fix.commit}: {fix.fault}: {len(before)} before, {len(after)} after")
        for each in removed_findings(before, after):
            print("removed: {path}:{line}: {rule}: {text}\n    {message}".format(**each))
        for each in removed_findings(after, before):
            print("added: {path}:{line}: {rule}: {text}\n    {message}".format(**each))
        sys.stdout.flush()
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except subprocess.CalledProcessError as error:
        sys.exit(f"{shlex.join(error.cmd)}: {error.stderr.decode(errors='replace').strip()}")
