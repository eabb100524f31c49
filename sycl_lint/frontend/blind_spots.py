"""What an error or the preprocessor has hidden from the syntax tree. A gate must not pass because it saw nothing."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sycl_lint.diagnostics import Note, Span
from sycl_lint.frontend import kinds, libclang
from sycl_lint.frontend.unread_calls import UnreadCalls
from sycl_lint.frontend.unread_ranges import unread_ranges
from sycl_lint.ir.functions import Function
from sycl_lint.ir.unit import SkippedLaunch, UnknownName, UnreadCall
from sycl_lint.semantics.runtime import LAUNCH_CALL, LAUNCH_NAMES
from sycl_lint.semantics.written_launches import launches_in
from sycl_lint.source.conditionals import Chain, chains_around, chains_in, read_chain
from sycl_lint.source.conditions import Conditional
from sycl_lint.source.missing_headers import MISSING_HEADER
from sycl_lint.source.text import IDENTIFIER, Extent, Place, SourceText

if TYPE_CHECKING:
    from sycl_lint.frontend.program import Program

_UNKNOWN_MEMBER = re.compile(r"no (?:member|type|template) named '(\w+)' in (?:namespace )?'((?:cl::)?sycl::[^']*)'")
_INCLUDED_FILE = re.compile(rb'["</]([^/"<>]+)[">]')
_UNTERMINATED = re.compile(r"unterminated (conditional directive|/\* comment)")
_CALLED_NAME = re.compile(rb"\b(\w+)\s*[(<]")
_CONTEXT_BYTES = 200


class BlindSpots:
    def __init__(self, program: "Program", functions: Sequence[Function]) -> None:
        self._program = program
        self._translation = program.translation
        self._functions = functions

    @cached_property
    def _extents(self) -> list[tuple[Function, Extent]]:
        found = ((function, self._program.extent(function.origin)) for function in self._functions)
        return [(function, extent) for function, extent in found if extent and function.summary.has_body]

    def functions_around(self, place: Place) -> list[Function]:
        """The innermost function that holds a place, in each of its instantiations."""
        holders = [(extent.end - extent.start, function) for function, extent in self._extents if extent.holds(place)]
        smallest = min((size for size, _ in holders), default=0)
        return [function for size, function in holders if size == smallest]

    @cached_property
    def _templates(self) -> list[tuple[Extent, set[bytes]]]:
        found = []
        for cursor in self._program.inventory.templates:
            scope = libclang.semantic_parent(cursor)
            named = scope if scope.kind in kinds.CLASS_PATTERNS else cursor
            if extent := self._translation.extent(cursor):
                found.append((extent, {libclang.spelling(named).encode(errors="replace")}))
        return found

    def is_in_template(self, place: Place) -> bool:
        return any(extent.holds(place) for extent, _ in self._templates)

    @cached_property
    def _cut_off_templates(self) -> list[tuple[Extent, Note]]:
        """The templates that code with an error names, however indirectly: their instantiation may never have come."""
        pending: list[tuple[Extent, Note]] = []
        seen: set[Extent] = set()
        for error in self._translation.errors:
            for place in error.places[:1]:
                around = [extent for _, extent in self._extents if extent.holds(place)]
                around += [extent for extent, _ in self._templates if extent.holds(place)]
                nearby = Extent(place.text, max(place.offset - _CONTEXT_BYTES, 0), place.offset + _CONTEXT_BYTES)
                extent = max(around, key=lambda extent: extent.end - extent.start, default=nearby)
                if extent not in seen and not MISSING_HEADER.match(error.text):
                    seen.add(extent)
                    pending.append((extent, self._program.note(error)))
        for extent, cause in pending:
            words = set(IDENTIFIER.findall(extent.code))
            words.update(*(macro.words for macro in self._program.macros.reached_from(words)))
            for template, template_names in self._templates:
                if template not in seen and template_names & words:
                    seen.add(template)
                    pending.append((template, cause))
        return pending

    def cause_of_loss(self, place: Place) -> Note | None:
        """The error that may have kept the code at a place from being instantiated."""
        return next((cause for extent, cause in self._cut_off_templates if extent.holds(place)), None)

    def lost_launches(self) -> list[tuple[Span, Note]]:
        """Launches in the text that have an error near them, and no kernel in the tree."""
        if not self._translation.errors:
            return []
        origins = [site.origin for f in self._functions for site in f.summary.launches if site.kernel]
        origins += [
            site.origin
            for function in self._functions
            for site in function.summary.calls
            if site.callee.name in LAUNCH_NAMES and not site.callee.is_sycl
        ]
        known = list(filter(None, map(self._program.extent, origins)))
        lost = []
        for text in self._program.project_texts:
            for place in self._active(launches_in(text)):
                if not any(extent.holds(place) for extent in known) and (cause := self.cause_at(place)):
                    lost.append((text.span(place.offset), cause))
        return lost

    def cause_at(self, place: Place) -> Note | None:
        """The error that may have erased the code at a place."""
        around = self.functions_around(place)
        if not around and not self.is_in_template(place):
            before = self._program.errors_in(Extent(place.text, 0, place.offset + 1))
            return self._program.note(before[-1] if before else self._translation.errors[0])
        return next(filter(None, map(self._program.first_problem, around)), None)

    @cached_property
    def _census(self) -> UnreadCalls:
        return UnreadCalls(self._program, self, self._functions)

    def unread_ranges(self) -> list[tuple[Span, Note]]:
        return list(unread_ranges(self._program, self._functions))

    def unread_calls(self) -> list[UnreadCall]:
        return list(self._census.find()) if self._translation.errors else []

    def skipped_launches(self) -> list[SkippedLaunch]:
        """With no error, the preprocessor had all that the build gives it."""
        texts = self._program.project_texts if self._translation.errors else ()
        return [*self._cut_off_launches()] + [
            skipped
            for text in texts
            if self._translation.skipped.get(text)
            for chain in chains_in(text)
            if not self._translation.is_skipped(Place(text, chain.directives[0].start))
            for skipped in self._skipped_launches_in(text, chain)
        ]

    def _cut_off_launches(self) -> Iterator[SkippedLaunch]:
        """An `#if` or a comment with no end takes the rest of its file."""
        for error in self._translation.errors:
            if error.places and _UNTERMINATED.match(error.text):
                text, start = error.places[0]
                is_comment = "comment" in error.text
                rest = SourceText(text.path, text.data[start + 1 :]) if is_comment else text
                is_lost = is_comment or self._translation.is_skipped(Place(text, len(text.code.rstrip()) - 1))
                if is_lost and self._leads_to_launch(Extent(rest, 0 if is_comment else start, len(rest.data))):
                    yield SkippedLaunch(text.span(start), frozenset(), self._program.note(error), False)

    def _skipped_launches_in(self, text: SourceText, chain: Chain) -> Iterator[SkippedLaunch]:
        for index, (start, end) in enumerate(zip(chain.directives, chain.directives[1:], strict=False)):
            branch = Extent(text, start.end, end.start)
            if self._translation.is_skipped(Place(text, end.start)) and self._leads_to_launch(branch):
                conditional = read_chain(self._translation, text, chain)
                tested = conditional._replace(branches=conditional.branches[: index + 1]).macros()
                conditions = (Extent(text, each.start, each.end + 1) for each in chain.directives[: index + 1])
                errors = (self._program.note(error) for each in conditions for error in self._program.errors_in(each))
                follows = self._follows_missing_header(Place(text, start.start))
                yield SkippedLaunch(conditional.branches[index].span, frozenset(tested), next(errors, None), follows)

    def _leads_to_launch(self, branch: Extent) -> bool:
        included = _INCLUDED_FILE.findall(branch.text.data, branch.start, branch.end)
        return (
            bool(LAUNCH_CALL.search(branch.code))
            or not self._census.leading_names.isdisjoint(_CALLED_NAME.findall(branch.code))
            or not self._unread_with_launches.isdisjoint(map(os.fsdecode, included))
        )

    def _follows_missing_header(self, place: Place) -> bool:
        missing = (error for error in self._translation.errors if MISSING_HEADER.match(error.text))
        return any(not error.places or self._translation.precedes(error.places[0], place) for error in missing)

    @cached_property
    def _unread_with_launches(self) -> set[str]:
        return {os.path.basename(header.path) for header in self._translation.unread if launches_in(header)}

    def _active(self, places: Iterable[Place]) -> list[Place]:
        return [place for place in places if not self._translation.is_skipped(place)]

    def conditional_hiding_all_launches(self) -> Conditional | None:
        """The outermost `#if` that removes the main file's first launch, if none of its launches is left."""
        text = self._translation.main
        launches = launches_in(text) or self._includes_of_unread_launches(text)
        if not launches or self._active(launches):
            return None
        holding = [
            chain
            for chain in chains_around(text, launches[0].offset)
            if not self._translation.is_skipped(Place(text, chain.directives[0].start))
        ]
        return read_chain(self._translation, text, holding[0]) if holding else None

    def _includes_of_unread_launches(self, text: SourceText) -> list[Place]:
        if not self._translation.skipped.get(text) or any(f.summary.launches for f in self._functions):
            return []
        included = ((each, _INCLUDED_FILE.search(text.data, each.body_start, each.end)) for each in text.directives)
        return [
            Place(text, directive.start)
            for directive, file in included
            if directive.name == "include" and file and os.fsdecode(file[1]) in self._unread_with_launches
        ]

    def missing_headers(self) -> list[tuple[str, Note]]:
        found = ((MISSING_HEADER.match(error.text), error) for error in self._translation.errors)
        return [(header[1], self._program.note(error)) for header, error in found if header]

    def unknown_sycl_names(self) -> list[UnknownName]:
        found = []
        for error in self._translation.errors:
            if (member := _UNKNOWN_MEMBER.match(error.text)) and error.places:
                text, offset = self._spelling_of(member[1], error.places[0])
                found.append(UnknownName(member[1], member[2], text.span(offset), text.token(offset) == member[1]))
        return found

    def _spelling_of(self, name: str, use: Place) -> Place:
        """In the `#define` that holds it, if `use` is a macro."""
        for macro in self._program.macros.reached_from([use.text.token(use.offset).encode()]):
            if written := re.compile(rb"::\s*(%s)\b" % name.encode()).search(
                macro.text.code, macro.name_start, macro.end
            ):
                return Place(macro.text, written.start(1))
        return use
