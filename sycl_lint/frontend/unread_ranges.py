"""The launches whose ranges hang on a constant that nothing declares, as when a -D is missing."""

import re
from collections.abc import Iterable, Iterator

from sycl_lint.diagnostics import Note, Span
from sycl_lint.ir.functions import Function
from sycl_lint.ir.unit import ParsedUnit
from sycl_lint.source.text import IDENTIFIER, Extent

_UNDECLARED = re.compile(r"use of undeclared identifier '(\w+)'")
_USED_AS_VALUE = re.compile(rb"\w+\b(?!\s*(?:\(|::|<))")
_INITIALISED = re.compile(rb"(?:\w\s+|>\s*)(\w+)\s*(=[^;{]*|\([^;{]*|\{[^;]*);")


def unread_ranges(unit: ParsedUnit, functions: Iterable[Function]) -> Iterator[tuple[Span, Note]]:
    undeclared = [
        error
        for error in unit.translation.errors
        if _UNDECLARED.match(error.text)
        and any(_USED_AS_VALUE.match(text.code, offset) for text, offset in error.places[:1])
    ]
    sites = (site for function in functions if not function.is_pattern for site in function.summary.launches)
    for site in sites if undeclared else ():
        launch, kernel = unit.extent(site.origin), unit.extent(site.kernel_origin)
        if site.is_live and launch and kernel and kernel.text is launch.text:
            sources = _with_initialisers(launch._replace(end=kernel.start))
            if error := next((e for e in undeclared if any(each.holds(e.places[0]) for each in sources)), None):
                yield unit.span(site.origin), unit.note(error)


def _with_initialisers(arguments: Extent) -> list[Extent]:
    """Of the variables that they name, however indirectly. A name stands for its last declaration above them."""
    text = arguments.text
    declared = {each[1]: Extent(text, *each.span(2)) for each in _INITIALISED.finditer(text.code, 0, arguments.start)}
    found = [arguments]
    for extent in found:
        found += (declared.pop(word) for word in IDENTIFIER.findall(extent.code) if word in declared)
    return found
