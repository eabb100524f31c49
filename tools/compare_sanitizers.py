"""Compares sycl-lint with the end-to-end tests of DPC++'s address and thread sanitizers.

    python tools/compare_sanitizers.py CHECKOUT [--targets LIST]

The checkout is intel/llvm's. A test's own comments say which macros it is built with, which fault the sanitizer
reports, and at which line. It is found if each of its builds gets the matching rule at each such line, or anywhere in
the file if it names none. Tests of local memory are counted apart, and those of other faults not at all.
"""

import argparse
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sycl_lint.config.options import Options
from sycl_lint.config.units import CompileFlags
from sycl_lint.errors import UsageError
from sycl_lint.session import Session

_FOLDERS = ("sycl/test-e2e/AddressSanitizer", "sycl/test-e2e/ThreadSanitizer")
_RULE_BY_REPORT = {
    "out-of-bounds-access on Local Memory": "local-out-of-bounds",
    "out-of-bounds-access": "out-of-bounds",
    "is located outside of its region": "out-of-bounds",
    "use-after-free on": "use-after-free",
    "double-free on": "use-after-free",
    "is a released USM pointer": "use-after-free",
    "misaligned-access": "misaligned-access",
    "data race": "global-memory-race",
}
_LOCAL_RULES = ("local-out-of-bounds", "local-memory-race")
_LOCAL_MEMORY = re.compile(r"\b(?:local_accessor|group_local_memory)")
_COMMENT = re.compile(r"//\s*(RUN|CHECK[\w-]*?)(-NEXT|-SAME|-DAG|-NOT)?:(.*)")
_PREFIXES = re.compile(r"--check-prefix(?:es)?[= ]+([\w,-]+)")
_FAULTING_FRAME = re.compile(r"#0 .*\[\[#?@LINE\s*([+-])\s*(\d+)\]\]")


class Fault(NamedTuple):
    rule: str
    lines: frozenset[int]
    builds: tuple[tuple[str, ...], ...]
    """The macros of each object file in the program."""


def faults_in(test: str) -> set[Fault]:
    """Runs that differ only in optimisation give one."""
    commands: list[str] = []
    checks: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for number, line in enumerate(test.splitlines(), 1):
        if (comment := _COMMENT.search(line)) and comment[1] == "RUN":
            commands.append(comment[3])
        elif comment and comment[2] != "-NOT":
            checks[comment[1]].append((number, comment[3]))
    faults = set()
    for builds, prefixes in _runs_in(commands):
        active = [check for prefix in prefixes for check in checks[prefix]]
        frames = ((number, _FAULTING_FRAME.search(text)) for number, text in active)
        lines = frozenset(number + int(frame[1] + frame[2]) for number, frame in frames if frame)
        # A run that names a line has a fault, even if the report's title is under a prefix that the run leaves out.
        titles = [check for each in checks.values() for check in each] if lines else active
        reports = "\n".join(text for _, text in titles)
        if rule := next((rule for report, rule in _RULE_BY_REPORT.items() if report in reports), None):
            is_local_race = rule == "global-memory-race" and _LOCAL_MEMORY.search(test)
            faults.add(Fault("local-memory-race" if is_local_race else rule, lines, builds))
    return faults


def _runs_in(commands: list[str]) -> Iterator[tuple[tuple[tuple[str, ...], ...], list[str]]]:
    builds: list[tuple[str, ...]] = []
    is_linked = True
    for command in commands:
        if "%{build}" in command:
            macros = tuple(word for word in command.split() if word.startswith("-D"))
            builds, is_linked = [macros] if is_linked else [*builds, macros], "-c" not in command.split()
        if "FileCheck" in command:
            prefixes = [prefix for listed in _PREFIXES.findall(command) for prefix in listed.split(",")]
            yield tuple(builds), prefixes or ["CHECK"]
            is_linked = True


def _miss(session: Session, path: Path, fault: Fault, targets: str) -> str | None:
    reported: set[int] = set()
    for macros in fault.builds:
        flags, warnings = CompileFlags(macros=macros), ("no-everything", fault.rule)
        report = session.check(Options((str(path),), (targets,), flags, warnings, jobs=1))
        spans = (each.span for each in report.diagnostics if each.rule == fault.rule)
        reported |= {span.line for span in spans if span and span.path == str(path)}
    if reported and fault.lines <= reported:
        return None
    where = f" at {sorted(fault.lines - reported)}" if fault.lines else ""
    macros = tuple(macro for build in fault.builds for macro in build)
    return " ".join((*macros, f"no {fault.rule}{where}")) + (f", only at {sorted(reported)}" if reported else "")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--targets", default="intel_gpu_pvc", metavar="LIST")
    options = parser.parse_args()
    checkout = options.checkout.resolve()
    paths = sorted(path for folder in _FOLDERS for path in (checkout / folder).rglob("*.cpp"))
    if not paths:
        parser.error(f"{options.checkout} has no tests in {' or '.join(_FOLDERS)}")
    found: dict[str, list[bool]] = defaultdict(list)
    with Session() as session:
        for path in paths:
            if faults := faults_in(path.read_text(errors="replace")):
                try:
                    misses = sorted(filter(None, (_miss(session, path, each, options.targets) for each in faults)))
                except UsageError as error:
                    parser.error(str(error))
                is_local = any(fault.rule in _LOCAL_RULES for fault in faults)
                found["local memory" if is_local else "global or private memory"].append(not misses)
                outcome = f"missed: {'; '.join(misses)}" if misses else "found"
                print(f"{os.path.relpath(path, checkout)}: {outcome}", flush=True)
    for memory, outcomes in found.items():
        print(f"{sum(outcomes)} of {len(outcomes)} tests of {memory} are found ({sum(outcomes) / len(outcomes):.0%}).")
    return 0


if __name__ == "__main__":
    sys.exit(main())
