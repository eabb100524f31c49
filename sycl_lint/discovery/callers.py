"""Finding the files that may call some functions."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from sycl_lint.source.files import Sources
from sycl_lint.source.reading import UnreadableSource

_TYPE_BEFORE = re.compile(rb"\A[\s\w:<>,]*\b(?!return\b|else\b|do\b)\w+[ \t*&]+\Z")


def files_calling(names: Collection[str], paths: Iterable[str], sources: Sources) -> Iterator[str]:
    """By their text. A declaration does not count, or a header would bring in all its includers."""
    pattern = re.compile(rb"(?:%b)\b" % b"|".join(re.escape(name.encode()) for name in names))
    for path in paths:
        with suppress(UnreadableSource):
            data = sources.read(path)
            if any(_is_use(data, found.start()) for found in pattern.finditer(data)):
                yield path


def _is_use(data: bytes, start: int) -> bool:
    before = data[data.rfind(b"\n", 0, start) + 1 : start][-80:]
    if re.search(rb"\w\Z", before):
        return False
    return before.lstrip().startswith(b"#") or not _TYPE_BEFORE.search(before)
