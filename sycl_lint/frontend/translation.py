"""A parsed unit: its files, its places and what Clang had to say."""

import ctypes
import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.libclang import Cursor, Location
from sycl_lint.frontend.preamble_blocks import declarations_in_blocks
from sycl_lint.frontend.preamble_instantiations import record_uses, with_instantiations
from sycl_lint.frontend.preambles import Header, HeaderWarning, PreambleState
from sycl_lint.ir.types import Home
from sycl_lint.ir.unit import Message
from sycl_lint.source.reading import UnreadableSource, read_source
from sycl_lint.source.reentry import Reading, reading_of
from sycl_lint.source.text import Extent, Place, SourceText, source_text

_ERROR = 3
# Clang parses for the host, where no GPU's registers exist; the statement survives.
_FOREIGN_ASSEMBLY = re.compile(r"constraint|in asm\b|inline asm")


class _EnteredFile(NamedTuple):
    path: str
    text: SourceText | None
    home: Home
    shift: int = 0
    """From an offset in the file to one in `text`, of which it may be a partial copy."""


class Translation:
    def __init__(
        self,
        index: int,
        handle: int,
        texts: Sequence[SourceText],
        builtin_folders: tuple[str, ...],
        sycl_headers: frozenset[str],
        copies: Mapping[str, int],
        before: PreambleState | None,
    ) -> None:
        """`copies` and `before` are those of the preamble."""
        self._copies = copies
        self._blocks, self._warnings = (before.blocks, before.warnings) if before else (0, ())
        self._instantiations = before.instantiations if before else ()
        self._index, self.handle = index, handle
        self._builtin_folders = builtin_folders
        self._texts = {text.path: text for text in texts}
        self._files: dict[int | None, _EnteredFile] = {None: _EnteredFile("", None, Home.BUILTIN)}
        self._file, self._offset = ctypes.c_void_p(), ctypes.c_uint()
        self.main = texts[0]
        self.homes: dict[SourceText, Home] = {self.main: Home.PROJECT}
        """The files that Clang read, outside the model."""
        self._handles: dict[SourceText, int] = {}
        self._entries: Counter[str] = Counter(dict(before.entries if before else ()))
        self._include_offsets: dict[SourceText, tuple[int, ...]] = {}
        self._sycl_included_at = before.sycl_included_at if before else None
        self._precompiled = {self._text(header.path): header for header in (before.headers if before else ())}
        for text, header in self._precompiled.items():
            self.homes[text] = Home.LIBRARY if header.is_library else Home.PROJECT
            self._include_offsets[text] = header.include_offsets
        self._read_inclusions(sycl_headers)
        if before:  # A descent passes headers that are read only now.
            self.homes = dict(sorted(self.homes.items(), key=lambda item: self._include_offsets.get(item[0], ())))

    def close(self) -> None:
        libclang.dispose_unit(self.handle)
        libclang.dispose_index(self._index)

    @cached_property
    def parsed(self) -> list[Cursor]:
        """The declarations and instantiations that are not precompiled."""
        return trees.direct_children(libclang.unit_cursor(self.handle))

    @cached_property
    def precompiled(self) -> list[Cursor] | None:
        """The project's declarations and instantiations in the preamble. None if they cannot all be listed."""
        return with_instantiations(declarations_in_blocks(self.parsed, self._blocks), self._instantiations)

    @cached_property
    def top_level(self) -> list[Cursor]:
        return [*(self.precompiled or ()), *self.parsed]

    def is_header_warning(self, message: Message) -> bool:
        return bool(message.places) and not (message.is_error or any(at.text is self.main for at in message.places))

    def preamble_state(self, *, adds_block: bool) -> PreambleState | None:
        """None if a parse on top could not list all the project's functions."""
        functions = (each for each in self.parsed if each.kind in kinds.FUNCTIONS and self.home(each) is Home.PROJECT)
        blocks = [each for each in self.parsed if each.kind == kinds.LINKAGE_SPEC][-1:] if adds_block else []
        declarations = declarations_in_blocks(self.parsed, self._blocks)
        declarations += (each for block in blocks for each in trees.direct_children(block))
        if (uses := record_uses(list(functions), declarations)) is None:
            return None
        headers = tuple(
            Header(
                text.path,
                home is Home.LIBRARY,
                self._include_offsets[text],
                tuple((branch.start, branch.stop) for branch in self.skipped[text]),
            )
            for text, home in self.homes.items()
            if text is not self.main
        )
        entries = tuple((each.path, self._entries[each.path]) for each in headers)
        warnings = tuple(
            HeaderWarning(message.text, tuple((text.path, offset) for text, offset in message.places))
            for message in filter(self.is_header_warning, self.messages)
        )
        instantiations = (*self._instantiations, *uses)
        return PreambleState(
            headers, entries, self._sycl_included_at, warnings, self._blocks + adds_block, instantiations
        )

    @property
    def includes_main_file(self) -> bool:
        return self._entries[self.main.path] > 1

    def place(self, location: Location, decompose: Callable[..., None] = libclang.file_location) -> Place | None:
        """By default, where the user wrote it: in a macro's argument, or else at the outermost use of the macro."""
        decompose(location, self._file, None, None, self._offset)
        offset = self._offset.value
        file = self._describe(self._file.value)
        return Place(file.text, offset + file.shift) if file.text else None

    def place_at(self, path: str, offset: int) -> Place:
        return Place(self._text(path), offset)

    def place_of(self, cursor: Cursor) -> Place | None:
        return self.place(libclang.location_of(cursor))

    def extent(self, cursor: Cursor) -> Extent | None:
        whole = libclang.extent_of(cursor)
        start, end = self.place(libclang.range_start(whole)), self.place(libclang.range_end(whole))
        if not start:
            return None
        in_order = end and end.text is start.text and end.offset > start.offset
        return Extent(start.text, start.offset, end.offset if end and in_order else start.text.token_end(start.offset))

    def home(self, declaration: Cursor) -> Home:
        libclang.expansion_location(libclang.location_of(declaration), self._file, None, None, None)
        return self._describe(self._file.value).home

    def follows_sycl_header(self, place: Place) -> bool:
        return self._sycl_included_at is not None and self._sycl_included_at < self._position(place)

    def precedes(self, one: Place, other: Place) -> bool:
        """In the order in which the preprocessor reads."""
        return self._position(one) < self._position(other)

    def _position(self, place: Place) -> tuple[int, ...]:
        return (*self._include_offsets.get(place.text, ()), place.offset)

    @cached_property
    def skipped(self) -> dict[SourceText, list[range]]:
        """From the `#` that starts each skipped branch to the end of the directive that ends it, on the first entry."""
        found = {text: reading.skipped if reading else [] for text, reading in self.readings.items()}
        for text, header in self._precompiled.items():
            if not self.readings[text]:
                found[text] = [range(*branch) for branch in header.skipped]
        for text, file in self._handles.items():
            if not self.readings[text]:  # Asking by file searches the whole unit.
                found[text] = [branch for _, branch in self._ranges(libclang.skipped_ranges(self.handle, file))]
        return found

    @cached_property
    def readings(self) -> dict[SourceText, Reading | None]:
        skips: dict[SourceText, Counter[range]] = defaultdict(Counter)
        for text, branch in self._ranges(libclang.all_skipped_ranges(self.handle)):
            skips[text][branch] += 1
        return {text: reading_of(text, skips.get(text, {}), self._entries[text.path]) for text in self.homes}

    def _ranges(self, ranges: "ctypes._Pointer[libclang.RangeList]") -> list[tuple[SourceText, range]]:
        # Each part of a preamble repeats the ranges of those below it.
        distinct = {bytes(each): each for each in ranges.contents.ranges[: ranges.contents.count]}
        ends = [
            (self.place(libclang.range_start(each)), self.place(libclang.range_end(each))) for each in distinct.values()
        ]
        libclang.dispose_ranges(ranges)
        return [(start.text, range(start.offset, end.offset)) for start, end in ends if start and end]

    def is_skipped(self, place: Place) -> bool:
        return any(skipped.start < place.offset < skipped.stop for skipped in self.skipped.get(place.text, ()))

    @property
    def unread(self) -> list[SourceText]:
        """The headers that only skipped branches include."""
        return [text for text in self._texts.values() if text not in self.homes]

    @cached_property
    def messages(self) -> list[Message]:
        found = [
            Message(False, text, tuple(self.place_at(*place) for place in places)) for text, places in self._warnings
        ]
        for diagnostic in _diagnostics_in(libclang.diagnostics_of(self.handle)):
            text = libclang.text(libclang.diagnostic_spelling(diagnostic))
            is_error = libclang.diagnostic_severity(diagnostic) >= _ERROR
            if is_error and _FOREIGN_ASSEMBLY.search(text) and "satisf" not in text:
                continue
            requests = [
                note
                for note in _diagnostics_in(libclang.diagnostic_notes(diagnostic))
                if libclang.text(libclang.diagnostic_spelling(note)).endswith("requested here")
            ]
            places = (self.place(libclang.diagnostic_location(item)) for item in (diagnostic, *requests))
            found.append(Message(is_error, text, tuple(filter(None, places))))
        return found

    @cached_property
    def errors(self) -> list[Message]:
        return [message for message in self.messages if message.is_error]

    def _describe(self, file: int | None, is_system: bool = False) -> _EnteredFile:
        """`is_system`, where it is known, saves a search of the whole unit."""
        if file not in self._files:
            path = os.path.abspath(libclang.text(libclang.file_name(file)))
            if path in self._copies:
                self._files[file] = _EnteredFile(self.main.path, self.main, Home.PROJECT, self._copies[path])
            elif self._is_builtin(path):
                self._files[file] = _EnteredFile(path, None, Home.BUILTIN)
            elif (text := self._text(path)) in self._precompiled:
                self._files[file] = _EnteredFile(text.path, text, self.homes[text])
            else:
                is_system = is_system or libclang.in_system_header(libclang.location_at(self.handle, file, 0))
                self._files[file] = _EnteredFile(text.path, text, Home.LIBRARY if is_system else Home.PROJECT)
        return self._files[file]

    def _is_builtin(self, path: str) -> bool:
        return path.startswith(self._builtin_folders) and path not in self._texts

    def _text(self, path: str) -> SourceText:
        if path not in self._texts:
            same = next((text for text in self._texts.values() if _is_same_file(text.path, path)), None)
            try:
                self._texts[path] = same or source_text(path, read_source(path))
            except UnreadableSource:
                self._texts[path] = source_text(path, b"")  # Clang has reported it as an error
        return self._texts[path]

    def _read_inclusions(self, sycl_headers: frozenset[str]) -> None:
        def visit(file: int, stack: "ctypes._Pointer[Location]", depth: int, _: None) -> None:
            path, text, home, _shift = self._describe(file, bool(depth and libclang.in_system_header(stack[0])))
            self._entries[path] += 1
            if text in self._include_offsets or not (text or (path in sycl_headers and not self._sycl_included_at)):
                return
            places = (self.place(stack[level]) for level in reversed(range(depth)))
            offsets = tuple(place.offset if place else -1 for place in places)
            if text:
                self.homes[text], self._handles[text], self._include_offsets[text] = home, file, offsets
            else:
                self._sycl_included_at = offsets

        libclang.visit_inclusions(self.handle, libclang.InclusionVisitor(visit), None)


def _diagnostics_in(group: int | None) -> list[int]:
    return [libclang.diagnostic_at(group, index) for index in range(libclang.diagnostic_count(group) if group else 0)]


def _is_same_file(one: str, other: str) -> bool:
    return os.path.basename(one) == os.path.basename(other) and os.path.realpath(one) == os.path.realpath(other)
