"""The analysis of one unit, from its text to its findings. It runs in a worker process."""

import gc
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from typing import TYPE_CHECKING

from sycl_lint.config.units import Unit
from sycl_lint.discovery.outline import names_headers_by_macro
from sycl_lint.frontend.alike_passes import absorb_alike
from sycl_lint.frontend.parser import UnitParser, precompile
from sycl_lint.frontend.passes import Pass, plan_passes
from sycl_lint.frontend.preambles import PreamblePart
from sycl_lint.frontend.translation import Translation
from sycl_lint.program.results import CallGraph, UnitResult
from sycl_lint.source.files import Sources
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


def analyse(
    unit: Unit, precompiled: str, buffers: Mapping[str, bytes] | None = None, preamble: Sequence[PreamblePart] = ()
) -> UnitResult:
    # The trees are millions of objects that live to the end; looking for cycles among them would double the time.
    gc.disable()
    _load_examination_meanwhile()
    unit = unit._replace(targets=tuple(unit.implementation.adapt(each, unit.flags.flows) for each in unit.targets))
    try:
        return _analyse_with_all_headers(unit, precompiled, preamble, Sources(buffers))
    finally:
        gc.enable()


def _analyse_with_all_headers(
    unit: Unit, precompiled: str, preamble: Sequence[PreamblePart], sources: Sources
) -> UnitResult:
    foreseen = dict.fromkeys((unit.path, *unit.headers))
    texts = _read(foreseen, sources)
    # A macro may name any of the other buffers, and Clang would look for it on disk.
    others = [path for path in sources.buffers if path not in foreseen]
    offered = _read(others, sources) if others and any(names_headers_by_macro(text.data) for text in texts) else []
    result = _analyse(unit, texts + offered, precompiled, preamble)
    # A header that a macro names is found only by parsing, too late for its attributes and conditions.
    unforeseen = _read([path for path in result.files if path not in foreseen], sources)
    if offered or any(b"group_size" in text.data or b"__" in text.data for text in unforeseen):
        return _analyse(unit, texts + unforeseen, precompiled, preamble)
    return result


def _read(paths: Iterable[str], sources: Sources) -> list[SourceText]:
    return [source_text(path, sources[path].data) for path in paths]


def _analyse(unit: Unit, texts: list[SourceText], precompiled: str, preamble: Sequence[PreamblePart]) -> UnitResult:
    passes = sorted(plan_passes(unit, texts), key=lambda view: not view.is_host)
    parser = UnitParser(unit, texts, precompiled)
    results, examination = [], None
    with ExitStack() as until_end:
        while passes:
            with ExitStack() as until_next:
                translation = _parse_first(parser, preamble, passes)
                (until_end if passes[0].is_host else until_next).callback(translation.close)
                view, passes = absorb_alike(unit, translation, passes[0], passes[1:])
                examination = examination or _load_examination()(unit, has_one_pass=not passes)
                results.append(examination.examine(translation, view))
        results += [examination.finish()] if examination else []
    return _merged(results)


def _parse_first(parser: UnitParser, preamble: Sequence[PreamblePart], passes: list[Pass]) -> Translation:
    if preamble:
        from sycl_lint.driver.preamble_use import parse_with_preamble

        if translation := parse_with_preamble(parser, preamble, passes[0], passes[1:]):
            return translation
    return parser.parse(passes[0])


def _merged(results: list[UnitResult]) -> UnitResult:
    def united(parts: tuple[tuple[object, ...], ...]) -> tuple[object, ...]:
        return tuple(dict.fromkeys(item for part in parts for item in part))

    graph = CallGraph._make(map(united, zip(*(result.graph for result in results), strict=True)))
    return UnitResult._make(map(united, zip(*results, strict=True)))._replace(graph=graph)
