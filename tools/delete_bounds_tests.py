"""Deletes the bounds test from HeCBench's kernels whose range is rounded up, and counts the deletions reported.

    python tools/delete_bounds_tests.py CHECKOUT [--count 100] [--seed 0] [--jobs N]

Kernels are found in the text, so that those which the linter cannot read count against it. Each loses its first test
that only holds global indices under a limit. Not every miss is a fault: the size may be a constant that leaves no
remainder, the allocation may be padded, or a second test may follow.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from deletions import Deletion, Experiment, one_for_each_kernel, run_experiment
from program_text import NAME, Excerpt, ProgramText, code_in_folder

from sycl_lint.source.text import closing_bracket

_ROUNDING_UP = re.compile(
    rb"-\s*1[uUlL]*\s*\)+\s*/|\+\s*(?:3|7|15|31|63|127|255|511|1023)[uUlL]*\s*\)\s*/|/\s*\w+\s*\)?\s*\+\s*1\b"
    rb"|(?i:ceil\w*|div_?up|round_?up\w*)\s*\("
)
_KERNEL_START = re.compile(rb"\[\s*[=&]|$")
_INDEX = re.compile(rb"\b(\w+)\s*=[^;=]*\bget_(?:global_id|global_linear_id|group)\s*\([^;]*;")
_IF = re.compile(rb"\bif\s*\(")
_RETURN = re.compile(rb"\s*\{?\s*return\s*;")
_DEFINITION_DEPTH = 3


def _is_rounded_up(text: ProgramText, launch: Excerpt) -> bool:
    """Follows the names in the range to the last statement before the launch that gives each a value."""
    earlier = text.code[launch.path][: launch.start]
    expressions = [_KERNEL_START.split(text.code_in(launch))[0]]
    for _ in range(_DEFINITION_DEPTH):
        for name in {name for each in expressions for name in NAME.findall(each) if not name.isdigit()}:
            expressions += re.findall(rb"(?:[\w>]\s+%b\s*[({]|\b%b\s*=(?!=))([^;]*);" % (name, name), earlier)[-1:]
    return any(_ROUNDING_UP.search(each) for each in expressions)


def _only_compares(condition: bytes, indices: set[bytes], joint: bytes, comparison: bytes) -> bool:
    clauses = (re.fullmatch(rb"[\s(]*(\w+)\s*%b[^<>|&=]+" % comparison, each) for each in condition.split(joint))
    return all(clause and clause[1] in indices for clause in clauses)


def _bounds_tests_in(folder: Path, text: ProgramText, part: Excerpt) -> Iterator[Deletion]:
    code, indices = text.code[part.path], set(_INDEX.findall(text.code_in(part)))
    for test in _IF.finditer(code, part.start, part.end):
        end = closing_bracket(code, test.end() - 1)
        excerpt = Excerpt(part.path, test.end(), end - 1)
        condition = text.code_in(excerpt).replace(b"->", b".")
        if _RETURN.match(code, end):
            if _only_compares(condition, indices, b"||", b">=?"):
                yield Deletion(folder, excerpt, b"false")
        elif _only_compares(condition, indices, b"&&", b"<=?"):
            yield Deletion(folder, excerpt, b"true")


def _deletions_by_kernel(folder: Path) -> Iterator[list[Deletion]]:
    text = ProgramText(code_in_folder(folder))
    for launch in text.launches():
        if _is_rounded_up(text, launch):
            yield [test for part in text.reached_from(launch) for test in _bounds_tests_in(folder, text, part)][:1]


def shuffled_deletions(programs: list[Path], seed: int) -> list[Deletion]:
    return one_for_each_kernel((kernel for folder in programs for kernel in _deletions_by_kernel(folder)), seed)


EXPERIMENT = Experiment(__doc__, shuffled_deletions, ("out-of-bounds",), "nvidia_gpu_sm_80", 100)

if __name__ == "__main__":
    sys.exit(run_experiment(EXPERIMENT))
