"""`--fix`: applies the fix-its that have one right answer, and changes no other byte."""

import codecs
from collections.abc import Iterable

from sycl_lint.diagnostics import Diagnostic, FixIt
from sycl_lint.errors import UsageError
from sycl_lint.source.documents import relative_path, replace_file
from sycl_lint.source.text import SourceText


def apply_fixes(diagnostics: Iterable[Diagnostic]) -> int:
    """Returns the number of diagnostics that were fixed."""
    by_file: dict[str, set[FixIt]] = {}
    fixed = 0
    for diagnostic in diagnostics:
        certain = [fixit for fixit in diagnostic.fixits if fixit.certain]
        # Two answers for one place leave the choice to the user. One that clashes with an earlier fix waits its turn.
        rivals = [*certain, *(other for fixit in certain for other in by_file.get(fixit.span.path, ()))]
        if certain and not any(_clash(fixit, other) for fixit in certain for other in rivals):
            fixed += 1
            for fixit in certain:
                by_file.setdefault(fixit.span.path, set()).add(fixit)
    for path, fixits in by_file.items():
        replace_file(path, _fixed_content(path, fixits))
    return fixed


def _clash(one: FixIt, other: FixIt) -> bool:
    if one == other or one.span.path != other.span.path:
        return False
    first, second = sorted((one.span, other.span))
    return second[1:3] < first[3:] or first[1:3] == second[1:3]


def _fixed_content(path: str, fixits: Iterable[FixIt]) -> bytes:
    try:
        with open(path, "rb") as file:
            content = file.read()
    except OSError as error:
        raise UsageError(f"{relative_path(path)}: cannot fix: {error.strerror}") from error
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    source = SourceText(path, content.removeprefix(mark))
    fixed = bytearray(source.data)
    for fixit in sorted(fixits, reverse=True):
        start, end = source.offsets(fixit.span)
        fixed[start:end] = fixit.replacement.encode()
    return mark + fixed
