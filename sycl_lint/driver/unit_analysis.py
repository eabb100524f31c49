"""The analysis of one unit, from its text to its findings. It runs in a worker process."""

import gc
import threading
from contextlib import ExitStack
from functools import cache
from typing import TYPE_CHECKING

from sycl_lint.config.units import Unit
from sycl_lint.frontend.parser import parse_unit, precompile
from sycl_lint.frontend.passes import plan_passes
from sycl_lint.program.results import CallGraph, UnitResult
from sycl_lint.source.reading import UnreadableSource, read_source
from sycl_lint.source.text import SourceText, source_text

if TYPE_CHECKING:
    from sycl_lint.driver.examination import Examination


def prepare(std: str | None, folder: str) -> str:
    """The precompiled header that `analyse` needs."""
    return precompile(std, folder)


def _load_examination() -> type["Examination"]:
    from sycl_lint.driver.examination import Examination

    return Examination


@cache
def _load_examination_meanwhile() -> None:
    """Importing it takes as long as parsing a small file, during which Python would be idle."""
    threading.Thread(target=_load_examination, daemon=True).start()


def analyse(unit: Unit, precompiled: str) -> UnitResult:
    # The trees are millions of objects that live to the end; looking for cycles among them would double the time.
    gc.disable()
    _load_examination_meanwhile()
    try:
        return _analyse_with_all_headers(unit, precompiled)
    finally:
        gc.enable()


def _analyse_with_all_headers(unit: Unit, precompiled: str) -> UnitResult:
    texts = _read([unit.path, *unit.headers])
    result = _analyse(unit, texts, precompiled)
    # A header that a macro names is found only by parsing, too late for its attributes and conditions.
    unforeseen = [path for path in result.files if path not in {text.path for text in texts}]
    if any(b"group_size" in text.data or b"__" in text.data for text in _read(unforeseen)):
        return _analyse(unit, texts + _read(unforeseen), precompiled)
    return result


def _read(paths: list[str]) -> list[SourceText]:
    texts = []
    for path in dict.fromkeys(paths):
        try:
            texts.append(source_text(path, read_source(path)))
        except UnreadableSource:
            texts.append(source_text(path, b""))  # discovery names it and the cause
    return texts


def _analyse(unit: Unit, texts: list[SourceText], precompiled: str) -> UnitResult:
    passes = sorted(plan_passes(unit, texts), key=lambda view: not view.is_host)
    results, examination = [], None
    with ExitStack() as until_end:
        for view in passes:
            with ExitStack() as until_next:
                translation = parse_unit(unit, texts, view, precompiled)
                (until_end if view.is_host else until_next).callback(translation.close)
                examination = examination or _load_examination()(unit, len(passes))
                results.append(examination.examine(translation, view))
    return _merged(results)


def _merged(results: list[UnitResult]) -> UnitResult:
    def united(parts: tuple[tuple[object, ...], ...]) -> tuple[object, ...]:
        return tuple(dict.fromkeys(item for part in parts for item in part))

    graph = CallGraph._make(map(united, zip(*(result.graph for result in results), strict=True)))
    return UnitResult._make(map(united, zip(*results, strict=True)))._replace(graph=graph)
