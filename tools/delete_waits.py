"""Deletes the `.wait()` from HeCBench's copies to the host, one at a time, and counts the deletions that are reported.

    python tools/delete_waits.py CHECKOUT [--count 100] [--seed 0] [--jobs N]

Copies are found and judged in the text, so that those which the linter cannot follow count against it. A deletion
matters unless the text after it has another wait before it names the destination or frees anything.
"""

import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from deletions import Deletion, Experiment, run_experiment
from program_text import Excerpt, code_in_folder

from sycl_lint.source.text import closing_bracket

_TARGET_WITH_ASYNCHRONOUS_COPIES = "intel_gpu_pvc"
_DEVICE_POINTER = re.compile(rb"(\w+)\s*=\s*(?:\([^()]*\)\s*|\w+_cast\s*<[^()]*>\s*\(\s*)?(?:sycl::)?malloc_device\b")
_COPY = re.compile(rb"(?:\.|->)\s*(memcpy|copy)\s*\(")
_WAIT = re.compile(rb"\s*(\.\s*wait\s*\(\s*\))\s*;")
_CAST = re.compile(rb"\([\w\s:]+\*\s*\)|\w+_cast\s*<[^()]*>")
_NAME = re.compile(rb"[A-Za-z_]\w*")


def _copies_to_host(folder: Path) -> Iterator[Deletion]:
    files = code_in_folder(folder)
    on_device = {name for code in files.values() for name in _DEVICE_POINTER.findall(code)}
    for path, code in files.items():
        for copy in _COPY.finditer(code):
            end = closing_bracket(code, copy.end() - 1)
            names = [_NAME.findall(_CAST.sub(b"", each)) for each in code[copy.end() : end].split(b",")[:2]]
            if (wait := _WAIT.match(code, end)) and len(names) == 2 and all(names):
                target, source = names if copy[1] == b"memcpy" else names[::-1]
                if on_device.intersection(source) and not on_device.intersection(target):
                    matters = _matters(code[wait.end() :], target[0])
                    yield Deletion(folder, Excerpt(path, *wait.span(1)), b"", matters)


def _matters(following: bytes, target: bytes) -> bool:
    first = re.search(rb"\b(wait(?:_and_throw)?\s*\()|\b(?:%b|free)\b" % target, following)
    return not (first and first[1])


def shuffled_deletions(programs: list[Path], seed: int) -> list[Deletion]:
    deletions = [deletion for folder in programs for deletion in _copies_to_host(folder)]
    return random.Random(seed).sample(deletions, len(deletions))


if __name__ == "__main__":
    experiment = Experiment(__doc__, shuffled_deletions, ("missing-wait",), _TARGET_WITH_ASYNCHRONOUS_COPIES, 100)
    sys.exit(run_experiment(experiment))
