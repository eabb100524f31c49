"""What Clang may have looked for and not found, where discovery cannot tell."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from sycl_lint.config.units import Unit
from sycl_lint.discovery.outline import names_headers_by_macro
from sycl_lint.discovery.walk import all_files
from sycl_lint.driver.store import cache_folder
from sycl_lint.source.documents import is_within
from sycl_lint.source.files import Sources
from sycl_lint.source.reading import as_path_text

_MAX_LISTED_FILES = 50_000
_DIRECTIVE = re.compile(rb"#[ \t]*(define|if|elif|include|import|embed)((?:[^\n\\]+|\\\r?\n|\\)*+)")
# In quotes, in angle brackets, or bare for a macro to turn into a string.
_NAME = re.compile(rb'"([^"\n]+)"|<([\w./+-]+)>|[(,]\s*([\w.+-]*/[\w./+-]+)')


class Mentions(NamedTuple):
    """The words in a file's directives that may name a header."""

    by_macro: bool = False
    included: frozenset[str] = frozenset()
    tested: frozenset[str] = frozenset()
    defined: frozenset[str] = frozenset()
    """These are looked for from whichever file uses the macro."""


def mentions_in(data: bytes) -> Mentions:
    included: set[str] = set()
    tested: set[str] = set()
    defined: set[str] = set()
    for directive, text in _DIRECTIVE.findall(data):
        is_plain = directive == b"include" and text.lstrip().startswith((b'"', b"<"))
        names = defined if directive == b"define" else included if is_plain else tested
        names.update(as_path_text(b"".join(forms)) for forms in _NAME.findall(text))
    return Mentions(names_headers_by_macro(data), frozenset(included), frozenset(tested), frozenset(defined))


class _Listing(NamedTuple):
    """Of a folder and all below it."""

    digest: str
    folders: set[str]


class Lookups:
    """For one run: it remembers each folder as it was when first looked at."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._listings: dict[str, _Listing | None] = {}
        self._found: dict[tuple[str, frozenset[str]], list[str]] = {}

    def digest(self, unit: Unit, files: Mapping[str, Mentions]) -> str | None:
        """It changes when such a file appears. None if the folders are too large to list."""
        flags = unit.flags
        macros = (*flags.macros, *flags.host_macros)
        given = mentions_in(os.fsencode("".join(f"#define {macro[2:].replace('=', ' ', 1)}\n" for macro in macros)))
        foreseen = {unit.path, *unit.headers}
        by_macro = any(each.by_macro for each in (given, *files.values()))
        if not by_macro and foreseen.issuperset(files):
            return ""
        searched = (*flags.quote_dirs, *flags.include_dirs, *flags.system_dirs)
        folders = {*searched, *map(os.path.dirname, files)}
        # A listing misses names that climb out of a folder, or pass through a link or a hidden folder.
        defined = given.defined.union(*(each.defined for each in files.values()))
        questions = {(folder, defined) for folder in folders}
        for path, each in files.items():
            if names := each.tested if path in foreseen else each.tested | each.included:
                questions.update((folder, names) for folder in (os.path.dirname(path), *searched))
        found = sorted({path for question in questions for path in self._existing(*question)})
        # A macro may also paste a name together.
        listings, listed = [], set[str]()
        for folder in sorted(folders) if by_macro else ():
            if folder not in listed:
                if not (listing := self._listing(folder)):
                    return None
                listings.append(listing.digest)
                listed |= listing.folders
        return hashlib.sha256(json.dumps((found, listings)).encode()).hexdigest()

    def _existing(self, folder: str, names: frozenset[str]) -> list[str]:
        if (folder, names) not in self._found:
            paths = (os.path.join(folder, name) for name in names)
            self._found[folder, names] = list(filter(self._sources.is_file, paths))
        return self._found[folder, names]

    def _listing(self, folder: str) -> _Listing | None:
        if folder not in self._listings:
            self._listings[folder] = _list_names(folder, self._sources)
        return self._listings[folder]


def _list_names(top: str, sources: Sources) -> _Listing | None:
    own_folder, count = cache_folder(), 0
    found: dict[str, list[str]] = {}
    for folder, names in all_files(top, sources):
        if names and not is_within(folder, own_folder):
            found[folder] = sorted(names)
            count += len(names)
        if count > _MAX_LISTED_FILES:
            return None
    return _Listing(hashlib.sha256(json.dumps(found, sort_keys=True).encode()).hexdigest(), set(found))
