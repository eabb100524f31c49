"""Makes one atomic update plain in each of HeCBench's kernels, and counts the changes that are reported.

    python tools/delete_atomics.py CHECKOUT [--count 100] [--seed 0] [--jobs N]

Kernels are found in the text, so that those which the linter cannot read count against it. An update is an
`atomic_ref` that is not declared local, or one call of a helper that only wraps one; see plain_atomics.hpp.
Not every miss is a fault: each work-item may have an element of its own, or the memory may be local after all.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from deletions import Deletion, Experiment, one_for_each_kernel, run_experiment
from program_text import Excerpt, ProgramText, code_in_folder

_REFERENCE = re.compile(rb"(?:\b\w+::)*\batomic_ref(?=\s*<(?![^;(]*local_space))")
_OPERATION = re.compile(rb"\.\s*(fetch_(?:add|sub|min|max|and|or|xor)|exchange|compare_exchange|load|store)")
_CALL = re.compile(rb"(?:\b\w+::)*\b(\w*[aA]tomic\w*)\s*(?:<[^;()]*>\s*)?(?=\()")
_CONTROL_FLOW = re.compile(rb"\b(?:if|for|while)\b")


def _wrappers_in(text: ProgramText) -> dict[bytes, bytes]:
    """The operation of each helper that does nothing else, by the helper's name."""
    wrappers = {}
    for name, parts in text.definitions.items():
        bodies = [text.code_in(part) for part in parts]
        operations = {operation for body in bodies for operation in _OPERATION.findall(body)}
        only_wraps = all(_REFERENCE.search(body) and not _CONTROL_FLOW.search(body) for body in bodies)
        if only_wraps and len(operations) == 1 and _CALL.match(name + b"("):
            wrappers[name] = operations.pop()
    return wrappers


def _updates_in(folder: Path, text: ProgramText, part: Excerpt, wrappers: dict[bytes, bytes]) -> Iterator[Deletion]:
    code = text.code[part.path]
    for reference in _REFERENCE.finditer(code, part.start, part.end):
        if not (operation := _OPERATION.search(code, reference.end(), part.end)) or operation[1] != b"load":
            yield Deletion(folder, Excerpt(part.path, *reference.span()), b"plain::reference")
    for call in _CALL.finditer(code, part.start, part.end):
        if wrappers.get(call[1], b"load") != b"load":
            yield Deletion(folder, Excerpt(part.path, *call.span()), b"plain::" + wrappers[call[1]])


def _deletions_by_kernel(folder: Path) -> Iterator[list[Deletion]]:
    files = code_in_folder(folder)
    if any(b"atomic_ref" in code for code in files.values()):
        text = ProgramText(files)
        wrappers = _wrappers_in(text)
        wrapped = {part for name in wrappers for part in text.definitions[name]}
        for launch in text.launches():
            parts = set(text.reached_from(launch)) - wrapped
            yield sorted({update for part in parts for update in _updates_in(folder, text, part, wrappers)})


def shuffled_deletions(programs: list[Path], seed: int) -> list[Deletion]:
    return one_for_each_kernel((kernel for folder in programs for kernel in _deletions_by_kernel(folder)), seed)


_STAND_INS = str(Path(__file__).resolve().with_name("plain_atomics.hpp"))
EXPERIMENT = Experiment(__doc__, shuffled_deletions, ("global-memory-race",), "nvidia_gpu_sm_80", 100, (_STAND_INS,))

if __name__ == "__main__":
    sys.exit(run_experiment(EXPERIMENT))
