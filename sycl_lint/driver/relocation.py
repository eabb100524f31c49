"""Moves the places of a cached result along with the imported code that they point into."""

import json
import os
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sycl_lint.diagnostics import Span
from sycl_lint.program.results import UnitResult
from sycl_lint.source.files import Sources

_Key = tuple[str, int, str, int, int]
"""A module's file, its part, a record, one of its origins, and one of that origin's spans."""
Places = Mapping[_Key, Span]


class Mooring(NamedTuple):
    """A span of a result, by where the modules have it."""

    span: Span
    checksum: int
    """Of the text there, which a message may quote."""
    keys: tuple[_Key, ...]


def places_in(path: str, module_text: str) -> Places:
    return {
        (path, number, record, origin, position): Span(files[file], *numbers)
        for number, (_, _, _, places, files, *_) in enumerate(json.loads(module_text))
        for record, origins in places.items()
        for origin, spans in enumerate(json.loads(origins))
        for position, (file, *numbers) in enumerate(spans)
    }


def files_named_in(result: UnitResult, files: Collection[str]) -> set[str]:
    """In a span, or within a text."""
    texts = {each.path if isinstance(each, Span) else each for each in _leaves(result) if isinstance(each, Span | str)}
    # The kernels' labels are long, and quote the same few paths.
    with_paths = "\0".join({piece for text in texts for piece in text.split('"') if os.sep in piece})
    return {path for path in files if path in texts or path in with_paths}


def moor(
    result: UnitResult, files: Collection[str], modules: Sequence[Places], sources: Sources
) -> tuple[tuple[Mooring, ...], tuple[str, ...]]:
    """The moorings of its spans in those files, and the files in which it has some other place."""
    leaves = list(_leaves(result))
    wanted = {each for each in leaves if isinstance(each, Span) and each.path in files}
    keys: dict[Span, list[_Key]] = defaultdict(list)
    for key, span in (item for places in modules for item in places.items()):
        if span in wanted:
            keys[span].append(key)
    texts = {each for each in leaves if isinstance(each, str) and each not in files}
    fixed = {span.path for span in wanted.difference(keys)} | {path for path in files if any(path in t for t in texts)}
    moorings = (Mooring(span, _checksum(span, sources), tuple(keys[span])) for span in sorted(keys))
    return tuple(moorings), tuple(sorted(fixed))


def relocated(
    result: UnitResult, moorings: Sequence[Mooring], modules: Mapping[str, Places], sources: Sources
) -> UnitResult | None:
    """None if a place is gone, or has other text."""
    moves = {}
    for old, checksum, keys in moorings:
        new, *others = {modules.get(key[0], {}).get(key) for key in keys}
        if others or new is None or new.path != old.path or _checksum(new, sources) != checksum:
            return None
        moves[old] = new
    moved: UnitResult = _moved(result, moves)
    return moved


def _checksum(span: Span, sources: Sources) -> int:
    text = sources[span.path]
    return zlib.crc32(text.data[slice(*text.offsets(span))])


def _leaves(result: UnitResult) -> Iterator[object]:
    pending: list[tuple[object, ...]] = [result]
    while pending:
        for each in pending.pop():
            if isinstance(each, tuple) and type(each) is not Span:
                pending.append(each)
            else:
                yield each


def _moved(value: Any, moves: Mapping[Span, Span]) -> Any:
    if isinstance(value, Span):
        return moves.get(value, value)
    if not isinstance(value, tuple):
        return value
    return getattr(value, "_make", tuple)(_moved(each, moves) for each in value)
