"""Compares two revisions of the linter on pinned public code: findings, kernels' statuses and processor time.

    python tools/ecosystem.py CHECKOUTS main HEAD --clone ggml-org/ggml=../ggml --only ggml

CHECKOUTS has a folder for each project of tools/ecosystem.toml. One that is missing is unpacked from its --clone.
Each revision runs with an empty cache. Its results are kept in CHECKOUTS/results, and used again.
The exit status is 1 if a finding was lost, a file failed, or the cache changed a result.
"""

import argparse
import glob
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, NamedTuple

from checkouts import Project, pinned_projects, unpack

_REPOSITORY = Path(__file__).resolve().parent.parent


class Result(NamedTuple):
    report: dict[str, Any]
    seconds: float
    """Of processor time, the workers' included."""


class Finding(NamedTuple):
    path: str
    line: int
    rule: str
    target: str


class Linter:
    """One revision, unpacked beside the results."""

    def __init__(self, revision: str, checkouts: Path, jobs: int) -> None:
        resolve = ["git", "-C", str(_REPOSITORY), "rev-parse", "--verify", "--short=12", f"{revision}^{{commit}}"]
        self.commit = subprocess.run(resolve, capture_output=True, text=True, check=True).stdout.strip()
        self._checkouts, self._folder, self._jobs = checkouts, checkouts / "results" / self.commit, jobs
        if not self._folder.exists():
            unpack(_REPOSITORY, self.commit, ["sycl_lint", "rules"], self._folder)
            (self._folder / "rules").rename(self._folder / "sycl_lint" / "rules")

    def result(self, project: Project, checks_cache: bool) -> tuple[Result, list[str]]:
        """With the states of the cache that change it."""
        kept = self._folder / f"{project.name}-{project.commit[:12]}.json"
        if kept.exists() and not checks_cache:
            return Result(*json.loads(kept.read_text())), []
        with tempfile.TemporaryDirectory() as cache:
            result = self._run(project, cache)
            others: dict[str, list[str]] = {"warm": [], "none": ["--no-cache"]} if checks_cache else {}
            differing = [state for state in others if self._run(project, cache, *others[state]).report != result.report]
        kept.write_text(json.dumps(result))
        return result, differing

    def _run(self, project: Project, cache: str, *flags: str) -> Result:
        checkout, words = self._checkouts / project.name, shlex.split(project.arguments)
        arguments = [path for word in words for path in sorted(glob.glob(word, root_dir=checkout)) or [word]]
        command = [sys.executable, "-P", "-m", "sycl_lint", *arguments, *flags, "--kernels", "--format=json"]
        environment = {**os.environ, "PYTHONPATH": str(self._folder), "SYCL_LINT_CACHE_DIR": cache}
        before = os.times()
        run = subprocess.run([*command, f"-j{self._jobs}"], cwd=checkout, env=environment, capture_output=True)
        after = os.times()
        if not run.stdout:
            sys.exit(f"{project.name} at {self.commit}: {run.stderr.decode(errors='replace').strip()}")
        seconds = after.children_user + after.children_system - before.children_user - before.children_system
        return Result(json.loads(run.stdout), seconds)


def findings_in(report: dict[str, Any]) -> dict[Finding, dict[str, Any]]:
    return {
        Finding(each["path"] or "", each["line"] or 0, each["rule"], target): each
        for each in report["diagnostics"]
        for target in each["targets"] or [""]
    }


def _noted_in(report: dict[str, Any]) -> set[Finding]:
    return {
        finding._replace(path=note["path"], line=note["line"])
        for finding, diagnostic in findings_in(report).items()
        for note in diagnostic["notes"]
    }


def changed_findings(before: dict[str, Any], after: dict[str, Any]) -> Iterator[tuple[str, Finding, str]]:
    """Each with its change and message. One has moved if a note of the same rule now points at its old place."""
    old, new, noted = findings_in(before), findings_in(after), _noted_in(after)
    for finding in sorted(old.keys() ^ new.keys()):
        change = "gained" if finding in new else "moved" if finding in noted else "lost"
        yield change, finding, (new.get(finding) or old[finding])["message"]


def changed_statuses(before: dict[str, Any], after: dict[str, Any]) -> Counter[tuple[str, str]]:
    """How many pairs of a kernel and a target went from one status to another."""
    old, new = (
        {
            (kernel["path"], kernel["line"], kernel["column"], target): fate["status"]
            for kernel in report["kernels"]
            for target, fate in kernel["targets"].items()
        }
        for report in (before, after)
    )
    return Counter((old.get(key, "absent"), new.get(key, "absent")) for key in old.keys() | new.keys())


def _print_comparison(name: str, before: Result, after: Result) -> bool:
    """False if something was lost."""
    rows: dict[tuple[str, str, int, str], tuple[list[str], str]] = {}
    for change, (path, line, rule, target), message in changed_findings(before.report, after.report):
        rows.setdefault((change, path, line, rule), ([], message))[0].append(target)
    counts = Counter(change for change, *_ in rows)
    diagnostics = (len(each.report["diagnostics"]) for each in (before, after))
    print("## {}: {} -> {} diagnostics".format(name, *diagnostics), end="")
    print(*(f", {counts[change]} {change}" for change in ("gained", "moved", "lost")), sep="", end="")
    print(f"; {before.seconds:.1f} -> {after.seconds:.1f} s ({after.seconds / before.seconds:.2f} times)")
    for (change, path, line, rule), (targets, message) in sorted(rows.items()):
        print(f"{change}: {path}:{line}: {rule} [{','.join(targets)}] {message}")
    for (old, new), count in sorted(changed_statuses(before.report, after.report).items()):
        print(f"status: {count} {old}" + f" -> {new}" * (old != new))
    for failure in after.report["failures"]:
        print(f"failed: {failure['path']}: {failure['message']}")
    return not counts["lost"] and not after.report["failures"]


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("before", help="a git revision of the linter")
    parser.add_argument("after", nargs="?", default="HEAD")
    parser.add_argument("--clone", action="append", default=[], metavar="OWNER/NAME=FOLDER")
    parser.add_argument("--only", action="append", metavar="PATTERN", help="names of projects")
    parser.add_argument("--caches", action="store_true", help="also run AFTER with a warm cache and with none")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    return parser.parse_args()


def main() -> int:
    options = _parse_options()
    checkouts = options.checkouts.resolve()
    clones = {repository: Path(folder) for repository, _, folder in (each.partition("=") for each in options.clone)}
    projects = [each for each in pinned_projects() if any(fnmatch(each.name, p) for p in options.only or ["*"])]
    if not projects:
        sys.exit("--only names no project of tools/ecosystem.toml")
    for project in (each for each in projects if not (checkouts / each.name).is_dir()):
        if project.repository not in clones:
            sys.exit(f"{checkouts / project.name} is missing: pass --clone {project.repository}=FOLDER")
        unpack(clones[project.repository], project.commit, project.paths.split(), checkouts / project.name)
    old, new = (Linter(each, checkouts, options.jobs) for each in (options.before, options.after))
    holds, seconds = True, [0.0, 0.0]
    for project in projects:
        (before, _), (after, differing) = old.result(project, False), new.result(project, options.caches)
        holds &= _print_comparison(project.name, before, after) and not differing
        if options.caches:
            print(f"cache: the result differs with {', '.join(differing)}" if differing else "cache: no difference")
        seconds = [seconds[0] + before.seconds, seconds[1] + after.seconds]
        sys.stdout.flush()
    print(f"## all: {seconds[0]:.1f} -> {seconds[1]:.1f} s ({seconds[1] / seconds[0]:.2f} times)")
    return 0 if holds else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except subprocess.CalledProcessError as error:
        sys.exit(f"{shlex.join(error.cmd)}: {os.fsdecode(error.stderr).strip()}")
