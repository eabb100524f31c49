"""Tells, from one pass's parse, which other passes would read the same text and so need none of their own."""

import re
from collections.abc import Sequence

from sycl_lint.config.units import Unit
from sycl_lint.frontend.passes import BUILTIN_TEST_PREFIX, Pass, reserved_names, reserved_names_in_flags
from sycl_lint.frontend.preambles import PreambleState
from sycl_lint.frontend.translation import Translation
from sycl_lint.source.conditionals import reached_conditions
from sycl_lint.source.text import Place, SourceText
from sycl_lint.targets.implementations import DEFAULT


def absorb_alike(unit: Unit, translation: Translation, parsed: Pass, others: Sequence[Pass]) -> tuple[Pass, list[Pass]]:
    """The parsed pass with the targets of those that are like it, and the passes that are left."""
    if unit.implementation.name != DEFAULT:
        return parsed, list(others)  # its model header tests the macros too
    alike = [each for each in others if not _are_told_apart(unit, translation, parsed, each)]
    targets = {target for each in (parsed, *alike) for target in each.targets}
    merged = parsed._replace(targets=tuple(target for target in unit.targets if target in targets))
    return merged, [each for each in others if each not in alike]


def is_told_apart_by(preamble: PreambleState, texts: Sequence[SourceText], one: Pass, other: Pass) -> bool:
    """`preamble` is that of `one`. If it has read a macro in which they differ, `absorb_alike` will keep both."""
    differing, skipped = _differing(one, other), {header.path: header.skipped for header in preamble.headers}
    return any(
        not any(start < condition.start < stop for start, stop in skipped[text.path])
        for text in texts
        if text.path in skipped
        for name in differing & reserved_names(text)
        for condition in filter(None, map(text.directive_at, _uses(text, name)))
    )


def _differing(one: Pass, other: Pass) -> set[str]:
    return {name.removeprefix(BUILTIN_TEST_PREFIX) for name, _ in set(one.macros) ^ set(other.macros)}


def _uses(text: SourceText, name: str) -> list[int]:
    return [use.start() for use in re.finditer(rb"%b\b" % name.encode(), text.code)]


def _are_told_apart(unit: Unit, translation: Translation, parsed: Pass, other: Pass) -> bool:
    differing = _differing(parsed, other)
    if not all(name.startswith("__") for name in differing) or differing & reserved_names_in_flags(unit):
        return True
    return any(
        _is_read(translation, text, name) for text in translation.homes for name in differing & reserved_names(text)
    )


def _is_read(translation: Translation, text: SourceText, name: str) -> bool:
    """Whether the preprocessor may have looked at the name."""
    if not translation.readings[text]:
        return True
    conditions = reached_conditions(translation, text)
    return any(
        not translation.is_skipped(Place(text, use)) or text.directive_at(use) in conditions
        for use in _uses(text, name)
    )
