"""Deletes work-group barriers from HeCBench's kernels, one at a time, and counts the deletions that are reported.

    python tools/delete_barriers.py CHECKOUT [--count 200] [--seed 0] [--jobs N]

Kernels are found in the text, so that those which the linter cannot read count against it. Each loses one barrier,
in an unsaved buffer. Some barriers are not needed, or guard only global memory, so not every miss is a fault.
"""

import os
import random
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from deletions import Deletion, Excerpt, Experiment, code_in_folder, run_experiment

from sycl_lint.source.lexer import directives_in
from sycl_lint.source.text import closing_bracket

_RULES = ("local-memory-race", "uninitialised-read")
_TARGET_WITHOUT_LOCK_STEP = "nvidia_gpu_sm_80"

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


class Program:
    """The text of one benchmark, with calls followed by name alone."""

    def __init__(self, folder: Path) -> None:
        self._code = code_in_folder(folder)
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


if __name__ == "__main__":
    experiment = Experiment(__doc__, shuffled_deletions, _RULES, _TARGET_WITHOUT_LOCK_STEP, 200, b"void()")
    sys.exit(run_experiment(experiment))
