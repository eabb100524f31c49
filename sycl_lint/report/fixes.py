"""Which fix-its of a report can be applied together, and the text that they give."""

import codecs
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from sycl_lint.diagnostics import Diagnostic, FixIt
from sycl_lint.source.files import Sources
from sycl_lint.source.joining import would_join
from sycl_lint.source.text import SourceText

Fix = tuple[FixIt, ...]
"""The edits for one diagnostic, which are applied together."""
_CONTEXT_BYTES = 200


class FixOutcome(NamedTuple):
    """What a run has to say about fixes, beside its diagnostics."""

    fixable: int = 0
    """Diagnostics that are left, and that `--fix` would mend."""
    fixable_if_unsafe: int = 0
    """The further ones that it would mend with `--unsafe-fixes`."""
    refusals: tuple[tuple[str, str], ...] = ()
    """Each file that was kept as it is, and the error that its fixes would have brought."""


def fix_for(diagnostic: Diagnostic, allows_unsafe: Callable[[str], bool]) -> Fix:
    """Two answers for one place leave the choice to the user."""
    fix = tuple(each for each in diagnostic.fixits if each.certain or (each.unsafe and allows_unsafe(each.span.path)))
    return () if are_rivals(fix) else fix


def are_rivals(fixits: Iterable[FixIt]) -> bool:
    pairs = (sorted((one.span, other.span)) for one, other in combinations(fixits, 2))
    return any(a.path == b.path and (b[1:3] < a[3:] or a[1:3] == b[1:3]) for a, b in pairs)


def compatible(fixes: Iterable[Fix]) -> list[Fix]:
    """A fix that overlaps or touches an earlier one waits for the next round."""
    chosen, taken = [], dict[str, set[FixIt]]()
    for fix in fixes:
        if not any(_touch(edit, other) for edit in fix for other in taken.get(edit.span.path, set()).difference(fix)):
            chosen.append(fix)
            for edit in fix:
                taken.setdefault(edit.span.path, set()).add(edit)
    return chosen


def _touch(one: FixIt, other: FixIt) -> bool:
    first, second = sorted((one.span, other.span))
    return second[1:3] <= first[3:]


def edited(content: bytes, fixits: Iterable[FixIt]) -> bytes:
    """No other byte changes."""
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    source = SourceText("", content.removeprefix(mark))
    result = bytearray(source.data)
    for (start, end), replacement in sorted({(source.offsets(f.span), f.replacement) for f in fixits}, reverse=True):
        result[start:end] = replacement.encode()
    return mark + result


def with_sound_fixits(diagnostic: Diagnostic, sources: Sources) -> Diagnostic:
    """Every fix-it passes through here, so no rule need care what stands beside its edit.

    An edit on which targets or instantiations disagree takes the more careful grade.
    """
    graded: dict[object, FixIt] = {}
    for fixit in diagnostic.fixits:
        graded[fixit[:2]] = min(fixit, graded.get(fixit[:2], fixit), key=lambda each: (each.certain, each.unsafe))
    fixits = list(graded.values())
    return diagnostic._replace(fixits=tuple(_kept_apart(each, fixits, sources[each.span.path]) for each in fixits))


def _kept_apart(fixit: FixIt, others: Sequence[FixIt], source: SourceText) -> FixIt:
    """With a space on each side where two tokens would become one."""
    start, end = source.offsets(fixit.span)
    before, after = source.data[max(start - _CONTEXT_BYTES, 0) : start], source.data[end : end + _CONTEXT_BYTES]
    for other in others:
        if other is not fixit and other.span.path == fixit.span.path:
            other_start, other_end = source.offsets(other.span)
            if other_start < other_end == start or other_end == start < end:
                before = source.data[max(other_start - _CONTEXT_BYTES, 0) : other_start] + other.replacement.encode()
            elif other_start == end:
                after = b""  # that edit sees to the gap
    text = fixit.replacement.encode()
    if text and would_join(before, text):
        text = b" " + text
    if would_join(before + text, after):
        text += b" "
    return fixit._replace(replacement=text.decode())
