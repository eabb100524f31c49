"""Tells from names alone which functions may lead to a kernel or a device query.

Most of a unit is headers and device helpers. They are read only if something that matters calls them.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from sycl_lint.frontend import kinds, libclang
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.passes import reserved_names
from sycl_lint.frontend.translation import Translation
from sycl_lint.frontend.trees import annotations_of
from sycl_lint.semantics.runtime import COMPAT_LAUNCH, LAUNCH_NAMES, POLICY_NAMES, QUERY_NAMES
from sycl_lint.source.macros import definitions_in
from sycl_lint.source.text import IDENTIFIER, KEPT_TEXTS, Extent, SourceText
from sycl_lint.targets.instructions import builtin_vendor

_LINKS = (f"if_architecture_is{suffix}" for suffix in ("", "_lt", "_le", "_gt", "_ge", "_between"))
_ATTRIBUTES = ("reqd_sub_group_size", "intel_reqd_sub_group_size", "sub_group_size", "reqd_work_group_size")
_SEEDS = frozenset(
    name.encode() for name in (*LAUNCH_NAMES, *POLICY_NAMES, *QUERY_NAMES, "get_device", *_LINKS, *_ATTRIBUTES)
)
_NO_WORDS = frozenset[bytes]()
_INHERITED_CONSTRUCTORS = re.compile(rb"using\s[\w:\s]*?\b(\w+)\s*(?:<[^;]*>\s*)?::\s*\1\s*;")
_DERIVED_CLASS = re.compile(rb"(?:class|struct)\s+(\w+)\s*(?:final\s*)?:([^;{]*)\{")


@lru_cache(maxsize=1 << 15)
def _words(extent: Extent) -> frozenset[bytes]:
    return frozenset(IDENTIFIER.findall(extent.code))


@lru_cache(maxsize=KEPT_TEXTS)
def _heirs(text: SourceText) -> list[tuple[bytes, frozenset[bytes]]]:
    """Each class with the bases whose constructors it may inherit. Those have no declaration that names it."""
    inherited = frozenset(_INHERITED_CONSTRUCTORS.findall(text.code))
    heads = _DERIVED_CLASS.findall(text.code) if inherited else []
    return [(name, inherited.intersection(IDENTIFIER.findall(bases))) for name, bases in heads]


class Relevance:
    def __init__(self, translation: Translation, declarations: Iterable[Cursor]) -> None:
        self._translation = translation
        self._words_at: dict[int, frozenset[bytes]] = {}
        reserved = frozenset[str]().union(*map(reserved_names, translation.homes))
        self._names = set(_SEEDS) | {name.encode() for name in reserved if builtin_vendor(name)}
        library, launch = (word.encode() for word in COMPAT_LAUNCH)
        self._names |= {launch} if any(library in text.data for text in translation.homes) else set()
        pending = [(d.name, d.words) for text in translation.homes for d in definitions_in(text) if d.words]
        for cursor in {libclang.location_of(cursor).raw: cursor for cursor in declarations}.values():
            words = self._words_of(cursor)
            pending.append((_name_in_use(cursor), words | _SEEDS if _has_annotation(cursor) else words))
        pending += (heir for text in translation.homes for heir in _heirs(text))
        fresh = self._names
        while fresh:
            fresh = {name for name, words in pending if not words.isdisjoint(fresh)} - self._names
            self._names |= fresh

    def holds(self, declaration: Cursor) -> bool:
        """After an error, what the text names may not be what Clang kept, so all of it counts."""
        return (
            bool(self._translation.errors)
            or not self._names.isdisjoint(self._words_of(declaration))
            or _has_annotation(declaration)
        )

    def holds_in(self, statements: list[Cursor]) -> bool:
        first, last = self._translation.extent(statements[0]), self._translation.extent(statements[-1])
        if not first or not last or first.text is not last.text or self._translation.errors:
            return True
        return not self._names.isdisjoint(_words(first._replace(end=max(first.end, last.end))))

    def _words_of(self, declaration: Cursor) -> frozenset[bytes]:
        place = libclang.location_of(declaration).raw  # the same for all instantiations
        if place not in self._words_at:
            extent = self._translation.extent(declaration)
            words = _words(extent) if extent else _NO_WORDS
            # The extent of what a macro defines may be no more than one of its arguments.
            outermost = self._translation.place(libclang.location_of(declaration), libclang.expansion_location)
            if outermost and extent and not extent.holds(outermost):
                words |= {outermost.text.token(outermost.offset).encode()}
            self._words_at[place] = words
        return self._words_at[place]


def _has_annotation(declaration: Cursor) -> bool:
    return bool(libclang.has_attributes(declaration)) and bool(annotations_of(declaration))


def _name_in_use(declaration: Cursor) -> bytes:
    """Operators and constructors are called without their names, by code that names their class."""
    name = libclang.spelling(declaration)
    if name.startswith(("operator", "~")) or declaration.kind == kinds.CONSTRUCTOR or libclang.is_virtual(declaration):
        name = libclang.spelling(libclang.semantic_parent(declaration))
    return name.encode(errors="replace")
