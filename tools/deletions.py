"""What the scripts share that delete code from HeCBench, one piece at a time, and count what is reported."""

import argparse
import os
import random
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from program_text import Excerpt

from sycl_lint.config.options import Options
from sycl_lint.config.units import CompileFlags
from sycl_lint.errors import UsageError
from sycl_lint.report.contents import Report
from sycl_lint.session import Session
from sycl_lint.source.lexer import blank

_PROBE = b"deleted_code_probe"


class Deletion(NamedTuple):
    program: Path
    code: Excerpt
    replacement: bytes
    matters: bool = True

    def __str__(self) -> str:
        path, start, _ = self.code
        line = path.read_bytes().count(b"\n", 0, start) + 1
        return f"{os.path.relpath(path, self.program.parent.parent)}:{line}"


class Experiment(NamedTuple):
    description: str | None
    draw: Callable[[list[Path], int], list[Deletion]]
    """From the programs' folders and a seed."""
    rules: tuple[str, ...]
    targets: str
    deletions: int
    forced_includes: tuple[str, ...] = ()
    """The headers that declare what the replacements use."""


def one_for_each_kernel(kernels: Iterable[list[Deletion]], seed: int) -> list[Deletion]:
    """Shuffled. Kernels that share a helper never lose the same code."""
    chance = random.Random(seed)
    drawn: dict[Excerpt, Deletion] = {}
    for deletions in kernels:
        if unused := [deletion for deletion in deletions if deletion.code not in drawn]:
            deletion = chance.choice(unused)
            drawn[deletion.code] = deletion
    return chance.sample(list(drawn.values()), len(drawn))


def _options_for(program: Path, experiment: Experiment) -> Options:
    makefile = program / "Makefile"
    recipe = makefile.read_text(errors="replace") if makefile.is_file() else ""
    named = [program / folder for folder in re.findall(r"\s-I ?([\w./+-]+)", recipe)]
    sibling = program.with_name(program.name.removesuffix("-sycl") + "-cuda")
    folders = (folder for folder in (program, *named, sibling, program.parent / "include") if folder.is_dir())
    include_dirs = tuple(dict.fromkeys(os.path.normpath(folder) for folder in folders))
    flags = CompileFlags(include_dirs=include_dirs, macros=("-DUSE_GPU",), forced_includes=experiment.forced_includes)
    warnings = ("no-everything", *experiment.rules)
    return Options(paths=(str(program),), targets=(experiment.targets,), flags=flags, warnings=warnings, jobs=1)


def replaced(excerpt: Excerpt, replacement: bytes) -> bytes:
    """Lines stay where they are, so that diagnostics can be compared."""
    text = excerpt.path.read_bytes()
    return text[: excerpt.start] + replacement + blank(text[excerpt.start : excerpt.end]) + text[excerpt.end :]


def _probe_for(replacement: bytes) -> bytes:
    """An undeclared name that fits in the same place."""
    return b"," + _PROBE if not replacement else _PROBE + b";" if replacement.endswith(b";") else _PROBE


def _faults_in(report: Report, rules: tuple[str, ...]) -> set[tuple[str, str, int]]:
    faults = (each for each in report.diagnostics if each.rule in rules)
    return {(each.rule, each.span.path, each.span.line) for each in faults if each.span}


def _is_reported(experiment: Experiment, deletion: Deletion) -> bool | None:
    """None if the code is not compiled, as in a branch of `#if` that is not taken."""
    options, path, rules = _options_for(deletion.program, experiment), deletion.code.path, experiment.rules
    with Session() as session:
        session.open_file(path, replaced(deletion.code, deletion.replacement))
        report = session.check(options)
        session.close_file(path)
        if (faults := _faults_in(report, rules)) and faults - _faults_in(session.check(options), rules):
            return True
        if report.failures or report.incomplete:
            return False
        session.open_file(path, replaced(deletion.code, _probe_for(deletion.replacement)))
        probed = session.check(options._replace(show_remarks=True))
        return False if any(_PROBE.decode() in error.message for error in probed.clang_errors) else None


def _judged(experiment: Experiment, deletions: list[Deletion], jobs: int) -> Iterator[tuple[Deletion, bool | None]]:
    """Goes on until enough have a verdict."""
    waiting, count = iter(deletions), experiment.deletions
    with ProcessPoolExecutor(jobs) as pool:
        while batch := list(islice(waiting, count)):
            for deletion, verdict in zip(batch, pool.map(partial(_is_reported, experiment), batch), strict=True):
                count -= verdict is not None
                yield deletion, verdict


def run_experiment(experiment: Experiment) -> int:
    parser = argparse.ArgumentParser(
        description=experiment.description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--count", type=int, default=experiment.deletions, help="deletions (default %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--targets", default=experiment.targets, metavar="LIST")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if options.count < 1 or options.jobs < 1:
        parser.error("--count and --jobs must be positive")
    if not (deletions := experiment.draw(sorted(options.checkout.resolve().glob("src/*-sycl")), options.seed)):
        parser.error(f"{options.checkout}/src/*-sycl has nothing to delete")
    verdicts: dict[bool, list[bool | None]] = {True: [], False: []}
    try:
        chosen = experiment._replace(targets=options.targets, deletions=options.count)
        for deletion, verdict in _judged(chosen, deletions, options.jobs):
            verdicts[deletion.matters].append(verdict)
            if verdict is not deletion.matters:
                outcome = "not compiled" if verdict is None else "reported, though needless" if verdict else "missed"
                print(f"{deletion}: {outcome}", flush=True)
    except UsageError as error:
        parser.error(str(error))
    for matters, found in verdicts.items():
        if tried := len(found) - found.count(None):
            kind = "" if not verdicts[False] else " that matter" if matters else " that seem needless"
            print(f"{found.count(True)} of {tried} deletions{kind} are reported ({found.count(True) / tried:.0%}).")
    print(f"They were drawn from {len(deletions)}.")
    return 0
