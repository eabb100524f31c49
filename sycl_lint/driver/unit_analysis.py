"""From the text of one unit to its findings, or to its module. It runs in a worker process."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, TypeVar

from sycl_lint.config.units import Unit
from sycl_lint.discovery.outline import names_headers_by_macro
from sycl_lint.driver.parses import Parses
from sycl_lint.frontend.parser import UnitParser, precompile
from sycl_lint.frontend.passes import Pass, plan_passes
from sycl_lint.frontend.preambles import PreamblePart
from sycl_lint.modules.questions import Ask, Module, PassesMustPart
from sycl_lint.program.results import CallGraph, UnitResult
from sycl_lint.source.files import Sources
from sycl_lint.source.macros import definitions_in
from sycl_lint.source.text import SourceText, source_text

if TYPE_CHECKING:
    from sycl_lint.analysis.transcripts import Transcripts
    from sycl_lint.driver.examination import Examination

_DEVICE_EXPORT = b"SYCL_EXTERNAL"
_Outcome = TypeVar("_Outcome", UnitResult, Module)


def prepare(std: str | None, folder: str) -> str:
    """The precompiled header that `analyse` needs."""
    return precompile(std, folder)


def _load_examination() -> type["Examination"]:
    from sycl_lint.driver.examination import Examination

    return Examination


def _prepare_examination(texts: list[SourceText]) -> None:
    """On a thread of its own, since Python would be idle while Clang parses."""
    _load_examination()
    for text in texts:
        definitions_in(text)


def analyse(
    unit: Unit,
    precompiled: str,
    buffers: Mapping[str, bytes] | None = None,
    preamble: Sequence[PreamblePart] = (),
    ask: Ask | None = None,
    transcripts: "Transcripts | None" = None,
) -> UnitResult:
    """`ask` leads to the other files of the run."""
    unit, sources = _as_implemented(unit), Sources(buffers)

    def examine(texts: list[SourceText]) -> UnitResult:
        parser, passes = UnitParser(unit, texts, precompiled), _passes(unit, texts)
        threading.Thread(target=_prepare_examination, args=(texts,), daemon=True).start()
        try:
            return _examine(Parses(parser, preamble, passes), unit, ask, sources, transcripts)
        except PassesMustPart:
            apart = [view._replace(targets=(target,), is_host=False) for view in passes for target in view.targets]
            parses = Parses(parser, preamble, [passes[0]._replace(targets=()), *apart], may_absorb=False)
            return _examine(parses, unit, ask, sources, transcripts)

    return _with_all_headers(unit, sources, examine)


def export(
    unit: Unit, precompiled: str, buffers: Mapping[str, bytes] | None = None, preamble: Sequence[PreamblePart] = ()
) -> Module:
    """What the file offers to the others."""
    from sycl_lint.frontend.program import Program
    from sycl_lint.modules.records import module_of
    from sycl_lint.modules.selection import export_part

    unit = _as_implemented(unit)

    def write(texts: list[SourceText]) -> Module:
        parts, files = [], dict[str, None]()
        parses = Parses(UnitParser(unit, texts, precompiled), preamble, _passes(unit, texts))
        with closing(parses.in_turn()) as in_turn:
            for translation, view, _ in in_turn:
                program = Program(translation)
                parts.append(export_part(program, [target.name for target in view.targets], view.is_host))
                files.update(dict.fromkeys(text.path for text in translation.homes))
                if not _may_export_device_code(unit, texts):
                    break
        return module_of(parts, tuple(files))

    return _with_all_headers(unit, Sources(buffers), write)


def _may_export_device_code(unit: Unit, texts: list[SourceText]) -> bool:
    """A library's functions are not offered, but its macro may mark the project's."""
    return any(_DEVICE_EXPORT.decode() in macro for macro in unit.flags.macros) or any(
        not unit.flags.is_library(text.path) or any(_DEVICE_EXPORT in each.words for each in definitions_in(text))
        for text in texts
        if text.mentions(_DEVICE_EXPORT)
    )


def _as_implemented(unit: Unit) -> Unit:
    return unit._replace(targets=tuple(unit.implementation.adapt(each, unit.flags.flows) for each in unit.targets))


def _with_all_headers(unit: Unit, sources: Sources, work: Callable[[list[SourceText]], _Outcome]) -> _Outcome:
    foreseen = dict.fromkeys((unit.path, *unit.headers))
    texts = _read(foreseen, sources)
    # A macro may name any of the other buffers, and Clang would look for it on disk.
    others = [path for path in sources.buffers if path not in foreseen]
    offered = _read(others, sources) if others and any(names_headers_by_macro(text.data) for text in texts) else []
    result = work(texts + offered)
    # A header that a macro names is found only by parsing, too late for its attributes and conditions.
    unforeseen = _read([path for path in result.files if path not in foreseen], sources)
    if offered or any(b"group_size" in text.data or b"__" in text.data for text in unforeseen):
        return work(texts + unforeseen)
    return result


def _read(paths: Iterable[str], sources: Sources) -> list[SourceText]:
    return [source_text(path, sources[path].data) for path in paths]


def _passes(unit: Unit, texts: list[SourceText]) -> list[Pass]:
    return sorted(plan_passes(unit, texts), key=lambda view: not view.is_host)


def _examine(
    parses: Parses,
    unit: Unit,
    ask: Ask | None,
    sources: Sources,
    transcripts: "Transcripts | None",
) -> UnitResult:
    results, examination = [], None
    with closing(parses.beside_the_host()) as in_turn:
        for translation, view, is_last in in_turn:
            examination = examination or _load_examination()(unit, ask, sources, transcripts, has_one_pass=is_last)
            results.append(examination.examine(translation, view))
            results += [examination.finish()] if is_last else []
    return _merged(results)


def _merged(results: list[UnitResult]) -> UnitResult:
    def united(parts: tuple[tuple[object, ...], ...]) -> tuple[object, ...]:
        return tuple(dict.fromkeys(item for part in parts for item in part))

    graph = CallGraph._make(map(united, zip(*(result.graph for result in results), strict=True)))
    return UnitResult._make(map(united, zip(*results, strict=True)))._replace(graph=graph)
