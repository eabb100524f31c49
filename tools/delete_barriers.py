"""Deletes work-group barriers from HeCBench's kernels, one at a time, and counts the deletions that are reported.

    python tools/delete_barriers.py CHECKOUT [--count 200] [--seed 0] [--jobs N]

Kernels are found in the text, so that those which the linter cannot read count against it. Each loses one barrier,
in an unsaved buffer. Some barriers are not needed, or guard only global memory, so not every miss is a fault.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from deletions import Deletion, Experiment, one_for_each_kernel, run_experiment
from program_text import NAME, Excerpt, ProgramText, code_in_folder

from sycl_lint.source.text import closing_bracket

_RULES = ("local-memory-race", "uninitialised-read")
_TARGET_WITHOUT_LOCK_STEP = "nvidia_gpu_sm_80"

_BARRIER = rb"\b\w+(?:\(\))?\s*(?:\.|->)\s*barrier\s*\(|(?:\b\w+::)*\bgroup_barrier\s*\("
_LOCAL_ACCESSOR = re.compile(rb"(?:\blocal_accessor\b|target::local\b)[^;(){}]*?\b(\w+)\s*[({=;]")
_LOCAL_ALLOCATION = re.compile(rb"\b(?:group_local_memory|work_group_static|work_group_memory|local_ptr)")


class _Barriers:
    def __init__(self, text: ProgramText) -> None:
        """A macro that is only a barrier is one more spelling, so that each use is deleted by itself."""
        self._text = text
        self._spellings = [_BARRIER]
        for name, has_parameters, body in text.macros:
            barrier = next(self._barriers_in(body), None)
            rest = barrier and text.code_in(body._replace(start=barrier.end)).strip(b"; \t\r")
            if barrier and barrier.start == body.start and not rest:
                self._spellings.append(rb"\b" + name + (rb"\s*\(" if has_parameters else rb"\b"))
                text.definitions[name].remove(body)

    def by_kernel(self) -> Iterator[list[Excerpt]]:
        """For the kernels that use local memory."""
        text = self._text
        for launch in text.launches():
            accessors = set(_LOCAL_ACCESSOR.findall(text.code[launch.path]))
            names = {name for part in text.body_of(launch) for name in NAME.findall(text.code_in(part))}
            parts = text.reached_from(launch)
            if accessors & names or any(_LOCAL_ALLOCATION.search(text.code_in(part)) for part in parts):
                yield sorted({barrier for part in parts for barrier in self._barriers_in(part)})

    def _barriers_in(self, part: Excerpt) -> Iterator[Excerpt]:
        code = self._text.code[part.path]
        for found in re.compile(b"|".join(self._spellings)).finditer(code, part.start, part.end):
            end = closing_bracket(code, found.end() - 1) if found[0].endswith(b"(") else found.end()
            is_definition = code[: found.start()].rstrip().endswith(b"define")
            if not is_definition and not _is_for_a_sub_group(code[found.start() : end], code):
                yield Excerpt(part.path, found.start(), end)


def _is_for_a_sub_group(barrier: bytes, code: bytes) -> bool:
    variable = re.search(rb"group_barrier\s*\(\s*(\w+)\s*[,)]", barrier) or re.match(rb"(\w+)\s*\.", barrier)
    declaration = variable and rb"sub_group[\s&]+%b\b|\b%b\s*=[^;]*sub_group\s*\(\)\s*;" % (variable[1], variable[1])
    return b"sub_group" in barrier or bool(declaration and re.search(declaration, code))


def _empty_statement(following: bytes) -> bytes:
    return b"void()" if following.lstrip()[:1] in b";:,)" else b"void();"  # A macro may have brought its own semicolon.


def _deletions_by_kernel(folder: Path) -> Iterator[list[Deletion]]:
    files = code_in_folder(folder)
    if any(b"barrier" in code for code in files.values()):
        for barriers in _Barriers(ProgramText(files)).by_kernel():
            yield [Deletion(folder, each, _empty_statement(files[each.path][each.end :])) for each in barriers]


def shuffled_deletions(programs: list[Path], seed: int) -> list[Deletion]:
    return one_for_each_kernel((kernel for folder in programs for kernel in _deletions_by_kernel(folder)), seed)


if __name__ == "__main__":
    experiment = Experiment(__doc__, shuffled_deletions, _RULES, _TARGET_WITHOUT_LOCK_STEP, 200)
    sys.exit(run_experiment(experiment))
