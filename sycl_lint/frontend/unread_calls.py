"""The calls on the way to a kernel that are in the text, and that an error has kept out of Clang's tree."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from sycl_lint.analysis.call_index import CallIndex
from sycl_lint.diagnostics import Note
from sycl_lint.frontend.census import Census, WrittenCall, take_census
from sycl_lint.frontend.error_causes import ErrorCauses
from sycl_lint.frontend.translation import Translation
from sycl_lint.ir.functions import Function
from sycl_lint.ir.unit import ParsedUnit, UnreadCall
from sycl_lint.semantics.runtime import LAUNCH_CALL, LAUNCH_NAMES
from sycl_lint.source.macros import definitions_in, users_of
from sycl_lint.source.text import IDENTIFIER, Extent, Place, SourceText

_LAUNCH_WORDS = frozenset(name.encode() for name in LAUNCH_NAMES)
_LAUNCH_IN_MACRO = re.compile(rb"\b(?:%b)\s*[(<]" % b"|".join(sorted(_LAUNCH_WORDS)))
_QUEUE = re.compile(rb"\b(?:queue|handler)\b[\s&*]*(\w*)")
_PROTOTYPE_WITH_QUEUE = re.compile(rb"[\w>&*]\s*\b(\w+)\s*\([^(){};]*\b(?:sycl::queue\b|queue\s*[&*])[^(){};]*\)\s*;")
_UNKNOWN_NAME = ("use of undeclared identifier", "no member named", "no template named")


class UnreadCalls:
    def __init__(
        self, unit: ParsedUnit, translation: Translation, causes: ErrorCauses, functions: Sequence[Function]
    ) -> None:
        self._unit, self._causes, self._functions = unit, causes, functions
        self._translation = translation

    def find(self) -> Iterator[UnreadCall]:
        for text, census in self._censuses.items():
            queues = set(_QUEUE.findall(text.code))
            for call in census.calls:
                place = Place(text, call.name_start)
                leads = self._leads_to_kernel(call) and not self._was_read(call)
                if (leads or self._hands_over_kernel(call, queues)) and (cause := self._cause(call, place)):
                    yield UnreadCall(call.name.decode(errors="replace"), place, cause)

    @cached_property
    def _censuses(self) -> dict[SourceText, Census]:
        """Of the files in which Clang may have given up on something."""
        troubled = {place.text for error in self._translation.errors for place in error.places}
        unresolved = (f.summary.unresolved for f in self._functions if not f.is_pattern)
        troubled.update(extent.text for extent in map(self._unit.extent, unresolved) if extent)
        return {
            text: take_census(text, self._translation.skipped.get(text, ()))
            for text in self._unit.project_texts
            if text in troubled or text is self._translation.main
        }

    @cached_property
    def _launchers(self) -> set[Function]:
        return CallIndex(self._functions).leading_to(lambda function: function.summary.launches)

    @cached_property
    def leading_names(self) -> set[bytes]:
        """Of the functions and macros that launch a kernel, however indirectly."""
        names = {function.name.encode(errors="replace") for function in self._launchers}
        declared = [function for census in self._censuses.values() for function in census.functions]
        names |= {each.name for each in declared if each.body and LAUNCH_CALL.search(each.body.code)}
        names |= self._given_a_queue_elsewhere()
        definitions = [each for text in self._unit.project_texts for each in definitions_in(text)]
        macros = [each for each in definitions if self._unit.macros.named(each.name.decode())]
        seeds = (each for each in macros if each.words & names or _LAUNCH_IN_MACRO.search(each.body))
        return names | {macro.name for macro in users_of(seeds, macros)}

    def _given_a_queue_elsewhere(self) -> set[bytes]:
        """The functions that take a queue and that another file defines: their launches cannot be seen from here."""
        defined = {function.name.encode(errors="replace") for function in self._functions}
        names = {call.name for census in self._censuses.values() for call in census.calls} - defined
        prototypes = (
            found
            for text in self._unit.project_texts
            if b"queue" in text.code
            for found in _PROTOTYPE_WITH_QUEUE.finditer(text.code)
        )
        return names.intersection(found[1] for found in prototypes)

    def _leads_to_kernel(self, call: WrittenCall) -> bool:
        if call.name not in self.leading_names or (call.name in _LAUNCH_WORDS and call.is_member):
            return False
        name = call.name.decode(errors="replace")
        if self._unit.macros.named(name):
            return True
        namesakes = [function for function in self._launchers if function.name == name]
        if call.is_member:
            return not namesakes or any(function.owner for function in namesakes)
        # `absent::run()` is not the file's own `run`.
        scope = Extent(call.extent.text, call.extent.start, call.name_start)
        return not any(error.text.startswith(_UNKNOWN_NAME) for error in self._unit.errors_in(scope))

    def _hands_over_kernel(self, call: WrittenCall, queues: set[bytes]) -> bool:
        """What is not declared is given a queue and a closure."""
        if not call.takes_closure or (call.name in _LAUNCH_WORDS and call.is_member):
            return False
        callee = Extent(call.extent.text, call.extent.start, call.arguments.start)
        return any(error.text.startswith(_UNKNOWN_NAME) for error in self._unit.errors_in(callee)) and (
            not queues.isdisjoint(IDENTIFIER.findall(call.arguments.code.partition(b"[")[0]))
        )

    @cached_property
    def _read(self) -> dict[bytes, list[Extent]]:
        """The calls and launches in Clang's tree, by name."""
        found = defaultdict(list)
        for function in self._functions:
            calls = ((site.callee.name.encode(errors="replace"), site.origin) for site in function.summary.calls)
            launches = ((word, site.origin) for site in function.summary.launches for word in _LAUNCH_WORDS)
            for name, origin in (*calls, *launches):
                if (name in self.leading_names or name in _LAUNCH_WORDS) and (extent := self._unit.extent(origin)):
                    found[name].append(extent)
        return found

    def _was_read(self, call: WrittenCall) -> bool:
        names = {call.name}.union(*(macro.words for macro in self._unit.macros.reached_from([call.name])))
        text, start, end = call.extent
        return any(
            read.text is text and read.start < end and start < read.end
            for name in names
            for read in self._read.get(name, ())
        )

    def _cause(self, call: WrittenCall, place: Place) -> Note | None:
        around = self._causes.functions_around(place)
        compiled = [function for function in around if not function.is_pattern]
        own = self._unit.errors_in(call.extent)
        # A call is rightly absent from a template that nothing uses, and from a discarded branch.
        may_be_discarded = not own and any(function.summary.has_dead_code for function in compiled)
        if self._causes.is_in_template(place) and (not compiled or may_be_discarded):
            return None
        return self._unit.note(own[0]) if own else self._causes.cause_at(place)
