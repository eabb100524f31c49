"""Deletes work-group barriers from HeCBench's kernels, one at a time, and counts the deletions that are reported.

    python tools/delete_barriers.py CHECKOUT [--count 200] [--seed 0] [--jobs N]

Kernels are found in the text, so that those which the linter cannot read count against it. Each loses one barrier,
in an unsaved buffer. Some barriers are not needed, or guard only global memory, so not every miss is a fault.
"""

import argparse
import os
import random
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sycl_lint.config.options import Options
from sycl_lint.config.units import CompileFlags
from sycl_lint.errors import UsageError
from sycl_lint.report.contents import Report
from sycl_lint.session import Session
from sycl_lint.source.lexer import blank, code_of, directives_in
from sycl_lint.source.text import closing_bracket

_RULES = ("local-memory-race", "uninitialised-read")
_TARGET_WITHOUT_LOCK_STEP = "nvidia_gpu_sm_80"
_SUFFIXES = (".cpp", ".cc", ".cxx", ".c", ".h", ".hpp", ".cuh", ".inc", ".sycl")
_PROBE = b"deleted_barrier_probe"

_BARRIER = rb"\b\w+(?:\(\))?\s*(?:\.|->)\s*barrier\s*\(|(?:\b\w+::)*\bgroup_barrier\s*\("
_LAUNCH = re.compile(rb"\bparallel_for\s*(?:<[^(){};]*>\s*)?\(")
_LOCAL_ACCESSOR = re.compile(rb"(?:\blocal_accessor\b|target::local\b)[^;(){}]*?\b(\w+)\s*[({=;]")
_LOCAL_ALLOCATION = re.compile(rb"\b(?:group_local_memory|work_group_static|work_group_memory|local_ptr)")
_FUNCTION_OR_CALL = re.compile(rb"\b(?!(?:if|for|while|switch|catch|constexpr|operator)\b)(\w+)\s*\(")
_BODY_OPENING = re.compile(rb"\s*(?:const\s*)?(?:noexcept\s*)?\{")
_CLASS = re.compile(rb"\b(?:struct|class)\s+(\w+)\s*(?::[^;{}()]*)?\{")
_MACRO = re.compile(rb"\s*(\w+)(\([^)]*\))?\s*")
_INCLUDE = re.compile(rb'#\s*include\s*"([^"]+)"')
_NAME = re.compile(rb"\w+")


class Excerpt(NamedTuple):
    path: Path
    start: int
    end: int


class Deletion(NamedTuple):
    program: Path
    barrier: Excerpt

    def __str__(self) -> str:
        path, start, _ = self.barrier
        line = path.read_bytes().count(b"\n", 0, start) + 1
        return f"{os.path.relpath(path, self.program.parent.parent)}:{line}"


class Program:
    """The text of one benchmark, with calls followed by name alone."""

    def __init__(self, folder: Path) -> None:
        files = (path for path in sorted(folder.rglob("*")) if path.suffix in _SUFFIXES and path.is_file())
        self._code = {path: code_of(path.read_bytes()) for path in files}
        self._definitions: dict[bytes, list[Excerpt]] = defaultdict(list)
        self._barrier_spellings = [_BARRIER]
        if any(b"barrier" in code for code in self._code.values()):
            for path in self._code:
                self._read_macros(path)
                self._read_functions_and_classes(path)

    def barriers_by_kernel(self) -> Iterator[list[Excerpt]]:
        """For the kernels that use local memory."""
        for path, code in self._code.items():
            accessors = set(_LOCAL_ACCESSOR.findall(code))
            for launch in _LAUNCH.finditer(code):
                arguments = Excerpt(path, launch.end(), closing_bracket(code, launch.end() - 1))
                body = [arguments, *self._included_in(arguments)]
                takes_accessor = any(accessors.intersection(_NAME.findall(self._code_in(part))) for part in body)
                parts = self._reached_from(body)
                allocates = any(_LOCAL_ALLOCATION.search(self._code_in(part)) for part in parts)
                if takes_accessor or allocates:
                    yield sorted({barrier for part in parts for barrier in self._barriers_in(part)})

    def _read_macros(self, path: Path) -> None:
        """A macro that is only a barrier is one more spelling, so that each use is deleted by itself."""
        code = self._code[path]
        for directive in directives_in(code):
            if directive.name == "define" and (macro := _MACRO.match(code, directive.body_start, directive.end)):
                body = Excerpt(path, macro.end(), directive.end)
                barrier = next(self._barriers_in(body), None)
                if barrier and barrier.start == body.start and not code[barrier.end : body.end].strip(b"; \t\r"):
                    self._barrier_spellings.append(rb"\b" + macro[1] + (rb"\s*\(" if macro[2] else rb"\b"))
                else:
                    self._definitions[macro[1]].append(body)

    def _read_functions_and_classes(self, path: Path) -> None:
        code = self._code[path]
        for found in _FUNCTION_OR_CALL.finditer(code):
            if body := _BODY_OPENING.match(code, closing_bracket(code, found.end() - 1)):
                self._definitions[found[1]].append(Excerpt(path, body.end(), closing_bracket(code, body.end() - 1)))
        for found in _CLASS.finditer(code):
            self._definitions[found[1]].append(Excerpt(path, found.end(), closing_bracket(code, found.end() - 1)))

    def _included_in(self, part: Excerpt) -> Iterator[Excerpt]:
        """Some kernels keep their body in a file of its own."""
        for name in _INCLUDE.findall(part.path.read_bytes(), part.start, part.end):
            if (path := Path(os.path.normpath(part.path.parent / os.fsdecode(name)))) in self._code:
                yield Excerpt(path, 0, len(self._code[path]))

    def _reached_from(self, body: list[Excerpt]) -> list[Excerpt]:
        """Leaves out host functions, which a kernel's name may repeat."""
        parts = list(body)
        seen: set[bytes] = set()
        while names := {name for part in parts for name in _NAME.findall(self._code_in(part))} - seen:
            seen |= names
            named = (part for name in sorted(names) for part in self._definitions.get(name, ()))
            parts += (part for part in named if not _LAUNCH.search(self._code_in(part)))
        return parts

    def _barriers_in(self, part: Excerpt) -> Iterator[Excerpt]:
        code = self._code[part.path]
        for found in re.compile(b"|".join(self._barrier_spellings)).finditer(code, part.start, part.end):
            end = closing_bracket(code, found.end() - 1) if found[0].endswith(b"(") else found.end()
            is_definition = code[: found.start()].rstrip().endswith(b"define")
            if not is_definition and not _is_for_a_sub_group(code[found.start() : end], code):
                yield Excerpt(part.path, found.start(), end)

    def _code_in(self, part: Excerpt) -> bytes:
        return self._code[part.path][part.start : part.end]


def _is_for_a_sub_group(barrier: bytes, code: bytes) -> bool:
    variable = re.search(rb"group_barrier\s*\(\s*(\w+)\s*[,)]", barrier) or re.match(rb"(\w+)\s*\.", barrier)
    declaration = variable and rb"sub_group[\s&]+%b\b|\b%b\s*=[^;]*sub_group\s*\(\)\s*;" % (variable[1], variable[1])
    return b"sub_group" in barrier or bool(declaration and re.search(declaration, code))


def shuffled_deletions(programs: list[Path], seed: int) -> list[Deletion]:
    """One for each kernel. Kernels that share a helper never lose the same barrier."""
    chance = random.Random(seed)
    deletions: dict[Excerpt, Deletion] = {}
    for folder in programs:
        for barriers in Program(folder).barriers_by_kernel():
            if unused := [barrier for barrier in barriers if barrier not in deletions]:
                barrier = chance.choice(unused)
                deletions[barrier] = Deletion(folder, barrier)
    return chance.sample(list(deletions.values()), len(deletions))


def options_for(program: Path, targets: str) -> Options:
    makefile = program / "Makefile"
    recipe = makefile.read_text(errors="replace") if makefile.is_file() else ""
    named = [program / folder for folder in re.findall(r"\s-I ?([\w./+-]+)", recipe)]
    sibling = program.with_name(program.name.removesuffix("-sycl") + "-cuda")
    folders = (folder for folder in (program, *named, sibling, program.parent / "include") if folder.is_dir())
    flags = CompileFlags(include_dirs=tuple(dict.fromkeys(os.path.normpath(folder) for folder in folders)))
    return Options(paths=(str(program),), targets=(targets,), flags=flags, jobs=1)


def replaced(barrier: Excerpt, statement: bytes) -> bytes:
    """Lines stay where they are, so that diagnostics can be compared."""
    text = barrier.path.read_bytes()
    following = code_of(text)[barrier.end :].lstrip()[:1]
    semicolon = b"" if following in b";:,)" else b";"  # A macro may have brought its own.
    gap = blank(text[barrier.start : barrier.end])
    return text[: barrier.start] + statement + semicolon + gap + text[barrier.end :]


def faults_in(report: Report) -> set[tuple[str, str, int]]:
    faults = (each for each in report.diagnostics if each.rule in _RULES)
    return {(each.rule, each.span.path, each.span.line) for each in faults if each.span}


def is_reported(deletion: Deletion, targets: str) -> bool | None:
    """None if the barrier is not compiled, as in a branch of `#if` that is not taken."""
    options, path = options_for(deletion.program, targets), deletion.barrier.path
    with Session() as session:
        session.open_file(path, replaced(deletion.barrier, b"void()"))
        report = session.check(options)
        session.close_file(path)
        if (faults := faults_in(report)) and faults - faults_in(session.check(options)):
            return True
        if report.failures or report.incomplete:
            return False
        session.open_file(path, replaced(deletion.barrier, _PROBE))
        probed = session.check(options._replace(show_remarks=True))
        return False if any(_PROBE.decode() in error.message for error in probed.clang_errors) else None


def judged(deletions: list[Deletion], count: int, targets: str, jobs: int) -> Iterator[tuple[Deletion, bool | None]]:
    """Goes on until `count` have a verdict."""
    waiting = iter(deletions)
    with ProcessPoolExecutor(jobs) as pool:
        while batch := list(islice(waiting, count)):
            for deletion, verdict in zip(batch, pool.map(partial(is_reported, targets=targets), batch), strict=True):
                count -= verdict is not None
                yield deletion, verdict


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--count", type=int, default=200, help="kernels to try (default 200)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--targets", default=_TARGET_WITHOUT_LOCK_STEP, metavar="LIST")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if options.count < 1 or options.jobs < 1:
        parser.error("--count and --jobs must be positive")
    programs = sorted(options.checkout.resolve().glob("src/*-sycl"))
    if not (deletions := shuffled_deletions(programs, options.seed)):
        parser.error(f"{options.checkout}/src/*-sycl has no kernel with local memory and a barrier")
    verdicts = []
    try:
        for deletion, verdict in judged(deletions, options.count, options.targets, options.jobs):
            verdicts.append(verdict)
            if not verdict:
                print(f"{deletion}: {'not compiled' if verdict is None else 'missed'}", flush=True)
    except UsageError as error:
        parser.error(str(error))
    reported, tried = verdicts.count(True), len(verdicts) - verdicts.count(None)
    print(
        f"{reported} of {tried} deletions are reported ({reported / max(tried, 1):.0%}). They were drawn from"
        f" {len(deletions)} kernels; {verdicts.count(None)} more were not compiled."
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
